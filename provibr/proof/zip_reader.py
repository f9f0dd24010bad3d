"""Reads a ZIP file only if every byte of it is accounted for.

`zipfile` forgives what other programs read differently: leading data, hidden members, a local
header that contradicts the directory. A verdict must hold for whichever program unpacks the file.
What only other zip programs write is read if it changes no file, and sets `is_foreign`.
"""

import os
import stat
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from struct import Struct
from typing import BinaryIO

from provibr.proof.flaws import (
    MAX_DIRECTORY_BYTES,
    MAX_EXPANSION,
    MAX_EXPANSION_64,
    MAX_MEMBERS,
    MIB,
    hold_to_limit,
)
from provibr.proof.zip_names import decoded, stands_for

END = Struct("<4sHHHHIIH")
LOCATOR = Struct("<4sIQI")
END_64 = Struct("<4sQ4xIIQQQQ")
_ENTRY = Struct("<4s4xHHIIIIHHHH2xII")
_LOCAL = Struct("<4s2xHHIIIIHH")
_DESCRIPTOR = Struct("<4sIII")
_DESCRIPTOR_64 = Struct("<4sIQQ")

_STORED, _DEFLATED, _DEFLATED_64 = 0, 8, 9
_HAS_DESCRIPTOR, _UTF8, _COMPRESSION_LEVEL, _ENCRYPTED = 0x8, 0x800, 0x6, 0x41
_DOS_FOLDER_OR_LABEL = 0x18
_IN_ZIP64 = 0xFFFFFFFF
_ZIP64_FIELD, _SECOND_NAME_FIELD = 0x0001, 0x7075
# Sizes, times and owners. Other fields can rename a member or turn it into a link.
_HARMLESS_FIELDS = {_ZIP64_FIELD, 0x000A, 0x5455, 0x7875}
# The same in older forms, as Finder writes them; Windows's permissions; padding; Java's mark; AES.
_FOREIGN_FIELDS = {_SECOND_NAME_FIELD, 0x5855, 0x7855, 0x4453, 0xA220, 0xCAFE, 0x9901}
_BROKEN_DIRECTORY = "has a damaged list of members"


class Malformed(Exception):
    """The message completes a sentence that starts with the member's or the file's name."""

    def __init__(self, message: str, member: str | None = None) -> None:
        super().__init__(message)
        self.member = member


@dataclass(slots=True)
class Member:
    name: str
    raw_name: bytes
    # Whether the ZIP leaves open how `raw_name` is encoded.
    is_name_guessed: bool
    flags: int
    method: int
    modified: int
    crc: int
    packed_size: int
    size: int
    header_offset: int
    data_offset: int = 0

    @property
    def can_be_opened(self) -> bool:
        return self.method in (_STORED, _DEFLATED, _DEFLATED_64) and not self.flags & _ENCRYPTED

    @property
    def is_packed_as_by_provibr(self) -> bool:
        return (self.flags, self.method) == (_HAS_DESCRIPTOR | _UTF8, _DEFLATED)


