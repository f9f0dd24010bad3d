"""The first test: no row leads to another subject, unless it leads to this one too.

The same goes for tenants.
"""

from dataclasses import dataclass, field, replace

from provibr.catalog.fragments import enclose
from provibr.catalog.names import quote
from provibr.catalog.sections import Via
from provibr.catalog.via import target_of, via_as_sql
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation
from provibr.schema.ownership.outcome import Outcome
from provibr.schema.ownership.owners import Owners, is_for_mail
from provibr.schema.ownership.paths import Path, is_plainly_named, is_sure
from provibr.schema.ownership.tenancy import Tenancy
from provibr.schema.references.people import address_columns

_MOST_LONG_PATHS = 8

Reads = set[tuple[Relation, str]]


@dataclass(frozen=True)
class StrangerTest:
    # What is known if no row fails it.
    outcome: Outcome
    # For a row of the section: null, or the place in `findings` of what is wrong with it.
    sql: str | None = None
    findings: list[Finding] = field(default_factory=list)
    reads: Reads = field(default_factory=set)


def paths_to_ask(owners: Owners, section: str) -> list[Path]:
    """Those that the condition speaks of come first: they mostly settle it."""
    table, paths = owners.table_of(section), owners.paths
    own = paths.of(table)
    spelled = [] if own == [()] else sorted(paths.spelled(table, owners.names[section]), key=len)
    others = [path for path in own if path not in spelled and len(path) > 1]
    found = [*spelled, *(path for path in own if len(path) <= 1), *others[:_MOST_LONG_PATHS]]
    # Whoever changed a row is not owed its old versions.
    return [path for path in dict.fromkeys(found) if not (path and path[0].is_editor)]


def stranger_test(
    owners: Owners, section: str, conditions: dict[str, str], *, is_skippable: bool = True
) -> StrangerTest:
    """`conditions` has each section's, as it is run."""
    condition, table = owners.conditions[section], owners.table_of(section)
    if condition.routes.proves and is_skippable:
        return StrangerTest(Outcome.PROVED)
    wanted = paths_to_ask(owners, section)
    if not any(map(owners.paths.owns, wanted)):
        return StrangerTest(Outcome.NO_KEYS)
    paths = owners.readable(table, wanted)
    verdicts = {path: owners.lookups.leads_here(table, path) for path in paths}
    findings = {path: _finding(owners, section, path) for path in paths if owners.paths.owns(path)}
    accepted = [path for path in findings if findings[path].is_accepted(owners.database.catalog)]
    accusers = sorted(
        findings.keys() - {*accepted}, key=lambda path: (len(path), paths.index(path))
    )
    if not accusers:
        return StrangerTest(Outcome.ACCEPTED if accepted else Outcome.NOT_RUN)

    reads = {column for path in paths for column in owners.lookups.reads(table, path)}
    explained = [*verdicts.values(), *map(enclose, condition.proved_sql)]
    explained += _held_by_subject(owners, section, reads)
    explained += [_via_sql(owners, table, via, conditions) for via in condition.proved_vias]
    sql = f"CASE WHEN {' OR '.join(explained)} THEN NULL"
    for number, path in enumerate(accusers):
        # What else hangs on a ticket that someone else bought is that buyer's too.
        whose = owners.lookups.keys(table, path)
        excuses = [f"{whose} = {owners.lookups.keys(table, other)}" for other in accepted]
        excuses += _addressed_to_subject(owners, section, path, reads)
        unless = f" AND ({' OR '.join(excuses)}) IS NOT TRUE" if excuses else ""
        sql += f" WHEN NOT {verdicts[path]}{unless} THEN {number}"
    is_hidden = any(holder.row_security_applies for holder, _ in reads if holder is not table)
    outcome = Outcome.PARTIAL if is_hidden or paths != wanted else Outcome.PASSED
    outcome = Outcome.ACCEPTED if accepted else outcome
    return StrangerTest(outcome, f"{sql} END", [findings[path] for path in accusers], reads)


