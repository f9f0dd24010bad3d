"""The members of a held archive, by their SHA-256."""

import hashlib
import os
import struct
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from provibr.formats.deflate import Deflater
from provibr.source.spool import Spool
from provibr.store.reading import Archive, Damaged

_CHUNK_BYTES = 128 * 1024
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

    def member(self, sha256: str) -> Spool:
        return _Member(self._file, self._members[sha256], sha256)


class _Measured(Deflater):
    def __init__(self, info: zipfile.ZipInfo, sha256: str) -> None:
        self.size, self.crc32, self._known = info.file_size, info.CRC, sha256

    @property
    def sha256(self) -> str:
        return self._known


class _Member(Spool):
    """A section with nothing to strike goes into the new archive without being packed again."""

    def __init__(self, file: BinaryIO, info: zipfile.ZipInfo, sha256: str) -> None:
        self._descriptor, self._info, self.content = file.fileno(), info, _Measured(info, sha256)

    def deflated(self) -> Iterator[bytes]:
        header = os.pread(self._descriptor, _HEADER.size, self._info.header_offset)
        start = self._info.header_offset + _HEADER.size + sum(_HEADER.unpack(header))
        end = start + self._info.compress_size
        for at in range(start, end, _CHUNK_BYTES):
            yield os.pread(self._descriptor, min(_CHUNK_BYTES, end - at), at)
