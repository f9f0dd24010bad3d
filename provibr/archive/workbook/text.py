"""Writes text to a cell so that it stays that text."""

import re

from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

# A file spells some characters as _x0041_. The library guards text that looks like that, but not
# where its last underscore also starts the next such spelling.
_OVERLAP = re.compile(r"_x[0-9a-fA-F]{4}(?:_x[0-9a-fA-F]{4}|[\x00-\x08\x0b-\x1f\ufffe\uffff])")
_INSIDE_A_SPELLING = re.compile(r"(?<=_)(?=x[0-9a-fA-F]{4})")
# In runs it would spell these twice over, so they become their signs, such as ␍.
_SIGNS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
_SIGNS |= {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}


def needs_runs(text: str) -> bool:
    return "_x" in text and bool(_OVERLAP.search(text))


def write_text(
    sheet: Worksheet, row: int, place: int, text: str, format_: Format | None = None
) -> None:
    """The library's own `write` would make a formula or a link of some text."""
    if not needs_runs(text):
        sheet.write_string(row, place, text, format_)
        return
    first, second, *others = _INSIDE_A_SPELLING.split(text.translate(_SIGNS))
    # It takes no fewer than three.
    runs = [first, second[:1], second[1:], *others]
    sheet.write_rich_string(row, place, *runs, *filter(None, [format_]))
