"""Runs an export's tests of its own rows, in its snapshot.

A section's own query tests each row for a stranger. The search for rows that are left behind
takes statements of its own, so it has bounds of time and size.
"""

import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import psycopg

from provibr.db import Connection, query
from provibr.errors import ExportFailure
from provibr.schema.binding import Key, run
from provibr.schema.introspect import Relation
from provibr.schema.ownership import RowTests
from provibr.schema.ownership.outcome import Outcome, Tested
from provibr.schema.ownership.strangers import StrangerTest
from provibr.schema.ownership.unreached import Reach, Search
from provibr.schema.plans import read_whole

# For one subject in one database, and for one statement.
_SECONDS, _STATEMENT_SECONDS = 10.0, 2.0
_LARGE_BYTES = 8 * 1024 * 1024


class Searched(NamedTuple):
    outcome: Outcome
    # How many rows each reach found.
    found: Sequence[tuple[Reach, int]] = ()


def refuse_strangers(test: StrangerTest, results: Iterable[bytes | str | None]) -> None:
    for place in filter(None, results):
        finding = test.findings[int(place)]
        kind = finding.subject_kind
        message = (
            f"A row belongs to another {'tenant' if finding.kind == 'other_tenant' else kind}, "
            f"going by {finding.table}.{finding.column}. Correct rows.{kind}."
        )
        if finding.entry:
            message += (
                f" If such rows are meant, `provibr audit {kind} ID` prints the [[accept]] to add."
            )
        raise ExportFailure("others_rows", message, section=finding.section)


class _GivenUp(Exception):
    pass


class Searcher:
    """For one subject. Its connections must all see one snapshot."""

    def __init__(self, tests: RowTests) -> None:
        self._tests, self._seconds = tests, _SECONDS
        self._lock = threading.RLock()
        self._large: set[tuple[str, str]] | None = None
        self._searches: dict[str, Search] | None = None
        self._knows_merges = True
        self._table_locks: dict[Relation, threading.Lock] = {}
        self._done: dict[int, Searched] = {}

    def tested(self, connection: Connection, section: str, key: Key) -> Tested:
        """For a section that has been read, and so holds no stranger."""
        outcome, found = self.search(connection, section, key)
        reaches = [reach for reach, _ in found]
        if outcome in (Outcome.PARTIAL, Outcome.NOT_RUN):
            # What the catalog leaves out on purpose may be there, although nothing counted it.
            reaches += self._tests.searches[section].reaches
        reasons = [r.reason for r in reaches if r.reason and r.finding.section == section]
        return Tested(
            self._tests.strangers[section].outcome,
            outcome,
            sum(count for reach, count in found if not reach.reason),
            tuple(reason for place, reason in enumerate(reasons) if reason not in reasons[:place]),
        )

    def search(self, connection: Connection, section: str, key: Key) -> Searched:
        """A table is searched once, and its first section gets the count."""
        if not (self._tests.merges or self._tests.searches[section].reaches):
            return Searched(self._tests.searches[section].outcome)
        with self._lock:
            search = self._search_of(connection, section, key)
        with self._table_locks.setdefault(search.table, threading.Lock()):
            if id(search) not in self._done:
                try:
                    self._done[id(search)] = self._run(connection, search, key)
                except _GivenUp:
                    self._done[id(search)] = Searched(Outcome.NOT_RUN)
        outcome, found = self._done[id(search)]
        if not self._knows_merges and outcome in (Outcome.PASSED, Outcome.PROVED):
            outcome = Outcome.PARTIAL
        return Searched(outcome, [each for each in found if each[0].finding.section == section])

    def some_rows(
        self, connection: Connection, section: str, key: Key, reach: Reach, value: str, limit: int
    ) -> list[Any]:
        """`value` for a few of the rows that `search` has found."""
        statement = self._search_of(connection, section, key).rows([reach], value)
        try:
            with self._bounded(connection):
                return [row[1] for row in run(connection, f"{statement} LIMIT {limit}", key)]
        except _GivenUp:
            return []

    def _search_of(self, connection: Connection, section: str, key: Key) -> Search:
        if self._searches is None:
            self._searches = self._tests.searches
            if merges := self._tests.merges:
                try:
                    with self._bounded(connection):
                        if not merges.has_index and self._are_large(connection, [merges.table]):
                            raise _GivenUp
                        if run(connection, f"{merges.accounts} LIMIT 1", key).rowcount:
                            self._searches = merges.searches
                except _GivenUp:
                    self._knows_merges = False
        return self._searches[section]

    def _run(self, connection: Connection, search: Search, key: Key) -> Searched:
        if not search.reaches:
            return Searched(search.outcome)
        with self._bounded(connection):
            reaches = [r for r in search.reaches if not self._are_large(connection, r.unindexed)]
            if not reaches or any(table.is_foreign for table in search.tables):
                raise _GivenUp
            if not self._rows(connection, search, search.suspects(reaches), key)[0][0]:
                counts = []
            else:
                counting = f"SELECT place, count(*) FROM ({search.rows(reaches)}) r GROUP BY 1"
                counts = sorted(self._rows(connection, search, counting, key))
        if found := [(reaches[place], count) for place, count in counts]:
            is_accepted = all(reach.reason for reach, _ in found)
            return Searched(Outcome.ACCEPTED if is_accepted else Outcome.FOUND, found)
        return Searched(search.outcome if reaches == search.reaches else Outcome.PARTIAL)

    def _rows(self, connection: Connection, search: Search, statement: str, key: Key) -> list[Any]:
        if self._are_large(connection, search.tables) or any(t.is_view for t in search.tables):
            (((explained,),),) = run(connection, f"EXPLAIN (VERBOSE, FORMAT JSON) {statement}", key)
            if (self._large or set()).intersection(read_whole(explained["Plan"])):
                raise _GivenUp
        return run(connection, statement, key).fetchall()

    def _are_large(self, connection: Connection, tables: Iterable[Relation]) -> bool:
        with self._lock:
            if self._large is None:
                self._large = _large_tables(connection, self._tests)
        members = (member for table in tables for member in (table, *table.descendants()))
        return bool(self._large) and any(member.name in self._large for member in members)

    @contextmanager
    def _bounded(self, connection: Connection) -> Iterator[None]:
        """A test that cannot run fails no export. The envelope says that it did not run."""
        if self._seconds <= 0:
            raise _GivenUp
        began, milliseconds = time.monotonic(), 1000 * min(self._seconds, _STATEMENT_SECONDS)
        try:
            with connection.transaction(force_rollback=True):
                connection.execute(query("source_bound_search"), [f"{max(milliseconds, 1):.0f}"])
                yield
        except psycopg.Error as error:
            # These end the snapshot, and not only the statement.
            if connection.broken or (error.sqlstate or "")[:2] in ("", "40", "72"):
                raise
            raise _GivenUp from None
        finally:
            self._seconds -= time.monotonic() - began


def _large_tables(connection: Connection, tests: RowTests) -> set[tuple[str, str]]:
    """Many small partitions make one large table."""
    tables = {table.oid: table for search in tests.all_searches for table in search.tables}
    given = [list(tables), tests.table_oids, _LARGE_BYTES]
    rows = connection.execute(query("source_table_sizes"), given).fetchall()
    roots = {row["oid"]: row["oid"] for row in rows}
    roots |= {oid: table.partition_root.oid for oid, table in tables.items()}
    sizes: Counter[int] = Counter()
    for row in rows:
        sizes[roots[row["oid"]]] += row["bytes"]
    return {(row["schema"], row["name"]) for row in rows if sizes[roots[row["oid"]]] > _LARGE_BYTES}
