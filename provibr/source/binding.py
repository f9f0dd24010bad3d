"""Binds the subject's key to each `:subject` of a statement."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import psycopg
from psycopg.rows import TupleRow, tuple_row

from provibr.catalog.fragments import _STRETCH, tokens
from provibr.db import Connection

T = TypeVar("T")


@dataclass(frozen=True)
class Key:
    value: str
    sql_type: str


def bind(statement: str, key_type: str, attempt: Callable[[str, int], T]) -> T:
    """Calls `attempt` with the statement as Postgres takes it, and its number of parameters.

    The key has its column's type. Where Postgres has no operator for that, as between a text
    column and an integer key, it takes the type that its place asks for.
    """

    def numbered(cast: str) -> tuple[str, int]:
        numbers = itertools.count(1)
        sql = "".join(
            f"(${next(numbers)}{cast})" if token == ":subject" else token
            for token in tokens(statement, _STRETCH)
        )
        return sql, next(numbers) - 1

    try:
        return attempt(*numbered(f"::{key_type}"))
    except psycopg.errors.UndefinedFunction as typed:
        try:
            return attempt(*numbered(""))
        except psycopg.ProgrammingError:
            raise typed from None


def run(connection: Connection, statement: str, key: Key) -> psycopg.RawCursor[TupleRow]:
    def execute(sql: str, parameters: int) -> psycopg.RawCursor[TupleRow]:
        with connection.transaction():
            cursor = psycopg.RawCursor(connection, row_factory=tuple_row)
            return cursor.execute(sql, [key.value] * parameters)

    return bind(statement, key.sql_type, execute)