class ZipReader:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.is_foreign = False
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
        chunks = self._packed_chunks(member)
        if member.method != _STORED:
            chunks = _inflate(chunks) if member.method == _DEFLATED else _inflate_64(chunks)
        for chunk in chunks:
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
        tail_offset = max(0, self._size - END.size - 0xFFFF)
        tail = self._read(tail_offset, self._size - tail_offset)
        found = tail.rfind(b"PK\5\6", 0, max(0, len(tail) - END.size + 4))
        if found < 0:
            raise Malformed("is not a whole ZIP file: it may be cut short, or another kind of file")
        _, *numbers, comment_length = END.unpack_from(tail, found)
        if comment_length or found + END.size != len(tail):
            raise Malformed("has data after the end of the ZIP")
        end = tail_offset + found
        if end >= LOCATOR.size and self._read(end - LOCATOR.size, 4) == b"PK\6\7":
            end -= LOCATOR.size + END_64.size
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
        magic, length, *numbers = END_64.unpack(self._read(offset, END_64.size))
        _, disk, stated_offset, disks = LOCATOR.unpack(self._next(LOCATOR.size))
        if stated_offset != offset:
            raise Malformed("has had data put in front of the ZIP, into it, or taken out of it")
        placeholders = (0xFFFF,) * 4 + (_IN_ZIP64,) * 2
        agree = all(
            short in (number, placeholder)
            for short, number, placeholder in zip(short_numbers, numbers, placeholders, strict=True)
        )
        if not agree or (magic, length, disk, disks) != (b"PK\6\6", END_64.size - 12, 0, 1):
            raise Malformed(_BROKEN_DIRECTORY)
        return numbers

    def _next_entry(self, end: int) -> Member:
        (magic, flags, method, modified, crc, packed_size, size, *rest) = _ENTRY.unpack(
            self._next(_ENTRY.size)
        )
        name_length, extra_length, comment_length, disk, attributes, offset = rest
        if magic != b"PK\1\2" or disk or self._file.tell() + name_length + extra_length > end:
            raise Malformed(_BROKEN_DIRECTORY)
        raw_name = self._next(name_length)
        try:
            name = raw_name.decode() if flags & _UTF8 else decoded(raw_name, "utf-8")
        except UnicodeDecodeError:
            raise Malformed("has a member whose name is not UTF-8") from None
        fields = self._fields(self._next(extra_length), name)
        is_guessed = not flags & _UTF8 and not raw_name.isascii()
        self.is_foreign |= is_guessed or method == _DEFLATED_64
        if _SECOND_NAME_FIELD in fields and stands_for(raw_name, _second_name(fields)):
            name, is_guessed = _second_name(fields), False
        _check_second_name(fields, name)
        size, packed_size, offset = _widen([size, packed_size, offset], fields, name)
        mode = attributes >> 16
        if name.endswith(("/", "\\")):
            is_plain = stat.S_IFMT(mode) != stat.S_IFLNK
        else:
            is_special = stat.S_IFMT(mode) not in (0, stat.S_IFREG) or mode & 0o7000
            is_plain = not is_special and not attributes & _DOS_FOLDER_OR_LABEL
        if not is_plain:
            raise Malformed("is not a plain file", name)
        if flags & ~(_HAS_DESCRIPTOR | _UTF8 | _COMPRESSION_LEVEL | _ENCRYPTED) or comment_length:
            raise Malformed("is annotated or packed as no export is", name)
        member = Member(
            name, raw_name, is_guessed, flags, method, modified, crc, packed_size, size, offset
        )
        if member.can_be_opened:
            expansion = MAX_EXPANSION_64 if method == _DEFLATED_64 else MAX_EXPANSION
            hold_to_limit(f"the unpacked size in bytes of {name}", size, packed_size * expansion)
        return member

    def _fields(self, extra: bytes, name: str) -> dict[int, bytes]:
        fields: dict[int, bytes] = {}
        while extra:
            kind = int.from_bytes(extra[:2], "little")
            end = 4 + int.from_bytes(extra[2:4], "little")
            is_known = kind in _HARMLESS_FIELDS or kind in _FOREIGN_FIELDS
            if not is_known or kind in fields or end > len(extra):
                raise Malformed("has a header field that no export has", name)
            self.is_foreign |= kind in _FOREIGN_FIELDS
            fields[kind], extra = extra[4:end], extra[end:]
        return fields

    def _check_framing(self, member: Member) -> int:
        """Compares the member's own header and descriptor with its entry. Returns its end."""
        disagreement = Malformed("has a header that contradicts the list of members", member.name)
        magic, flags, method, modified, crc, packed_size, size, name_length, extra_length = (
            _LOCAL.unpack(self._read(member.header_offset, _LOCAL.size))
        )
        listed = (b"PK\3\4", member.flags, member.method, member.modified, member.raw_name)
        if (magic, flags, method, modified, self._next(name_length)) != listed:
            raise disagreement
        fields = self._fields(self._next(extra_length), member.name)
        _check_second_name(fields, member.name)
        member.is_name_guessed &= _SECOND_NAME_FIELD not in fields
        size, packed_size = _widen([size, packed_size], fields, member.name)
        member.data_offset = self._file.tell()
        end = member.data_offset + member.packed_size
        numbers = (member.crc, member.packed_size, member.size)
        for stated, number in zip((crc, packed_size, size), numbers, strict=True):
            if stated != number and (stated or not flags & _HAS_DESCRIPTOR):
                raise disagreement
        if not flags & _HAS_DESCRIPTOR:
            return end
        is_wide = _ZIP64_FIELD in fields or max(member.size, member.packed_size) > _IN_ZIP64
        descriptor = _DESCRIPTOR_64 if is_wide else _DESCRIPTOR
        if descriptor.unpack(self._read(end, descriptor.size)) != (b"PK\7\10", *numbers):
            raise disagreement
        return end + descriptor.size


def _second_name(fields: dict[int, bytes]) -> str:
    return fields[_SECOND_NAME_FIELD][5:].decode(errors="replace")


def _check_second_name(fields: dict[int, bytes], name: str) -> None:
    """Some programs unpack by the one name and some by the other."""
    if _SECOND_NAME_FIELD in fields and _second_name(fields) != name:
        raise Malformed("has a header field that gives it another name", name)


def _widen(numbers: list[int], fields: dict[int, bytes], name: str) -> list[int]:
    """Takes each number that did not fit in 32 bits from the Zip64 field."""
    if (zip64 := fields.get(_ZIP64_FIELD)) is None:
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


def _inflate_64(packed: Iterator[bytes]) -> Iterator[bytes]:
    """Windows Explorer packs files of over 2 GB in this way."""
    from inflate64 import Inflater

    # The library limits no output and frees no input, so one small buffer is reused.
    inflater, buffer, rest = Inflater(), bytearray(512), b""
    try:
        for chunk in packed:
            rest += chunk
            whole = (len(rest) - 1) // len(buffer) * len(buffer)
            for offset in range(0, whole, len(buffer)):
                buffer[:] = rest[offset : offset + len(buffer)]
                yield inflater.inflate(buffer)
            rest = rest[whole:]
        yield inflater.inflate(rest[:-1])
        # Nor does it tell what it left unread, so the stream must end with the very last byte.
        if inflater.eof:
            raise Malformed("has data hidden after its content")
        yield inflater.inflate(rest[-1:])
    except ValueError:
        raise Malformed("cannot be unpacked") from None
    if not inflater.eof:
        raise Malformed("cannot be unpacked")
