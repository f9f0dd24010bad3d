"""Binds the subject's key to each `:subject` of a statement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import psycopg
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus, Format
from psycopg.pq.abc import PGresult
from psycopg.rows import TupleRow, tuple_row

from provibr.catalog.fragments import _STRETCH, tokens
from provibr.db import Connection
from provibr.errors import ExportFailure

T = TypeVar("T")
_TYPES = psycopg.postgres.types
_UUID = _TYPES["uuid"].oid
# These types keep the spelling of equal values apart: 7.0 and 7, or -0 and 0.
_PLAINLY = {
    _TYPES["numeric"].oid: b"SELECT trim_scale($1)",
    _TYPES["float4"].oid: b"SELECT $1 + 0::float4",
    _TYPES["float8"].oid: b"SELECT $1 + 0",
}


@dataclass(frozen=True)
class Key:
    value: str
    sql_type: str
    # What a session must be given before it runs the plan's SQL, by name.
    settings: tuple[tuple[str, str], ...] = ()


def _between_subjects(statement: str) -> list[str]:
    parts = [""]
    for token in tokens(statement, _STRETCH):
        if token == ":subject":
            parts.append("")
        else:
            parts[-1] += token
    return parts


def bind(statement: str, key_type: str, attempt: Callable[[str, int], T]) -> T:
    """Calls `attempt` with the statement as Postgres takes it, and its number of parameters.

    The key has its column's type. Where Postgres has no operator for that, as between a text
    column and an integer key, it takes the type that its place asks for.
    """

    first, *others = _between_subjects(statement)

    def numbered(cast: str) -> tuple[str, int]:
        rest = (f"(${number}{cast}){part}" for number, part in enumerate(others, 1))
        return first + "".join(rest), len(others)

    try:
        return attempt(*numbered(f"::{key_type}"))
    except psycopg.errors.UndefinedFunction as typed:
        try:
            return attempt(*numbered(""))
        except psycopg.ProgrammingError:
            raise typed from None


def run(
    connection: Connection, statement: str, key: Key, *, keep: bool = False
) -> psycopg.RawCursor[TupleRow]:
    """Its locks and cursors end with it, unless it is told to keep them."""

    def execute(sql: str, parameters: int) -> psycopg.RawCursor[TupleRow]:
        with connection.transaction(force_rollback=not keep):
            cursor = psycopg.RawCursor(connection, row_factory=tuple_row)
            cursor.execute(sql, [key.value] * parameters)
            if parameters and f"($1::{key.sql_type})" not in sql:
                _require_same_key(connection, sql, key)
            return cursor

    return bind(statement, key.sql_type, execute)


def run_bare(
    connection: Connection, statement: str, key: Key, savepoint: str, *, start: str = ""
) -> None:
    """Spares `run`'s own savepoint. Nothing after the caller's may still be needed.

    `start` goes before the statement, and is not searched for `:subject`: it may be long.
    """

    def execute(bound: str, parameters: int) -> None:
        try:
            send(connection, sql := start + bound, [key.value.encode()] * parameters)
        except psycopg.errors.UndefinedFunction:
            send(connection, f"ROLLBACK TO {savepoint}")
            raise
        if parameters and f"($1::{key.sql_type})" not in sql:
            _require_same_key(connection, sql, key)

    bind(statement, key.sql_type, execute)


def send(connection: Connection, sql: str, values: Sequence[bytes] = ()) -> PGresult:
    """Straight through libpq, which lets other threads run until the whole result is in."""
    with connection.lock:
        result = connection.pgconn.exec_params(sql.encode(), values, result_format=Format.BINARY)
        return _checked(connection, result)


def prepare(connection: Connection, sql: str, name: str = "") -> None:
    """Has Postgres compile the statement without running it, and raises its error."""
    with connection.lock:
        _checked(connection, connection.pgconn.prepare(name.encode(), sql.encode()))


def storable(connection: Connection, texts: set[str]) -> set[str]:
    """Those that the database's encoding can hold."""
    if connection.info.parameter_status("server_encoding") == "UTF8":
        return texts

    def is_storable(text: str) -> bool:
        try:
            with connection.transaction():
                connection.execute("SELECT %s::text", [text])
        except psycopg.errors.UntranslatableCharacter:
            return False
        return True

    return {text for text in texts if text.isascii() or is_storable(text)}


def _checked(connection: Connection, result: PGresult) -> PGresult:
    if result.status not in (ExecStatus.COMMAND_OK, ExecStatus.TUPLES_OK):
        if connection.broken:
            raise psycopg.OperationalError("the connection was lost")
        raise error_from_result(result)
    return result


def _require_same_key(connection: Connection, sql: str, key: Key) -> None:
    """Read as an integer, the text key 007 would become 7, which is someone else's."""
    wire, value = connection.pgconn, key.value.encode()
    with connection.lock:
        # Under the same lock: any other thread's statement would replace it.
        _checked(connection, wire.prepare(b"", sql.encode()))
        described = _checked(connection, wire.describe_prepared(b""))
        for oid in {described.param_type(number) for number in range(described.nparams)}:
            read = _checked(
                connection, wire.exec_params(_PLAINLY.get(oid, b"SELECT $1"), [value], [oid])
            )
            if read.get_value(0, 0) != (value.lower() if oid == _UUID else value):
                raise ExportFailure(
                    "catalog",
                    "The catalog compares :subject with a column of another type, in which this "
                    "key would become a different one. Cast the column to the key's type, as in "
                    "customer_id::text = :subject.",
                )
