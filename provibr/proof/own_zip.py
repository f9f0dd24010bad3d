"""Reads a ZIP that Provibr wrote, and only if every byte of it is accounted for.

`zipfile` forgives what other programs read differently: leading data, hidden members, a local
header that contradicts the directory. A verdict must hold for whichever program unpacks the file.
"""

import hashlib
import os
import zlib
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO
from zipfile import ZipInfo

from provibr.formats.zip_framing import FLAGS, TIME_FIELD, Frame, ending, former_ending
from provibr.proof.files import SIGNATURE, File
from provibr.proof.flaws import MIB, Malformed

_HIDDEN = "has data hidden after its content"


def is_own(members: list[ZipInfo]) -> bool:
    """Whether it ends with the signature, packed as Provibr packs it."""
    return any(
        last.filename.endswith(SIGNATURE)
        and (last.flag_bits, last.extra[-9:-4]) == (FLAGS, TIME_FIELD)
        for last in members[-1:]
    )


def own_files(file: BinaryIO, members: list[ZipInfo]) -> list[File]:
    """Frames each member anew, and compares that with the file from its first byte to its last."""
    files, directory, length = [], hashlib.sha256(), 0
    end = file.seek(0, os.SEEK_END)
    position = 0
    for member in members:
        name, numbers = member.orig_filename, (member.CRC, member.compress_size, member.file_size)
        if member.header_offset != position:
            raise Malformed("has had data put into it, or taken out of it")
        timestamp = int.from_bytes(member.extra[-4:], "little")
        is_large = _read(file, position + 4, 1) == bytes([45])
        frame = Frame(name.encode(), member.date_time, timestamp, is_large)
        header, descriptor = frame.header(), frame.descriptor(*numbers)
        start, entry = position + len(header), frame.entry(*numbers, position)
        stop = min(start + member.compress_size, end)
        found = _read(file, position, len(header)), _read(file, stop, len(descriptor))
        if found != (header, descriptor):
            raise Malformed("has a header that contradicts the list of members", name)
        files.append(File(name, member.file_size, partial(_chunks, file, start, member)))
        directory.update(entry)
        position, length = stop + len(descriptor), length + len(entry)
    if hashlib.sha256(_read(file, position, length)).digest() != directory.digest():
        raise Malformed("has a list of members that was changed or moved")
    totals = len(members), length, position
    if _read(file, position + length, MIB) not in (ending(*totals), former_ending(*totals)):
        raise Malformed("has an end that was changed, or data after it")
    return files


def _chunks(file: BinaryIO, start: int, member: ZipInfo) -> Iterator[bytes]:
    """Never yields more than the member's stated size."""
    stop, step, size, crc = start + member.compress_size, MIB // 8, 0, 0
    packed = (_read(file, at, min(step, stop - at)) for at in range(start, stop, step))
    for chunk in _inflate(packed):
        size, crc = size + len(chunk), zlib.crc32(chunk, crc)
        if size > member.file_size:
            break
        yield chunk
    if (size, crc) != (member.file_size, member.CRC):
        raise Malformed("does not match the size and CRC in its header")


def _inflate(packed: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        for chunk in packed:
            if inflater.eof:
                raise Malformed(_HIDDEN)
            yield inflater.decompress(chunk, MIB)
            while inflater.unconsumed_tail and not inflater.eof:
                yield inflater.decompress(inflater.unconsumed_tail, MIB)
        yield inflater.flush()
    except zlib.error:
        raise Malformed("cannot be unpacked") from None
    if inflater.unused_data:
        raise Malformed(_HIDDEN)
    if not inflater.eof:
        raise Malformed("cannot be unpacked")


def _read(file: BinaryIO, offset: int, length: int) -> bytes:
    file.seek(offset)
    return file.read(length)
