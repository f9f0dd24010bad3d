"""A section's sheet: the columns that its page has, with their notes, and a row for each row."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping

from xlsxwriter.worksheet import Worksheet

from provibr.archive.json_values import columns_in
from provibr.archive.parents import Parents
from provibr.archive.workbook.cells import Cell, Cells
from provibr.archive.workbook.lengths import LONGEST_CELL, bounded_values
from provibr.archive.workbook.selection import SheetColumn, Table
from provibr.archive.workbook.text import write_text

# A number or a date that is wider than its column shows as ####.
_WIDTHS = {"boolean": 10, "date": 12, "integer": 17, "number": 18}
_OTHER_WIDTH, _GREATEST_WIDTH = 25, 50
# Rows are taken apart in batches, in which a value that repeats is worked out once.
_BATCH_BYTES = 16 * 1024
_NOTE_PIXELS, _NOTE_LINE_CHARACTERS, _NOTE_LINE_PIXELS = 280, 40, 18


class Sheets:
    def __init__(
        self, cells: Cells, parents: Parents, words: Mapping[str, str], check: Callable[[], None]
    ) -> None:
        self._cells, self._parents, self._words, self._check = cells, parents, words, check

    def fill(self, sheet: Worksheet, table: Table, lines: Iterable[bytearray]) -> None:
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.rows, len(table.columns) - 1)
        # Or Excel offers to turn a telephone number into a number.
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for place, column in enumerate(table.columns):
            self._head(sheet, place, column)
        rows = (
            row
            for values in _batches(lines, table.width)
            for row in zip(*(self._cells_of(each, values) for each in table.columns), strict=True)
        )
        for number, row in enumerate(rows, 1):
            self._check()
            for place, cell in enumerate(row):
                if cell:
                    write, value, format_ = cell
                    write(sheet, number, place, value, format_)

    def _head(self, sheet: Worksheet, place: int, column: SheetColumn) -> None:
        described = column.described
        # The filter's button takes the room of three letters.
        for_heading = min(len(described["heading"]) + 4, _GREATEST_WIDTH)
        for_values = _WIDTHS.get(described["type"], _OTHER_WIDTH)
        sheet.set_column(place, place, max(for_heading, for_values))
        write_text(sheet, 0, place, described["heading"], self._cells.heading)
        notes = [described.get("description"), self._words["masked"] * ("is_masked" in described)]
        if note := "\n".join(filter(None, notes)):
            height = _NOTE_LINE_PIXELS * (len(note) // _NOTE_LINE_CHARACTERS + 3)
            sheet.write_comment(0, place, note, {"width": _NOTE_PIXELS, "height": height})

    def _cells_of(self, column: SheetColumn, values: list[list[str]]) -> Iterator[Cell | None]:
        """`values` are a batch's, by their place in a line."""
        described = column.described
        shown = values[described["place"]]
        if "stored_place" in described and "null" in shown:
            pairs = zip(shown, values[described["stored_place"]], strict=True)
            shown = [stored if value == "null" else value for value, stored in pairs]
        if "references" in described and described.keys().isdisjoint(
            ["is_internal", "stored_place"]
        ):
            parents = (self._parents.find(described, row) for row in zip(*values, strict=True))
            shown = [
                json.dumps(parent.label) if parent and parent.label else value
                for parent, value in zip(parents, shown, strict=True)
            ]
        cells = {value: self._cells.of(value, column) for value in set(shown)}
        return map(cells.__getitem__, shown)


def _batches(lines: Iterable[bytearray], width: int) -> Iterator[list[list[str]]]:
    batch: list[bytes] = []
    size = 0
    for line in lines:
        is_long = len(line) > LONGEST_CELL
        if batch and (is_long or size > _BATCH_BYTES):
            yield columns_in(batch, width)
            batch, size = [], 0
        if is_long:
            yield [[value] for value in bounded_values(line)]
        else:
            batch.append(bytes(line))
            size += len(line)
    if batch:
        yield columns_in(batch, width)
