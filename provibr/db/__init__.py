"""Connections, the named queries of sql/queries/, and calls of Provibr's SQL functions."""

import re
from functools import cache
from typing import Any, Literal

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import dict_row

from provibr.config.resources import SQL
from provibr.config.settings import Settings
from provibr.errors import DatabaseUnavailable, UnfitDatabase

Row = dict[str, Any]
Connection = psycopg.Connection[Row]
AsyncConnection = psycopg.AsyncConnection[Row]

OPTIONS: dict[str, Any] = {"autocommit": True, "row_factory": dict_row}
POOL: dict[str, Any] = {
    # A pool gives back one unused connection in each such time.
    "max_idle": 2,
    # Its pauses double, so left alone it would notice the end of a long outage late.
    "reconnect_timeout": 2,
}

OLDEST_POSTGRES = 14
# What waiting may mend. In a failover, the database is read-only for a while.
OUTAGES = (psycopg.OperationalError, psycopg.errors.ReadOnlySqlTransaction, DatabaseUnavailable)

# Statements rather than the `options` parameter, which PgBouncer rejects. The conditional
# updates of our functions count on READ COMMITTED, whatever the host's database defaults to.
SESSION = (
    "SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET IntervalStyle = 'postgres';"
    "SET default_transaction_isolation = 'read committed'; SET jit = off;"
    "SET idle_session_timeout = 0"
)
# The same for one transaction. Behind a pooler, the session may be the host's a moment later.
TRANSACTION = SESSION.replace("SET ", "SET LOCAL ")

SHARED_SESSIONS = (
    "PROVIBR_DATABASE_URL leads to a pooler in transaction or statement mode, which loses the "
    "queue's notifications and locks. Use the database's direct address, or a pool with "
    "pool_mode = session. A pool in transaction mode may go in PROVIBR_SOURCE_URL."
)
# Which of two connections asks, in turn. Uneven, so that no rotation of a pool keeps step with it.
_TURNS = (0, 0, 1, 0, 1, 1, 0, 0, 0, 1)

# A peer that vanishes without closing is noticed in about half a minute, not two hours.
_DEFAULTS = {
    "application_name": "provibr",
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


def conninfo(url: str) -> str:
    parameters: dict[str, Any] = {**_DEFAULTS, **conninfo_to_dict(url), "client_encoding": "UTF8"}
    return make_conninfo(**parameters)


def connect_bare(url: str, variable: str, kind: type[Connection] = Connection) -> Connection:
    """An autocommit connection. `variable` names the setting to mend if there is none."""
    try:
        connection = kind.connect(conninfo(url), **OPTIONS)
    except psycopg.OperationalError as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise DatabaseUnavailable(
            f"Cannot connect to the database of {variable} ({cause}). "
            "Check that Postgres is running and that the address, user and password are right."
        ) from None
    return connection


def connect(url: str, variable: str) -> Connection:
    connection = connect_bare(url, variable)
    connection.execute(SESSION)
    return connection


def connect_state(settings: Settings) -> Connection:
    _require_fit_for_state(settings.state_url)
    return connect(settings.state_url, "PROVIBR_DATABASE_URL")


@cache
def _require_fit_for_state(url: str) -> None:
    with connect_bare(url, "PROVIBR_DATABASE_URL") as connection:
        require_version(connection, "PROVIBR_DATABASE_URL")
        if route(connection, url, "PROVIBR_DATABASE_URL") == "shared":
            raise UnfitDatabase(SHARED_SESSIONS)


def require_version(connection: Connection, variable: str) -> None:
    if (version := connection.info.server_version // 10_000) < OLDEST_POSTGRES:
        raise UnfitDatabase(
            f"The database of {variable} is PostgreSQL {version}, and Provibr needs "
            f"{OLDEST_POSTGRES} or newer. Upgrade that server."
        )


def route(first: Connection, url: str, variable: str) -> Literal["direct", "session", "shared"]:
    """Whether a pooler is in the way, and whether it shares sessions. It sets nothing."""

    def session_of(connection: Connection) -> int:
        return int(one(connection.execute("SELECT pg_backend_pid() AS id", prepare=False))["id"])

    # A pooler makes up the process id that it gives its client.
    if session_of(first) == first.info.backend_pid:
        return "direct"
    sessions: tuple[set[int], set[int]] = (set(), set())
    with connect_bare(url, variable) as second:
        for turn in _TURNS:
            sessions[turn].add(session_of((first, second)[turn]))
    is_shared = sessions[0] & sessions[1] or any(len(seen) > 1 for seen in sessions)
    return "shared" if is_shared else "session"


@cache
def _queries() -> dict[str, str]:
    queries: dict[str, str] = {}
    for path in (SQL / "queries").glob("*.sql"):
        _, *parts = re.split(r"^-- name: (\w+)\n", path.read_text("utf-8"), flags=re.MULTILINE)
        queries.update(zip(parts[::2], parts[1::2], strict=True))
    return queries


def query(name: str) -> str:
    return _queries()[name]


def invocation(function: str, arguments: dict[str, Any]) -> sql.Composed:
    """`SELECT provibr.function(name => %(name)s, …) AS result`."""
    named = (
        sql.SQL("{} => {}").format(sql.Identifier(name), sql.Placeholder(name))
        for name in arguments
    )
    return sql.SQL("SELECT {}({}) AS result").format(
        sql.Identifier("provibr", function), sql.SQL(", ").join(named)
    )


def one(cursor: psycopg.Cursor[Row]) -> Row:
    """The row of a query that always has one."""
    (row,) = cursor.fetchall()
    return row


def call(connection: Connection, function: str, **arguments: Any) -> Any:
    return one(connection.execute(invocation(function, arguments), arguments))["result"]
