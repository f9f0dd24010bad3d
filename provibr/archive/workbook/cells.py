"""Gives each value the type of cell that holds it unchanged. Where there is none, it is text."""

import re
from datetime import datetime, timedelta
from functools import cache

from xlsxwriter import Workbook
from xlsxwriter.format import Format

from provibr.archive.json_values import text_of
from provibr.archive.workbook.lengths import LONGEST_CELL, beginning, is_too_long
from provibr.archive.workbook.selection import Column

Cell = tuple[str | float, Format | None]

# JSON can hold half a surrogate pair, which UTF-8 cannot.
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")

_MOST_DIGITS = 15
# These are approximate already, and a column of them is of no use as text.
_FLOATS = ("real", "double precision", "float4", "float8")
_NUMBER = re.compile(r"-?([0-9]+)\.?([0-9]*)([eE].*)?")
_MOST_DECIMALS_SHOWN = 10

_DAY_ZERO = datetime.fromisoformat("1899-12-30")
# Excel believes in 29 February 1900, so spreadsheets disagree on the days before it.
_FIRST_MOMENT = datetime.fromisoformat("1900-03-01")
_LAST_MOMENT = datetime.fromisoformat("9999-12-31T23:59:59")
_DAY = timedelta(days=1)
_UTC = "+00:00"


class Cells:
    def __init__(self, book: Workbook) -> None:
        self.heading = book.add_format({"bold": True, "num_format": "@"})
        self._format = cache(lambda pattern: book.add_format({"num_format": pattern}))

    def of(self, value: str, column: Column) -> Cell | None:
        """`value` is JSON."""
        if value == "null":
            return None
        if value in ("true", "false"):
            return value == "true", None
        if typed := (self._moment if value[0] == '"' else self._number)(value, column):
            return typed
        text = text_of(value)
        if not text.isascii():
            text = _HALF_A_PAIR.sub("\ufffd", text)
        if is_too_long(text):
            text = beginning(text, LONGEST_CELL - 1) + "…"
        # Without the text format, editing the cell would make a number or a formula of it.
        return text, None if text[:1].isalpha() else self._format("@")

    def _number(self, value: str, column: Column) -> tuple[float, Format | None] | None:
        if value.isdigit() and len(value) < 12:
            return int(value), None
        if not (parts := _NUMBER.fullmatch(value)):
            return None
        whole, decimals, exponent = parts.groups()
        digits, number = (whole + decimals.rstrip("0")).lstrip("0"), float(value)
        if digits and not 1e-307 < abs(number) < 1e308:
            return None
        if column.type.postgres in _FLOATS:
            return number, None
        if len(digits) > _MOST_DIGITS:
            return None
        if exponent or len(decimals) > _MOST_DECIMALS_SHOWN:
            return number, None
        # By default 12.50 would show as 12.5, and 123456789012 as 1.23457E+11.
        return number, self._format(f"0.{'0' * len(decimals)}" if decimals else "0")

    def _moment(self, value: str, column: Column) -> tuple[float, Format] | None:
        if column.type.table_schema not in ("date", "datetime"):
            return None
        text = value[1:-1]
        try:
            moment = datetime.fromisoformat(text.removesuffix(_UTC))
        except ValueError:
            return None
        if moment.tzinfo or not _FIRST_MOMENT <= moment <= _LAST_MOMENT:
            return None
        pattern = "yyyy-mm-dd" if column.type.table_schema == "date" else "yyyy-mm-dd hh:mm:ss"
        zone = ' "UTC"' if text.endswith(_UTC) else ""
        return (moment - _DAY_ZERO) / _DAY, self._format(pattern + zone)
