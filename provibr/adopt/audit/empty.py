"""Finds a condition that matches nobody. A sample alone cannot show that of a rare table."""

from collections.abc import Iterator
from contextlib import suppress

from provibr.adopt.audit.exported import ExportedRows
from provibr.adopt.audit.scope import count
from provibr.adopt.sampling import SECTION_ROWS
from provibr.errors import ExportFailure
from provibr.schema.findings import Finding

_MOST_TRIES = 50


def empty_section(rows: ExportedRows, *, saw_everyone: bool) -> Iterator[Finding]:
    if rows.rows_read or rows.has_failed:
        return
    scope, table = rows.scope, rows.query.relation
    selected = [rows.offenders.sql, *rows.strangers.keys]
    sample = scope.sampler.scan(table, selected, SECTION_ROWS, scope.open_rows(table))
    named = {key for _, *row in sample for keys in row for key in keys or [] if key}
    # Rows that could name a subject, and name none, are nobody's.
    if not sample or (rows.strangers.keys and not named):
        return
    tried = 0
    values = [] if saw_everyone else sorted(named)[:_MOST_TRIES]
    for subject_id in filter(None, map(scope.subject_with, values)):
        # A key without a constraint may name a subject who is gone.
        with suppress(ExportFailure), scope.as_subject(subject_id) as key:
            if rows.read(key, {}) or rows.has_failed:
                return
            tried += 1
    if saw_everyone or tried:
        whom = "" if saw_everyone else f" among the {count(tried, 'subject')} that they name"
        message = (
            f"exports nothing: {table.name} has rows, but rows.{scope.kind} matches no "
            f"{scope.kind}{whom}. Correct the condition."
        )
        finding = scope.finding("empty_section", rows.query, message)
        yield rows.offenders.named_in(finding, (row[0] for row in sample))
    else:
        extent = f"subjects who have no rows, so the condition for {scope.kind} is untested"
        scope.sampler.partial[extent].add(f"section.{rows.query.name}")
