"""Where a section waits for its turn in the ZIP: nameless files that vanish with the process."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from provibr.proof.archive import CHUNK_BYTES, Member


class Spool:
    def __init__(self, path: str, file: BinaryIO) -> None:
        self.file = file
        self._path = path
        self._sha256 = hashlib.sha256()

    def write(self, chunk: bytes) -> None:
        self.file.write(chunk)
        self._sha256.update(chunk)

    def member(self) -> Member:
        self.file.flush()
        size = self.file.tell()
        return Member(self._path, size, self._chunks(size), self._sha256.hexdigest())

    def _chunks(self, size: int) -> Iterator[bytes]:
        # Past `size` lies what an earlier section left.
        for start in range(0, size, CHUNK_BYTES):
            yield os.pread(self.file.fileno(), min(CHUNK_BYTES, size - start), start)


class Spools:
    """One export's files. Writing over a used one costs a third of making a new one."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._files: list[BinaryIO] = []
        self._free: list[BinaryIO] = []

    def take(self, path: str) -> Spool:
        if not self._free:
            self._files.append(tempfile.TemporaryFile(dir=self._directory, suffix=".part"))  # noqa: SIM115
            self._free.append(self._files[-1])
        return Spool(path, self._free.pop())

    def give_back(self, spool: Spool) -> None:
        spool.file.seek(0)
        self._free.append(spool.file)

    def close(self) -> None:
        for file in self._files:
            # On a full disk, closing repeats the error of the write.
            with suppress(OSError):
                file.close()
