"""The connections that one attempt at an export holds to one database."""

import os
import selectors
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, Self

import psycopg
from psycopg import sql
from psycopg.pq import TransactionStatus

from provibr.config.settings import Settings
from provibr.db import Connection
from provibr.db.limits import limits
from provibr.errors import DatabaseUnavailable, ExportFailure, UnfitDatabase
from provibr.schema.failures import reading
from provibr.source.connecting import (
    PATIENCE_SECONDS,
    SETTINGS,
    connect_unprepared,
    limit_in,
    prepare_transaction,
    source_url,
)
from provibr.source.entrance import entrance_of, is_inside_any

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.5


class SnapshotNotJoined(ExportFailure):
    pass


class NoConnection(ExportFailure):
    def __init__(self, variable: str, refusal: Exception | None = None) -> None:
        self.limit = limit_in(refusal) if refusal else None
        message = (
            f"The database of {variable} refused a connection because of {self.limit}. "
            "An export needs two: raise that limit. `provibr doctor` says how many would be used."
            if self.limit
            else "The source database cannot be reached, or has no connection to spare. "
            f"Check {variable}, and the limits of its role and its pool."
        )
        super().__init__("source_unavailable", message, transient=True)


def join_snapshot(reader: Connection, snapshot_id: str) -> None:
    try:
        reader.execute(sql.SQL("SET TRANSACTION SNAPSHOT {}").format(snapshot_id))
    except psycopg.Error as error:
        # Its SQLSTATE differs between versions, and would blame a value or the catalog.
        message = "The snapshot is on another server, or its connection was lost."
        raise SnapshotNotJoined(
            "source_unavailable", message, sqlstate=error.sqlstate, transient=True
        ) from None


class Stoppable(Protocol):
    """The work that the connections serve. Any thread may stop it."""

    on_stop: Callable[[], None]

    def stop(self, reason: Exception) -> None: ...

    def check(self) -> None:
        """Raises the reason, once it is stopped."""


