"""Finds the branches of a condition that give every subject the same rows.

A branch tells subjects apart only if one of its terms has both `:subject` and a column of the
section's table. In `EXISTS (SELECT FROM m WHERE m.org_id = org_id AND m.user_id = :subject)` none
has: SQL takes the bare org_id from m, with no error.
"""

from collections.abc import Callable
from dataclasses import dataclass

import psycopg

from provibr.catalog.fragments import enclose, uncommented
from provibr.catalog.names import TableName

_OPENS, _CLOSES = ("(", "[", "case"), (")", "]", "end")
_QUERY_STARTS = ("select", "with", "values", "table")
# Deeper parentheses are judged as one term.
_MAX_NESTING = 20


@dataclass(frozen=True)
class LooseBranch:
    sql: str
    # Shared rows, such as a price list, can be meant. A subquery on the subject that ignores the
    # row is a join gone wrong.
    is_broken_join: bool

    @property
    def message(self) -> str:
        if self.is_broken_join:
            return (
                f"{self.sql} uses no column of the section's table, so it would match everyone's "
                "rows. In the subquery, write that table's name before its columns."
            )
        return (
            f"{self.sql} gives every subject the same rows. Unless they are about nobody, compare "
            "a column with :subject on each side of an OR."
        )


def has_subquery(condition: str) -> bool:
    return any(token.lower() == "select" for token in uncommented(condition))


def _outermost(parts: list[str]) -> list[tuple[int, str]]:
    """The place and lower case of each token outside brackets and CASE, the brackets included."""
    found, depth, previous = [], 0, ""
    for place, part in enumerate(parts):
        if not part.strip():
            continue
        # After a dot, a keyword is a name.
        word = "" if previous == "." else part.lower()
        previous = part
        depth -= word in _CLOSES
        if depth == 0:
            found.append((place, word))
        depth += word in _OPENS
    return found


def _split(parts: list[str], operator: str) -> list[list[str]]:
    pieces, start, in_between = [], 0, False
    for place, word in _outermost(parts):
        if word == "between" or (word == "and" and in_between):
            in_between = word == "between"
        elif word == operator:
            pieces.append(parts[start:place])
            start = place + 1
    return [*pieces, parts[start:]]


def _inside_parentheses(parts: list[str]) -> list[str] | None:
    match _outermost(parts):
        case [(start, "("), (end, ")")]:
            inside = parts[start + 1 : end]
            return None if any(w in _QUERY_STARTS for _, w in _outermost(inside)) else inside
    return None


def loose_branches(
    condition: str, table: TableName, compile_: Callable[[str], object]
) -> list[LooseBranch]:
    """`compile_` raises Postgres's error for a query."""

    def ignores_the_row(term: str) -> bool:
        # An aggregate belongs to the query whose columns it uses, and may not stand in that query's
        # WHERE. Asked this way round, a sound condition leaves no error in the source's log.
        try:
            compile_(f"SELECT (SELECT 1 WHERE bool_or({enclose(term)})) FROM {table.sql} LIMIT 0")
        except (psycopg.ProgrammingError, psycopg.NotSupportedError) as error:
            return isinstance(error, psycopg.errors.GroupingError)
        return False

    def loose(parts: list[str], nesting: int) -> list[LooseBranch]:
        sql = "".join(parts).strip()
        if len(branches := _split(parts, "or")) > 1:
            return [found for branch in branches for found in loose(branch, nesting)]
        if ":subject" not in parts:
            return [LooseBranch(sql, is_broken_join=False)]
        if len(terms := _split(parts, "and")) > 1:
            of_terms = [loose(term, nesting) for term in terms if ":subject" in term]
            return [found for each in of_terms for found in each] if all(of_terms) else []
        if nesting < _MAX_NESTING and (inside := _inside_parentheses(parts)):
            return loose(inside, nesting + 1)
        return [LooseBranch(sql, has_subquery(sql))] if ignores_the_row(sql) else []

    return loose(uncommented(condition), 0)
