"""The bytes that frame an archive's members. The writer emits them, and the check expects them."""

import stat
from dataclasses import dataclass
from struct import Struct, pack

# From this number on, a size or an offset is given in a Zip64 field.
IN_ZIP64 = 0xFFFFFFFF
FLAGS = 0x808  # A descriptor follows the data, and the name is UTF-8.
TIME_FIELD = b"UT\5\0\1"
_MOST_MEMBERS = 0xFFFF
_LOCAL = Struct("<4sHHHIIIIHH")
_ENTRY = Struct("<4sBBHHHIIIIHHHHHII")
_END_64 = Struct("<4sQHHIIQQQQ")
_END = Struct("<4sHHHHIIH")
_DEFLATED, _UNIX = 8, 3
_FILE = (stat.S_IFREG | 0o644) << 16


@dataclass(frozen=True)
class Frame:
    name: bytes
    # Year to second, and the same moment in Unix time.
    modified: tuple[int, ...]
    timestamp: int
    # Java's ZipInputStream stops at a Zip64 header on a member that does not need one.
    is_large: bool

    def header(self) -> bytes:
        extra = pack("<HHQQ", 1, 16, 0, 0) if self.is_large else b""
        unknown = IN_ZIP64 if self.is_large else 0
        version, extra = 45 if self.is_large else 20, extra + self._time_field()
        fields = *self._method(), 0, unknown, unknown, len(self.name), len(extra)
        return _LOCAL.pack(b"PK\3\4", version, *fields) + self.name + extra

    def descriptor(self, crc32: int, packed: int, size: int) -> bytes:
        # Deflate makes what it cannot compress a little larger, which the header could not know.
        is_wide = self.is_large or max(packed, size) > IN_ZIP64
        return pack("<4sIQQ" if is_wide else "<4sIII", b"PK\7\x08", crc32, packed, size)

    def entry(self, crc32: int, packed: int, size: int, start: int) -> bytes:
        version, extra = 20, self._time_field()
        if self.is_large or max(packed, size, start) >= IN_ZIP64:
            version, extra = 45, pack("<HHQQQ", 1, 24, size, packed, start) + extra
            size = packed = start = IN_ZIP64
        fields = *self._method(), crc32, packed, size, len(self.name), len(extra), 0, 0, 0, _FILE
        return _ENTRY.pack(b"PK\1\2", version, _UNIX, version, *fields, start) + self.name + extra

    def _method(self) -> tuple[int, int, int]:
        year, month, day, hour, minute, second = self.modified
        date = (year - 1980) << 9 | month << 5 | day
        return FLAGS, _DEFLATED, date << 16 | hour << 11 | minute << 5 | second // 2

    def _time_field(self) -> bytes:
        return TIME_FIELD + self.timestamp.to_bytes(4, "little")


def ending(count: int, length: int, start: int) -> bytes:
    """What follows a list of members that has this length and start."""
    fits = count < _MOST_MEMBERS and start + length < IN_ZIP64
    counts = [min(count, _MOST_MEMBERS)] * 2
    end = _END.pack(b"PK\5\6", 0, 0, *counts, min(length, IN_ZIP64), min(start, IN_ZIP64), 0)
    return end if fits else _zip64_records(count, length, start) + end


def former_ending(count: int, length: int, start: int) -> bytes:
    """That of large archives from earlier releases, whose disk numbers yauzl refuses."""
    end = _END.pack(b"PK\5\6", *[0xFFFF] * 4, IN_ZIP64, IN_ZIP64, 0)
    return _zip64_records(count, length, start) + end


def _zip64_records(count: int, length: int, start: int) -> bytes:
    end = _END_64.pack(b"PK\6\6", 44, 45, 45, 0, 0, count, count, length, start)
    return end + pack("<4sIQI", b"PK\6\7", 0, start + length, 1)
