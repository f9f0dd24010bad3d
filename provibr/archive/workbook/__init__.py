"""data/workbook.xlsx: a sheet for each section that fits, after one that says which those are."""

import io
import json
from collections.abc import Callable, Mapping
from functools import partial

from provibr.archive.bag import CHUNK_BYTES, Member
from provibr.archive.workbook.cells import Cells
from provibr.archive.workbook.first_sheet import FirstSheet
from provibr.archive.workbook.lengths import LONGEST_CELL, bounded_values
from provibr.archive.workbook.selection import MOST_BYTES, MOST_ROWS, Column, Selection, Table
from provibr.archive.workbook.sheet_names import SheetNames
from provibr.archive.workbook.streaming import StreamedBook, StreamedSheet
from provibr.render import localise
from provibr.source.collected import Collected

PATH = "data/workbook.xlsx"
_LIMITS = {"most_rows": MOST_ROWS, "most_bytes": MOST_BYTES, "longest_cell": LONGEST_CELL}
# A number or a date that is wider than its column shows as ####.
_WIDTHS = {"boolean": 10, "date": 12, "integer": 17, "number": 18}
_OTHER_WIDTH, _GREATEST_WIDTH = 25, 50


class Workbook:
    def __init__(self, language: str, check: Callable[[], None]) -> None:
        """`check` raises if the work is to stop."""
        self._language = language
        self._check = check
        self._selection = Selection()
        self._book = StreamedBook()
        self._cells = Cells(self._book)
        self._heading = self._book.add_format({"bold": True, "num_format": "@"})

    def offer(self, section: Collected, title: str) -> None:
        headings, json_lines = section.section.heading, section.spools[0]
        columns = [
            Column(localise(headings.get(name), self._language) or name, type_)
            for name, type_ in section.types.items()
        ]
        table = Table(section.name, title, columns, section.rows, json_lines.size, section.is_cut)
        self._selection.offer(table, json_lines.deflated())

    def member(self, places: Mapping[str, int], render: Callable[..., str]) -> Member:
        """The sheets are in the order of `places`, with the empty ones last."""
        words = json.loads(render("archive/workbook.json", **_LIMITS))
        selection, names = self._selection, SheetNames()
        tables = sorted(selection.tables, key=lambda each: (not each.rows, places[each.section]))
        first = FirstSheet(self._book, names.claim(words["name"]), words)
        sheets = {table: names.claim(table.title) for table in tables if table in selection}
        first.describe(selection, tables, sheets)
        for table, name in sheets.items():
            self._lay_out(self._book.add_worksheet(name), table)
        self._book.write_to(file := io.BytesIO())
        selection.release()
        size = file.tell()
        file.seek(0)
        return Member(PATH, size, iter(partial(file.read, CHUNK_BYTES), b""))

    def _lay_out(self, sheet: StreamedSheet, table: Table) -> None:
        for place, column in enumerate(table.columns):
            sheet.set_column(place, place, _width(column))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.rows, len(table.columns) - 1)
        # Or Excel offers to turn a telephone number into a number.
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.fill_later(table.rows + 1, len(table.columns), partial(self._fill, sheet, table))

    def _fill(self, sheet: StreamedSheet, table: Table) -> None:
        sheet.put_row(0, [(column.heading, self._heading) for column in table.columns])
        for row, line in enumerate(self._selection.lines(table), 1):
            self._check()
            sheet.put_row(row, map(self._cells.of, bounded_values(line), table.columns))


def _width(column: Column) -> int:
    # The filter's button takes the room of three letters.
    for_heading = min(len(column.heading) + 4, _GREATEST_WIDTH)
    return max(for_heading, _WIDTHS.get(column.type.table_schema, _OTHER_WIDTH))
