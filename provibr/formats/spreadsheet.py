"""CSV that a spreadsheet opens correctly and never runs."""

import csv
import io
import re
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"
# A spreadsheet that expects another separator than the comma does not see our quotes, so for it
# a cell begins after each of these.
CELL_BREAKS = ";\t\r\n"
# Quotes and spaces may be dropped on import.
_SIGNS = "-+=@"
_FORMULA = f'[ "]*[{_SIGNS}]'
_AT_START = f"({_FORMULA}|[\t\r\n])"
_IN_JSON = f";({_FORMULA})"


def as_text(value: str) -> str:
    """With an apostrophe wherever a cell could begin with a formula."""
    return re.sub(f"^{_AT_START}", r"'\1", as_more_text(value))


def as_more_text(value: str) -> str:
    """The same for a part of a text that is not its start."""
    # One at a time, since a pattern that starts with one character is found far more quickly.
    for each in filter(value.__contains__, CELL_BREAKS):
        value = re.sub(f"{each}(?={_FORMULA})", f"{each}'", value)
    return value


def as_json(value: str) -> str:
    """JSON can spell a semicolon another way, and so needs no apostrophe that would change it."""
    return re.sub(_IN_JSON, r"\\u003b\1", value) if ";" in value else value


def as_texts(joined: bytes) -> bytes:
    """`as_text` for each of the values that NULs keep apart."""
    # Only ASCII matters, and Latin-1 passes every other byte through at no cost.
    values = as_more_text(joined.decode("latin-1"))
    if any(map(values.__contains__, _SIGNS + "\t\r\n")):
        values = re.sub(f"\0(?={_AT_START})", "\0'", f"\0{values}")[1:]
    return values.encode("latin-1")


def as_jsons(joined: bytes) -> bytes:
    return as_json(joined.decode("latin-1")).encode("latin-1")


def csv_line(cells: Iterable[str | float | None]) -> str:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()
