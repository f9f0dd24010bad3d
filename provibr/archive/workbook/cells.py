"""Gives each value the type of cell that holds it unchanged. Where there is none, it is text."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from provibr.archive.json_values import text_of
from provibr.archive.workbook.lengths import LONGEST_CELL, beginning, is_too_long
from provibr.archive.workbook.selection import SheetColumn
from provibr.archive.workbook.text import needs_runs, write_text

# What writes it, its value and its format.
Cell = tuple[Callable[..., object], str | float, Format | None]

_write_number = Worksheet.write_number
_CONSTANTS: dict[str, Cell | None] = {
    "null": None,
    "true": (Worksheet.write_boolean, True, None),
    "false": (Worksheet.write_boolean, False, None),
}

# JSON can hold half a surrogate pair, which UTF-8 cannot.
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")

_MOST_DIGITS = 15
# These are approximate already, and a column of them is of no use as text.
_FLOATS = ("real", "double precision", "float4", "float8")
_NUMBER = re.compile(r"-?([0-9]+)\.?([0-9]*)([eE].*)?")
_MOST_DECIMALS_SHOWN = 10
_AMOUNT = re.compile(r"(\S+) ([A-Z]{3})")

_DAY_ZERO = datetime.fromisoformat("1899-12-30")
# Excel believes in 29 February 1900, so spreadsheets disagree on the days before it.
_FIRST_MOMENT = datetime.fromisoformat("1900-03-01")
_LAST_MOMENT = datetime.fromisoformat("9999-12-31T23:59:59")
_DAY_SECONDS = 86_400
_TIMES = {"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm:ss"}
_UTC = "+00:00"


class Cells:
    def __init__(self, book: Workbook) -> None:
        self.heading = book.add_format({"bold": True, "num_format": "@"})
        self._format = cache(lambda pattern: book.add_format({"num_format": pattern}))

    def of(self, value: str, column: SheetColumn) -> Cell | None:
        """`value` is JSON."""
        if value[0] != '"':
            if value in _CONSTANTS:
                return _CONSTANTS[value]
            # Among amounts, one that is still in cents must not be summed.
            typed = None if column.is_amount else self._number(value, column)
        elif column.is_amount:
            typed = self._amount(value[1:-1], column)
        else:
            typed = (
                self._moment(value[1:-1], column) if column.described["type"] in _TIMES else None
            )
        return typed or self._text(text_of(value))

    def _text(self, text: str) -> Cell:
        if not text.isascii():
            text = _HALF_A_PAIR.sub("\ufffd", text)
        if is_too_long(text):
            text = beginning(text, LONGEST_CELL - 1) + "…"
        # Without the text format, editing the cell would make a number or a formula of it.
        format_ = None if text[:1].isalpha() else self._format("@")
        return write_text if needs_runs(text) else Worksheet.write_string, text, format_

    def _amount(self, text: str, column: SheetColumn) -> Cell | None:
        if not (parts := _AMOUNT.fullmatch(text)):
            return None
        return self._number(parts[1], column, f' "{parts[2]}"')

    def _number(self, value: str, column: SheetColumn, unit: str = "") -> Cell | None:
        if value.isdigit() and len(value) < 12 and not unit:
            return _write_number, int(value), None
        if not (parts := _NUMBER.fullmatch(value)):
            return None
        whole, decimals, exponent = parts.groups()
        digits, number = (whole + decimals.rstrip("0")).lstrip("0"), float(value)
        if digits and not 1e-307 < abs(number) < 1e308:
            return None
        if column.postgres_type in _FLOATS:
            return _write_number, number, None
        if len(digits) > _MOST_DIGITS:
            return None
        if exponent or len(decimals) > _MOST_DECIMALS_SHOWN:
            return None if unit else (_write_number, number, None)
        # By default 12.50 would show as 12.5, and 123456789012 as 1.23457E+11.
        pattern = f"0.{'0' * len(decimals)}" if decimals else "0"
        return _write_number, number, self._format(pattern + unit)

    def _moment(self, text: str, column: SheetColumn) -> Cell | None:
        try:
            moment = datetime.fromisoformat(text.removesuffix(_UTC))
        except ValueError:
            return None
        if moment.tzinfo or not _FIRST_MOMENT <= moment <= _LAST_MOMENT:
            return None
        pattern = _TIMES[column.described["type"]] + (' "UTC"' if text.endswith(_UTC) else "")
        # Without its fraction, which a spreadsheet would round, perhaps into the next year.
        since = moment - _DAY_ZERO
        return _write_number, since.days + since.seconds / _DAY_SECONDS, self._format(pattern)
