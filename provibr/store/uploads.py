"""The host's uploaded files, in PROVIBR_ATTACHMENT_DIR or under PROVIBR_ATTACHMENT_URL."""

import errno
import gzip
import os
import re
import stat
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Literal, Protocol

from provibr.config.settings import Settings
from provibr.errors import ExportFailure
from provibr.store.interface import CHUNK_BYTES
from provibr.store.remote import Refused

# These say nothing about the file. Any other error of a folder means that it cannot be had.
_OUTAGES = (
    *(errno.EIO, errno.ESTALE, errno.ETIMEDOUT, errno.ENOTCONN, errno.EHOSTDOWN),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM),
)
# Only these say that a bucket cannot give this one object. AccessDenied may hold for all.
_NOT_THERE = ("NoSuchKey", "KeyTooLongError", "XMinioInvalidObjectName", "InvalidObjectState")
_LONGEST_KEY_BYTES = 1024
_GZIP_START, _GZIP_SUFFIXES = b"\x1f\x8b", (".gz", ".tgz", ".svgz")
MOST_UNPACKED_BYTES = 250_000_000


@dataclass(frozen=True)
class Upload:
    name: PurePosixPath
    size: int
    chunks: Iterable[bytes]
    close: Callable[[], None]


Found = Upload | Literal["missing", "outside"]


class Uploads(Protocol):
    # How many files are worth opening ahead.
    at_once: int
    remedy: str

    def check(self) -> None:
        """Raises ExportFailure if the setting leads nowhere."""

    def open(self, path: str) -> Found:
        """The caller closes it. An outage raises OSError, here or while the file is read."""


def open_uploads(settings: Settings) -> Uploads | None:
    if settings.attachment_url:
        return _InBucket(settings.attachment_url)
    return _InFolder(settings.attachment_dir) if settings.attachment_dir else None


def require_uploads(uploads: Uploads | None) -> Uploads:
    if not uploads:
        raise _nowhere()
    uploads.check()
    return uploads


def _nowhere() -> ExportFailure:
    return ExportFailure(
        "attachments",
        "The catalog names attachments. Set PROVIBR_ATTACHMENT_DIR to the folder they are in, "
        "or PROVIBR_ATTACHMENT_URL to their bucket.",
    )


class _InFolder:
    at_once = 1
    remedy = "Check its disk."

    def __init__(self, folder: Path) -> None:
        self._given = self._folder = folder

    def check(self) -> None:
        if not self._given.is_dir():
            raise _nowhere()
        # For each export: a deploy may point a link on the way at another release.
        self._folder = self._given.resolve()

    def open(self, path: str) -> Found:
        folder = self._folder
        wanted = folder / path
        try:
            real = Path(os.path.realpath(wanted))
            # Even inside the folder, ".." leads out of one person's part and into another's.
            if ".." in wanted.parts or not real.is_relative_to(folder):
                return "outside"
            # Without O_NONBLOCK, opening a named pipe would wait for ever.
            descriptor = os.open(real, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError as error:
            if error.errno in _OUTAGES:
                raise
            return "missing"
        if not stat.S_ISREG((status := os.fstat(descriptor)).st_mode):
            os.close(descriptor)
            return "missing"
        file = os.fdopen(descriptor, "rb")
        name = (wanted if wanted.is_relative_to(folder) else real).relative_to(folder)
        return Upload(PurePosixPath(name), status.st_size, _chunks(file), file.close)


class _InBucket:
    at_once = 8

    def __init__(self, url: str) -> None:
        from provibr.store.bucket import REMEDY, Bucket

        self._bucket = Bucket(url)
        self.remedy = REMEDY

    def check(self) -> None:
        """A bucket that is away may come back, so each read finds that out for itself."""

    def open(self, path: str) -> Found:
        key = path.removeprefix(f"{self._bucket.url}/")
        # S3 takes ".." as a name, but some services and proxies follow it.
        if key.startswith(("/", "s3://")) or ".." in re.split(r"[/\\]", key):
            return "outside"
        is_folder = key.rpartition("/")[2] in ("", ".")
        if is_folder or len(self._bucket.key(key).encode()) > _LONGEST_KEY_BYTES:
            return "missing"
        try:
            reply = self._bucket.call("get_object", key)
        except Refused as error:
            if error.code in _NOT_THERE:
                return "missing"
            raise
        name, encoding = PurePosixPath(key), reply.get("ContentEncoding", "")
        # Libraries give backup.tar.gz that header for its name alone.
        is_packed = "gzip" in encoding.lower() and name.suffix.lower() not in _GZIP_SUFFIXES
        # Google's storage unpacks such an object itself, and gives no length then.
        if is_packed or "ContentLength" not in reply:
            return _measured(name, self._bucket.chunks(key, reply), is_packed=is_packed)
        # SeaweedFS answers for a folder as for an empty file, but with an empty ETag.
        if not reply["ContentLength"] and reply["ETag"] == '""':
            reply["Body"].close()
            return "missing"
        rest = self._bucket.chunks(key, reply)
        # Most files fit in one chunk, and so are read whole while others are being packed.
        chunks = chain([next(rest, b"")], rest)
        return Upload(name, reply["ContentLength"], chunks, rest.close)


def _measured(name: PurePosixPath, chunks: Iterable[bytes], *, is_packed: bool) -> Upload:
    """A member's header depends on its size, so the file waits in an unnamed temporary one."""
    with ExitStack() as opened:
        file = opened.enter_context(tempfile.TemporaryFile())
        size = sum(map(file.write, chunks))
        content: BufferedIOBase = file
        file.seek(0)
        if is_packed and file.read(2) == _GZIP_START:
            if (unpacked := _unpacked_size(file)) is None:
                name = name.with_name(f"{name.name}.gz")
            else:
                size, content = unpacked, gzip.GzipFile(fileobj=file, mode="rb")
        file.seek(0)
        return Upload(name, size, _chunks(content), opened.pop_all().close)


def _unpacked_size(file: BufferedIOBase) -> int | None:
    """None if it is damaged or too large. Nothing is kept, so a small object fills no disk."""
    file.seek(0)
    size = 0
    try:
        for chunk in _chunks(gzip.GzipFile(fileobj=file, mode="rb")):
            if (size := size + len(chunk)) > MOST_UNPACKED_BYTES:
                return None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return None
    return size


def _chunks(file: BufferedIOBase) -> Iterator[bytes]:
    return iter(partial(file.read, CHUNK_BYTES), b"")
