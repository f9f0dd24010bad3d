"""The export directory: its marker, its file names, and writing a file so that it appears whole."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import UUID, uuid4

from provibr.errors import ExportFailure

MARKER = ".provibr-marker"
FILE_NAME = re.compile(r"(?P<export>[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}).*\.zip(\.part)?")


def file_name(export_id: UUID, attempt: int) -> str:
    """Each attempt has its own, so a worker that was given up on overwrites nothing."""
    return f"{export_id}-{attempt}.zip"


def read_marker(directory: Path) -> UUID | None:
    """What tells this directory from another of the same path, such as an empty mount point."""
    try:
        return UUID((directory / MARKER).read_text("ascii").strip())
    except (OSError, ValueError):
        return None


def ensure_marker(directory: Path) -> UUID:
    """Makes the directory and its marker if they are missing."""
    if not (directory / MARKER).exists():
        try:
            directory.mkdir(mode=0o750, parents=True, exist_ok=True)
        except FileExistsError:
            raise OSError(errno.ENOENT, "the path does not lead to a directory") from None
        draft = directory / f"{MARKER}-{uuid4()}.part"
        try:
            with _create(draft) as file:
                file.write(f"{uuid4()}\n".encode())
                _sync(file)
            # Unlike a rename, a link keeps the marker of a worker that came first.
            with suppress(FileExistsError):
                os.link(draft, directory / MARKER)
        finally:
            draft.unlink(missing_ok=True)
    if marker := read_marker(directory):
        return marker
    raise OSError(errno.EIO, f"{MARKER} cannot be read")


def not_shared(directory: Path, workers_path: str | None = None) -> str:
    theirs = f" (there it is {workers_path})" if workers_path else ""
    return (
        f"The export directory {directory} is not shared with the worker{theirs}: the worker's "
        "marker is not in it. Mount the same directory for both, and set PROVIBR_EXPORT_DIR to it."
    )


def _create(path: Path) -> BinaryIO:
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o640), "wb")


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def write_whole(path: Path) -> Iterator[BinaryIO]:
    """Writes `<path>.part`, syncs it and renames it. On any error, nothing is left."""
    part = path.with_name(path.name + ".part")
    try:
        with _create(part) as file:
            yield file
            _sync(file)
        part.rename(path)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except BaseException:
        for leftover in (part, path):
            with suppress(OSError):
                leftover.unlink()
        raise


def disk_failure(error: OSError) -> ExportFailure:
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
