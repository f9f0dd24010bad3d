"""The workbook's first sheet: whose data it is, what is here, and what is only in the CSV files."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from provibr.archive.json_values import text_of
from provibr.archive.member_names import csv_path
from provibr.archive.workbook.lengths import LONGEST_CELL, bounded_values, is_too_long
from provibr.archive.workbook.selection import Selection, Table
from provibr.archive.workbook.sheet_names import one_line
from provibr.archive.workbook.text import write_text

_WIDTHS = (36, 12, 64)
# A merged cell does not grow with its text.
_LINE_CHARACTERS, _LINE_POINTS = 90, 16


class Group(NamedTuple):
    title: str
    tables: list[Table]


class _Entry(NamedTuple):
    """A row of a list. `link` is where its title leads."""

    title: str
    detail: int | str
    note: str
    link: str | None = None


class _Heading(NamedTuple):
    title: str
    detail: str = ""
    note: str = ""


class FirstSheet:
    def __init__(self, book: Workbook, name: str, words: Mapping[str, str]) -> None:
        self._sheet = book.add_worksheet(name)
        self._words = words
        self._bold = book.add_format({"bold": True})
        self._paragraph = book.add_format({"text_wrap": True, "valign": "top"})
        self._left = book.add_format({"align": "left", "num_format": "#,##0"})

    def describe(self, selection: Selection, groups: list[Group], names: dict[Table, str]) -> None:
        """`names` has the sections that have a sheet."""
        words, tables = self._words, [table for group in groups for table in group.tables]
        lines: list[_Heading | _Entry | str] = [_Heading(words["title"])]
        lines += filter(None, [words["sender"], words["as_of"], words["export_id"]])
        lines += ["", *filter(None, [words["introduction"], words["incomplete"]])]
        if absent := [table for table in tables if table not in names]:
            lines += ["", _Heading(words["only_in_csv"]), words["why_only_in_csv"]]
            lines.append(_Heading(words["section"], words["rows"], words["file"]))
            lines += [_Entry(each.title, each.rows, csv_path(each.section)) for each in absent]
        if cut := [cell for each in names.items() for cell in _too_long(selection, *each)]:
            lines += ["", _Heading(words["too_long"]), words["why_too_long"]]
            lines += [_Heading(words["section"], words["cell"], words["file"]), *cut]
        if names:
            lines += ["", _Heading(words["here"]), _Heading(words["section"], words["rows"])]
        for group in groups:
            here = [table for table in group.tables if table in names]
            lines += ["", _Heading(group.title)] if here and group.title else []
            for table in here:
                note = words["rows_missing"] if table.is_cut else one_line(table.description)
                lines.append(_Entry(table.title, table.rows, note, _link(names[table], "A1")))
        for place, width in enumerate(_WIDTHS):
            self._sheet.set_column(place, place, width)
        self._sheet.set_paper(9)
        self._sheet.fit_to_pages(1, 0)
        self._fill(lines)

    def _fill(self, lines: list[_Heading | _Entry | str]) -> None:
        sheet = self._sheet
        for row, line in enumerate(lines):
            if isinstance(line, _Heading):
                for place, text in enumerate(filter(None, line)):
                    write_text(sheet, row, place, text, self._bold)
            elif isinstance(line, _Entry):
                if line.link:
                    sheet.write_url(row, 0, line.link, string=one_line(line.title))
                else:
                    write_text(sheet, row, 0, line.title)
                sheet.write(row, 1, line.detail, self._left)
                if line.note:
                    write_text(sheet, row, 2, line.note, self._paragraph)
            elif line:
                sheet.set_row(row, _LINE_POINTS * (len(line) // _LINE_CHARACTERS + 1))
                sheet.merge_range(row, 0, row, len(_WIDTHS) - 1, "", self._paragraph)
                write_text(sheet, row, 0, line, self._paragraph)


def _too_long(selection: Selection, table: Table, name: str) -> Iterator[_Entry]:
    if table.size <= LONGEST_CELL:
        return
    for row, line in enumerate(selection.lines(table), 1):
        values = [*bounded_values(line)] if len(line) > LONGEST_CELL else []
        for place, column in enumerate(each.described for each in table.columns if values):
            if (value := values[column["place"]]) == "null":
                value = values[column.get("stored_place", column["place"])]
            if is_too_long(text_of(value)):
                cell = xl_rowcol_to_cell(row, place)
                yield _Entry(table.title, cell, csv_path(table.section), _link(name, cell))


def _link(sheet: str, cell: str) -> str:
    return f"internal:{quote_sheetname(sheet)}!{cell}"
