"""data/workbook.xlsx: a sheet for each section that fits, after one that says which those are."""

import io
import json
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import xlsxwriter

from provibr.archive.bag import CHUNK_BYTES, Member
from provibr.archive.columns import columns_of
from provibr.archive.envelope import Json
from provibr.archive.parents import Parents
from provibr.archive.workbook.cells import Cells
from provibr.archive.workbook.first_sheet import FirstSheet, Group
from provibr.archive.workbook.lengths import LONGEST_CELL
from provibr.archive.workbook.scratch import scratch_folder
from provibr.archive.workbook.selection import LIMITS, Selection, SheetColumn, Table
from provibr.archive.workbook.sheet import Sheets
from provibr.archive.workbook.sheet_names import SheetNames
from provibr.catalog.sections import Section
from provibr.render import localise
from provibr.source.collected import Collected

PATH = "data/workbook.xlsx"


class Workbook:
    def __init__(self, language: str, parents: Parents, check: Callable[[], None]) -> None:
        """`check` raises if the work is to stop."""
        self._language, self._parents, self._check = language, parents, check
        self._selection = Selection()

    def offer(self, section: Collected, title: str) -> None:
        listed, types, json_lines = section.section, [*section.types.values()], section.spools[0]
        shows = listed.show.items() if isinstance(listed, Section) else ()
        amounts = {name for name, show in shows if show.cents}
        columns = [
            SheetColumn(each, types[each["place"]].postgres, each["name"] in amounts)
            for each in columns_of(section, self._language)
        ]
        table = Table(
            section=section.name,
            title=title,
            description=localise(listed.description, self._language) or "",
            columns=columns,
            width=len(types),
            rows=section.rows,
            size=json_lines.size,
            is_cut=section.is_cut,
        )
        self._selection.offer(table, json_lines.deflated())

    def member(self, layout: Json, render: Callable[..., str]) -> Member:
        """`layout` is the README's, whose order and groups the sheets follow."""
        selection, names = self._selection, SheetNames()
        limits = {"longest_cell": LONGEST_CELL, **LIMITS}
        words = json.loads(render("archive/workbook.json", **limits))
        groups = self._groups(layout, words)
        overview, file = names.claim(words["name"]), io.BytesIO()
        tables = [table for group in groups for table in group.tables]
        sheets = {table: names.claim(table.title) for table in tables if table in selection}
        mode = "in_memory" if selection.fits_in_memory else "constant_memory"
        with (
            nullcontext() if selection.fits_in_memory else scratch_folder() as folder,
            xlsxwriter.Workbook(file, {mode: True, "tmpdir": folder}) as book,
        ):
            FirstSheet(book, overview, words).describe(selection, groups, sheets)
            filling = Sheets(Cells(book), self._parents, words, self._check)
            for table, name in sheets.items():
                filling.fill(book.add_worksheet(name), table, selection.lines(table))
        selection.release()
        size = file.tell()
        file.seek(0)
        return Member(PATH, size, iter(partial(file.read, CHUNK_BYTES), b""))

    def _groups(self, layout: Json, words: Json) -> list[Group]:
        """The account comes first, and the empty sections last."""
        tables = {table.section: table for table in self._selection.tables}
        groups = [
            Group("", [tables.pop(each["name"]) for each in filter(None, [layout["account"]])])
        ]
        for title, sections in layout["groups"]:
            other = words["other"] if len(layout["groups"]) > 1 else ""
            heading = localise(title, self._language) or other
            groups.append(Group(heading, [tables.pop(each["name"]) for each in sections]))
        return [*groups, Group(words["empty"], [*tables.values()])]
