"""Where a section waits for its turn in the ZIP: nameless files that vanish with the process."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO

_CHUNK_BYTES = 512 * 1024


class Spool:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.size = 0
        self._sha256 = hashlib.sha256()

    def write(self, chunk: bytes) -> None:
        self.file.write(chunk)
        self.size += len(chunk)
        self._sha256.update(chunk)

    @property
    def sha256(self) -> str:
        return self._sha256.hexdigest()

    def chunks(self) -> Iterator[bytes]:
        self.file.flush()
        # The file is reused, so past `size` lies what an earlier section left.
        for start in range(0, self.size, _CHUNK_BYTES):
            yield os.pread(self.file.fileno(), min(_CHUNK_BYTES, self.size - start), start)


class Spools:
    """One export's files. Writing over a used one costs a third of making a new one."""

    def __init__(self, make_file: Callable[[], BinaryIO]) -> None:
        self._make_file = make_file
        self._files: list[BinaryIO] = []
        self._free: list[BinaryIO] = []

    def take(self) -> Spool:
        if not self._free:
            self._files.append(self._make_file())
            self._free.append(self._files[-1])
        return Spool(self._free.pop())

    def give_back(self, spool: Spool) -> None:
        spool.file.seek(0)
        self._free.append(spool.file)

    def close(self) -> None:
        for file in self._files:
            # On a full disk, closing repeats the error of the write.
            with suppress(OSError):
                file.close()
