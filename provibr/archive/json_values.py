"""Splits a line of JSON into its values as they were written.

A parser would round numbers, and fail on a line that nests too deeply or that breaks off.
"""

import json
import re
from collections.abc import Iterator

_STRING = rb'"(?:[^"\\]++|\\.?)*+"?'
_FIELD = re.compile(rb"\s*[{,]\s*%s:\s*(?:([\[{])|(%s|[^\s,}]*))" % (_STRING, _STRING))
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|%s)*+(?:([\[{])|[\]}])?' % _STRING)
_WHOLE_CHARACTERS = re.compile(r'(?:[^"\\]++|\\u....|\\[^u])*+')


def spans_of(line: bytes | bytearray) -> Iterator[tuple[int, int]]:
    end = 0
    while field := _FIELD.match(line, end):
        start, end = field.span(2)
        if start < 0:
            end = _end_of_nested(line, start := field.start(1))
        yield start, end


def values_of(line: bytes) -> Iterator[bytes]:
    return (line[start:end] for start, end in spans_of(line))


def text_of(value: str) -> str:
    """A string's content, even if it breaks off inside an escape. Any other value stays JSON."""
    if not value.startswith('"'):
        return value
    if "\\" not in value:
        return value[1:].removesuffix('"')
    text: str = json.loads(f'"{next(_WHOLE_CHARACTERS.finditer(value, 1))[0]}"')
    return text


def _end_of_nested(line: bytes | bytearray, start: int) -> int:
    depth = 0
    for bracket in _TO_BRACKET.finditer(line, start):
        if not (depth := depth + (1 if bracket[1] else -1)):
            return bracket.end()
    return len(line)
