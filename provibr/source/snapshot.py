"""Several connections that all see one instant of the source.

One more connection, the guard, locks the tables before the snapshot is taken. Without that, a table
that is truncated or rewritten afterwards would look empty, with no error. The guard then watches
for a migration that waits for those locks or for the snapshot's end. That migration could time out,
and the host's queries could queue up behind it, so the attempt gives way.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Self, TypeVar

from provibr.db import Connection, one, query
from provibr.errors import ExportFailure
from provibr.schema.binding import run_bare, send
from provibr.schema.failures import reading
from provibr.source.connections import Connections, NoConnection, SnapshotNotJoined
from provibr.source.names import require_same_names
from provibr.source.plan import Plan

T = TypeVar("T")

# Below Postgres's deadlock_timeout, so that it never picks a migration as our deadlock's victim.
_LOCK_WAIT = "300ms"
_WATCH_SECONDS = 0.2
_TRIES_FOR_THE_SERVER = 20

# Each reader with the id of its process on the server.
Sessions = list[tuple[Connection, int]]


class _Watch:
    """Gives way to a migration, and keeps the source from ending connections that sit idle."""

    def __init__(self, guard: Connection, connections: Connections, sessions: Sessions) -> None:
        self._guard = guard
        self._sessions = sessions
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
                    _give_way(self._guard, self._sessions)
        except ExportFailure as failure:
            if not self._is_abandoned:
                self._connections.work.stop(failure)


def _give_way(guard: Connection, sessions: Sessions) -> None:
    # A pooler hands the session of a closed connection to someone else.
    ours = [pid for connection, pid in list(sessions) if not connection.closed]
    if one(guard.execute(query("source_is_blocking_others"), [ours]))["blocking"]:
        message = "The export gave way to a change of the source's tables."
        raise ExportFailure("source_changing", message, transient=True)


def waiting_for_locks(connections: Connections, guard: Connection, work: Callable[[], T]) -> T:
    """Tries `work` again while a table is locked, and meanwhile keeps no migration waiting."""
    deadline = time.monotonic() + connections.settings.lock_timeout.total_seconds()
    with reading():
        guard.execute(f"SET LOCAL lock_timeout = '{_LOCK_WAIT}'; SAVEPOINT waiting")
        while True:
            connections.work.check()
            try:
                return work()
            except ExportFailure as failure:
                if failure.reason["code"] != "source_locked" or time.monotonic() > deadline:
                    raise
            # Lets go of the tables that it did get.
            guard.execute("ROLLBACK TO waiting")
            _give_way(guard, [])


class Snapshot:
    """A context, with one `reader` to begin with. `guard` is the connection that made the plan."""

    def __init__(self, connections: Connections, guard: Connection, plan: Plan) -> None:
        self.connections, self._guard, self._plan = connections, guard, plan

    def __enter__(self) -> Self:
        with reading():
            self.connections.limit_silence(self._guard)
            server = one(self._guard.execute(query("source_server")))
            self._server, self._sessions = server["started_at"], Sessions()
        waiting_for_locks(self.connections, self._guard, self._lock_tables)
        self._watch = _Watch(self._guard, self.connections, self._sessions)
        try:
            with reading():
                self.reader = self._first_reader()
                taken = one(self.reader.execute(query("source_export_snapshot")))
                self._id: str = taken["id"]
                self.at: datetime = taken["at"]
        except BaseException:
            self._watch.abandon()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._watch.abandon()

    def release(self) -> None:
        """Raises unless all that was read is what was planned and locked."""
        self._watch.finish()
        self.connections.renew(self.reader)
        with reading():
            require_same_names(self._plan, self._guard, self.reader)
        self.connections.close()

    def further_reader(self) -> Connection | None:
        """It only adds speed, so a source that has no more connections to give fails no export."""
        with suppress(NoConnection, SnapshotNotJoined), reading():
            return self._reader(self._id)
        return None

    def _first_reader(self) -> Connection:
        for _ in range(_TRIES_FOR_THE_SERVER):
            if reader := self._reader(None):
                return reader
        message = (
            "Connections to the source keep reaching different servers, and an export needs one. "
            "Name the servers themselves in PROVIBR_SOURCE_URL, not their load balancer."
        )
        raise ExportFailure("source_unavailable", message, transient=True)

    def _reader(self, snapshot_id: str | None) -> Connection | None:
        """None if a load balancer led it away from the server that has the locks."""
        reader = self.connections.open(snapshot_id)
        self.connections.limit_silence(reader)
        # Asked even after a join: another server may have a snapshot of the same name.
        server = one(reader.execute(query("source_server")))
        if server["started_at"] != self._server:
            self.connections.discard(reader)
            return None
        self._sessions.append((reader, server["pid"]))
        return reader

    def _lock_tables(self) -> None:
        for section in self._plan.queries:
            with reading(section.name):
                send(self._guard, "SAVEPOINT one_more")
                run_bare(self._guard, section.lock(), self._plan.key_of(section.name), "one_more")
