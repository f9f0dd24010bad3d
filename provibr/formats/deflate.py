"""Compresses a member of the archive, wherever it is made, and measures it on the way."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property

from isal import isal_zlib

_RAW = -isal_zlib.MAX_WBITS
# Whoever wants only the first rows of a section pays for little more.
_INFLATED_BYTES = 256 * 1024


class Deflater:
    def __init__(self) -> None:
        self.size = self.crc32 = 0
        self._sha256 = hashlib.sha256()

    @cached_property
    def _compressor(self) -> isal_zlib.Compress:
        """It takes a third of a megabyte, so it is kept only from the first chunk to the end."""
        return isal_zlib.compressobj(1, wbits=_RAW)

    def add(self, chunk: bytes, deflated: bytes | None = None) -> bytes:
        """`deflated` is the chunk as it stood between two fresh starts of another stream."""
        self.size += len(chunk)
        self.crc32 = isal_zlib.crc32(chunk, self.crc32)
        self._sha256.update(chunk)
        return self.start_afresh() + deflated if deflated else self._compressor.compress(chunk)

    def start_afresh(self) -> bytes:
        """What follows these bytes can be inflated without them."""
        return self._compressor.flush(isal_zlib.Z_FULL_FLUSH)

    def end(self) -> bytes:
        rest = self._compressor.flush()
        del self._compressor
        return rest

    @property
    def sha256(self) -> str:
        return self._sha256.hexdigest()


def inflate(deflated: Iterable[bytes]) -> Iterator[bytes]:
    decompressor = isal_zlib.decompressobj(wbits=_RAW)
    for rest in deflated:
        while chunk := decompressor.decompress(rest, _INFLATED_BYTES):
            yield chunk
            rest = decompressor.unconsumed_tail
