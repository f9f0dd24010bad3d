"""The ZIP's framing around members that are deflated already, written without seeking.

Sections are compressed while they are read, and neither zipfile nor stream-zip takes such data.
"""

import stat
from collections.abc import Iterable, Iterator
from datetime import datetime
from struct import Struct, pack
from typing import Protocol

# Short of 4 GiB and 65,535 members by enough for the headers and the central directory.
ZIP32_BYTES = 3_900_000_000
ZIP32_MEMBERS = 65_000

_LOCAL = Struct("<4sHHHIIIIHH")
_ENTRY = Struct("<4sBBHHHIIIIHHHHHII")
_END_64 = Struct("<4sQHHIIQQQQ")
_END = Struct("<4sHHHHIIH")
_DESCRIPTOR_AND_UTF8 = 0x808
_DEFLATED, _UNIX = 8, 3
_FILE = (stat.S_IFREG | 0o644) << 16
_IN_ZIP64 = 0xFFFFFFFF


class Measures(Protocol):
    """Of the content before it was deflated."""

    @property
    def size(self) -> int: ...

    @property
    def crc32(self) -> int: ...


class ZipWriter:
    def __init__(self, at: datetime) -> None:
        date = (at.year - 1980) << 9 | at.month << 5 | at.day
        modified = date << 16 | at.hour << 11 | at.minute << 5 | at.second // 2
        self._common = _DESCRIPTOR_AND_UTF8, _DEFLATED, modified
        self._time_field = pack("<2sHBL", b"UT", 5, 1, int(at.timestamp()))
        self._directory: list[bytes] = []
        self._offset = 0
        self._has_zip64 = False

    def member(
        self, path: str, expected_size: int, deflated: Iterable[bytes], content: Measures
    ) -> Iterator[bytes]:
        """`content` is asked only after the last of `deflated`."""
        # Deflate makes what it cannot compress a little larger.
        fits = self._offset + expected_size * 1.3 < ZIP32_BYTES
        is_64 = not fits or len(self._directory) >= ZIP32_MEMBERS
        self._has_zip64 |= is_64
        name, version = path.encode(), 45 if is_64 else 20
        extra = (pack("<HHQQ", 1, 16, 0, 0) if is_64 else b"") + self._time_field
        unknown = _IN_ZIP64 if is_64 else 0
        fields = version, *self._common, 0, unknown, unknown, len(name), len(extra)
        yield (header := _LOCAL.pack(b"PK\3\4", *fields) + name + extra)

        packed = 0
        for chunk in deflated:
            packed += len(chunk)
            yield chunk
        size, crc32, start = content.size, content.crc32, self._offset
        yield (
            descriptor := pack("<4sIQQ" if is_64 else "<4sIII", b"PK\7\x08", crc32, packed, size)
        )
        self._offset += len(header) + packed + len(descriptor)

        extra = (pack("<HHQQQ", 1, 24, size, packed, start) if is_64 else b"") + self._time_field
        if is_64:
            size = packed = start = _IN_ZIP64
        fields = version, *self._common, crc32, packed, size, len(name), len(extra)
        entry = _ENTRY.pack(b"PK\1\2", version, _UNIX, *fields, 0, 0, 0, _FILE, start)
        self._directory.append(entry + name + extra)

    def end(self) -> Iterator[bytes]:
        yield from self._directory
        count, length = len(self._directory), sum(map(len, self._directory))
        if self._has_zip64 or self._offset + length >= _IN_ZIP64:
            yield _END_64.pack(b"PK\6\6", 44, 45, 45, 0, 0, count, count, length, self._offset)
            yield pack("<4sIQI", b"PK\6\7", 0, self._offset + length, 1)
            yield _END.pack(b"PK\5\6", *[0xFFFF] * 4, _IN_ZIP64, _IN_ZIP64, 0)
        else:
            yield _END.pack(b"PK\5\6", 0, 0, count, count, length, self._offset, 0)
