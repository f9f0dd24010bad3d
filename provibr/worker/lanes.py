"""Procrastinate's workers in this process: which queues each serves, and with how many places."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from procrastinate import App
from procrastinate.exceptions import ConnectorException

from provibr import db
from provibr.db.cancelling import cancel_all
from provibr.state import demand
from provibr.worker import tasks
from provibr.worker.export import Exporter
from provibr.worker.queue import QueueConnector

OUTAGES = (*db.OUTAGES, ConnectorException)

# Each has its own places, so that neither exports nor a slow mail server delay a tick.
_PLACES = {tasks.CHORES: demand.CHORE_PLACES, tasks.NOTICES: demand.NOTICE_PLACES}
_EXPORT_QUEUES = [tasks.EXPORTS, tasks.LONG_EXPORTS]
_KEPT_PLACE_SECONDS = 0.3


async def through_outages(part: Callable[[], Awaitable[None]]) -> None:
    """Procrastinate stops when Postgres does, so each part runs in a loop of ours."""
    while True:
        with suppress(*OUTAGES):
            await part()
        await asyncio.sleep(1)


async def _until_first_ends(*parts: Awaitable[None]) -> None:
    running = [asyncio.ensure_future(part) for part in parts]
    try:
        ended, _ = await asyncio.wait(running, return_when="FIRST_COMPLETED")
    finally:
        await cancel_all(running)
    for part in ended:
        part.result()


async def _clock_goes_back() -> None:
    latest = now = time.time()
    while now >= latest:
        await asyncio.sleep(1)
        latest, now = now, time.time()


class Lanes:
    def __init__(self, exporter: Exporter, pool: tasks.Pool, build: tasks.Build) -> None:
        self._settings = exporter.settings
        self._places_for_any = max(exporter.settings.concurrency - 1, 1)
        self._open_places = asyncio.Semaphore(self._places_for_any)
        self._closing = threading.Event()
        self._queue = QueueConnector(self._settings.state_url)
        self._app, self._schedule = tasks.create_apps(
            exporter, pool, self._queue, build, self._closing
        )
        self.running = asyncio.create_task(through_outages(self._run))

    async def close(self) -> None:
        """Returns once the unfinished exports are handed back."""
        self._closing.set()
        await cancel_all([self.running])

    async def _run(self) -> None:
        lanes: list[Callable[[], Awaitable[None]]] = [
            partial(self._queue.listen_for_all, [*_EXPORT_QUEUES, tasks.TICKS, *_PLACES]),
            self._serve_exports,
            *([self._keep_a_place] if self._settings.concurrency > 1 else []),
            *(partial(self._serve, self._app, [queue], size) for queue, size in _PLACES.items()),
            self._tick,
        ]
        async with self._app.open_async():
            # Each reconnects by itself, so the loss of one's connection stops no other's work.
            await _until_first_ends(*map(through_outages, lanes))

    async def _serve_exports(self) -> None:
        async def occupy(run_job: Callable[[], Awaitable[object]], *_: object) -> object:
            async with self._open_places:
                return await run_job()

        await self._serve(
            self._app, _EXPORT_QUEUES, self._places_for_any, worker_middleware=[occupy]
        )

    async def _keep_a_place(self) -> None:
        """An export that proves long here must start again, so this place is the last to fill."""
        while True:
            await asyncio.sleep(_KEPT_PLACE_SECONDS)
            if self._open_places.locked():
                await self._serve(self._app, [tasks.EXPORTS], 1, wait=False, listen_notify=False)

    async def _tick(self) -> None:
        """Procrastinate would wait for the clock to pass the last tick again, so it starts anew."""
        lane = self._serve(self._schedule, [tasks.TICKS], demand.TICK_PLACES)
        await _until_first_ends(lane, _clock_goes_back())

    async def _serve(self, app: App, queues: list[str], places: int, **options: Any) -> None:
        await app.run_worker_async(
            queues=queues,
            concurrency=places,
            delete_jobs="always",
            install_signal_handlers=False,
            shutdown_graceful_timeout=0,
            # A delayed retry sends no notification when its time comes.
            fetch_job_polling_interval=1,
            update_heartbeat_interval=self._settings.lease.total_seconds() / 4,
            **options,
        )
