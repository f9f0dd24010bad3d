"""Mends the single terms for which Postgres would read a table whole."""

import re
from itertools import pairwise

from provibr.catalog.brackets import (
    Brackets,
    Item,
    is_query,
    joined,
    parse,
    solid,
    split,
    text,
    unwrapped,
    word,
)
from provibr.catalog.fragments import tokens
from provibr.catalog.names import quote

NAME = r'(?:[^\W\d][\w$]*|(?:"[^"]*")+)'
COLUMN = re.compile(rf"(?:{NAME}\.)*({NAME})(?:::\w+)?")
_OVERLAP = re.compile(rf"\s*{COLUMN.pattern}(?:\[])?\s*&&\s*array\s*\(query\)(?:::\w+\[])?\s*")


def with_look_ups(condition: list[Item], tables: set[str]) -> list[Item]:
    """A term may turn from null to false, which is all one under AND and OR."""
    bare = unwrapped(condition)
    for keyword in ("or", "and"):
        if len(parts := split(bare, keyword)) > 1:
            changed = [with_look_ups(part, tables) for part in parts]
            return condition if changed == parts else joined(changed, keyword)
    return _as_exists(bare, tables) or _as_rare(bare) or condition


def _as_exists(term: list[Item], tables: set[str]) -> list[Item] | None:
    """An IN whose subquery refers to the row lists all its values for each row."""
    match among(term):
        case [column], query:
            own, qualifiers = tables_in(query.items)
            if tables & qualifiers - own:
                rows = f"{query} provibr_set (provibr_value) WHERE {column} = provibr_value"
                return parse(f" EXISTS (SELECT FROM {rows}) ")
    return None


def _as_rare(term: list[Item]) -> list[Item] | None:
    """Postgres takes an overlap for true of one row in 100, and so reads the next table whole.

    The added test is true wherever the overlap is, but Postgres takes it for rarely true.
    """
    outline = "".join("(query)" if is_query(item) else word(item) or "[]" for item in term)
    if not _OVERLAP.fullmatch(outline) or word(solid(term)[0]) == "not":
        return None
    return [*term, *parse(f" AND num_nulls({text(split(term, '&&')[0])}) = 0 ")]


def among(term: list[Item]) -> tuple[list[str], Brackets] | None:
    """The two sides, if it is `columns IN (SELECT …)`."""
    left, *right = split(term, "in")
    match [solid(side) for side in right]:
        case [[Brackets() as query]] if is_query(query):
            columns = [text(column).strip() for column in split(unwrapped(left), ",")]
            return (columns, query) if all(map(COLUMN.fullmatch, columns)) else None
    return None


def tables_in(items: list[Item]) -> tuple[set[str], set[str]]:
    """Those that may be a table or its alias, and those that stand before a dot."""
    words = [token for token in tokens(text(items)) if not token.isspace()]
    pairs = [(quoted(name), after == ".") for name, after in pairwise([*words, ""])]
    return {name for name, dot in pairs if not dot}, {name for name, dot in pairs if dot}


def quoted(name: str) -> str:
    return name if name.startswith('"') else quote(name.lower())
