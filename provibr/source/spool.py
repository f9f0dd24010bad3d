"""Where a section waits for its place in the ZIP, compressed as it will be there.

So the waiting sections never take more room than the archive. They lie in nameless files that
vanish with the process.
"""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO

from provibr.formats.deflate import Deflater, inflate
from provibr.source.stretches import LEAST_BYTES, Dates, Stretch, with_another

_CHUNK_BYTES = 128 * 1024


class Spool:
    """Reading it ends the writing. A small one stays in memory."""

    stretches: Sequence[Stretch] = ()

    def __init__(self, make_file: Callable[[], BinaryIO]) -> None:
        self.content = Deflater()
        self._make_file = make_file
        self._file: BinaryIO | None = None
        self._filed = 0
        self._tail = bytearray()
        self._is_ended = False

    def write(
        self, chunk: bytes, rows: int = 0, dates: Dates | None = None, deflated: bytes | None = None
    ) -> None:
        """Give `rows` and `dates` where the chunk is whole rows, and they are known."""
        stretch = Stretch(0, len(chunk), rows, dates or {})
        if not self.stretches:
            self.stretches = [stretch]
        elif rows and self.stretches[-1].size >= LEAST_BYTES:
            self._tail += self.content.start_afresh()
            stretch.start = self._filed + len(self._tail)
            self.stretches = with_another(self.stretches, stretch)
        else:
            self.stretches[-1].absorb(stretch)
        self._tail += self.content.add(chunk, deflated)
        if len(self._tail) >= _CHUNK_BYTES:
            self._file = self._file or self._make_file()
            self._filed += self._file.write(self._tail)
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
        return self._between(0, None)

    def chunks(self, without: Collection[Stretch] = ()) -> Iterator[bytes]:
        if not without:
            yield from inflate(self.deflated())
            return
        ends = [*(each.start for each in self.stretches[1:]), None]
        for stretch, end in zip(self.stretches, ends, strict=True):
            if stretch not in without:
                yield from inflate(self._between(stretch.start, end))

    def _between(self, start: int, end: int | None) -> Iterator[bytes]:
        self.end()
        end, filed = end or self._filed + len(self._tail), self._filed
        if self._file:
            self._file.flush()
            for at in range(start, last := min(end, filed), _CHUNK_BYTES):
                yield os.pread(self._file.fileno(), min(_CHUNK_BYTES, last - at), at)
        if end > filed:
            yield bytes(self._tail[max(start - filed, 0) : end - filed])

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
