"""The connection that plans an export and then holds its tables' locks.

Without those, a table that is truncated or rewritten after the snapshot would look empty, with no
error.
"""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import psycopg

from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.schema.binding import prepare, run_bare, send
from provibr.schema.failures import reading
from provibr.schema.introspect import Relation
from provibr.source.connections import Connections
from provibr.source.footprint import (
    Footprint,
    can_spare_indexes,
    measure,
    own_locks,
    partition_locks,
)
from provibr.source.giving_way import CHANGING, CROWDED, give_way, has_waited_out_indexing
from provibr.source.lock_table import FEW_LOCKS, Claim, LockTable, Stage
from provibr.source.plan import Plan
from provibr.source.replicas import Request

T = TypeVar("T")

# Below Postgres's deadlock_timeout, so that it never picks a migration as our deadlock's victim.
_LOCK_WAIT = "300ms"
_LOOK_SECONDS = 0.1


class Guard:
    def __init__(
        self, connections: Connections, connection: Connection, request: Request, export_id: str
    ) -> None:
        self.connections, self.connection, self._request = connections, connection, request
        self._may_stay = partial(has_waited_out_indexing, request.state, export_id)
        self._has_claimed = False

    def give_way(self, readers: Iterable[int] = ()) -> None:
        give_way(self.connection, [*readers], self._may_stay)

    def waiting_for_locks(self, work: Callable[[], T]) -> T:
        """Tries `work` again while a table is locked, and meanwhile keeps no migration waiting."""
        deadline = self._deadline()
        with reading():
            self.connection.execute(f"SET LOCAL lock_timeout = '{_LOCK_WAIT}'; SAVEPOINT waiting")
            while True:
                self.connections.work.check()
                try:
                    return work()
                except ExportFailure as failure:
                    if failure.reason["code"] != "source_locked" or time.monotonic() > deadline:
                        raise
                # Lets go of the tables that it did get.
                self.connection.execute("ROLLBACK TO waiting")
                self.give_way()

    def make_room(self, tables: Iterable[Relation], stage: Stage = Stage.PLANNING) -> None:
        """For statements on these tables whose locks have not been counted yet."""
        if locks := partition_locks(tables):
            with reading():
                table = LockTable.of(self.connection)
            # Most of the share, and not all: it should not wait for every small export to end.
            self._wait_for(table, stage, min(locks, table.share * 2 // 3))

    def lock(self, plan: Plan) -> Footprint:
        def measured() -> Footprint:
            self.make_room((each.relation for each in plan.queries), Stage.MEASURING)
            return self.waiting_for_locks(partial(measure, self.connection, plan))

        footprint = plan.definitions.answer(plan.queries, "locks", measured)
        table, locks = footprint.table, footprint.locks
        if locks > table.size:
            message = f"The export needs {locks} locks, and its source has room for {table.size}."
            raise ExportFailure("source_error", f"{message} {table.remedy(locks)}")
        self._wait_for(table, Stage.READING, locks)
        self.waiting_for_locks(partial(self._lock_tables, plan, footprint))
        return footprint

    def _wait_for(self, table: LockTable, stage: Stage, locks: int) -> None:
        claim, deadline = Claim(table, stage, locks, self._request.at), self._deadline()
        with reading():
            if locks > FEW_LOCKS:
                self._has_claimed = True
            elif self._has_claimed:
                claim.withdraw_earlier(self.connection)
            if claim.take(self.connection):
                return
            claim.join_line(self.connection)
            # Looking first keeps a hopeless claim out of the way of the one whose turn it is.
            while not (claim.fits(self.connection) and claim.take(self.connection)):
                if time.monotonic() > deadline:
                    message = (
                        "The export waits for others, so that together they take no more than "
                        f"{table.share} of the source's {table.size} locks. It needs {locks}. "
                        "With a higher max_locks_per_transaction, more would run at once."
                    )
                    raise ExportFailure(CROWDED, message, transient=True)
                time.sleep(_LOOK_SECONDS)
                self.connections.work.check()
                self.connections.keep_alive()
                self.give_way()

    def _deadline(self) -> float:
        return time.monotonic() + self.connections.settings.lock_timeout.total_seconds()

    def _lock_tables(self, plan: Plan, footprint: Footprint) -> None:
        for section in plan.queries:
            with reading(section.name):
                if tables := footprint.fixed.get(section.name):
                    self._lock_by_name(tables)
                    continue
                send(self.connection, "SAVEPOINT one_more")
                run_bare(self.connection, section.lock(), plan.key_of(section.name), "one_more")
                if section.name in footprint.wide:
                    self._let_go_of_indexes()

    def _let_go_of_indexes(self) -> None:
        """They are most of the locks, and guard nothing. The snapshot is yet to be taken."""
        if not can_spare_indexes(locks := own_locks(self.connection)):
            return
        send(self.connection, "ROLLBACK TO one_more")
        self._lock_by_name([lock["name"] for lock in locks if not lock["is_index"]])

    def _lock_by_name(self, tables: list[str]) -> None:
        each = (f"EXISTS (SELECT FROM ONLY {table})" for table in tables)
        try:
            # Parsing locks a table, and needs no grant on it. EXPLAIN puts off its row security.
            prepare(self.connection, f"EXPLAIN SELECT WHERE {' AND '.join(each)}")
        except psycopg.errors.UndefinedTable:
            message = "A table that the export reads was dropped or renamed."
            raise ExportFailure(CHANGING, message, transient=True) from None
