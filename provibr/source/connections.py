"""Connections to the host's database."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, Self

import psycopg
from psycopg.pq import TransactionStatus

from provibr.config import Settings
from provibr.db import Connection, connect, connect_state, query
from provibr.errors import DatabaseUnavailable, ExportFailure
from provibr.source.failures import reading


def connect_source(settings: Settings) -> Connection:
    """A connection to the host's data that cannot write and prints values the same everywhere."""
    if settings.source_url:
        connection = connect(settings.source_url, "PROVIBR_SOURCE_URL")
    else:
        connection = connect_state(settings)
    connection.execute(
        query("prepare_source_session"),
        {
            "statement_timeout": f"{settings.statement_timeout.total_seconds():.0f}s",
            "lock_timeout": f"{settings.lock_timeout.total_seconds():.0f}s",
        },
    )
    return connection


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
        self._lock = threading.Lock()
        work.on_stop = self.interrupt

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> Connection:
        with reading():
            try:
                connection = connect_source(self.settings)
            except DatabaseUnavailable:
                message = "The source database cannot be reached. Check PROVIBR_SOURCE_URL."
                raise ExportFailure("source_unavailable", message, transient=True) from None
            with self._lock:
                self._open.append(connection)
            self.work.check()
            # The source ends a connection that stays silent, so a paused worker holds no lock.
            silence = f"{self.settings.lease.total_seconds():.0f}s"
            connection.execute(f"SET idle_in_transaction_session_timeout = '{silence}'")
            # Ends the query of a worker that was killed. Not every platform has it.
            with suppress(psycopg.errors.InvalidParameterValue):
                connection.execute("SET client_connection_check_interval = '1s'")
        return connection

    def keep_alive(self) -> None:
        with self._lock:
            connections = list(self._open)
        for connection in connections:
            if connection.info.transaction_status == TransactionStatus.INTRANS:
                # An empty statement cannot disturb what another thread is in the middle of.
                connection.execute("", prepare=False)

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
