"""The members of a held archive, by their SHA-256."""

import hashlib
import os
import struct
import zipfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import BinaryIO

from provibr.formats.deflate import Deflater, inflate
from provibr.source.spool import Spool
from provibr.source.stretches import Stretch
from provibr.store.reading import Archive, Damaged

_CHUNK_BYTES = 128 * 1024
# One is in memory whole.
_LARGEST_BLOCK = 1024 * 1024
# Of a member's header, only the lengths of the two fields that follow it.
_HEADER = struct.Struct("<26xHH")


class HeldArchive:
    def __init__(self, archive: Archive, sha256: str, copy: BinaryIO) -> None:
        """A store reads only from the start, so the archive is first written to `copy`."""
        digest = hashlib.sha256()
        for chunk in archive.chunks():
            digest.update(chunk)
            copy.write(chunk)
        if digest.hexdigest() != sha256:
            raise Damaged
        copy.flush()
        self._file = copy
        with zipfile.ZipFile(copy) as opened:
            members = {info.filename.partition("/")[2]: info for info in opened.infolist()}
            manifest = opened.read(members["manifest-sha256.txt"]).decode()
        lines = (line.split("  ", 1) for line in manifest.split("\n") if line)
        self._members = {sha256: members[path] for sha256, path in lines}

    def member(self, sha256: str, stretches: Sequence[Stretch] = ()) -> "HeldMember":
        return HeldMember(self._file, self._members[sha256], sha256, stretches)


class _Measured(Deflater):
    def __init__(self, info: zipfile.ZipInfo, sha256: str) -> None:
        self.size, self.crc32, self._known = info.file_size, info.CRC, sha256

    @property
    def sha256(self) -> str:
        return self._known


class _Block(bytes):
    """The content of a whole stretch."""

    stretch: Stretch
    deflated: bytes


def pass_on(chunks: Iterator[bytes], spool: Spool) -> None:
    for chunk in chunks:
        if isinstance(chunk, _Block):
            spool.write(chunk, chunk.stretch.rows, chunk.stretch.dates, chunk.deflated)
        elif chunk:
            spool.write(chunk)


class HeldMember(Spool):
    """What has nothing to strike goes into the new archive without being packed again."""

    def __init__(
        self, file: BinaryIO, info: zipfile.ZipInfo, sha256: str, stretches: Sequence[Stretch]
    ) -> None:
        self._descriptor, self._info, self.content = file.fileno(), info, _Measured(info, sha256)
        self.stretches = stretches

    def blocks(self) -> Iterator[bytes]:
        """Like `chunks`, for `pass_on`. The last stretch ends its stream, so it fits no other."""
        start = 0
        for stretch, following in pairwise(self.stretches):
            pieces = self._between(start, start := following.start)
            if stretch.size > _LARGEST_BLOCK:
                yield from inflate(pieces)
            else:
                block = _Block(b"".join(inflate([deflated := b"".join(pieces)])))
                block.stretch, block.deflated = stretch, deflated
                yield block
        yield from inflate(self._between(start, None))

    def _between(self, start: int, end: int | None) -> Iterator[bytes]:
        header = os.pread(self._descriptor, _HEADER.size, self._info.header_offset)
        offset = self._info.header_offset + _HEADER.size + sum(_HEADER.unpack(header))
        for at in range(start, end := end or self._info.compress_size, _CHUNK_BYTES):
            yield os.pread(self._descriptor, min(_CHUNK_BYTES, end - at), offset + at)