def with_tenants(test: StrangerTest, owners: Owners, section: str) -> StrangerTest:
    """A condition that proves whose a row is proves nothing about its tenant."""
    table, tenancy = owners.table_of(section), owners.tenancy
    if not tenancy or not (wanted := tenancy.paths(table)):
        return test
    paths = owners.paths_to(tenancy, table)
    findings = {path: _tenant_finding(owners, section, path, tenancy) for path in paths}
    accusers = [path for path in paths if not findings[path].is_accepted(owners.database.catalog)]
    reads = {column for path in paths for column in tenancy.lookups.reads(table, path)}
    is_hidden = any(holder.row_security_applies for holder, _ in reads if holder is not table)
    outcome = test.outcome
    if outcome in (Outcome.PROVED, Outcome.PASSED):
        outcome = Outcome.ACCEPTED if accusers != paths else outcome
        outcome = Outcome.PARTIAL if is_hidden or paths != wanted else outcome
    if not accusers:
        return replace(test, outcome=outcome)
    places = {path: str(place) for place, path in enumerate(accusers, len(test.findings))}
    sql = tenancy.stray(table, paths, places)
    return StrangerTest(
        outcome,
        f"coalesce({sql}, {test.sql})" if test.sql else sql,
        [*test.findings, *(findings[path] for path in accusers)],
        test.reads | reads,
    )


def _tenant_finding(owners: Owners, section: str, path: Path, tenancy: Tenancy) -> Finding:
    table = owners.table_of(section)
    column = path[0].column if path else tenancy.key
    message = (
        f"Section {section} has rows of another tenant, going by {table.name}.{column}. "
        f"Narrow rows.{owners.kind} to the {owners.kind}'s own {owners.goal.tenant}."
    )
    finding = owners.finding("other_tenant", section, column, message)
    return replace(finding, is_certain=tenancy.is_own(path))


def _finding(owners: Owners, section: str, path: Path) -> Finding:
    table, column, kind = owners.table_of(section), owners.column_of(path), owners.kind
    remedy = f"Correct rows.{kind}."
    if path and path[0].is_original:
        remedy = (
            f"Its rows are old versions of {path[0].target.name}: go by {column}, not the editor."
        )
    message = (
        f"Section {section} has rows that belong to another {kind}, going by "
        f"{table.name}.{column}. {remedy}"
    )
    return owners.finding("others_rows", section, column, message)


def _via_sql(owners: Owners, table: Relation, via: Via, conditions: dict[str, str]) -> str:
    parent, _ = target_of(via.to[0], owners.sections)
    return via_as_sql(table.name, via, owners.sections, conditions[parent])


def _held_by_subject(owners: Owners, section: str, reads: Reads) -> list[str]:
    """The subject's own row refers to it, as to their profile or their company."""
    goal, table, found = owners.goal, owners.table_of(section), []
    for reference in owners.paths.references(goal.table) if table is not goal.table else ():
        if reference.target is table and {*reference.columns} <= owners.names[section]:
            columns = {(table, column) for column in reference.target_columns}
            if is_sure(reference) and all(owners.database.may_read(*each) for each in columns):
                reads.update(columns)
                found.append(owners.lookups.is_held(reference))
    return found


def _addressed_to_subject(owners: Owners, section: str, path: Path, reads: Reads) -> list[str]:
    """An invitation to the subject's address is theirs too. Another customer's order is not."""
    goal, table, names = owners.goal, owners.table_of(section), owners.names[section]
    if len(path) != 1 or is_plainly_named(path[0]) or not goal.is_here:
        return []
    pairs = [
        (column, own)
        for column in table.columns
        for own in address_columns(goal.table)
        if is_for_mail(column) and {column, own} <= names
        if owners.database.may_read(table, column) and owners.database.may_read(goal.table, own)
    ]
    reads.update(each for column, own in pairs for each in ((table, column), (goal.table, own)))
    return [
        f"lower({table.name.sql}.{quote(column)}::text) = (SELECT lower(s.{quote(own)}::text)"
        f" FROM {goal.table.name.sql} s WHERE s.{quote(goal.key)} = (:subject::{goal.key_type}))"
        for column, own in pairs
    ]
