"""Finds rows that only one subject's rows refer to, such as an order's delivery address."""

from collections.abc import Iterator
from functools import cached_property

from provibr.adopt.audit.offenders import FEW, Offenders
from provibr.adopt.audit.scope import Scope, count
from provibr.adopt.sampling import SECTION_ROWS, column_sql
from provibr.schema.binding import Key
from provibr.schema.findings import Finding
from provibr.schema.ownership.paths import is_sure
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference
from provibr.source.queries import SectionQuery

# With fewer rows, it may be chance that no two people bought the same product.
_ENOUGH_ROWS = 5


class Referred:
    """The rows at the far end of one reference."""

    def __init__(self, scope: Scope, query: SectionQuery, reference: Reference, owner: str) -> None:
        self._scope, self._query, self._reference = scope, query, reference
        self._owner, self._rows = owner, 0
        self._place = f"{query.relation.name}.{reference.column}"
        own = column_sql(query.relation, reference.column)
        theirs = column_sql(reference.target, reference.target_columns[0])
        missed = " AND ".join(
            f"NOT EXISTS (SELECT FROM (SELECT {theirs} AS id FROM {other.source}) r"
            " WHERE r.id = provibr_own.id)"
            for other in scope.sections_on(reference.target)
        )
        owners = scope.plan.tests.owners.get(query.name)
        is_readable = scope.sampler.readable(reference.target, reference.target_columns)
        if owners and owners.tenancy and is_readable:
            missed += (
                f"{missed and ' AND '}NOT EXISTS (SELECT FROM {reference.target.name.sql} WHERE"
                f" {theirs} = provibr_own.id AND {owners.in_another_tenant(reference.target)})"
            )
        limit = SECTION_ROWS + 1
        self._offenders = Offenders(scope, reference.target)
        self._examples: list[str | None] = []
        examples = (
            f"ARRAY(SELECT {self._offenders.sql} FROM {reference.target.name.sql}"
            f" WHERE {theirs} = ANY (ARRAY(SELECT id FROM provibr_missed)) LIMIT {FEW})"
        )
        is_nameable = self._offenders.has_keys and is_readable
        self._sql = (
            f"WITH provibr_own AS (SELECT {own} AS id FROM {query.source} LIMIT {limit}),"
            " provibr_missed AS"
            f" (SELECT id FROM provibr_own WHERE id IS NOT NULL AND {missed or 'true'})"
            " SELECT (SELECT count(*) FROM provibr_own), count(DISTINCT id),"
            f" count(*) < (SELECT count(*) FROM (SELECT FROM {query.relation.name.sql} WHERE {own}"
            f" = ANY (ARRAY(SELECT id FROM provibr_missed)) LIMIT {limit}) referring),"
            f" {examples if is_nameable else 'NULL'} FROM provibr_missed"
        )

    @cached_property
    def _is_personal(self) -> bool:
        """Most addresses are referred to by one person. Most products are by many, or by none."""
        sampler, reference = self._scope.sampler, self._reference
        is_an_address = noun(reference.target) == "address"
        if not sampler.readable(reference.target, reference.target_columns):
            return is_an_address
        rows, used, shared, *_ = sampler.usage({reference: self._owner})
        if is_an_address:
            return 2 * shared <= used
        return used >= _ENOUGH_ROWS and 2 * used > rows and 5 * shared <= used

    def read(self, key: Key) -> None:
        own_key = self._scope.key_in(self._query, key)
        found = (
            own_key
            and self._is_personal
            and self._scope.sampler.rows(self._place, self._sql, own_key)
        )
        for own, missed, is_shared, examples in found or []:
            # Past the bound, the subject's own rows would pass for other people's.
            if own <= SECTION_ROWS and not is_shared:
                self._rows += missed
                self._examples += examples or []

    def findings(self) -> Iterator[Finding]:
        target, kind = self._reference.target, self._scope.kind
        if self._rows:
            message = (
                f"Table {target.name} has {count(self._rows, 'row')} that only one {kind} refers "
                f"to, through {self._query.relation.name}.{self._reference.column}, and that their "
                f"export lacks. Export them with a rows.{kind} that follows this column."
            )
            finding = Finding("missed_rows", message, str(target.name), None, None, kind)
            yield self._offenders.named_in(finding, self._examples)


def referred_from(scope: Scope, query: SectionQuery, owners: list[str]) -> Iterator[Referred]:
    """The first of `owners` is SQL for whose a row of the section is."""
    subjects = {subject.table for subject in scope.plan.catalog.table_subjects.values()}
    subjects |= {home.name for home in scope.graph.homes}
    # An order leads to its address. The address names no subject, and does not lead to its city.
    for reference in scope.graph.references.get(query.relation, []) if owners else ():
        target, above = reference.target, scope.graph.references.get(reference.target, [])
        # A person, or a row that names its own owner, is not the referrer's.
        names = {target.name, *(up.target.name for up in above)}
        if target in scope.graph.people or names & subjects:
            continue
        is_plain = is_sure(reference) and not reference.as_text and len(reference.columns) == 1
        # One statement binds one key.
        keys = {scope.of_section(each).column for each in (query, *scope.sections_on(target))}
        if (
            is_plain
            and len(keys) == 1
            and scope.sampler.readable(query.relation, reference.columns)
        ):
            yield Referred(scope, query, reference, owners[0])
