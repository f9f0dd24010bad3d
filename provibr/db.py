"""Connections, the named queries of sql/queries/, and calls of Provibr's SQL functions."""

import re
from functools import cache
from typing import Any

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import dict_row

from provibr.config import Settings
from provibr.errors import DatabaseUnavailable
from provibr.resources import SQL

Row = dict[str, Any]
Connection = psycopg.Connection[Row]
AsyncConnection = psycopg.AsyncConnection[Row]

OPTIONS: dict[str, Any] = {"autocommit": True, "row_factory": dict_row}

# Statements rather than the `options` parameter, which PgBouncer rejects. The conditional
# updates of our functions count on READ COMMITTED, whatever the host's database defaults to.
SESSION = (
    "SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET IntervalStyle = 'postgres';"
    "SET default_transaction_isolation = 'read committed'; SET jit = off"
)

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


def connect_bare(url: str, variable: str) -> Connection:
    """An autocommit connection. `variable` names the setting to mend if there is none."""
    try:
        connection: Connection = psycopg.Connection.connect(conninfo(url), **OPTIONS)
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
    return connect(settings.state_url, "PROVIBR_DATABASE_URL")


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
