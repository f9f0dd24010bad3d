"""Connections to the host's database.

Each is one read-only transaction from start to end, and is never committed. So it keeps one
server behind a pooler in transaction mode, and whatever is set on it goes when it closes.
"""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, Self

import psycopg
from psycopg import sql
from psycopg.conninfo import make_conninfo
from psycopg.pq import TransactionStatus

from provibr import db
from provibr.config import Settings
from provibr.db import Connection, Row, query
from provibr.errors import DatabaseUnavailable, ExportFailure, UnfitDatabase
from provibr.source.failures import reading


class _Uncommitted(psycopg.Connection[Row]):
    def __exit__(self, *_: object) -> None:
        self.close()


def connect_source(settings: Settings) -> Connection:
    """A connection to the host's data that cannot write and prints values the same everywhere."""
    return _connect(settings, {}, None)


def _connect(settings: Settings, server: dict[str, str], snapshot_id: str | None) -> Connection:
    variable = settings.source_variable
    url = make_conninfo(settings.source_url or settings.state_url, **server)
    connection = db.connect_bare(url, variable, _Uncommitted)
    try:
        db.require_version(connection, variable)
        # A prepared statement would outlive the transaction.
        connection.prepare_threshold = None
        _begin(connection, variable)
        if snapshot_id:
            join_snapshot(connection, snapshot_id)
        connection.execute(
            query("prepare_source_transaction"),
            {
                "statement_timeout": f"{settings.statement_timeout.total_seconds():.0f}s",
                "lock_timeout": f"{settings.lock_timeout.total_seconds():.0f}s",
            },
        )
    except BaseException:
        connection.close()
        raise
    return connection


def _begin(connection: Connection, variable: str) -> None:
    try:
        connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    except psycopg.errors.ProtocolViolation as error:
        if "statement pooling" not in str(error):
            raise
        raise UnfitDatabase(
            f"{variable} leads to a pooler in statement mode, which allows no transaction. "
            "Use the database's direct address, or a pool in transaction or session mode."
        ) from None
    connection.execute(db.TRANSACTION)


class SnapshotNotJoined(ExportFailure):
    pass


class NoConnection(ExportFailure):
    def __init__(self, variable: str) -> None:
        message = (
            "The source database cannot be reached, or has no connection to spare. "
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
    """One attempt's connections. Stopping the attempt interrupts them all."""

    def __init__(self, settings: Settings, work: Stoppable) -> None:
        self.settings = settings
        self.work = work
        self._open: list[Connection] = []
        self._server: dict[str, str] = {}
        self._lock = threading.Lock()
        self._keeping_alive = threading.Lock()
        work.on_stop = self.interrupt

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, snapshot_id: str | None = None) -> Connection:
        """Of several hosts or addresses in the URL, all take the one that the first took."""
        with reading():
            try:
                connection = _connect(self.settings, self._server, snapshot_id)
            # A full pool accepts the connection, and gives up on its first statement.
            except (DatabaseUnavailable, psycopg.errors.ProtocolViolation):
                raise NoConnection(self.settings.source_variable) from None
            except UnfitDatabase as error:
                raise ExportFailure("source_error", str(error)) from None
            info = connection.info
            self._server = {"host": info.host, "hostaddr": info.hostaddr, "port": str(info.port)}
            # Ends the query of a worker that was killed. Not every platform has it.
            with suppress(psycopg.errors.InvalidParameterValue), connection.transaction():
                connection.execute("SET LOCAL client_connection_check_interval = '1s'")
            with self._lock:
                self._open.append(connection)
            self.work.check()
        return connection

    def limit_silence(self, connection: Connection) -> None:
        """The source ends a connection that stays silent, so a paused worker holds no lock."""
        silence = f"{self.settings.lease.total_seconds():.0f}s"
        connection.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{silence}'")

    def discard(self, connection: Connection) -> None:
        with self._lock:
            self._open.remove(connection)
        # `keep_alive` may be using it, and closing it under that thread would crash the process.
        with self._keeping_alive:
            connection.close()

    def keep_alive(self) -> None:
        with self._keeping_alive:
            with self._lock:
                connections = list(self._open)
            for connection in connections:
                if connection.info.transaction_status == TransactionStatus.INTRANS:
                    # An empty statement cannot disturb what another thread is in the middle of.
                    connection.execute("")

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
        with self._lock:
            while self._open:
                self._open.pop().close()
