"""The rows that a section's page holds: its newest, bounded in number and in bytes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from provibr.archive.json_values import column_of, encoded, text_of, values_of

MOST_ROWS = 2000
MOST_BYTES = 2_000_000
# In a row of more than this, each long value is shortened.
_LARGE_ROW_BYTES = 32_000
_VALUE_BYTES = 2000
_ROW_READ_BYTES = 4_000_000
# Years that every time zone can show.
_DATED = re.compile(rb'"[1-8]\d{3}-\d\d-\d\d(T[\d:.+-]+Z?)?"')


@dataclass
class PageRows:
    count: int = 0
    lines: bytes = b""
    # By the row's place, the places of the values of which only the start is here.
    shortened: dict[int, list[int]] = field(default_factory=dict)
    # The first and the last date, if older rows were left off.
    covers: tuple[str, str] | None = None


class Newest:
    """Takes a section's lines in any order, and holds no more than a few pages' worth."""

    def __init__(self, names: list[str]) -> None:
        self._names = names
        # The place of the date to go by. With none, the later line is the newer.
        self.time_place: int | None = None
        self._lines: list[bytes] = []
        self._size = 0
        self._shortened: dict[bytes, list[int]] = {}
        # The date of the newest row that was left off.
        self._floor: bytes | None = None

    def read(self, chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
        """Yields all lines, shortened, some at a time."""
        for lines in _lines(chunks):
            if max(map(len, lines)) > _LARGE_ROW_BYTES:
                lines = [*map(self._fitted, lines)]
            yield lines
            self._lines += lines
            self._size += sum(map(len, lines))
            if len(self._lines) > 8 * MOST_ROWS or self._size > 3 * MOST_BYTES:
                self._trim()

    def rows(self) -> PageRows:
        if self._floor is not None or len(self._lines) > MOST_ROWS or self._size > MOST_BYTES:
            self._trim()
        lines, cut = self._lines, self._shortened
        shortened = {n: cut[line] for n, line in enumerate(lines) if line in cut} if cut else {}
        dates = [] if self._floor is None else sorted(filter(_DATED.fullmatch, self._dates()))
        covers = (dates[0][1:-1].decode(), dates[-1][1:-1].decode()) if dates else None
        return PageRows(len(lines), b"\n".join(lines), shortened, covers)

    def _dates(self) -> list[bytes]:
        """ISO dates sort as text. A row with none counts as the oldest."""
        if self.time_place is None:
            return [b""] * len(self._lines)
        values = column_of(self._lines, self._names[self.time_place], self.time_place)
        return [value if b'"0' <= value < b'":' else b"" for value in values]

    def _trim(self) -> None:
        lines, dates, kept, room = self._lines, self._dates(), list[int](), MOST_BYTES
        floor = self._floor or b""
        for n in sorted(range(len(lines)), key=dates.__getitem__)[::-1]:
            if kept and (len(kept) == MOST_ROWS or len(lines[n]) > room or dates[n] < floor):
                self._floor = max(floor, dates[n])
                break
            kept.append(n)
            room -= len(lines[n])
        self._lines, self._size = [lines[n] for n in sorted(kept)], MOST_BYTES - room
        if cut := self._shortened:
            self._shortened = {line: cut[line] for line in self._lines if line in cut}

    def _fitted(self, line: bytes) -> bytes:
        if len(line) <= _LARGE_ROW_BYTES:
            return line
        values, places, pairs = list(values_of(line)), [], []
        whole = len(values) - (len(line) >= _ROW_READ_BYTES)
        padded = chain(values, [b""] * len(self._names))
        for place, (name, value) in enumerate(zip(self._names, padded, strict=False)):
            if place >= whole or len(value) > _VALUE_BYTES:
                # The cut may fall inside a character.
                value = encoded(text_of(value[:_VALUE_BYTES].decode(errors="ignore")) + "…")
                places.append(place)
            pairs.append(encoded(name) + b":" + value)
        fitted = b"{" + b",".join(pairs) + b"}"
        if places:
            self._shortened[fitted] = places
        return fitted


def _lines(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    """A chunk's lines at a time. A huge line comes without its end."""
    begun = bytearray()
    for chunk in chunks:
        *lines, rest = chunk.split(b"\n")
        if lines:
            lines[0] = bytes(begun + lines[0])[:_ROW_READ_BYTES]
            yield lines
            begun.clear()
        if len(begun) < _ROW_READ_BYTES:
            begun += rest
