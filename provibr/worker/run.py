"""The worker process: it keeps watch, and takes jobs for as long as its database is fit for it."""

import asyncio
import ctypes
import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from provibr import db
from provibr.config.settings import Settings
from provibr.db.cancelling import cancel_all
from provibr.source import entrance
from provibr.state import demand
from provibr.state.serving import MovedOn, StateUnfit, require_serving
from provibr.store import Stores
from provibr.worker import tasks
from provibr.worker.export import Exporter
from provibr.worker.forking import forking
from provibr.worker.lanes import OUTAGES, Lanes, through_outages
from provibr.worker.presence import Presence
from provibr.worker.processes import Processes, serve_further
from provibr.worker.start import join_deployment

log = logging.getLogger(__name__)

_WATCH_SECONDS = 1.0
_DRAIN_SECONDS = 0.1
_SECONDS_TO_STOP = 8
_M_ARENA_MAX = -8


def run_worker(settings: Settings, *, drain: bool = False) -> None:
    _use_one_heap()
    entrance.shared_file()
    with forking(partial(serve_further, settings)) as fork, Stores(settings) as stores:
        exporter, identity = join_deployment(settings, stores)
        with tasks.state_pool(settings.state_url, demand.tasks_at_once(settings)) as pool:
            processes = Processes(exporter, pool, fork)
            try:
                asyncio.run(_Worker(exporter, identity, pool, processes, drain).serve())
            finally:
                processes.dismiss(everyone=True)


def _use_one_heap() -> None:
    """With glibc each thread has a heap, and what one export frees would not serve the next."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def _report_unless_outage(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Procrastinate raises when it cannot close a job, as in an outage. Recovery removes it."""
    if not isinstance(context.get("exception"), OUTAGES):
        loop.default_exception_handler(context)


def _abandon() -> None:
    log.warning("Something hangs, so the worker stops without it. Another takes up its work.")
    os._exit(0)


class _Worker:
    def __init__(
        self,
        exporter: Exporter,
        identity: UUID,
        pool: tasks.Pool,
        processes: Processes,
        drain: bool,
    ) -> None:
        self._exporter = exporter
        self._settings = exporter.settings
        self._presence = Presence(exporter, identity)
        self._pool = pool
        self._processes = processes
        self._drain = drain
        self._lanes: Lanes | None = None
        self._trouble: str | None = None
        self._exiting = asyncio.Event()
        self._failure: BaseException | None = None

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(demand.tasks_at_once(self._settings) + 4))
        loop.set_exception_handler(_report_unless_outage)
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self._exiting.set)
        watch = asyncio.create_task(through_outages(self._keep_watch))
        watch.add_done_callback(self._exit_on_failure)
        await self._exiting.wait()

        deadline = threading.Timer(_SECONDS_TO_STOP, _abandon)
        deadline.daemon = True
        deadline.start()
        await asyncio.gather(self._close_lanes(), cancel_all([watch]))
        if self._failure:
            raise self._failure
        log.info("Worker stopped")

    def _exit_on_failure(self, part: asyncio.Task[None]) -> None:
        if not part.cancelled():
            self._failure = part.exception()
            self._exiting.set()

    async def _close_lanes(self) -> None:
        if self._lanes:
            await self._lanes.close()
            self._lanes = None

    async def _keep_watch(self) -> None:
        """On a connection of its own, so that no other work can hold recovery up."""
        try:
            with await asyncio.to_thread(db.connect_state, self._settings) as state:
                try:
                    await self._watch(state)
                except (asyncio.CancelledError, MovedOn):
                    with suppress(*OUTAGES):
                        self._presence.withdraw(state)
                    raise
        except StateUnfit as unfit:
            self._note(f"{unfit}. The worker takes no job.")
            await self._close_lanes()
            if self._drain and isinstance(unfit, MovedOn):
                self._failure = unfit
                self._exiting.set()
        except OUTAGES:
            self._note("The database is away. The worker waits for it.")

    def _note(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning("%s", trouble)
        self._trouble = trouble

    async def _watch(self, state: db.Connection) -> None:
        await asyncio.to_thread(self._begin, state)
        if not (self._lanes or self._exiting.is_set()):
            self._lanes = Lanes(self._exporter, self._pool, self._processes.build)
            self._lanes.running.add_done_callback(self._exit_on_failure)
        log.info("Worker started. Exports go to %s", self._exporter.stores.current.location)
        self._trouble = None
        while True:
            await asyncio.sleep(_DRAIN_SECONDS if self._drain else _WATCH_SECONDS)
            await asyncio.to_thread(self._look, state)
            if self._drain and await asyncio.to_thread(_is_drained, state):
                self._exiting.set()

    def _begin(self, state: db.Connection) -> None:
        require_serving(state)
        state.execute(demand.announcement(demand.of_worker(self._settings)))
        # Those of before an outage are dead, or lead to a server that is no longer the primary.
        self._pool.drain()
        tasks.recover(state, "tick", lease=self._settings.lease)
        self._presence.report(state)

    def _look(self, state: db.Connection) -> None:
        require_serving(state)
        tasks.recover(state, "rescue_exports")
        self._presence.report(state)
        self._processes.dismiss()


def _is_drained(state: db.Connection) -> bool:
    return bool(db.one(state.execute(db.query("is_drained")))["drained"])
