"""Makes a UNION ALL of a subquery that has an OR in its WHERE."""

import re
from itertools import pairwise

from provibr.catalog.brackets import (
    Brackets,
    Item,
    has,
    is_query,
    joined,
    operands,
    parse,
    solid,
    split,
    text,
    word,
)
from provibr.schema.branching.terms import NAME, tables_in, with_look_ups

# With one of these, a query gives other rows than those that its WHERE matches.
_CLAUSES = (
    *("union", "intersect", "except", "group", "having", "window"),
    *("order", "limit", "offset", "fetch", "for"),
)
# What comes before a subquery in which a repeated value changes nothing.
_BEFORE_A_SET = re.compile(r"(?:^| )(?:in|any|any \( array|&& array)$")
# Postgres tests these first, as they are the cheapest.
_PLAIN_TEST = re.compile(rf"(?i)(?:{NAME}\.)*{NAME}(?:=(?:'[^']*'|\d+)|is(?:not)?null)")
_RISKY_CAST = re.compile(r"(?<!:subject)(?<!') (::|as) (?!text\b|varchar\b)")
# Like a cast, these fail on a value of another sort.
_RISKY_CALL = re.compile(
    r"\b(?:to_(?:number|date|timestamp)|decode|uuid|int[248]|jsonb?_(?:array_|each|object_keys)\w*)"
    r" \(\)"
)


def with_unions(items: list[Item], before: tuple[str, ...] = ()) -> list[Item]:
    result: list[Item] = []
    for item in items:
        # The IN of position() takes one value, and no set.
        if isinstance(item, Brackets) and before[-1:] != ("position",):
            inner = with_unions(item.items, (*before[-2:], item.opening))
            inner = _as_union(inner) if _BEFORE_A_SET.search(" ".join(before)) else inner
            result.append(Brackets(item.opening, inner, item.closing))
        else:
            result.append(item)
        if not word(item).isspace():
            before = (*before[-2:], word(item))
    return result


def _as_union(query: list[Item]) -> list[Item]:
    start, *where = split(query, "where")
    selected = solid(split(start, "from")[0])
    # A call could be an aggregate.
    is_plain = [*map(word, selected[:1])] == ["select"] and all(map(word, selected))
    if not is_plain or len(where) != 1 or len(split(query, *_CLAUSES)) > 1:
        return query
    condition = with_look_ups(where[0], tables_in(start)[0])
    if len(branches := branches_of(condition)) > 1:
        return parse(union(text(start), branches))
    return [*start, " ", "WHERE", " ", *condition]


def union(start: str, branches: list[list[Item]]) -> str:
    return " UNION ALL ".join(f"{start} WHERE {in_order(branch)}" for branch in branches)


def branches_of(condition: list[Item]) -> list[list[Item]]:
    """Those without a subquery stay together: Postgres combines their indexes itself."""
    sides = _sides(condition)
    plain = " OR ".join(f"({text(side)})" for side in sides if not has(side, "select"))
    return [parse(plain)] * bool(plain) + [side for side in sides if has(side, "select")]


def _sides(condition: list[Item]) -> list[list[Item]]:
    """`(a OR b) AND c` has the sides `a AND c` and `b AND c`, if a and b each find the subject."""
    found = []
    for side in operands(condition, "or"):
        terms = operands(side, "and")
        for place, term in enumerate(terms if len(terms) > 1 else []):
            ways = _sides(term)
            if len(ways) > 1 and all(has(way, ":subject") for way in ways):
                before, after = terms[:place], terms[place + 1 :]
                found += [joined([*before, way, *after], "and") for way in ways]
                break
        else:
            found.append(side)
    return found


def in_order(branch: list[Item]) -> str:
    """A test of a row's type must still keep other types' ids from a cast that they would fail.

    Postgres keeps the order of terms beside an OR, and under IS TRUE, but not on their own.
    """
    terms = operands(branch, "and")
    last = max((place for place, term in enumerate(terms) if _may_fail(term)), default=0)
    if all(_PLAIN_TEST.fullmatch(text(solid(term))) for term in terms[:last]):
        return text(branch)
    safe = [f"({text(term)}) AND " for term in terms if not _may_fail(term)]
    return f"{''.join(safe)}({text(branch)}) IS TRUE"


def _may_fail(term: list[Item]) -> bool:
    """Whether it casts a value of the row to anything but text, or does the like by a call."""
    # A subquery that is searched for the key itself must refer to the row.
    lists = () if solid(term)[:1] == [":subject"] else ("in", "any", "array")
    for before, item in pairwise(["", *solid(term)]):
        is_of_other_rows = is_query(item) and word(before) in lists
        if isinstance(item, Brackets) and not is_of_other_rows:
            is_cast = word(before) == "cast" and _RISKY_CAST.search(_outline(item.items))
            if is_cast or _may_fail(item.items):
                return True
    casts = (found[1] for found in _RISKY_CAST.finditer(_outline(term)))
    return "::" in casts or bool(_RISKY_CALL.search(_outline(term)))


def _outline(items: list[Item]) -> str:
    return " ".join(word(item) or "()" for item in solid(items))