class Connections:
    """One attempt's connections to one database. Stopping the attempt interrupts them all."""

    def __init__(self, settings: Settings, work: Stoppable) -> None:
        self.settings = settings
        self.work = work
        self._entrance = entrance_of(source_url(settings))
        self._open: list[Connection] = []
        self._spare: Connection | None = None
        self._server: dict[str, str] = {}
        self._lock = threading.Lock()
        self._is_closed = False
        work.on_stop = self.interrupt

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def are_wanted(self) -> bool:
        """Whether an export that has no connection was refused one, and waits."""
        return self._entrance.is_crowded()

    def take_further_place(self) -> Callable[[], None] | None:
        """A worker's exports share them, so that several at once do not crowd the host out."""
        return self._entrance.take_place(self.settings.source_connections - 1)

    def open_first(self) -> Connection:
        """Also reserves the second."""
        with self._entrance.turn(self.work.check):
            first = self._open_two()
            self._entrance.enter(self, self.work)
        return self._prepared(first)

    def _open_two(self) -> Connection:
        """Waits for as long as other exports here have connections, which they will give back."""
        pause, last_hope = _FIRST_PAUSE, time.monotonic()
        while True:
            try:
                first = self._connect()
                # One that holds connections elsewhere could wait for one that waits for it.
                can_wait = self._entrance.is_anyone_inside() and not is_inside_any(self.work)
                if not can_wait or self._leaves_room(first, after=1):
                    self._spare = self._connect()
                    return first
                self._close_all()
                last_hope = time.monotonic()
            except NoConnection as refusal:
                is_full = self._close_all() or refusal.limit
                if self._entrance.is_anyone_inside():
                    last_hope = time.monotonic()
                if not is_full or time.monotonic() > last_hope + PATIENCE_SECONDS:
                    raise
            self._entrance.ask_for_room()
            time.sleep(pause := min(2 * pause, _LONGEST_PAUSE))
            self.work.check()

    def open(self, snapshot_id: str | None = None) -> Connection:
        connection, self._spare = self._spare or self._connect(), None
        try:
            if snapshot_id:
                if not self._leaves_room(connection):
                    raise NoConnection(self.settings.source_variable)
                join_snapshot(connection, snapshot_id)
            return self._prepared(connection)
        except ExportFailure:
            self.discard(connection)
            raise

    def _connect(self) -> Connection:
        """Of several hosts or addresses in the URL, all take the one that the first took."""
        with reading():
            try:
                connection = connect_unprepared(self.settings, self._server)
            # A full pool accepts the connection, and gives up on its first statement.
            except (DatabaseUnavailable, psycopg.errors.ProtocolViolation) as refusal:
                raise NoConnection(self.settings.source_variable, refusal) from None
            except UnfitDatabase as error:
                raise ExportFailure("source_error", str(error)) from None
            info = connection.info
            self._server = {"host": info.host, "hostaddr": info.hostaddr, "port": str(info.port)}
        with self._lock:
            if self._is_closed:
                connection.close()
            else:
                self._open.append(connection)
        self.work.check()
        return connection

    def _leaves_room(self, connection: Connection, after: int = 0) -> bool:
        """Whether the host can still connect after so many more. Asking costs no snapshot."""
        found = []
        with reading():
            # Some servers hide who is connected.
            with suppress(psycopg.errors.InsufficientPrivilege):
                found = limits(connection)
            connection.execute(f"ROLLBACK AND CHAIN; {SETTINGS}")
        return all(limit.in_use + after <= limit.most - limit.kept_free for limit in found)

    def _prepared(self, connection: Connection) -> Connection:
        with reading():
            prepare_transaction(connection, self.settings)
            # Ends the query of a worker that was killed. Not every platform has it.
            with suppress(psycopg.errors.InvalidParameterValue), connection.transaction():
                connection.execute("SET LOCAL client_connection_check_interval = '1s'")
        return connection

    def renew(self, connection: Connection) -> None:
        """Trades its snapshot and locks for a new snapshot. A pooler leaves it its server."""
        with reading():
            connection.execute(f"ROLLBACK AND CHAIN; {SETTINGS}")
        self._prepared(connection)

    def limit_silence(self, connection: Connection) -> None:
        """The source ends a connection that stays silent, so a paused worker holds no lock."""
        silence = f"{self.settings.lease.total_seconds():.0f}s"
        connection.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{silence}'")

    def discard(self, connection: Connection) -> None:
        with self._lock:
            if connection not in self._open:
                return
            self._open.remove(connection)
        self._close(connection)

    def keep_alive(self) -> None:
        with self._lock:
            connections = list(self._open)
        for connection in connections:
            # One that is in use is not silent, and waiting for it would stall the watch.
            if connection.lock.acquire(blocking=False):
                try:
                    if not connection.closed:
                        connection.pgconn.exec_(b"")
                finally:
                    connection.lock.release()

    def is_busy(self) -> bool:
        """Whether any connection waits for an answer."""
        with self._lock:
            connections = list(self._open)
        for connection in connections:
            if not connection.lock.acquire(blocking=False):
                return True
            connection.lock.release()
        return False

    def interrupt(self) -> None:
        with self._lock:
            for connection in self._open:
                with suppress(psycopg.Error):
                    connection.cancel_safe(timeout=1)
                # Wakes the reading thread even if the server never answers.
                with (
                    suppress(psycopg.Error, OSError),
                    socket.socket(fileno=os.dup(connection.fileno())) as wire,
                ):
                    wire.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        """For good: a connection that is still on its way is closed when it arrives."""
        self._is_closed = True
        self._close_all()
        self._entrance.leave(self)

    def _close_all(self) -> bool:
        """Whether there was any."""
        with self._lock:
            connections, self._open, self._server = self._open, [], {}
        for connection in connections:
            self._close(connection)
        return bool(connections)

    def _close(self, connection: Connection) -> None:
        # Closing it under another thread's statement would crash the process.
        with connection.lock:
            _roll_back(connection)
            connection.close()


def _roll_back(connection: Connection) -> None:
    """A pooler throws away a server that is left in a transaction, and must start another."""
    if (wire := connection.pgconn).transaction_status == TransactionStatus.INTRANS:
        # Not with `execute`, which would wait for ever for a server that hangs.
        with suppress(psycopg.Error), selectors.DefaultSelector() as answer:
            answer.register(wire.socket, selectors.EVENT_READ)
            wire.send_query(b"ROLLBACK")
            answer.select(timeout=1)
            wire.consume_input()
