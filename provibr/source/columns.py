"""Encodes short rows a column at a time, so that no Python code runs for each value.

A column's values are joined, changed together with a few calls, and split again. The result is
the same as `encoding` makes of one value in pieces.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from provibr.formats.spreadsheet import as_jsons, as_texts
from provibr.schema.value_types import Form, ValueType
from provibr.source.stretches import date_range

# Postgres's text holds no NUL, and UTF-8 no 0xFF.
_BETWEEN, _NULL = b"\0", b"\xff"
_QUOTE = b'"'
# The backslash comes first, as the others bring theirs.
_ESCAPES = {code: json.dumps(chr(code))[1:-1].encode() for code in [*b'\\"', *range(1, 32)]}
_DATED = ("date", "datetime")
_NOT_FINITE = re.compile(rb"NaN|-?Infinity")


class Cells(NamedTuple):
    values: Sequence[bytes]
    # What stands on both sides of each.
    quote: bytes


class Column:
    def __init__(self, type_: ValueType, printed: Sequence[bytes | None]) -> None:
        """`printed` is what Postgres gives for `values.printed`."""
        self._form, self._is_dated = type_.form, type_.table_schema in _DATED
        self._values: Sequence[bytes] = printed  # type: ignore[assignment]
        # Such values need no look at all, unless one is null.
        is_plain = type_.table_schema in ("integer", "boolean") or type_.form is Form.UUID
        if not all(printed):
            self._values = [_NULL if value is None else value for value in printed]
            is_plain = False
        self._joined = b"" if is_plain else _BETWEEN.join(self._values)
        joined, self._quote = tidied(type_, self._joined)
        self._values, self._joined = self._split(joined), joined

    def __len__(self) -> int:
        return len(self._values)

    def dates(self) -> tuple[bytes, bytes] | None:
        return date_range(self._values) if self._is_dated else None

    def as_json(self) -> Cells:
        if self._form not in (Form.TEXT, Form.BASE64):
            return self._cells(self._joined, self._quote, b"null")
        joined = self._joined
        for code in filter(joined.__contains__, _ESCAPES):
            joined = joined.replace(bytes([code]), _ESCAPES[code])
        return self._cells(joined, _QUOTE, b"null")

    def as_csv(self, null: bytes) -> Cells:
        if self._form in (Form.BARE, Form.UUID):
            return self._cells(self._joined, self._quote * (self._form is Form.BARE), null)
        if self._form in (Form.JSON, Form.JSONB):
            # json keeps the tabs that it was written with, where they stand for spaces.
            joined = as_jsons(self._joined.replace(b"\t", b" "))
        elif self._form is Form.OTHER:
            joined = as_texts(_BETWEEN.join(map(_content, self._values)))
        else:
            joined = as_texts(self._joined)
        return self._cells(joined.replace(_QUOTE, b'""'), _QUOTE, null)

    def _cells(self, joined: bytes, quote: bytes, null: bytes) -> Cells:
        if _NULL not in joined:
            return Cells(self._split(joined), quote)
        if quote:
            joined = quote + joined.replace(_BETWEEN, quote + _BETWEEN + quote) + quote
        return Cells(self._split(joined.replace(quote + _NULL + quote, null)), b"")

    def _split(self, joined: bytes) -> Sequence[bytes]:
        return self._values if joined == self._joined else joined.split(_BETWEEN)


def tidied(type_: ValueType, printed: bytes) -> tuple[bytes, bytes]:
    """Makes of printed values what to_json would, but for text. Also gives their quote."""
    if type_.table_schema in _DATED:
        if type_.table_schema == "datetime":
            # Every transaction prints them in ISO style and in UTC.
            printed = printed.replace(b" ", b"T").replace(b"+00", b"+00:00")
            printed = printed.replace(b"TBC", b" BC") if b"B" in printed else printed
        return printed, _QUOTE
    if type_.table_schema == "number" and (b"N" in printed or b"I" in printed):
        return _NOT_FINITE.sub(rb'"\g<0>"', printed), b""
    if type_.form in (Form.JSON, Form.OTHER):
        # json keeps the line breaks that it was written with, and a custom type may cast to it.
        return printed.replace(b"\n", b" ").replace(b"\r", b" "), b""
    return printed, _QUOTE * (type_.form is Form.UUID)


def lines_of(columns: list[Cells], before: Sequence[bytes], end: bytes) -> bytes:
    """`before` is what stands before each column's value in a line."""
    line, closing = [], b""
    for start, cells in zip(before, columns, strict=True):
        line += [closing + start + cells.quote, b""]
        closing = cells.quote
    line.append(closing + end)
    pieces = line * len(columns[0].values)
    for place, cells in enumerate(columns):
        pieces[2 * place + 1 :: len(line)] = cells.values
    return b"".join(pieces)


def _content(value: bytes) -> bytes:
    """What the CSV shows of a JSON value: a string's text, and any other as it is."""
    if value[0] == _QUOTE[0] == value[-1] and b"\\" not in value:
        return value[1:-1]
    if (value := value.strip()).startswith(_QUOTE):
        text: str = json.loads(value)
        # A cast to json can make these two, which are no text to Postgres.
        return text.replace("\0", "\\u0000").encode(errors="backslashreplace")
    return _NULL if value == b"null" else value
