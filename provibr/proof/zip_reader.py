"""Reads a ZIP file only if every byte of it is accounted for.

`zipfile` forgives what other programs read differently: leading data, hidden members, a local
header that contradicts the directory. A verdict must hold for whichever program unpacks the file.
"""

import os
import stat
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from struct import Struct
from typing import BinaryIO

from provibr.proof.findings import (
    MAX_DIRECTORY_BYTES,
    MAX_EXPANSION,
    MAX_MEMBERS,
    MIB,
    hold_to_limit,
)

_END = Struct("<4sHHHHIIH")
_LOCATOR = Struct("<4sIQI")
_END_64 = Struct("<4sQ4xIIQQQQ")
_ENTRY = Struct("<4s4xHHIIIIHHHH2xII")
_LOCAL = Struct("<4s2xHHIIIIHH")
_DESCRIPTOR = Struct("<4sIII")
_DESCRIPTOR_64 = Struct("<4sIQQ")

_STORED, _DEFLATED = 0, 8
_HAS_DESCRIPTOR, _UTF8, _COMPRESSION_LEVEL = 0x8, 0x800, 0x6
_DOS_FOLDER_OR_LABEL = 0x18
_IN_ZIP64 = 0xFFFFFFFF
_ZIP64_FIELD = 0x0001
# Sizes, times and owners. Other fields can rename a member or turn it into a link.
_HARMLESS_FIELDS = {_ZIP64_FIELD, 0x000A, 0x5455, 0x7875}
_BROKEN_DIRECTORY = "has a damaged list of members"


class Malformed(Exception):
    """The message completes a sentence that starts with the member's or the file's name."""

    def __init__(self, message: str, member: str | None = None) -> None:
        super().__init__(message)
        self.member = member


@dataclass(slots=True)
class Member:
    name: str
    flags: int
    method: int
    modified: int
    crc: int
    packed_size: int
    size: int
    header_offset: int
    data_offset: int = 0


