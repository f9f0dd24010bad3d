"""Several connections that all see one instant of the source.

The guard locks the tables before the snapshot is taken. It then watches for a migration that waits
for those locks or for the snapshot's end. That migration could time out, and the host's queries
could queue up behind it, so the attempt gives way.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Self

from provibr.db import Connection, one, query
from provibr.errors import ExportFailure
from provibr.schema.failures import reading
from provibr.source.connections import NoConnection, SnapshotNotJoined
from provibr.source.guard import Guard
from provibr.source.lines import start_reading
from provibr.source.lock_table import FEW_LOCKS, Claim, Stage
from provibr.source.names import require_same_names
from provibr.source.plan import Plan

_WATCH_SECONDS = 0.2
_TRIES_FOR_THE_SERVER = 20

# Each reader with the id of its process on the server.
Sessions = list[tuple[Connection, int]]


class _Watch:
    """Gives way to a migration, and keeps the source from ending connections that sit idle."""

    def __init__(self, guard: Guard, sessions: Sessions) -> None:
        self._guard = guard
        self._sessions = sessions
        self._connections = guard.connections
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
            self._guard.connection.execute("SELECT 1")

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
                    # A pooler hands the session of a closed connection to someone else.
                    self._guard.give_way(p for each, p in list(self._sessions) if not each.closed)
        except ExportFailure as failure:
            if not self._is_abandoned:
                self._connections.work.stop(failure)


class Snapshot:
    """A context, with one `reader` to begin with."""

    def __init__(self, guard: Guard, plan: Plan) -> None:
        self.connections, self._guard, self._plan = guard.connections, guard, plan

    def __enter__(self) -> Self:
        with reading():
            self.connections.limit_silence(self._guard.connection)
            server = one(self._guard.connection.execute(query("source_server")))
            self._server, self._sessions = server["started_at"], Sessions()
        self._footprint = self._guard.lock(self._plan)
        self._watch = _Watch(self._guard, self._sessions)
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
            require_same_names(self._plan, self._guard.connection, self.reader)
        self.connections.close()

    def further_reader(self) -> Connection | None:
        """It only adds speed, so a source that has no more connections to give fails no export."""
        with suppress(NoConnection, SnapshotNotJoined), reading():
            return self._reader(self._id)
        return None

    @contextmanager
    def room_for(self, reader: Connection, section: str) -> Iterator[bool]:
        """Whether a further reader may take the section's locks, for as long as the block lasts."""
        # A migration may have added the section since the tables were locked.
        locks = self._footprint.of_section.get(section, self._footprint.locks)
        if locks <= FEW_LOCKS:
            yield True
            return
        with reader.transaction(force_rollback=True):
            has_room = Claim(self._footprint.table, Stage.READING, locks).take(reader)
            start_reading(reader)
            yield has_room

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
        if self._footprint.wide:
            # Each parallel worker would take the same locks again.
            reader.execute("SET LOCAL max_parallel_workers_per_gather = 0")
        self._sessions.append((reader, server["pid"]))
        return reader
