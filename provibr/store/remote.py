"""What the stores share that are reached over a network."""

import errno
import io
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO, Self

from provibr.errors import ExportFailure

_FULL = ("QuotaExceeded", "XMinioStorageFull", "InsufficientStorage")


class RemoteError(OSError):
    """From the store, and not from this machine's disk. Its text holds no credential."""


class Refused(RemoteError):
    """By a bucket. Without its message, which may quote a key's name or a signature."""

    def __init__(self, code: str, operation: str) -> None:
        super().__init__(errno.ENOSPC if code in _FULL else errno.EIO, f"{code} for {operation}")
        self.code = code


class RemoteStore:
    remedy: str

    def is_writable(self) -> bool:
        return True

    def scratch(self) -> BinaryIO:
        return tempfile.TemporaryFile()

    def failure(self, error: OSError) -> ExportFailure:
        if isinstance(error, RemoteError):
            place, remedy = "the store of PROVIBR_STORE", self.remedy
        else:
            place, remedy = "its temporary directory", "Set TMPDIR to a writable one."
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            message = f"The worker has no room in {place}. Free some space, then ask again."
            return ExportFailure("disk_full", message)
        message = f"The worker cannot write to {place} ({error.strerror}). {remedy}"
        return ExportFailure("store", message, transient=True)


class Pieces:
    """Cuts what is written into pieces of one size, and sends each while the next one fills."""

    def __init__(self, size: int, send: Callable[[int, BinaryIO], None]) -> None:
        self._size = size
        self._send = send
        self._filling, self._leaving = io.BytesIO(), io.BytesIO()
        self._thread = ThreadPoolExecutor(1, "provibr-store")
        self._sending: Future[None] | None = None
        self._count = 0
        self.written = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        with self._filling, self._leaving, self._thread:
            if not kind:
                if self._filling.tell() or not self._count:
                    self._pass_on()
                self._wait()

    def write(self, chunk: bytes) -> None:
        self.written += len(chunk)
        rest = memoryview(chunk)
        while rest:
            room = self._size - self._filling.tell()
            self._filling.write(rest[:room])
            rest = rest[room:]
            if self._filling.tell() == self._size:
                self._pass_on()

    def _pass_on(self) -> None:
        self._wait()
        self._filling.truncate()
        self._filling, self._leaving = self._leaving, self._filling
        self._filling.seek(0)
        self._leaving.seek(0)
        self._count += 1
        self._sending = self._thread.submit(self._send, self._count, self._leaving)

    def _wait(self) -> None:
        if self._sending:
            self._sending.result()
