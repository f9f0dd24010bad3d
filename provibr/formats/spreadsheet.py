"""CSV that a spreadsheet opens correctly and never runs."""

import csv
import io
import re
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"
# A spreadsheet that expects another separator than the comma does not see our quotes, so for it
# a cell begins after each of these.
CELL_BREAKS = ";\t\r\n"
# The patterns mean the same to Python and to Postgres. Quotes and spaces may be dropped on import.
FORMULA_SIGNS = "-+=@"
FORMULA = f'[ "]*[{FORMULA_SIGNS}]'
FORMULA_AT_START = f"^({FORMULA}|[\t\r\n])"
FORMULA_AFTER_BREAK = f"([{CELL_BREAKS}])({FORMULA})"
FORMULA_IN_JSON = f";({FORMULA})"
SEMICOLON_ESCAPED = r"\\u003b\1"
_AT_START, _IN_JSON = re.compile(FORMULA_AT_START), re.compile(FORMULA_IN_JSON)
# Python finds one character several times as fast as any of a set.
_AFTER_BREAKS = {each: re.compile(f"{each}(?={FORMULA})") for each in CELL_BREAKS}


def as_text(value: str) -> str:
    """With an apostrophe wherever a cell could begin with a formula."""
    guarded = as_more_text(value)
    return f"'{guarded}" if _AT_START.match(value) else guarded


def as_more_text(value: str) -> str:
    """The same for a part of a text that is not its start."""
    for cell_break, before_formula in _AFTER_BREAKS.items():
        if cell_break in value:
            value = before_formula.sub(f"{cell_break}'", value)
    return value


def as_json(value: str) -> str:
    """JSON can spell a semicolon another way, and so needs no apostrophe that would change it."""
    return _IN_JSON.sub(SEMICOLON_ESCAPED, value) if ";" in value else value


def csv_line(cells: Iterable[str | float | None]) -> str:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()
