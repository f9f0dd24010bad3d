"""Splits a line of JSON into its values. A parser would round numbers and unfold nested ones."""

import json
import re
from collections.abc import Iterator

# In UTF-16, as Excel counts.
LONGEST_CELL = 32_767
# JSON takes at most six bytes for one of those, so this many are always too long.
_ENOUGH_BYTES = 6 * (LONGEST_CELL + 3)

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_FIELD = re.compile(rb"\s*[{,]\s*%s\s*:\s*(%s|[^\s,\[\]{}]+|[\[{])" % (_STRING, _STRING))
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|%s)*+.' % _STRING)
_WHOLE_ESCAPES = re.compile(r'(?:[^"\\]++|\\u....|\\[^u])*+')
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


def values_of(line: bytearray) -> Iterator[str]:
    """Each as JSON. Of one that no cell can hold, only enough to show that."""
    end = 0
    while field := _FIELD.match(line, end):
        start, end = field.span(1)
        depth = int(line[start] in b"[{")
        while depth and (bracket := _UP_TO_BRACKET.match(line, end)):
            end = bracket.end()
            depth += 1 if line[end - 1] in b"[{" else -1
        if end - start > _ENOUGH_BYTES:
            yield line[start : start + _ENOUGH_BYTES].decode(errors="ignore")
        else:
            yield line[start:end].decode()


def text_of(value: str) -> str:
    """A string's content. Any other value is shown as its JSON."""
    if value[0] != '"':
        return value
    if "\\" not in value:
        return value[1:].removesuffix('"')
    whole = _WHOLE_ESCAPES.match(value, 1)
    assert whole
    return _HALF_A_PAIR.sub("\ufffd", json.loads(f'"{whole[0]}"'))


def is_too_long(text: str) -> bool:
    return len(text) > LONGEST_CELL // 2 and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL


def beginning(text: str, length: int) -> str:
    """At most `length` long in UTF-16."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")
