"""The rows that a section's page shows: the start of its JSON Lines, bounded in rows and bytes."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from provibr.archive.json_values import text_of, values_of

MOST_ROWS = 2000
MOST_BYTES = 2_000_000
# In a row of more than this, each long value is shortened.
_LARGE_ROW_BYTES = 32_000
_VALUE_BYTES = 2000
# What is looked at of one row, and of all: the page must not cost as much as the section.
_ROW_READ_BYTES = 4_000_000
_READ_BYTES = 32_000_000


@dataclass
class FirstRows:
    count: int = 0
    lines: bytes = b""
    # By the row's place, the places of the values of which only the start is here.
    shortened: dict[int, list[int]] = field(default_factory=dict)


def first_rows(chunks: Iterable[bytes], columns: list[str]) -> FirstRows:
    first, kept, room = FirstRows(), list[bytes](), MOST_BYTES
    for lines in _lines(chunks):
        lines = lines[: MOST_ROWS - len(kept)]
        size = sum(map(len, lines))
        # Most sections go this way, in which Python looks at no single row.
        if size <= room and max(map(len, lines)) <= _LARGE_ROW_BYTES:
            kept += lines
            room -= size
        else:
            for line in lines:
                shown, places = _fitted(line, columns)
                if (room := room - len(shown)) < 0 and kept:
                    break
                if places:
                    first.shortened[len(kept)] = places
                kept.append(shown)
        if room < 0 or len(kept) == MOST_ROWS:
            break
    first.count, first.lines = len(kept), b"\n".join(kept)
    return first


def _lines(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    """A chunk's lines at a time. A huge line comes without its end."""
    begun, read = bytearray(), 0
    for chunk in chunks:
        *lines, rest = chunk.split(b"\n", MOST_ROWS)
        if lines:
            yield [bytes(begun + lines[0])[:_ROW_READ_BYTES], *lines[1:]]
            begun.clear()
        if len(begun) < _ROW_READ_BYTES:
            begun += rest
        if (read := read + len(chunk)) >= _READ_BYTES:
            if len(begun) >= _ROW_READ_BYTES:
                yield [bytes(begun[:_ROW_READ_BYTES])]
            return


def _fitted(line: bytes, columns: list[str]) -> tuple[bytes, list[int]]:
    if len(line) <= _LARGE_ROW_BYTES:
        return line, []
    values, places = list(values_of(line)), []
    whole = len(values) - (len(line) >= _ROW_READ_BYTES)
    pairs = []
    for place, (column, value) in enumerate(
        zip(columns, chain(values, [b""] * len(columns)), strict=False)
    ):
        if place >= whole or len(value) > _VALUE_BYTES:
            # The cut may fall inside a character.
            value = _encoded(text_of(value[:_VALUE_BYTES].decode(errors="ignore")) + "…")
            places.append(place)
        pairs.append(_encoded(column) + b":" + value)
    return b"{" + b",".join(pairs) + b"}", places


def _encoded(text: str) -> bytes:
    # JSON can hold half a surrogate pair, which UTF-8 cannot.
    return json.dumps(text, ensure_ascii=False).encode(errors="ignore")
