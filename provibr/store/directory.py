"""The store that is a directory, shared by the worker and web."""

import errno
import os
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from uuid import UUID, uuid4

from provibr.errors import ExportFailure
from provibr.store.interface import CHUNK_BYTES, Chunks, Entry, StoredFile
from provibr.store.names import MARKER, id_in

_UNFINISHED = ".part"


@dataclass(frozen=True)
class DirectoryStore:
    path: Path
    remedy = "Check its permissions."

    @property
    def location(self) -> str:
        return str(self.path)

    def address(self, name: str) -> str:
        return str(self.path / name)

    def identity(self) -> UUID | None:
        try:
            return id_in((self.path / MARKER).read_bytes())
        except FileNotFoundError:
            return None

    def claim(self, identity: UUID) -> None:
        try:
            self.path.mkdir(mode=0o750, parents=True, exist_ok=True)
        except FileExistsError:
            raise OSError(errno.ENOENT, "the path does not lead to a directory") from None
        draft = self.path / f"{MARKER}-{uuid4()}{_UNFINISHED}"
        try:
            with _synced(draft) as file:
                file.write(f"{identity}\n".encode())
            # Unlike a rename, a link keeps the marker of a worker that came first.
            with suppress(FileExistsError):
                os.link(draft, self.path / MARKER)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def write(self, name: str) -> Iterator[BinaryIO]:
        path, part = self.path / name, self.path / (name + _UNFINISHED)
        try:
            with _synced(part) as file:
                yield file
            part.rename(path)
            folder = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
        except BaseException:
            for leftover in (part, path):
                with suppress(OSError):
                    leftover.unlink()
            raise

    def open(self, name: str) -> StoredFile:
        file = (self.path / name).open("rb", buffering=0)
        status = os.fstat(file.fileno())

        def chunks() -> Chunks:
            file.seek(0)
            while chunk := file.read(CHUNK_BYTES):
                yield chunk

        return StoredFile(status.st_size, status.st_ctime_ns, chunks, file.close)

    def delete(self, name: str, *, unfinished: bool = False) -> None:
        (self.path / (name + _UNFINISHED if unfinished else name)).unlink(missing_ok=True)

    def list(self) -> Iterator[Entry]:
        for path in self.path.iterdir():
            # Another process may rename or delete it in the meantime.
            with suppress(FileNotFoundError):
                age = time.time() - path.lstat().st_mtime
                yield Entry(path.name.removesuffix(_UNFINISHED), path.suffix == _UNFINISHED, age)

    def scratch(self) -> BinaryIO:
        # Through a symbolic link, Python names the file for a moment, and a kill would leave it.
        # On NFS it always does, and the suffix tells the sweep to remove it.
        return tempfile.TemporaryFile(dir=os.path.realpath(self.path), suffix=_UNFINISHED)

    def failure(self, error: OSError) -> ExportFailure:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return ExportFailure(
                "disk_full", "The export directory's disk is full. Free some space, then ask again."
            )
        return ExportFailure(
            "directory",
            f"The worker cannot write the export directory ({error.strerror}). "
            "Check PROVIBR_EXPORT_DIR, its mount and its permissions.",
            transient=error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR),
        )

    def not_shared(self, workers_location: str | None = None) -> str:
        theirs = f" (there it is {workers_location})" if workers_location else ""
        return (
            f"The export directory {self.path} is not shared with the worker{theirs}: the "
            "worker's marker is not in it. Mount the same directory for both, and set "
            "PROVIBR_EXPORT_DIR to it."
        )

    def close(self) -> None:
        pass

    def is_writable(self) -> bool:
        return os.access(self.path, os.W_OK) if self.path.exists() else can_be_made(self.path)

    def is_public(self) -> bool:
        return bool(self.path.stat().st_mode & stat.S_IROTH)


def can_be_made(path: Path) -> bool:
    parent = next(parent for parent in path.parents if os.path.lexists(parent))
    return parent.is_dir() and os.access(parent, os.W_OK | os.X_OK)


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o640), "wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
