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

from provibr.db import Connection, Row, one, query
from provibr.errors import ExportFailure
from provibr.source.binding import run
from provibr.source.connections import Connections, NoConnection, SnapshotNotJoined
from provibr.source.failures import reading
from provibr.source.plan import Plan
from provibr.source.subject import apply_row_security

# Below Postgres's deadlock_timeout, so that it never picks a migration as our deadlock's victim.
_LOCK_WAIT = "300ms"
_WATCH_SECONDS = 0.5
_TRIES_FOR_THE_SERVER = 20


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
        connections.limit_silence(guard)
        server = one(guard.execute(query("source_server")))
        _lock_tables(connections, guard, plan)
    watch = _Watch(guard, connections)
    try:
        with reading():
            first = _first_reader(connections, server)
            taken = one(first.execute("SELECT pg_export_snapshot() AS id, clock_timestamp() AS at"))
            count = min(len(plan.queries), connections.settings.source_connections)
            readers = [first, *_further_readers(connections, server, taken["id"], count - 1)]
            for reader in readers:
                apply_row_security(reader, plan.catalog.subjects[plan.kind], plan.subject.key)
        yield Snapshot(taken["at"], readers, connections, watch)
    finally:
        watch.abandon()


def _reader(connections: Connections, server: Row, snapshot_id: str | None) -> Connection | None:
    """None if a load balancer led it away from the server that has the locks and the snapshot."""
    try:
        reader = connections.open(snapshot_id)
    except SnapshotNotJoined:
        return None
    connections.limit_silence(reader)
    # Asked even after a join: another server may have a snapshot of the same name.
    if one(reader.execute(query("source_server"))) == server:
        return reader
    connections.discard(reader)
    return None


def _further_readers(
    connections: Connections, server: Row, snapshot_id: str, count: int
) -> Iterator[Connection]:
    """They only add speed, so a source that has no more connections to give fails no export."""
    try:
        yield from filter(None, (_reader(connections, server, snapshot_id) for _ in range(count)))
    except NoConnection:
        connections.work.check()


def _first_reader(connections: Connections, server: Row) -> Connection:
    for _ in range(_TRIES_FOR_THE_SERVER):
        if reader := _reader(connections, server, None):
            return reader
    message = (
        "Connections to the source keep reaching different servers, and an export needs one. "
        "Name the servers themselves in PROVIBR_SOURCE_URL, not their load balancer."
    )
    raise ExportFailure("source_unavailable", message, transient=True)


def _lock_tables(connections: Connections, guard: Connection, plan: Plan) -> None:
    deadline = time.monotonic() + connections.settings.lock_timeout.total_seconds()
    guard.execute(f"SET LOCAL lock_timeout = '{_LOCK_WAIT}'")
    while True:
        connections.work.check()
        try:
            # A savepoint: after a failure, it lets go of the tables that it did get.
            with guard.transaction():
                for section in plan.queries:
                    with reading(section.name):
                        run(guard, section.lock(), plan.key_of(section.name), keep=True)
            return
        except ExportFailure as failure:
            if failure.reason["code"] != "source_locked" or time.monotonic() > deadline:
                raise