class ZipReader:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = file.seek(0, os.SEEK_END)
        count, start, end = self._find_directory()
        file.seek(start)
        self.members = [self._next_entry(end) for _ in range(count)]
        if file.tell() != end:
            raise Malformed(_BROKEN_DIRECTORY)
        # Members that lie end to end can neither hide data between them nor share any.
        position = 0
        for member in sorted(self.members, key=lambda member: member.header_offset):
            if member.header_offset < position:
                raise Malformed("overlaps another member", member.name)
            if member.header_offset > position:
                raise Malformed("has unlisted data in front of it", member.name)
            position = self._check_framing(member)
        if position != start:
            raise Malformed("has unlisted data after its last member")

    def chunks(self, member: Member) -> Iterator[bytes]:
        """Never yields more than the member's stated size."""
        size = crc = 0
        packed = self._packed_chunks(member)
        for chunk in _inflate(packed) if member.method == _DEFLATED else packed:
            size += len(chunk)
            if size > member.size:
                raise Malformed("is larger than its header says")
            crc = zlib.crc32(chunk, crc)
            yield chunk
        if (size, crc) != (member.size, member.crc):
            raise Malformed("does not match the size and CRC in its header")

    def _packed_chunks(self, member: Member) -> Iterator[bytes]:
        end = member.data_offset + member.packed_size
        for offset in range(member.data_offset, end, MIB // 8):
            yield self._read(offset, min(MIB // 8, end - offset))

    def _read(self, offset: int, length: int) -> bytes:
        if offset < 0 or offset + length > self._size:
            raise Malformed("points outside itself")
        self._file.seek(offset)
        return self._next(length)

    def _next(self, length: int) -> bytes:
        content = self._file.read(length)
        if len(content) != length:
            raise Malformed("ends too early")
        return content

    def _find_directory(self) -> tuple[int, int, int]:
        tail_offset = max(0, self._size - _END.size - 0xFFFF)
        tail = self._read(tail_offset, self._size - tail_offset)
        found = tail.rfind(b"PK\5\6", 0, max(0, len(tail) - _END.size + 4))
        if found < 0:
            raise Malformed("is not a whole ZIP file: it may be cut short, or another kind of file")
        _, *numbers, comment_length = _END.unpack_from(tail, found)
        if comment_length or found + _END.size != len(tail):
            raise Malformed("has data after the end of the ZIP")
        end = tail_offset + found
        if end >= _LOCATOR.size and self._read(end - _LOCATOR.size, 4) == b"PK\6\7":
            end -= _LOCATOR.size + _END_64.size
            numbers = self._zip64_numbers(end, numbers)
        disk, first_disk, count_on_disk, count, length, start = numbers
        hold_to_limit("the number of members", count, MAX_MEMBERS)
        hold_to_limit("the size in bytes of the list of members", length, MAX_DIRECTORY_BYTES)
        if start + length != end:
            raise Malformed("has had data put in front of the ZIP, into it, or taken out of it")
        if disk or first_disk or count_on_disk != count:
            raise Malformed(_BROKEN_DIRECTORY)
        return count, start, end

    def _zip64_numbers(self, offset: int, short_numbers: list[int]) -> list[int]:
        magic, length, *numbers = _END_64.unpack(self._read(offset, _END_64.size))
        _, disk, stated_offset, disks = _LOCATOR.unpack(self._next(_LOCATOR.size))
        if stated_offset != offset:
            raise Malformed("has had data put in front of the ZIP, into it, or taken out of it")
        placeholders = (0xFFFF,) * 4 + (_IN_ZIP64,) * 2
        agree = all(
            short in (number, placeholder)
            for short, number, placeholder in zip(short_numbers, numbers, placeholders, strict=True)
        )
        if not agree or (magic, length, disk, disks) != (b"PK\6\6", _END_64.size - 12, 0, 1):
            raise Malformed(_BROKEN_DIRECTORY)
        return numbers

    def _next_entry(self, end: int) -> Member:
        (magic, flags, method, modified, crc, packed_size, size, *rest) = _ENTRY.unpack(
            self._next(_ENTRY.size)
        )
        name_length, extra_length, comment_length, disk, attributes, offset = rest
        if magic != b"PK\1\2" or disk or self._file.tell() + name_length + extra_length > end:
            raise Malformed(_BROKEN_DIRECTORY)
        try:
            name = self._next(name_length).decode("utf-8" if flags & _UTF8 else "ascii")
        except UnicodeDecodeError:
            raise Malformed("has a member whose name is not UTF-8") from None
        zip64 = _zip64_field(self._next(extra_length), name)
        size, packed_size, offset = _widen([size, packed_size, offset], zip64, name)
        mode = attributes >> 16
        is_special = stat.S_IFMT(mode) not in (0, stat.S_IFREG) or mode & 0o7000
        # A folder's own entry is left to be reported as what it is: an added member.
        if (is_special or attributes & _DOS_FOLDER_OR_LABEL) and not name.endswith("/"):
            raise Malformed("is not a plain file", name)
        is_unusual = flags & ~(_HAS_DESCRIPTOR | _UTF8 | _COMPRESSION_LEVEL) or comment_length
        if is_unusual or method not in (_STORED, _DEFLATED):
            raise Malformed("is encrypted, annotated or packed as no export is", name)
        hold_to_limit(f"the unpacked size in bytes of {name}", size, packed_size * MAX_EXPANSION)
        return Member(name, flags, method, modified, crc, packed_size, size, offset)

    def _check_framing(self, member: Member) -> int:
        """Compares the member's own header and descriptor with its entry. Returns its end."""
        disagreement = Malformed("has a header that contradicts the list of members", member.name)
        magic, flags, method, modified, crc, packed_size, size, name_length, extra_length = (
            _LOCAL.unpack(self._read(member.header_offset, _LOCAL.size))
        )
        listed = (b"PK\3\4", member.flags, member.method, member.modified, member.name.encode())
        if (magic, flags, method, modified, self._next(name_length)) != listed:
            raise disagreement
        zip64 = _zip64_field(self._next(extra_length), member.name)
        size, packed_size = _widen([size, packed_size], zip64, member.name)
        member.data_offset = self._file.tell()
        end = member.data_offset + member.packed_size
        numbers = (member.crc, member.packed_size, member.size)
        for stated, number in zip((crc, packed_size, size), numbers, strict=True):
            if stated != number and (stated or not flags & _HAS_DESCRIPTOR):
                raise disagreement
        if not flags & _HAS_DESCRIPTOR:
            return end
        descriptor = _DESCRIPTOR if zip64 is None else _DESCRIPTOR_64
        if descriptor.unpack(self._read(end, descriptor.size)) != (b"PK\7\10", *numbers):
            raise disagreement
        return end + descriptor.size


def _zip64_field(extra: bytes, name: str) -> bytes | None:
    fields: dict[int, bytes] = {}
    while extra:
        kind, end = int.from_bytes(extra[:2], "little"), 4 + int.from_bytes(extra[2:4], "little")
        if kind not in _HARMLESS_FIELDS or kind in fields or end > len(extra):
            raise Malformed("has a header field that no export has", name)
        fields[kind], extra = extra[4:end], extra[end:]
    return fields.get(_ZIP64_FIELD)


def _widen(numbers: list[int], zip64: bytes | None, name: str) -> list[int]:
    """Takes each number that did not fit in 32 bits from the Zip64 field."""
    if zip64 is None:
        return numbers
    if len(zip64) < 8 * numbers.count(_IN_ZIP64):
        raise Malformed("has a damaged Zip64 field", name)
    wide = (int.from_bytes(zip64[at : at + 8], "little") for at in range(0, len(zip64), 8))
    return [next(wide) if number == _IN_ZIP64 else number for number in numbers]


def _inflate(packed: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        for chunk in packed:
            if inflater.eof:
                raise Malformed("has data hidden after its content")
            yield inflater.decompress(chunk, MIB)
            while inflater.unconsumed_tail and not inflater.eof:
                yield inflater.decompress(inflater.unconsumed_tail, MIB)
        yield inflater.flush()
    except zlib.error:
        raise Malformed("cannot be unpacked") from None
    if inflater.unused_data:
        raise Malformed("has data hidden after its content")
    if not inflater.eof:
        raise Malformed("cannot be unpacked")
