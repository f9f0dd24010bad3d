"""data/workbook.xlsx: a sheet for each section that fits, after one that says which those are."""

import io
import json
from collections.abc import Callable, Mapping
from functools import partial

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from provibr.archive.bag import CHUNK_BYTES, Member
from provibr.archive.workbook.cells import Cells
from provibr.archive.workbook.first_sheet import FirstSheet
from provibr.archive.workbook.lengths import LONGEST_CELL, bounded_values
from provibr.archive.workbook.scratch import scratch_folder
from provibr.archive.workbook.selection import LIMITS, Column, Selection, Table
from provibr.archive.workbook.sheet_names import SheetNames
from provibr.render import localise
from provibr.source.collected import Collected

PATH = "data/workbook.xlsx"
# A number or a date that is wider than its column shows as ####.
_WIDTHS = {"boolean": 10, "date": 12, "integer": 17, "number": 18}
_OTHER_WIDTH, _GREATEST_WIDTH = 25, 50
_WRITERS = {
    str: Worksheet.write_string,
    bool: Worksheet.write_boolean,
    int: Worksheet.write_number,
    float: Worksheet.write_number,
}


class Workbook:
    def __init__(self, language: str, check: Callable[[], None]) -> None:
        """`check` raises if the work is to stop."""
        self._language = language
        self._check = check
        self._selection = Selection()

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
        words = json.loads(render("archive/workbook.json", longest_cell=LONGEST_CELL, **LIMITS))
        selection, names = self._selection, SheetNames()
        tables = sorted(selection.tables, key=lambda each: (not each.rows, places[each.section]))
        overview, file = names.claim(words["name"]), io.BytesIO()
        sheets = {table: names.claim(table.title) for table in tables if table in selection}
        with (
            scratch_folder() as folder,
            xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book,
        ):
            FirstSheet(book, overview, words).describe(selection, tables, sheets)
            cells = Cells(book)
            for table, name in sheets.items():
                self._fill(book.add_worksheet(name), table, cells)
        selection.release()
        size = file.tell()
        file.seek(0)
        return Member(PATH, size, iter(partial(file.read, CHUNK_BYTES), b""))

    def _fill(self, sheet: Worksheet, table: Table, cells: Cells) -> None:
        for place, column in enumerate(table.columns):
            sheet.set_column(place, place, _width(column))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.rows, len(table.columns) - 1)
        # Or Excel offers to turn a telephone number into a number.
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for place, column in enumerate(table.columns):
            sheet.write_string(0, place, column.heading, cells.heading)
        for row, line in enumerate(self._selection.lines(table), 1):
            self._check()
            for place, cell in enumerate(map(cells.of, bounded_values(line), table.columns)):
                if cell:
                    # The library's own `write` would make a formula or a link of some text.
                    _WRITERS[type(cell[0])](sheet, row, place, *cell)


def _width(column: Column) -> int:
    # The filter's button takes the room of three letters.
    for_heading = min(len(column.heading) + 4, _GREATEST_WIDTH)
    return max(for_heading, _WIDTHS.get(column.type.table_schema, _OTHER_WIDTH))
