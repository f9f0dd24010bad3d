"""Reads the result of EXPLAIN (VERBOSE, FORMAT JSON): its scans, and what each row is tested by."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from provibr.catalog.brackets import OPERATOR, Item, operands, parse, split, text, unwrapped, word
from provibr.catalog.names import TableName

Step = dict[str, Any]

FOR_GIN = ("&&", "@>", "<@", "?", "?|", "?&")
_TESTS = ("Filter", "Index Cond", "Recheck Cond", "Join Filter", "Hash Cond", "Merge Cond")
_NAME = r'[^\W\d][\w$]*|(?:"[^"]*")+'
# A text is matched only to be skipped. A schema stands before a function, or after ::.
_ALIAS = re.compile(rf"""'[^']*'|(?<![\w$:"])(?<!COLLATE )({_NAME})\.(?=(?>{_NAME})(?!\())""")
_PARAMETER = re.compile(r"\$\d|InitPlan")


@dataclass(frozen=True)
class Side:
    # Without its aliases, as an index would have it.
    sql: str
    aliases: frozenset[str]
    has_parameter: bool


@dataclass(frozen=True)
class Comparison:
    own: Side
    operator: str
    other: Side

    @property
    def can_lead(self) -> bool:
        """Whether an index could find the rows by it. A constant leads to no one subject."""
        is_range = self.operator in (">=", "<=") and not self.other.aliases
        is_search = self.operator in ("=", *FOR_GIN) or is_range
        return is_search and bool(self.other.aliases or self.other.has_parameter)


# All of them hold. An inner list is an OR.
Tests = list["Comparison | list[Tests]"]


@dataclass(eq=False)
class Scan:
    table: TableName
    # A partition also goes by the alias of its parent.
    aliases: set[str]
    # Those of the whole plan that speak of its rows.
    tests: Tests
    # The same, as the WHERE of a partial index would have them.
    terms: set[str]
    # The indexes that the planner reads, and whether it searches one by a parameter.
    indexes: set[str]
    is_by_parameter: bool
    # It is filtered, and by nothing but constants, as a table of types is.
    is_constant: bool


def _steps(plan: Step, follows: Callable[[Step], bool] = bool) -> Iterator[Step]:
    yield plan
    for inner in filter(follows, plan.get("Plans", [])):
        yield from _steps(inner, follows)


def read_whole(plan: Step) -> Iterator[TableName]:
    for scan, _ in _scans(plan, plan):
        if any(
            step["Node Type"] == "Seq Scan" or ("Index Name" in step and "Index Cond" not in step)
            for step in _with_bitmaps(scan)
        ):
            yield TableName(scan["Schema"], scan["Relation Name"])


def scans(plan: Step) -> Iterator[Scan]:
    tests: dict[str, dict[str, None]] = defaultdict(dict)
    for test in _tests_in(*_steps(plan)):
        for alias in _side(test).aliases:
            tests[alias][test] = None
    parents = tests.keys() - {step.get("Alias") for step in _steps(plan)}
    near: dict[int, set[str]] = {}
    for scan, query in _scans(plan, plan):
        aliases, own = {scan["Alias"]}, " ".join(_tests_in(scan))
        if parents and not _PARAMETER.search(own):
            if id(query) not in near:
                joins = " ".join(_tests_in(*_steps(query, _is_joined)))
                near[id(query)] = parents & _side(joins).aliases
            aliases |= {each for each in near[id(query)] if _stem(each) == _stem(scan["Alias"])}
        about = [_read_once(test, *sorted(aliases)) for a in sorted(aliases) for test in tests[a]]
        searches = [step for step in _with_bitmaps(scan) if "Index Name" in step]
        yield Scan(
            TableName(scan["Schema"], scan["Relation Name"]),
            aliases,
            [test for read, _ in about for test in read],
            {term for _, terms in about for term in terms},
            {step["Index Name"] for step in searches},
            any(_PARAMETER.search(step.get("Index Cond", "")) for step in searches),
            bool(own) and not (_PARAMETER.search(own) or "SubPlan" in own),
        )


def _scans(step: Step, query: Step) -> Iterator[tuple[Step, Step]]:
    """Each with the top of the query or subquery whose joins it takes part in."""
    if "Relation Name" in step and step["Node Type"] != "Foreign Scan":
        yield step, query
    for inner in step.get("Plans", []):
        yield from _scans(inner, query if _is_joined(inner) else inner)


def _is_joined(step: Step) -> bool:
    role = step["Parent Relationship"]
    return role in ("Outer", "Inner") or (role == "Member" and "Relation Name" in step)


def _with_bitmaps(scan: Step) -> Iterator[Step]:
    return _steps(
        scan, lambda step: step["Node Type"] in ("Bitmap Index Scan", "BitmapOr", "BitmapAnd")
    )


def _tests_in(*found: Step) -> Iterator[str]:
    return (step[key] for step in found for key in _TESTS if key in step)


def _stem(alias: str) -> str:
    return re.sub(r"_\d+$", "", alias)


@lru_cache(maxsize=1024)
def _side(sql: str) -> Side:
    found = (name for name in _ALIAS.findall(sql) if name)
    aliases = frozenset(name[1:-1].replace('""', '"') if '"' in name else name for name in found)
    bare = _ALIAS.sub(lambda match: "" if match[1] else match[0], sql)
    return Side(bare, aliases, bool(_PARAMETER.search(sql)))


# A section's plan repeats the tests of the sections that it follows.
@lru_cache(maxsize=4096)
def _read_once(test: str, *aliases: str) -> tuple[Tests, list[str]]:
    items = parse(test)
    terms = [_side(f"({text(term)})").sql for term in operands(items, "and")]
    return _read(items, {*aliases}), terms


def _read(test: list[Item], aliases: set[str]) -> Tests:
    found: Tests = []
    for term in operands(test, "and"):
        if len(ways := operands(term, "or")) > 1:
            found.append([_read(way, aliases) for way in ways])
        elif operator := next((w for w in map(word, term) if w[:1] in OPERATOR), None):
            sides = [_side(text(unwrapped(side)).strip()) for side in split(term, operator)]
            for own, other in (sides, sides[::-1]) if len(sides) == 2 else ():
                is_own = own.aliases and own.aliases <= aliases and not own.has_parameter
                is_plain = not own.sql.startswith("ANY ") and "SubPlan" not in own.sql + other.sql
                if is_own and is_plain and aliases.isdisjoint(other.aliases):
                    found.append(Comparison(own, operator, other))
    return found
