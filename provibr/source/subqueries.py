"""Catches a subquery that selects a column which its own tables do not have.

SQL then takes the name from the outer table, with no error, and `a IN (SELECT a FROM b …)` is true
of everyone's rows. A typo or a renamed column is enough.
"""

import re
from collections.abc import Callable, Iterator

import psycopg

from provibr.catalog.fragments import uncommented

_NAME = re.compile(r'[^\W\d][\w$]*|(?:"[^"]*")+')
_END_OF_TABLES = {"where", "group", "order", "limit", "union", "intersect", "except", ")"}


def _selections(condition: str) -> Iterator[tuple[str, str]]:
    """The name and the tables of each `SELECT name FROM tables`, where the name is bare."""
    parts = uncommented(condition)
    words = [(place, part.lower()) for place, part in enumerate(parts) if part.strip()]
    selected_from = None
    for index, (place, word) in enumerate(words):
        if word in ("select", "distinct"):
            selected_from = place + 1
        elif word == "from" and selected_from:
            selected, selected_from = "".join(parts[selected_from:place]), None
            tables = "".join(parts[place + 1 : _end_of_tables(words[index:], len(parts))])
            for name in selected.split(","):
                if _NAME.fullmatch(name.strip()):
                    yield name.strip(), tables


def _end_of_tables(words: list[tuple[int, str]], end: int) -> int:
    depth = 0
    for place, word in words:
        if depth == 0 and word in _END_OF_TABLES:
            return place
        depth += (word == "(") - (word == ")")
    return end


def borrowed_column(condition: str, compile_: Callable[[str], object]) -> str | None:
    """A sentence on the first such column. `compile_` raises Postgres's error for a query."""

    def error_of(statement: str) -> psycopg.ProgrammingError | None:
        try:
            compile_(statement)
        except psycopg.ProgrammingError as error:
            return error
        return None

    for name, tables in _selections(condition):
        error = error_of(f"SELECT {name} FROM {tables} LIMIT 0")
        # The tables themselves may refer outward, as unnest(tags) does.
        if isinstance(error, psycopg.errors.UndefinedColumn) and not error_of(
            f"SELECT FROM {tables} LIMIT 0"
        ):
            return (
                f"A subquery selects {name}, which is not a column of its own tables, so it could "
                "match everyone's rows. Write the column with its table's name."
            )
    return None
