"""What one worker's exports share at a database, which may have few connections to give.

The worker's processes tell each other by locks on bytes of one file, as those end with a process.
"""

import fcntl
import os
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import BinaryIO

_POLL_SECONDS, _CHECK_SECONDS = 0.005, 0.5
# Three, and one for each place of a further reader.
_BYTES_OF_A_DATABASE = 64


@cache
def shared_file() -> BinaryIO:
    """Those processes share it that are forked after the first call."""
    if sys.platform == "linux":
        # It needs no writable directory.
        return os.fdopen(os.memfd_create("provibr-entrances"), "wb")
    return tempfile.TemporaryFile()


def _take(byte: int, mode: int) -> bool:
    try:
        fcntl.lockf(shared_file(), mode | fcntl.LOCK_NB, 1, byte)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _release(byte: int) -> None:
    fcntl.lockf(shared_file(), fcntl.LOCK_UN, 1, byte)


def _is_taken_elsewhere(byte: int, mode: int) -> bool:
    """Only for a byte that this process has not locked."""
    if is_free := _take(byte, mode):
        _release(byte)
    return not is_free


class Entrance:
    def __init__(self, url: str) -> None:
        first = _BYTES_OF_A_DATABASE * zlib.crc32(url.encode())
        self._door_byte, self._crowded_byte, self._inside_byte = range(first, first + 3)
        self._places = range(first + 3, first + _BYTES_OF_A_DATABASE)
        self._places_taken: set[int] = set()
        self._door, self._lock = threading.Lock(), threading.Lock()
        self._is_crowded = False
        self.inside: dict[object, object] = {}

    @contextmanager
    def turn(self, check: Callable[[], None]) -> Iterator[None]:
        """One connects at a time, or several could each get one and wait for a second."""
        while not self._door.acquire(timeout=_CHECK_SECONDS):
            check()
        try:
            while not _take(self._door_byte, fcntl.LOCK_EX):
                time.sleep(_POLL_SECONDS)
                check()
            yield
        finally:
            with self._lock:
                self._is_crowded = False
                _release(self._crowded_byte)
            _release(self._door_byte)
            self._door.release()

    def ask_for_room(self) -> None:
        """In one's turn, and again after each refusal."""
        with self._lock:
            self._is_crowded = True
            _take(self._crowded_byte, fcntl.LOCK_EX)

    def is_crowded(self) -> bool:
        with self._lock:
            return self._is_crowded or _is_taken_elsewhere(self._crowded_byte, fcntl.LOCK_SH)

    def is_anyone_inside(self) -> bool:
        """Asked in one's turn."""
        with self._lock:
            return bool(self.inside) or _is_taken_elsewhere(self._inside_byte, fcntl.LOCK_EX)

    def enter(self, connections: object, work: object) -> None:
        """In one's turn."""
        with self._lock:
            self.inside[connections] = work
            _take(self._inside_byte, fcntl.LOCK_SH)

    def leave(self, connections: object) -> None:
        with self._lock:
            self.inside.pop(connections, None)
            if not self.inside:
                _release(self._inside_byte)

    def take_place(self, places: int) -> Callable[[], None] | None:
        """For a further reader, if one of so many is free. Returns what gives it back."""
        with self._lock:
            for byte in self._places[:places]:
                if byte not in self._places_taken and _take(byte, fcntl.LOCK_EX):
                    self._places_taken.add(byte)
                    return partial(self._give_back, byte)
        return None

    def _give_back(self, byte: int) -> None:
        with self._lock:
            self._places_taken.remove(byte)
            _release(byte)


_entrances: dict[str, Entrance] = {}


def entrance_of(url: str) -> Entrance:
    return _entrances.setdefault(url, Entrance(url))


def is_inside_any(work: object) -> bool:
    return any(work in list(each.inside.values()) for each in list(_entrances.values()))
