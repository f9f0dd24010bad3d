"""Tells an altered export from a download that broke off, and from any other file."""

import os
import re
from collections.abc import Iterator
from typing import BinaryIO, Literal

from provibr.proof.flaws import MAX_DIRECTORY_BYTES, MIB
from provibr.proof.zip_reader import END, END_64, LOCATOR

Shape = Literal["export", "incomplete", "not_an_export"]

_EXPORT_NAME = re.compile(
    rb"tagmanifest-sha256\.txt\.sig|data[/\\]envelope\.json|export-[0-9a-f-]{36}[/\\]"
)
# Longer than any such name, and than an export's last entry with the records after it.
_OVERLAP = 512


def recognise(file: BinaryIO) -> Shape:
    """For a file in which no signature was found. Every answer is a failure."""
    size = file.seek(0, os.SEEK_END)
    starts_as_zip = b"PK\3\4".startswith(_read(file, 0, 4))
    if starts_as_zip and (directory := _own_directory(file, size)):
        is_export = any(_EXPORT_NAME.search(part) for _, part in _backwards(file, *directory))
        return "export" if is_export else "not_an_export"
    tail = _read(file, max(0, size - _OVERLAP), size)
    if tail[-END.size :].startswith(b"PK\5\6") and _EXPORT_NAME.search(tail):
        return "export"
    return "incomplete" if starts_as_zip else "not_an_export"


def _own_directory(file: BinaryIO, size: int) -> tuple[int, int] | None:
    """A ZIP among the members, such as a workbook, has an end too, but its offsets do not fit."""
    for offset, part in _backwards(file, 0, size):
        found = len(part) - END.size + 1
        while found > 0 and (found := part.rfind(b"PK\5\6", 0, found + 3)) >= 0:
            end, (*_, length, start, _) = found, END.unpack_from(part, found)
            wide_end = found - LOCATOR.size - END_64.size
            if wide_end >= 0 and part.startswith(b"PK\6\6", wide_end):
                end, (*_, length, start) = wide_end, END_64.unpack_from(part, wide_end)
            if start + length == offset + end:
                return start, start + min(length, MAX_DIRECTORY_BYTES)
    return None


def _backwards(file: BinaryIO, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    for stop in range(end, start, -MIB):
        offset = max(start, stop - MIB - _OVERLAP)
        yield offset, _read(file, offset, stop)


def _read(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)
