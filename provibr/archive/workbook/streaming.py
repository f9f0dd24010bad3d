"""XlsxWriter, made to write row by row into the compressed file.

Left to itself it holds every cell in memory, or else in temporary files that have names and would
outlive a killed worker. This module alone touches its private methods.
"""

import io
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.packager import Packager
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

Cell = tuple[str | float, Format | None]
_NEEDS_ESCAPING = re.compile(r"[&<>\x00-\x1f\ufffe\uffff]|_x")


class StreamedSheet(Worksheet):  # type: ignore[misc]
    def fill_later(self, rows: int, columns: int, fill: Callable[[], None]) -> None:
        """`fill` is called when the sheet's turn comes, and must write the rows in order."""
        self._fill = fill
        self._columns = [xl_col_to_name(place) for place in range(columns)]
        # The sheet's extent is written ahead of its cells.
        self._check_dimensions(0, 0)
        self._check_dimensions(rows - 1, columns - 1)

    def put_row(self, row: int, cells: Iterable[Cell | None]) -> None:
        """The library's own methods take several times as long for each cell."""
        line = str(row + 1)
        parts = [f'<row r="{line}">']
        for column, cell in zip(self._columns, cells, strict=False):
            if cell:
                value, format_ = cell
                style = f' s="{format_._get_xf_index()}"' if format_ else ""
                parts.append(f'<c r="{column}{line}"{style}{self._content(value)}</c>')
        self.fh.write("".join(parts) + "</row>")

    def _content(self, value: str | float) -> str:
        if not isinstance(value, str):
            return f' t="b"><v>{value:d}</v>' if type(value) is bool else f"><v>{value:.16G}</v>"
        if _NEEDS_ESCAPING.search(value):
            value = self._escape_data(self._escape_control_characters(value))
        space = ' xml:space="preserve"' if value != value.strip() else ""
        return f' t="inlineStr"><is><t{space}>{value}</t></is>'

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
