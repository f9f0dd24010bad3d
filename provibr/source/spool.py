"""Where a section waits for its place in the ZIP, compressed as it will be there.

So the waiting sections never take more room than the archive. They lie in nameless files that
vanish with the process.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO

from provibr.formats.deflate import Deflater, inflate

_CHUNK_BYTES = 128 * 1024


class Spool:
    """Reading it ends the writing. A small one stays in memory."""

    def __init__(self, make_file: Callable[[], BinaryIO]) -> None:
        self.content = Deflater()
        self._make_file = make_file
        self._file: BinaryIO | None = None
        self._tail = bytearray()
        self._is_ended = False

    def write(self, chunk: bytes) -> None:
        self._tail += self.content.add(chunk)
        if len(self._tail) >= _CHUNK_BYTES:
            self._file = self._file or self._make_file()
            self._file.write(self._tail)
            self._tail.clear()

    @property
    def size(self) -> int:
        return self.content.size

    @property
    def sha256(self) -> str:
        return self.content.sha256

    def end(self) -> None:
        if not self._is_ended:
            self._is_ended = True
            self._tail += self.content.end()

    def deflated(self) -> Iterator[bytes]:
        self.end()
        if self._file:
            self._file.flush()
            for start in range(0, self._file.tell(), _CHUNK_BYTES):
                yield os.pread(self._file.fileno(), _CHUNK_BYTES, start)
        yield bytes(self._tail)

    def chunks(self) -> Iterator[bytes]:
        return inflate(self.deflated())

    def close(self) -> None:
        del self._tail
        if self._file:
            # On a full disk, closing repeats the error of the write.
            with suppress(OSError):
                self._file.close()


class Spools:
    """Those that one source has in use."""

    def __init__(self, make_file: Callable[[], BinaryIO]) -> None:
        self._make_file = make_file
        self._taken: list[Spool] = []

    def take(self) -> Spool:
        self._taken.append(spool := Spool(self._make_file))
        return spool

    def give_back(self, spool: Spool) -> None:
        self._taken.remove(spool)
        spool.close()

    def close(self) -> None:
        while self._taken:
            self._taken.pop().close()
