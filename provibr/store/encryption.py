"""Encryption at rest: Cobblestone-256 (c2sp.org/chunked-encryption), with a key per archive.

The archive's key is kept in its export's row, wrapped with a storage key (RFC 3394).
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Self

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap

from provibr.errors import ProvibrError
from provibr.store.interface import Chunks, Writer

_HEADER_BYTES, _SEGMENT_BYTES, _TAG_BYTES = 56, 16 * 1024, 16


class WrongKey(ProvibrError):
    pass


@dataclass(frozen=True)
class _Encrypting:
    encryptor: Cobblestone256Encryptor
    file: Writer

    def write(self, chunk: bytes) -> None:
        self.file.write(self.encryptor.update(chunk))


@dataclass(frozen=True)
class ArchiveKey:
    wrapped: bytes
    _key: bytes = field(repr=False)

    @classmethod
    def new(cls, storage_key: bytes) -> Self:
        key = Cobblestone256Encryptor.generate_key()
        return cls(aes_key_wrap(storage_key, key), key)

    @classmethod
    def unwrap(cls, wrapped: bytes, storage_keys: Sequence[bytes]) -> Self:
        for storage_key in storage_keys:
            with suppress(InvalidUnwrap):
                return cls(wrapped, aes_key_unwrap(storage_key, wrapped))
        raise WrongKey(
            "The archive was encrypted with a key that is not in PROVIBR_STORAGE_KEY. Give this "
            "process the worker's keys, and keep an old key until its archives have expired."
        )

    @contextmanager
    def encrypting(self, file: Writer, name: str) -> Iterator[Writer]:
        encryptor = Cobblestone256Encryptor(self._key, _context(name))
        yield _Encrypting(encryptor, file)
        file.write(encryptor.finalize())

    def decrypted(self, chunks: Chunks, name: str) -> Chunks:
        """Raises InvalidTag in place of a segment that was changed, cut or moved."""
        decryptor = Cobblestone256Decryptor(self._key, _context(name))
        with closing(chunks):
            yield from map(decryptor.update, chunks)
        yield decryptor.finalize()


def encrypted_size(size: int) -> int:
    return _HEADER_BYTES + size + _TAG_BYTES * (size // _SEGMENT_BYTES + 1)


def _context(name: str) -> bytes:
    """Binds the content to its export and attempt."""
    return f"provibr archive {name}".encode()
