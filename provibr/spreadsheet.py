"""CSV that a spreadsheet opens correctly and never runs."""

import csv
import io
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"
FORMULA_STARTS = "=+-@\t\r\n"


def as_text(value: str) -> str:
    return "'" + value if value.startswith(tuple(FORMULA_STARTS)) else value


def csv_line(cells: Iterable[str | float | None]) -> str:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()
