"""A section's rows as they come from its spools. A long value is never in memory whole."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import BinaryIO

from provibr.archive.json_values import values_of
from provibr.archive.review.sieve import line_numbers
from provibr.source.encoding import json_keys

# Of JSON. A longer value is treated as a file: a reviewer saves it, and it is withheld whole.
LONGEST_VALUE = 1_000_000
_CHUNK_BYTES = 256 * 1024
_IN_STRING = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)
_PLAIN_IN_CSV = bytes(range(256)).translate(None, b'"\n')
_SIGN = re.compile(rb'["\[\]{},:]')


@dataclass(frozen=True)
class LongValue:
    """It lasts until the next row is taken."""

    file: BinaryIO
    span: range

    def chunks(self) -> Iterator[bytes]:
        for start in self.span[::_CHUNK_BYTES]:
            yield os.pread(self.file.fileno(), min(_CHUNK_BYTES, self.span.stop - start), start)


RawValue = bytes | LongValue
# Of several lines, the numbers of those that are worth splitting.
Pick = Callable[[bytes], set[int]]


def chunks_of(value: RawValue) -> Iterable[bytes]:
    return value.chunks() if isinstance(value, LongValue) else [value]


def line_ends(lines: bytes) -> int:
    # Several times as fast as count().
    return len(lines) - len(lines.replace(b"\n", b""))


def with_value_in(columns: Iterable[str]) -> Pick:
    """A key inside another value can only add a line."""
    patterns = [
        re.compile(re.escape(key[1:].encode()) + rb"(?!null)") for key in json_keys(columns)
    ]

    def sieve(lines: bytes) -> set[int]:
        starts = (found.start() for pattern in patterns for found in pattern.finditer(lines))
        return line_numbers(lines, starts)

    return sieve


def sifted_rows(
    chunks: Iterator[bytes], sieve: Pick, scratch: Callable[[], BinaryIO]
) -> Iterator[tuple[int, list[RawValue]]]:
    """By number, the rows that the sieve picks, and every long one."""
    row, rest = 0, b""
    after_long_row: list[bytes] = []
    while (chunk := after_long_row.pop() if after_long_row else next(chunks, None)) is not None:
        whole, _, rest = (rest + chunk).rpartition(b"\n")
        if whole:
            if picked := sorted(sieve(whole)):
                lines = whole.split(b"\n")
                for number in picked:
                    if len(lines[number]) <= LONGEST_VALUE:
                        yield row + number, list(values_of(lines[number]))
                    else:
                        yield from _long_row(row + number, [lines[number]], scratch)
            row += line_ends(whole) + 1
        if len(rest) > LONGEST_VALUE:
            yield from _long_row(row, _to_line_end(chain([rest], chunks), after_long_row), scratch)
            row, rest = row + 1, b""


def _to_line_end(chunks: Iterator[bytes], after: list[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        piece, end, rest = chunk.partition(b"\n")
        yield piece
        if end:
            after.append(rest)
            return


def _long_row(
    row: int, pieces: Iterable[bytes], scratch: Callable[[], BinaryIO]
) -> Iterator[tuple[int, list[RawValue]]]:
    with scratch() as file:
        spans = list(_spans(piece for piece in pieces if file.write(piece)))
        file.flush()
        values = [LongValue(file, span) for span in spans]
        yield row, [v if len(v.span) > LONGEST_VALUE else b"".join(v.chunks()) for v in values]


def _spans(pieces: Iterable[bytes]) -> Iterator[range]:
    """Of the values of one line that comes in pieces."""
    depth = offset = start = at = 0
    is_in_string = False
    for piece in pieces:
        while at < len(piece):
            if is_in_string:
                at = next(_IN_STRING.finditer(piece, at)).end()
                is_in_string = piece[at : at + 1] != b'"'
                # A backslash at the piece's end escapes the start of the next.
                at += {b'"': 1, b"\\": 2, b"": 0}[piece[at : at + 1]]
            elif sign := _SIGN.search(piece, at):
                at, is_in_string = sign.end(), sign[0] == b'"'
                if depth == 1 and sign[0] in b",}":
                    yield range(start, offset + sign.start())
                elif depth == 1 and sign[0] == b":":
                    start = offset + at
                depth += (sign[0] in b"[{") - (sign[0] in b"]}")
            else:
                at = len(piece)
        offset, at = offset + len(piece), at - len(piece)


class RowCutter:
    """Hands out JSON Lines or CSV by the row. In CSV, a line may end inside quotes."""

    def __init__(self, chunks: Iterator[bytes], *, is_csv: bool) -> None:
        self._chunks, self._is_csv = chunks, is_csv
        self._chunk, self._at = b"", 0
        # How many rows still end in the chunk, and whether it stops inside quotes.
        self._rows, self._is_quoted = 0, False
        self._ends: Iterator[int] = iter(())

    def take(self, rows: int) -> Iterator[bytes]:
        while rows > self._rows:
            rows -= self._rows
            # A whole chunk is handed on as it came, so that it need not be packed again.
            yield self._chunk[self._at :] if self._at else self._chunk
            self._advance()
        if rows:
            self._rows -= rows
            start, self._at = self._at, next(islice(self._ends, rows - 1, None))
            yield self._chunk[start : self._at]

    def rest(self) -> Iterator[bytes]:
        return chain([self._chunk[self._at :]], self._chunks)

    def _advance(self) -> None:
        """Most chunks pass whole, so their rows are only counted."""
        self._chunk = unquoted = next(self._chunks)
        self._at, self._ends = 0, _row_ends(self._chunk, self._is_csv, self._is_quoted)
        if self._is_csv:
            parts = self._chunk.translate(None, _PLAIN_IN_CSV).replace(b'""', b"").split(b'"')
            unquoted = b"".join(parts[self._is_quoted :: 2])
            self._is_quoted ^= len(parts) % 2 == 0
        self._rows = line_ends(unquoted)


def _row_ends(chunk: bytes, is_csv: bool, is_quoted: bool) -> Iterator[int]:
    """As a method it would form a cycle, and each section's last chunks would stay in memory."""
    end = 0
    while line_end := chunk.find(b"\n", end) + 1:
        is_quoted ^= is_csv and chunk.count(b'"', end, line_end) % 2 == 1
        end = line_end
        if not is_quoted:
            yield end
