"""The rows that a section's page holds: its newest, bounded in number and in bytes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import NamedTuple

from provibr.archive.json_values import column_of, encoded, text_of, values_of
from provibr.source.stretches import Stretch, date_range, is_dated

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


class _Block(NamedTuple):
    """Whole lines, and dates between which all of theirs are."""

    text: bytes
    rows: int
    oldest: bytes
    newest: bytes


class Newest:
    """Takes a section's lines in any order, and holds no more than a few pages' worth.

    Most sections come in order of time, and then it looks at single lines only at the end.
    """

    def __init__(self, names: list[str]) -> None:
        self._names = names
        # The place of the date to go by. With none, the later line is the newer.
        self.time_place: int | None = None
        self._blocks: list[_Block] = []
        self._shortened: dict[bytes, list[int]] = {}
        # The date of the newest row that was left off.
        self._floor: bytes | None = None

    def too_old(self, stretches: Sequence[Stretch]) -> list[Stretch]:
        """Those that need not be added, as enough rows of the others are newer."""
        place = self.time_place
        ranges = [(b"", b"") if place is None else each.dates.get(place) for each in stretches]
        known = [(both, n) for n, both in enumerate(ranges) if both]
        by_age = sorted(((oldest, n) for (oldest, _), n in known), reverse=True)
        enough = bisect_left([*accumulate(stretches[n].rows for _, n in by_age)], MOST_ROWS)
        if enough == len(by_age):
            return []
        old = [(newest, n) for (_, newest), n in known if (newest, n) < by_age[enough]]
        if old:
            self._floor = max(old)[0]
        return [stretches[n] for _, n in old]

    def add(self, text: bytes) -> None:
        block, blocks = self._measured(text), self._blocks
        if block.newest < (self._floor or b""):
            return
        blocks.append(block)
        while sum(each.rows for each in blocks[1:]) >= MOST_ROWS:
            if blocks[0].newest > min(each.oldest for each in blocks[1:]):
                break
            self._floor = max(self._floor or b"", blocks.pop(0).newest)
        if sum(len(each.text) for each in blocks) > 1.5 * MOST_BYTES:
            self._blocks = [self._measured(b"\n".join(self._kept()[0]))]

    def rows(self) -> PageRows:
        (lines, dates), cut = self._kept(), self._shortened
        shortened = {n: cut[line] for n, line in enumerate(lines) if line in cut} if cut else {}
        oldest, newest = (next(filter(_DATED.fullmatch, d), None) for d in (dates, dates[::-1]))
        covers = (oldest[1:-1].decode(), newest[1:-1].decode()) if oldest and newest else None
        return PageRows(len(lines), b"\n".join(lines), shortened, covers)

    def lines(self, text: bytes) -> list[bytes]:
        """With large rows shortened."""
        lines = text.split(b"\n")
        return [*map(self._fitted, lines)] if max(map(len, lines)) > _LARGE_ROW_BYTES else lines

    def _measured(self, text: bytes) -> _Block:
        # Faster than count().
        rows = len(text) - len(text.replace(b"\n", b"")) + 1
        if self.time_place is None:
            return _Block(text, rows, b"", b"")
        # The name may also stand inside a value of JSON, which only widens the bounds.
        after = text.split(encoded(self._names[self.time_place]) + b":")[1:]
        both = date_range(after + [b""] * (len(after) < rows))
        bounds = (date[: date.find(b'"', 1) + 1] for date in both)
        return _Block(text, rows, *bounds)

    def _dates(self, lines: list[bytes]) -> list[bytes]:
        """ISO dates sort as text. A row with none counts as the oldest."""
        if self.time_place is None:
            return [b""] * len(lines)
        values = column_of(lines, self._names[self.time_place], self.time_place)
        if is_dated(min(values)) and is_dated(max(values)):
            return values
        return [value if is_dated(value) else b"" for value in values]

    def _kept(self) -> tuple[list[bytes], list[bytes]]:
        """The lines in their order. If any were left off, also their dates, from the oldest."""
        lines = [line for block in self._blocks for line in self.lines(block.text)]
        if self._floor is None and len(lines) <= MOST_ROWS and sum(map(len, lines)) <= MOST_BYTES:
            return lines, []
        dates, floor = self._dates(lines), self._floor or b""
        by_age = sorted(range(len(lines)), key=dates.__getitem__)[::-1]
        sizes = accumulate(map(len, map(lines.__getitem__, by_age[:MOST_ROWS])))
        new_enough = bisect_right(by_age, False, key=lambda n: dates[n] < floor)
        count = max(min(bisect_right([*sizes], MOST_BYTES), new_enough), 1)
        if count < len(lines):
            self._floor = max(floor, dates[by_age[count]])
        kept = by_age[count - 1 :: -1]
        lines = [*map(lines.__getitem__, sorted(kept))]
        if cut := self._shortened:
            self._shortened = {line: cut[line] for line in lines if line in cut}
        return lines, [] if self._floor is None else [*map(dates.__getitem__, kept)]

    def _fitted(self, line: bytes) -> bytes:
        if len(line) <= _LARGE_ROW_BYTES or line in self._shortened:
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


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A chunk's lines at a time, with no break after the last. A huge one comes without its end."""
    begun = bytearray()
    for chunk in chunks:
        first, last = chunk.find(b"\n"), chunk.rfind(b"\n")
        if first >= 0:
            yield bytes(begun + chunk[:first])[:_ROW_READ_BYTES] + chunk[first:last]
            begun.clear()
        if len(begun) < _ROW_READ_BYTES:
            begun += chunk[last + 1 :]
