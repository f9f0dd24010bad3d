"""XlsxWriter, made to write row by row into the compressed file.

Left to itself it holds every cell in memory, or else in temporary files that have names and would
outlive a killed worker. This module alone touches its private methods.
"""

import io
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.packager import Packager
from xlsxwriter.utility import _preserve_whitespace, xl_rowcol_to_cell_fast
from xlsxwriter.worksheet import Worksheet

Cell = tuple[str | float, Format | None]


class StreamedSheet(Worksheet):  # type: ignore[misc]
    def fill_later(self, rows: int, columns: int, fill: Callable[[], None]) -> None:
        """`fill` is called when the sheet's turn comes, and must write the rows in order."""
        self._fill = fill
        # The sheet's extent is written ahead of its cells.
        self._check_dimensions(0, 0)
        self._check_dimensions(rows - 1, columns - 1)

    def put_row(self, row: int, cells: Iterable[Cell | None]) -> None:
        """The library's own `write_` methods first store each cell, which takes twice the time."""
        self._write_row(row, None)
        for place, cell in enumerate(cells):
            if cell:
                value, format_ = cell
                attributes = [("r", xl_rowcol_to_cell_fast(row, place))]
                if format_:
                    attributes.append(("s", format_._get_xf_index()))
                if isinstance(value, str):
                    text = self._escape_control_characters(value)
                    self._xml_inline_string(text, _preserve_whitespace(text), attributes)
                else:
                    type_ = [("t", "b")] * isinstance(value, bool)
                    self._xml_number_element(value, attributes + type_)
        self._xml_end_tag("row")

    def _write_sheet_data(self) -> None:
        self.constant_memory = True
        self._xml_start_tag("sheetData")
        self._fill()
        self._write_single_row()
        self._xml_end_tag("sheetData")


class _StaysOpen(io.BytesIO):
    """For the library's own, empty ZIP. After an error it is left to the garbage collector, which
    would log a traceback if it had closed the file first."""

    def close(self) -> None:
        pass


class StreamedBook(Workbook):  # type: ignore[misc]
    worksheet_class = StreamedSheet

    def __init__(self) -> None:
        super().__init__(_StaysOpen(), {"in_memory": True})

    def write_to(self, file: BinaryIO) -> None:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as parts, ExitStack() as open_part:
            self._packager = _StreamingPackager(parts, open_part)
            self.close()

    def _get_packager(self) -> Packager:
        return self._packager


class _StreamingPackager(Packager):  # type: ignore[misc]
    def __init__(self, parts: ZipFile, open_part: ExitStack) -> None:
        super().__init__()
        self._parts, self._open_part = parts, open_part

    def _filename(self, name: str) -> io.StringIO:
        self._open_part.close()
        part = io.TextIOWrapper(self._parts.open(name, "w"), "utf-8", newline="")
        # The library takes anything but a StringIO for a path.
        handle = io.StringIO()
        handle.write = self._open_part.enter_context(part).write  # type: ignore[method-assign]
        return handle
