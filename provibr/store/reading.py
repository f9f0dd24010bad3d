"""Reads a ready export's archive from whichever store has it, and checks it on the way."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from cryptography.exceptions import InvalidTag
from isal import isal_zlib

from provibr.db import Row
from provibr.errors import ProvibrError
from provibr.store.encryption import ArchiveKey, encrypted_size
from provibr.store.interface import Chunks
from provibr.store.stores import Stores

# Milliseconds of hashing, which find damage before a link is spent.
_ALWAYS_HASHED_BYTES = 4 * 1024 * 1024


class Damaged(Exception):
    def __init__(self, why: str = "changed") -> None:
        self.why = why


class Unreadable(ProvibrError):
    """Nothing says that the archive itself is harmed."""


class Archive:
    """Also raises StoreAway and WrongKey. `file` is a row like those of the view `downloads`."""

    def __init__(self, stores: Stores, file: Row) -> None:
        self._file = file
        self._store = stores.holding(file["marker"], file["location"])
        wrapped = file["wrapped_key"]
        self._key = ArchiveKey.unwrap(wrapped, stores.storage_keys) if wrapped else None
        with self._explained():
            self._stored = self._store.open(file["file_name"])

    def close(self) -> None:
        self._stored.close()

    def check(self, *, whole: bool = False) -> None:
        """Hashes a large file only if it was touched. `chunks` catches any other damage."""
        size = self._file["size"]
        if self._stored.size != (encrypted_size(size) if self._key else size):
            raise Damaged
        is_touched = self._stored.stamp != self._file["file_changed_ns"]
        with closing(self.chunks()) as chunks:
            if not (whole or is_touched or size <= _ALWAYS_HASHED_BYTES):
                next(chunks)
                return
            sha256 = hashlib.sha256()
            for chunk in chunks:
                sha256.update(chunk)
        if sha256.hexdigest() != self._file["sha256"]:
            raise Damaged

    def chunks(self) -> Chunks:
        """The requester's ZIP."""
        chunks, left, crc32 = self._stored.chunks(), self._file["size"], 0
        if self._key:
            chunks = self._key.decrypted(chunks, self._file["file_name"])
        with self._explained(), closing(chunks):
            for chunk in filter(None, chunks):
                left, crc32 = left - len(chunk), isal_zlib.crc32(chunk, crc32)
                # The last chunk is held back, so a damaged file never arrives looking whole.
                if left < 0 or (not left and crc32 != self._file["crc32"]):
                    break
                yield chunk
                if not left:
                    return
        raise Damaged

    def span(self, wanted: range) -> Chunks:
        """These bytes of it. It reads from the start, or the last one could not be vouched for.

        A chunk before the range comes out empty, which lets the caller give up meanwhile.
        """
        at = 0
        with closing(self.chunks()) as chunks:
            for chunk in chunks:
                yield chunk[max(wanted.start - at, 0) : wanted.stop - at]
                if (at := at + len(chunk)) >= wanted.stop:
                    return

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InvalidTag:
            raise Damaged from None
        except FileNotFoundError:
            raise Damaged("gone") from None
        except OSError as error:
            address = self._store.address(self._file["file_name"])
            message = f"Cannot read {address} ({error.strerror}). {self._store.remedy}"
            raise Unreadable(message) from error
