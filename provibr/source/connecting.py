"""Opens a connection to the host's database.

It is one read-only transaction from start to end, and is never committed. So it keeps one
server behind a pooler in transaction mode, and whatever is set on it goes when it closes.
"""

import time

import psycopg
from psycopg.conninfo import make_conninfo

from provibr import db
from provibr.config.settings import Settings
from provibr.db import Connection, Row, query
from provibr.errors import DatabaseUnavailable, UnfitDatabase

# Postgres counts a connection for a moment after it is closed.
PATIENCE_SECONDS = 1
# A stopped command's locks end with the idle time-out.
SETTINGS = f"{db.TRANSACTION}; SET LOCAL idle_in_transaction_session_timeout = '10min'"
_BEGIN = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {SETTINGS}"
# A refused connection has no SQLSTATE. In another language, the cause goes unnamed.
_LIMITS = {
    "too many connections for role": "the CONNECTION LIMIT of its role",
    "too many connections for database": "the CONNECTION LIMIT of its database",
    "too many clients": "max_connections",
    "connection slots are reserved": "max_connections",
    "max_client_conn": "its pooler's max_client_conn",
}


class _Uncommitted(psycopg.Connection[Row]):
    def __exit__(self, *_: object) -> None:
        self.close()


def connect_source(settings: Settings) -> Connection:
    """A connection to the host's data that cannot write and prints values the same everywhere."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return _connect_prepared(settings)
        except DatabaseUnavailable as refusal:
            if not limit_in(refusal) or time.monotonic() > deadline:
                raise
        time.sleep(PATIENCE_SECONDS / 20)


def limit_in(refusal: Exception) -> str | None:
    return next((name for words, name in _LIMITS.items() if words in str(refusal)), None)


def _connect_prepared(settings: Settings) -> Connection:
    connection = connect_unprepared(settings, {})
    try:
        prepare_transaction(connection, settings)
    except BaseException:
        connection.close()
        raise
    return connection


def connect_unprepared(settings: Settings, server: dict[str, str]) -> Connection:
    """Its transaction has begun, but has no snapshot yet."""
    variable = settings.source_variable
    url = make_conninfo(source_url(settings), **server)
    connection = db.connect_bare(url, variable, _Uncommitted)
    try:
        db.require_version(connection, variable)
        # A prepared statement would outlive the transaction.
        connection.prepare_threshold = None
        _begin(connection, variable)
    except BaseException:
        connection.close()
        raise
    return connection


def source_url(settings: Settings) -> str:
    return settings.source_url or settings.state_url


def prepare_transaction(connection: Connection, settings: Settings) -> None:
    connection.execute(
        query("prepare_source_transaction"),
        {
            "statement_timeout": f"{settings.statement_timeout.total_seconds():.0f}s",
            "lock_timeout": f"{settings.lock_timeout.total_seconds():.0f}s",
        },
    )


def _begin(connection: Connection, variable: str) -> None:
    try:
        connection.execute(_BEGIN)
    except psycopg.errors.ProtocolViolation as error:
        if "statement pooling" not in str(error):
            raise
        raise UnfitDatabase(
            f"{variable} leads to a pooler in statement mode, which allows no transaction. "
            "Use the database's direct address, or a pool in transaction or session mode."
        ) from None
