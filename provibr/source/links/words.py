"""The words in a table's or column's name, whatever its naming style."""

import re
from functools import cache

_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_IRREGULAR = {
    "people": "person",
    "children": "child",
    "statuses": "status",
    "aliases": "alias",
    "alias": "alias",
    "cookies": "cookie",
    "movies": "movie",
    "caches": "cache",
    "apis": "api",
    "uris": "uri",
}
_TABLE_FILLERS = {"tbl", "table", "rel"}


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    if len(word) > 2 and not word.endswith(("ss", "us", "is")):
        return word.removesuffix("s")
    return word


@cache
def words(name: str) -> tuple[str, ...]:
    """`OrderItems`, `order_items` and `order item 2` all give ("order", "item")."""
    spaced = _BOUNDARY.sub(" ", name).lower()
    return tuple(_singular(word) for word in re.findall(r"[^\W\d_]+", spaced))


@cache
def table_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if word not in _TABLE_FILLERS) or (name,)


@cache
def unglue(word: str, endings: frozenset[str]) -> tuple[str, ...]:
    """Django and others run words together: `postcomment` gives ("post", "comment")."""
    if word not in endings:
        for start in range(3, len(word) - 1):
            if word[start:] in endings:
                return (word[:start], word[start:])
    return (word,)
