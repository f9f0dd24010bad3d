"""Splits a line of JSON into its values as they were written.

A parser would round numbers, and fail on a line that nests too deeply or that breaks off.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

_STRING = rb'"(?:[^"\\]++|\\.?)*+"?'
# Far faster over a long text, but it gives up at a backslash before a quote.
_USUAL_STRING = rb'"[^"]*+(?<!\\)"'
_FIELD = re.compile(
    rb"\s*[{,]\s*%s:\s*(?:([\[{])|(%s|%s|[^\s,}]*))" % (_STRING, _USUAL_STRING, _STRING)
)
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|%s)*+(?:([\[{])|[\]}])?' % _STRING)
_SCALAR = rb'("(?:[^"\\]++|\\.)*+"|[^\s,}"\[{]++)'
_SHALLOW = rb'[\[{](?:[^"\[\]{}]++|%s)*+[\]}]' % _STRING
# Its value is empty if it nests more than once.
_SHALLOW_FIELD = re.compile((rb"[{,]%s:(%s|%s|)" % (_STRING, _SCALAR[1:-1], _SHALLOW)).decode())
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


def column_of(lines: list[bytes], name: str, place: int) -> list[bytes]:
    """One value of each line, which must have it."""
    found: list[bytes] = _named(name).findall(joined := b"\n".join(lines))
    # The name may also stand inside a value of JSON.
    if len(found) == len(lines) == joined.count(encoded(name) + b":"):
        return found
    return [next(islice(values_of(line), place, None)) for line in lines]


def columns_in(lines: list[bytes], width: int) -> list[list[str]]:
    """All values of lines that each have `width`, by place and then by line."""
    found: list[str] = _SHALLOW_FIELD.findall(b"\n".join(lines).decode())
    if "" in found or len(found) != len(lines) * width:
        found = [value.decode() for line in lines for value in values_of(line)]
    return [found[place::width] for place in range(width)]


@lru_cache(maxsize=1024)
def _named(name: str) -> re.Pattern[bytes]:
    return re.compile(re.escape(encoded(name) + b":") + _SCALAR)


def encoded(text: str) -> bytes:
    # JSON can hold half a surrogate pair, which UTF-8 cannot.
    return json.dumps(text, ensure_ascii=False).encode(errors="ignore")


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
