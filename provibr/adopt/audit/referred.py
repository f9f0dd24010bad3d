"""Finds rows that only one subject's rows refer to, such as an order's delivery address."""

from collections.abc import Iterator

from provibr.adopt.audit.owners import is_sure
from provibr.adopt.audit.scope import SECTION_ROWS, Scope, count
from provibr.adopt.findings import Finding
from provibr.adopt.sampling import column_sql
from provibr.source.binding import Key
from provibr.source.links.link import Link
from provibr.source.links.people import noun
from provibr.source.queries import SectionQuery

# With fewer subjects, it may be chance that no two of them bought the same product.
_ENOUGH_SUBJECTS = 5


class Referred:
    """The rows at the far end of one link. One that is shared clears the whole link."""

    def __init__(self, scope: Scope, query: SectionQuery, link: Link) -> None:
        self._scope, self._query, self._link = scope, query, link
        self._is_shared = False
        self._subjects = self._rows = 0
        own = column_sql(query.relation, link.column)
        theirs = column_sql(link.target, link.target_columns[0])
        missed = " AND ".join(
            f"NOT EXISTS (SELECT FROM (SELECT {theirs} AS id FROM {other.source}) r"
            " WHERE r.id = provibr_own.id)"
            for other in scope.sections_on(link.target)
        )
        limit = SECTION_ROWS + 1
        self._sql = (
            f"WITH provibr_own AS (SELECT {own} AS id FROM {query.source} LIMIT {limit}),"
            " provibr_missed AS"
            f" (SELECT id FROM provibr_own WHERE id IS NOT NULL AND {missed or 'true'})"
            " SELECT (SELECT count(*) FROM provibr_own), count(DISTINCT id),"
            f" count(*) < (SELECT count(*) FROM (SELECT FROM {query.relation.name.sql} WHERE {own}"
            f" = ANY (ARRAY(SELECT id FROM provibr_missed)) LIMIT {limit}) referring)"
            " FROM provibr_missed"
        )

    def read(self, key: Key) -> None:
        if self._is_shared:
            return
        place = f"{self._query.relation.name}.{self._link.column}"
        for own, missed, is_shared in self._scope.sampler.rows(place, self._sql, key) or []:
            # Past the bound, the subject's own rows would pass for other people's.
            if missed and own <= SECTION_ROWS:
                self._is_shared = is_shared
                self._subjects += 1
                self._rows += missed

    def findings(self) -> Iterator[Finding]:
        target, kind = self._link.target, self._scope.kind
        needed = 1 if noun(target) == "address" else _ENOUGH_SUBJECTS
        if not self._is_shared and self._subjects >= needed:
            message = (
                f"Table {target.name} has {count(self._rows, 'row')} that only one {kind} refers "
                f"to, through {self._query.relation.name}.{self._link.column}, and that their "
                f"export lacks. Export them with a rows.{kind} that follows this column."
            )
            yield Finding("missed_rows", message, str(target.name), None, None, kind)


def referred_from(scope: Scope, query: SectionQuery) -> Iterator[Referred]:
    subjects = {subject.table for subject in scope.plan.catalog.table_subjects.values()}
    for link in scope.graph.links.get(query.relation, []):
        target = link.target
        # A person, or a row that names its own owner, is not the referrer's.
        stands_alone = (
            target.name in subjects
            or target in scope.graph.people
            or any(up.target.name in subjects for up in scope.graph.links.get(target, []))
        )
        is_plain = is_sure(link) and not link.as_text and len(link.columns) == 1
        if is_plain and not stands_alone and scope.sampler.readable(query.relation, link.columns):
            yield Referred(scope, query, link)
