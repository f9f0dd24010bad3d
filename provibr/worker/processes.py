"""Spreads a worker's exports over processes, as one interpreter can use only one core.

The worker alone takes jobs, so its places and their order are the same with any number of them.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from uuid import UUID

from provibr.catalog.load import parse_catalog
from provibr.catalog.model import Catalog
from provibr.config.open_files import allow_more_open_files
from provibr.config.settings import Settings
from provibr.render import Renderer
from provibr.state.demand import exports_per_process
from provibr.store import Stores
from provibr.store.uploads import open_uploads
from provibr.worker import tasks
from provibr.worker.attempt import Place
from provibr.worker.export import Exporter
from provibr.worker.forking import Channel, Fork

log = logging.getLogger(__name__)

_IDLE_SECONDS = 3
_POLL_SECONDS = 0.1
_HAND_BACK = None


@dataclass(eq=False)
class _Further:
    """It exits when its lifeline closes, and has one more channel for each export at a time."""

    lifeline: Channel
    free: list[Channel]
    size: int
    used_at: float = field(default_factory=time.monotonic)

    def is_done(self) -> bool:
        is_idle = len(self.free) == self.size
        has_died = self.lifeline.poll()
        return has_died or (is_idle and time.monotonic() > self.used_at + _IDLE_SECONDS)


class Processes:
    def __init__(self, exporter: Exporter, pool: tasks.Pool, fork: Fork) -> None:
        self._exporter, self._pool, self._fork = exporter, pool, fork
        self._size = exports_per_process(exporter.settings)
        self._room_here = threading.Semaphore(self._size)
        self._further: list[_Further] = []
        self._lock = threading.RLock()

    def build(self, catalog: Catalog, export_id: UUID, attempt: int, place: Place) -> None:
        with self._room() as channel:
            if channel:
                _build_over(channel, catalog, export_id, attempt, place)
            else:
                tasks.run_attempt(self._exporter, self._pool, catalog, export_id, attempt, place)

    def dismiss(self, *, everyone: bool = False) -> None:
        """Otherwise only those that are idle or dead."""
        with self._lock:
            for process in [each for each in self._further if everyone or each.is_done()]:
                self._further.remove(process)
                process.lifeline.close()

    @contextmanager
    def _room(self) -> Iterator[Channel | None]:
        """None stands for this process."""
        if self._room_here.acquire(blocking=False):
            try:
                yield None
            finally:
                self._room_here.release()
            return
        with self._lock:
            self.dismiss()
            process = next((each for each in self._further if each.free), None) or self._start()
            channel = process.free.pop() if process else None
        yield channel
        if process and channel:
            with self._lock:
                process.used_at = time.monotonic()
                process.free.append(channel)

    def _start(self) -> _Further | None:
        try:
            lifeline, *free = self._fork(1 + self._size)
            lifeline.send(self._exporter.key)
        except OSError:
            log.warning("No further process starts, so exports share a core. Restart the worker.")
            return None
        self._further.append(process := _Further(lifeline, free, self._size))
        return process


def _build_over(
    channel: Channel, catalog: Catalog, export_id: UUID, attempt: int, place: Place
) -> None:
    try:
        # The other end puts in a function of its own.
        channel.send((catalog.text, export_id, attempt, replace(place, is_closing=bool)))
        while not channel.poll(_POLL_SECONDS):
            if place.is_closing():
                channel.send(_HAND_BACK)
                break
        channel.recv()
    except (EOFError, OSError):
        log.warning("export=%s lost its process, and is taken up again.", export_id)


def serve_further(settings: Settings, channels: list[Channel]) -> None:
    """The whole life of a further process."""
    lifeline, *places = channels
    allow_more_open_files()
    with suppress(EOFError, ConnectionError):
        key = lifeline.recv()
        uploads = open_uploads(settings)
        exporter = Exporter(settings, Stores(settings), uploads, key, Renderer(settings))
        pool = tasks.state_pool(settings.state_url, len(places))
        pool.open()
        for channel in places:
            threading.Thread(target=_serve_place, args=(exporter, pool, channel)).start()
        lifeline.recv()


def _serve_place(exporter: Exporter, pool: tasks.Pool, channel: Channel) -> None:
    with channel, suppress(EOFError, ConnectionError):
        while True:
            if (job := channel.recv()) is not _HAND_BACK:
                text, export_id, attempt, place = job
                catalog = parse_catalog(text, str(exporter.settings.catalog))
                place = replace(place, is_closing=channel.poll)
                tasks.run_attempt(exporter, pool, catalog, export_id, attempt, place)
                channel.send(export_id)
