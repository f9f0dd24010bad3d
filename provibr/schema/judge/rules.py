"""What each kind of finding does to `provibr check` and to an export."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from provibr.catalog.model import Catalog
from provibr.errors import ExportFailure
from provibr.schema.failures import failure_of
from provibr.schema.findings import Finding

# Errors until an [[accept]] gives a reason. No other acceptance changes an export.
OTHERS_ROWS = ("same_rows", "reaches_account", "local_key", "shared_folder", "ambiguous_via")
RISKS = (*OTHERS_ROWS, "looks_secret", "exact_key", "uncovered_table")
# An export fails on these, but often runs under another role than the check.
OF_THE_ROLE = {"row_security": "row_security", "not_compiled": "source_denied"}
# With these an export is right, or fails by itself, or says so in its envelope.
ADVICE = ("no_index", "unqualified_column", "loose_key", "outside_snapshot", "hidden_elsewhere")
WARNINGS = (*ADVICE, *OF_THE_ROLE)

# The kinds that leave something out, each with the kind of open check that says so.
OPEN_CHECKS = {
    "undecided_table": "undecided_table",
    "undecided_column": "undecided_column",
    "undecided_rows": "undecided_rows",
    "looks_secret": "undecided_column",
    "uncovered_table": "undecided_table",
    "exact_key": "exact_key",
    "vanished_schema": "vanished_schema",
}
_GONE = ("vanished_table", "vanished_column")


@dataclass
class Consequences:
    """For an export that may go ahead."""

    gaps: list[Finding] = field(default_factory=list)
    outside_snapshot: list[str] = field(default_factory=list)


def enforce(
    findings: Iterable[Finding], catalog: Catalog, *, take_risks: bool = False
) -> Consequences:
    """Raises ExportFailure for each kind that is not known to be milder."""
    result = Consequences()
    for found in findings:
        is_risked = take_risks and not found.is_certain
        if found.kind in RISKS and (is_risked or found.is_accepted(catalog)):
            continue
        if found.kind in OPEN_CHECKS:
            result.gaps.append(found)
        elif found.kind == "outside_snapshot":
            if found.section and found.section not in result.outside_snapshot:
                result.outside_snapshot.append(found.section)
        elif not (found.kind in ADVICE or _loses_nothing(found, catalog)):
            raise _failure(found)
    return result


def _loses_nothing(found: Finding, catalog: Catalog) -> bool:
    """An excluded table or an omitted column is gone."""
    if found.kind not in _GONE or found.subject_kind:
        return False
    return not found.section or found.column in catalog.sections[found.section].omit


def _failure(found: Finding) -> ExportFailure:
    if found.sqlstate:
        return failure_of(found.sqlstate, found.section)
    is_named = found.kind in (*OTHERS_ROWS, *_GONE)
    code = found.kind if is_named else OF_THE_ROLE.get(found.kind, "catalog")
    message = found.message
    if found.kind in OTHERS_ROWS and found.entry:
        message += " If it is right as it is, `provibr check` prints the [[accept]] to add."
    return ExportFailure(code, message, section=found.section)
