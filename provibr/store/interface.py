"""What every store offers. A store that cannot do something raises OSError."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import BinaryIO, Protocol
from uuid import UUID

from provibr.errors import ExportFailure


@dataclass(frozen=True)
class StoredFile:
    content: BinaryIO
    size: int
    # Changes whenever anything touches the file, so an equal stamp saves hashing it again.
    stamp: int


@dataclass(frozen=True)
class Entry:
    name: str
    is_unfinished: bool
    age_seconds: float


class Store(Protocol):
    @property
    def location(self) -> str:
        """Where it is, in the operator's terms."""

    def identity(self) -> UUID | None:
        """What tells it from another at the same location. None if it has none or is away."""

    def prepare(self) -> UUID:
        """Makes it ready to be written, and returns its identity."""

    def write(self, name: str) -> AbstractContextManager[BinaryIO]:
        """The file can be opened once the block has ended. After an error, nothing is left."""

    def open(self, name: str) -> StoredFile:
        """The caller closes its content. Raises FileNotFoundError if there is no such file."""

    def delete(self, name: str, *, unfinished: bool = False) -> None:
        """A file that is not there counts as deleted."""

    def list(self) -> Iterator[Entry]: ...

    def scratch(self) -> BinaryIO:
        """A working file that disappears when it is closed or its process dies."""

    def failure(self, error: OSError) -> ExportFailure:
        """What an error of `prepare`, `write` or `scratch` means for an export."""

    def not_shared(self, workers_location: str | None = None) -> str:
        """What to tell the operator when the worker's identity is not this store's."""
