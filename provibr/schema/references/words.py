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
FILLERS = {"tbl", "table", "rel"}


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


def spelled_words(name: str) -> tuple[str, ...]:
    """As `words`, but with plurals and digits kept."""
    return tuple(re.findall(r"[^\W_]+", _BOUNDARY.sub(" ", name).lower()))


@cache
def words(name: str) -> tuple[str, ...]:
    """`OrderItems`, `order_items` and `order item 2` all give ("order", "item")."""
    spaced = _BOUNDARY.sub(" ", name).lower()
    return tuple(_singular(word) for word in re.findall(r"[^\W\d_]+", spaced))


@cache
def table_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if word not in FILLERS) or (name,)


@cache
def unglue(word: str, endings: frozenset[str]) -> tuple[str, ...]:
    """Django and others run words together: `postcomment` gives ("post", "comment")."""
    if word not in endings:
        for start in range(3, len(word) - 1):
            if word[start:] in endings:
                return (word[:start], word[start:])
    return (word,)


def is_same_word(one: str, other: str) -> bool:
    """Allows for the plurals that `words` does not undo: `ordine`, `ordini`; `kunde`, `kunden`."""
    short, long = sorted((one, other), key=len)
    if len(short) < 4 or one == other:
        return one == other
    if len(short) == len(long):
        return one[:-1] == other[:-1] and {one[-1], other[-1]} <= set("aeio")
    return long in (f"{short}e", f"{short}n", f"{short}en")
