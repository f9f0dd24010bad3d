"""Several connections that all see one instant of the source.

A further connection, the guard, locks the tables before the snapshot is taken: one that is
truncated or rewritten after it would otherwise look empty, with no error. The guard then watches
for a migration waiting on those locks. The host's queries would queue up behind that migration, so
the attempt gives way to it.

The source ends connections that stay silent for a lease, so a worker that is paused holds no lock
for long. One that is merely busy keeps them all talking.
"""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime

import psycopg
from psycopg import sql
from psycopg.pq import TransactionStatus

from provibr.catalog.failures import reading
from provibr.catalog.fragments import Key, run
from provibr.catalog.introspect import Schema, introspect
from provibr.catalog.model import Catalog
from provibr.catalog.plan import SectionQuery, plan_export
from provibr.catalog.subject import FoundSubject, apply_row_security, resolve_subject
from provibr.config import Settings
from provibr.db import Connection, connect_source, one, query
from provibr.errors import DatabaseUnavailable, ExportFailure
from provibr.worker.attempt import Attempt, lease

# Below Postgres's deadlock_timeout, so that it never picks a migration as our deadlock's victim.
_LOCK_WAIT = "300ms"
_WATCH_SECONDS = 0.5
_BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"


class Connections:
    """An attempt's connections to the source, which another thread may interrupt."""

    def __init__(self, settings: Settings, attempt: Attempt) -> None:
        self._settings = settings
        self._attempt = attempt
        self._open: list[Connection] = []
        self._lock = threading.Lock()

    def open(self) -> Connection:
        try:
            connection = connect_source(self._settings)
        except DatabaseUnavailable:
            message = "The source database cannot be reached. Check PROVIBR_SOURCE_URL."
            raise ExportFailure("source_unavailable", message, transient=True) from None
        with self._lock:
            self._open.append(connection)
        self._attempt.check()
        silence = f"{lease(self._settings).total_seconds():.0f}s"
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


class _Watch:
    """Gives way to a migration, and keeps the connections alive."""

    def __init__(self, guard: Connection, connections: Connections, attempt: Attempt) -> None:
        self._guard = guard
        self._connections = connections
        self._attempt = attempt
        self._ended = threading.Event()
        self._is_abandoned = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def finish(self) -> None:
        """Raises unless the guard has held its locks throughout."""
        self._ended.set()
        self._thread.join()
        self._attempt.check()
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
                self._attempt.stop(failure)


@dataclass
class Snapshot:
    at: datetime
    schema: Schema
    subject: FoundSubject
    queries: list[SectionQuery]
    readers: list[Connection]
    connections: Connections
    _watch: _Watch

    def release(self) -> None:
        self._watch.finish()
        self.connections.close()


@contextmanager
def open_snapshot(
    settings: Settings, catalog: Catalog, kind: str, subject_id: str, attempt: Attempt
) -> Iterator[Snapshot]:
    connections, watch = Connections(settings, attempt), None
    attempt.on_stop = connections.interrupt

    def plan(connection: Connection) -> tuple[Schema, FoundSubject, list[SectionQuery]]:
        schema = introspect(connection)
        subject = resolve_subject(connection, catalog, schema, kind, subject_id)
        return schema, subject, plan_export(connection, catalog, schema, kind, subject.key)

    try:
        with reading():
            guard = connections.open()
            _, subject, queries = plan(guard)
            _lock_tables(guard, queries, subject.key, settings, attempt)
            watch = _Watch(guard, connections, attempt)

            readers = [connections.open() for _ in queries[: settings.source_connections]]
            for reader in readers:
                apply_row_security(reader, catalog.subjects[kind], subject.key)
                reader.execute(_BEGIN)
            taken = one(
                readers[0].execute("SELECT pg_export_snapshot() AS id, clock_timestamp() AS at")
            )
            for reader in readers[1:]:
                join_snapshot(reader, taken["id"])
            # Again, because the schema may have changed before the locks were held.
            schema, subject, queries = plan(readers[0])
        yield Snapshot(taken["at"], schema, subject, queries, readers, connections, watch)
    finally:
        if watch:
            watch.abandon()
        connections.close()


def join_snapshot(reader: Connection, snapshot_id: str) -> None:
    try:
        reader.execute(sql.SQL("SET TRANSACTION SNAPSHOT {}").format(snapshot_id))
    except psycopg.Error as error:
        # Its SQLSTATE differs between versions, and would blame a value or the catalog.
        message = "The connection that took the snapshot was lost before the others joined it."
        raise ExportFailure(
            "source_unavailable", message, sqlstate=error.sqlstate, transient=True
        ) from None


def _lock_tables(
    guard: Connection, queries: list[SectionQuery], key: Key, settings: Settings, attempt: Attempt
) -> None:
    deadline = time.monotonic() + settings.lock_timeout.total_seconds()
    while True:
        attempt.check()
        guard.execute(f"BEGIN; SET LOCAL lock_timeout = '{_LOCK_WAIT}'")
        try:
            for section in queries:
                with reading(section.name):
                    run(guard, section.lock(), key)
            return
        except ExportFailure as failure:
            if failure.reason["code"] != "source_locked" or time.monotonic() > deadline:
                raise
            guard.execute("ROLLBACK")
