"""Several connections that all see one instant of the source.

One more connection, the guard, locks the tables before the snapshot is taken. Without that, a table
that is truncated or rewritten afterwards would look empty, with no error. The guard then watches
for a migration that waits on those locks. The host's queries would queue up behind that migration,
so the attempt gives way to it.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

import psycopg
from psycopg import sql

from provibr.db import Connection, one, query
from provibr.errors import ExportFailure
from provibr.source.binding import run
from provibr.source.connections import Connections
from provibr.source.failures import reading
from provibr.source.plan import Plan
from provibr.source.subject import apply_row_security

# Below Postgres's deadlock_timeout, so that it never picks a migration as our deadlock's victim.
_LOCK_WAIT = "300ms"
_WATCH_SECONDS = 0.5
_BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"


class _Watch:
    """Gives way to a migration, and keeps the source from ending connections that sit idle."""

    def __init__(self, guard: Connection, connections: Connections) -> None:
        self._guard = guard
        self._connections = connections
        self._ended = threading.Event()
        self._is_abandoned = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def finish(self) -> None:
        """Raises unless the guard has held its locks throughout."""
        self._ended.set()
        self._thread.join()
        self._connections.work.check()
        with reading():
            self._guard.execute("SELECT 1")

    def abandon(self) -> None:
        """Waits for the thread: closing a connection that is in use would crash the process."""
        self._is_abandoned = True
        self._ended.set()
        if self._thread.is_alive():
            self._connections.interrupt()
            self._thread.join()

    def _run(self) -> None:
        try:
            while not self._ended.wait(_WATCH_SECONDS):
                with reading():
                    self._connections.keep_alive()
                    blocking = one(self._guard.execute(query("source_is_blocking_others")))
                if blocking["blocking"]:
                    message = "The export gave way to a change of the source's tables."
                    raise ExportFailure("source_changing", message, transient=True)
        except ExportFailure as failure:
            if not self._is_abandoned:
                self._connections.work.stop(failure)


@dataclass
class Snapshot:
    at: datetime
    readers: list[Connection]
    connections: Connections
    _watch: _Watch

    def release(self) -> None:
        self._watch.finish()
        self.connections.close()


@contextmanager
def take_snapshot(connections: Connections, guard: Connection, plan: Plan) -> Iterator[Snapshot]:
    """`guard` is the connection that made the plan."""
    with reading():
        _lock_tables(connections, guard, plan)
    watch = _Watch(guard, connections)
    try:
        with reading():
            count = min(len(plan.queries), connections.settings.source_connections)
            readers = [connections.open() for _ in range(count)]
            for reader in readers:
                apply_row_security(reader, plan.catalog.subjects[plan.kind], plan.subject.key)
                reader.execute(_BEGIN)
            taken = one(
                readers[0].execute("SELECT pg_export_snapshot() AS id, clock_timestamp() AS at")
            )
            for reader in readers[1:]:
                join_snapshot(reader, taken["id"])
        yield Snapshot(taken["at"], readers, connections, watch)
    finally:
        watch.abandon()


def join_snapshot(reader: Connection, snapshot_id: str) -> None:
    try:
        reader.execute(sql.SQL("SET TRANSACTION SNAPSHOT {}").format(snapshot_id))
    except psycopg.Error as error:
        # Its SQLSTATE differs between versions, and would blame a value or the catalog.
        message = "The connection that took the snapshot was lost before the others joined it."
        raise ExportFailure(
            "source_unavailable", message, sqlstate=error.sqlstate, transient=True
        ) from None


def _lock_tables(connections: Connections, guard: Connection, plan: Plan) -> None:
    deadline = time.monotonic() + connections.settings.lock_timeout.total_seconds()
    while True:
        connections.work.check()
        guard.execute(f"BEGIN; SET LOCAL lock_timeout = '{_LOCK_WAIT}'")
        try:
            for section in plan.queries:
                with reading(section.name):
                    run(guard, section.lock(), plan.subject.key)
            return
        except ExportFailure as failure:
            if failure.reason["code"] != "source_locked" or time.monotonic() > deadline:
                raise
            guard.execute("ROLLBACK")
