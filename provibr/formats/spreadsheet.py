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


def as_text(value: str) -> str:
    """With an apostrophe wherever a cell could begin with a formula."""
    return re.sub(FORMULA_AT_START, r"'\1", as_more_text(value))


def as_more_text(value: str) -> str:
    """The same for a part of a text that is not its start."""
    if not any(character in value for character in CELL_BREAKS):
        return value
    return re.sub(FORMULA_AFTER_BREAK, r"\1'\2", value)


def as_json(value: str) -> str:
    """JSON can spell a semicolon another way, and so needs no apostrophe that would change it."""
    return re.sub(FORMULA_IN_JSON, SEMICOLON_ESCAPED, value)


def csv_line(cells: Iterable[str | float | None]) -> str:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()
