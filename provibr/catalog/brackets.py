"""SQL as tokens nested by their brackets, for those who rewrite it."""

from dataclasses import dataclass
from itertools import groupby

from provibr.catalog.fragments import uncommented

OPERATOR = set("+-*/<>=~!@#%^&|`?")


@dataclass
class Brackets:
    opening: str
    items: list["Item"]
    closing: str = ""

    def __str__(self) -> str:
        return self.opening + text(self.items) + self.closing


Item = str | Brackets


def parse(fragment: str) -> list[Item]:
    open_ = [Brackets("", [])]
    for is_operator, tokens in groupby(uncommented(fragment), OPERATOR.__contains__):
        for token in ["".join(tokens)] if is_operator else tokens:
            if token in ("(", "["):
                open_[-1].items.append(inner := Brackets(token, []))
                open_.append(inner)
            elif token in (")", "]"):
                open_.pop().closing = token
            else:
                open_[-1].items.append(token)
    return open_[0].items


def text(items: list[Item]) -> str:
    return "".join(map(str, items))


def word(item: Item) -> str:
    return item.lower() if isinstance(item, str) else ""


def solid(items: list[Item]) -> list[Item]:
    return [item for item in items if not word(item).isspace()]


def has(items: list[Item], *words: str) -> bool:
    return any(
        has(item.items, *words) if isinstance(item, Brackets) else word(item) in words
        for item in items
    )


def is_query(item: Item) -> bool:
    first = solid(item.items)[:1] if isinstance(item, Brackets) else []
    return any(word(each) in ("select", "with", "values", "table") for each in first)


def split(items: list[Item], *keywords: str) -> list[list[Item]]:
    """At the keywords, but not inside a CASE, nor at the AND of a BETWEEN."""
    parts: list[list[Item]] = [[]]
    depth, is_between, before = 0, False, ""
    for item in items:
        # There even a reserved word is a name.
        keyword = "" if before in (".", "as") else word(item)
        if not (word(item).isspace() or (keyword == "." and before.isdigit())):
            before = keyword
        depth += (keyword == "case") - (keyword == "end")
        if depth or keyword not in keywords or (is_between and keyword == "and"):
            parts[-1].append(item)
        else:
            parts.append([])
        if not depth and keyword in ("between", "and"):
            is_between = keyword == "between"
    return parts


def unwrapped(items: list[Item]) -> list[Item]:
    """Without the parentheses around all of it, unless they hold a query."""
    match solid(items):
        case [Brackets("(", inner) as only] if not _is_or_has_queries(only):
            return unwrapped(inner)
    return items


def _is_or_has_queries(brackets: Brackets) -> bool:
    return is_query(brackets) or len(split(brackets.items, "union", "intersect", "except")) > 1


def operands(items: list[Item], keyword: str) -> list[list[Item]]:
    """What a condition joins by "or", or by "and", through any parentheses."""
    bare = unwrapped(items)
    parts = split(bare, keyword)
    if len(parts) == 1 or (keyword == "and" and len(split(bare, "or")) > 1):
        return [bare]
    return [operand for part in parts for operand in operands(part, keyword)]


def joined(terms: list[list[Item]], keyword: str) -> list[Item]:
    return [item for term in terms for item in (" ", keyword, " ", Brackets("(", term, ")"))][2:]
