"""The worker process. Procrastinate stops when Postgres does, so it runs in a loop of ours."""

import asyncio
import logging
import os
import signal
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from typing import Any
from uuid import UUID, uuid4

import psycopg
from procrastinate.exceptions import ConnectorException

from provibr import db
from provibr.config.settings import Settings
from provibr.db.cancelling import cancel_all
from provibr.errors import DatabaseUnavailable
from provibr.store import Stores
from provibr.worker import tasks
from provibr.worker.build import Builder
from provibr.worker.outage import SourceOutage
from provibr.worker.places import Places
from provibr.worker.pool import StatePool
from provibr.worker.start import join_deployment

log = logging.getLogger(__name__)

_PRESENCE_SECONDS = 3.0
_RESCUE_SECONDS = 1.0
_DRAIN_SECONDS = 0.1
_SECONDS_TO_STOP = 8
_OUTAGES = (psycopg.OperationalError, ConnectorException, DatabaseUnavailable)


def run_worker(settings: Settings, *, drain: bool = False) -> None:
    with ExitStack() as resources:
        stores = resources.enter_context(Stores(settings))
        exporter, identity = join_deployment(settings, stores, drain=drain)
        at_once = settings.concurrency + 1 + sum(tasks.CAPACITY.values())
        pool = resources.enter_context(closing(StatePool(settings.state_url, at_once)))
        builder = Builder(settings, exporter, SourceOutage(settings, pool))
        asyncio.run(_Worker(builder, pool, identity, drain).serve(threads=at_once + 4))


def _report_unless_outage(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """In an outage procrastinate cannot close a job, and raises. The next tick removes the job."""
    if not isinstance(context.get("exception"), _OUTAGES):
        loop.default_exception_handler(context)


def _abandon() -> None:
    log.warning("Something hangs, so the worker stops without it. The tick takes up its work.")
    os._exit(0)


class _Worker:
    def __init__(self, builder: Builder, pool: StatePool, identity: UUID, drain: bool) -> None:
        self._exporter = builder.exporter
        self._settings = builder.settings
        self._store = builder.exporter.stores.current
        self._pool = pool
        self._places = Places(builder, pool)
        self._identity = identity
        self._drain = drain
        self._id = uuid4()
        self._may_build = asyncio.Event()
        self._exiting = asyncio.Event()

    async def serve(self, threads: int) -> None:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(threads))
        loop.set_exception_handler(_report_unless_outage)
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self._exit)
        # Each part reconnects by itself, so the loss of one's connection stops no export.
        parts = [
            asyncio.create_task(self._through_outages(part))
            for part in (self._keep_watch, self._run_tasks, self._places.listen)
        ]
        building = asyncio.create_task(self._build())
        exiting = asyncio.create_task(self._exiting.wait())
        ended, _ = await asyncio.wait([*parts, building, exiting], return_when="FIRST_COMPLETED")
        self._exit()
        await asyncio.gather(building, cancel_all([*parts, exiting]))
        for part in ended:
            part.result()
        log.info("Worker stopped")

    async def _build(self) -> None:
        # The first tick puts lost exports back in their turns, ahead of those that came later.
        await self._may_build.wait()
        await self._places.fill()

    async def _through_outages(self, part: Callable[[], Awaitable[None]]) -> None:
        while not self._exiting.is_set():
            with suppress(*_OUTAGES):
                await part()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._exiting.wait(), 1)

    def _exit(self) -> None:
        self._exiting.set()
        self._places.close()
        self._may_build.set()
        deadline = threading.Timer(_SECONDS_TO_STOP, _abandon)
        deadline.daemon = True
        deadline.start()

    async def _run_tasks(self) -> None:
        """Returns once any of the queues has stopped."""
        async with tasks.create_app(self._exporter, self._pool).open_async() as app:
            lanes = [
                asyncio.ensure_future(
                    app.run_worker_async(
                        queues=[queue],
                        concurrency=capacity,
                        delete_jobs="always",
                        install_signal_handlers=False,
                        shutdown_graceful_timeout=0,
                        # A tick can wait for the next poll, and that saves a connection.
                        listen_notify=queue != tasks.TICKS,
                        # A delayed retry sends no notification when its time comes.
                        fetch_job_polling_interval=1,
                        update_heartbeat_interval=self._settings.lease.total_seconds() / 4,
                    )
                )
                for queue, capacity in tasks.CAPACITY.items()
            ]
            try:
                ended, _ = await asyncio.wait(lanes, return_when="FIRST_COMPLETED")
            finally:
                await cancel_all(lanes)
        for lane in ended:
            lane.result()

    def _report_presence(self, state: db.Connection) -> None:
        state.execute(db.query("report_presence"), [self._id, self._identity_now()])

    def _identity_now(self) -> UUID | None:
        """A mount can change under a worker. A bucket's outage must not make it look dead."""
        if self._settings.store:
            return self._identity
        with suppress(OSError):
            return self._store.identity()
        return None

    async def _keep_watch(self) -> None:
        """On a connection of its own, so that no other work can hold recovery up."""
        with await asyncio.to_thread(db.connect_state, self._settings) as state:
            await asyncio.to_thread(tasks.recover, state, "tick", lease=self._settings.lease)
            await asyncio.to_thread(self._report_presence, state)
            log.info("Worker started. Exports go to %s", self._store.location)
            self._may_build.set()
            try:
                await self._watch(state)
            except _OUTAGES:
                log.warning("The database is away. The worker waits for it.")
            except asyncio.CancelledError:
                with suppress(psycopg.OperationalError):
                    state.execute("DELETE FROM provibr.workers WHERE id = %s", [self._id])
                raise

    async def _watch(self, state: db.Connection) -> None:
        def is_drained() -> bool:
            return bool(db.one(state.execute(db.query("is_drained")))["drained"])

        reported_at = time.monotonic()
        while True:
            if self._drain and await asyncio.to_thread(is_drained):
                self._exit()
            await asyncio.sleep(_DRAIN_SECONDS if self._drain else _RESCUE_SECONDS)
            await asyncio.to_thread(tasks.recover, state, "rescue_exports")
            if state.broken or time.monotonic() - reported_at >= _PRESENCE_SECONDS:
                await asyncio.to_thread(self._report_presence, state)
                reported_at = time.monotonic()
