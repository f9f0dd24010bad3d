"""What every store offers. A store that cannot do something raises OSError."""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import BinaryIO, Protocol
from uuid import UUID

from provibr.errors import ExportFailure

CHUNK_BYTES = 512 * 1024
Chunks = Generator[bytes, None, None]


class Writer(Protocol):
    def write(self, chunk: bytes, /) -> object: ...


@dataclass(frozen=True)
class StoredFile:
    size: int
    # Changes whenever anything touches the file, so an equal stamp saves hashing it again.
    stamp: int
    # From the start at each call.
    chunks: Callable[[], Chunks]
    close: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Entry:
    name: str
    is_unfinished: bool
    age_seconds: float


class Store(Protocol):
    @property
    def location(self) -> str:
        """Where it is: a directory's path, or a value of PROVIBR_STORE."""

    def address(self, name: str) -> str:
        """Where a file is, in the operator's terms."""

    def identity(self) -> UUID | None:
        """What tells it from another at the same location. None until it is claimed."""

    def claim(self, identity: UUID) -> None:
        """Gives it an identity, unless it has one."""

    def is_writable(self) -> bool:
        """As far as that can be told without writing."""

    def write(self, name: str) -> AbstractContextManager[Writer]:
        """The file can be opened once the block has ended. After an error, nothing is left."""

    def open(self, name: str) -> StoredFile:
        """The caller closes it. Raises FileNotFoundError if there is no such file."""

    def delete(self, name: str, *, unfinished: bool = False) -> None:
        """A file that is not there counts as deleted."""

    def list(self) -> Iterator[Entry]: ...

    def scratch(self) -> BinaryIO:
        """A working file that disappears when it is closed or its process dies."""

    def failure(self, error: OSError) -> ExportFailure:
        """What an error of `claim`, `write` or `scratch` means for an export."""

    def not_shared(self, workers_location: str | None = None) -> str:
        """What to tell the operator when the worker's identity is not this store's."""

    @property
    def remedy(self) -> str:
        """What to tell the operator after an OSError."""

    def close(self) -> None: ...
