"""The worker process. Procrastinate stops when Postgres does, so it runs in a loop of ours."""

import asyncio
import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from uuid import uuid4

import psycopg
from procrastinate.exceptions import ConnectorException
from psycopg.types.json import Jsonb

from provibr import db
from provibr.cancelling import cancel_all
from provibr.catalog.load import load_catalog
from provibr.config import Settings
from provibr.errors import DatabaseUnavailable, SettingsError
from provibr.proof.signature import signing_key
from provibr.render import Renderer
from provibr.state.migrate import connect_migrated
from provibr.store import open_store
from provibr.worker import tasks
from provibr.worker.attachments import attachment_folder
from provibr.worker.build import Builder
from provibr.worker.export import Exporter

log = logging.getLogger(__name__)

_PRESENCE_SECONDS = 3.0
_DRAIN_SECONDS = 0.1
_SECONDS_TO_STOP = 8
_OUTAGES = (psycopg.OperationalError, ConnectorException, DatabaseUnavailable)


def run_worker(settings: Settings, *, drain: bool = False) -> None:
    asyncio.run(_Worker(prepare_builder(settings), drain).serve())


def prepare_builder(settings: Settings) -> Builder:
    """Stops on what a restart would not mend, and stores what web and SQL callers need."""
    catalog = load_catalog(settings.catalog)
    if catalog.has_attachments:
        attachment_folder(settings)
    with connect_migrated(settings) as state:
        store = open_store(settings)
        try:
            identity = store.prepare()
        except OSError as error:
            raise SettingsError(f"{store.location}: {store.failure(error)}") from None
        key = signing_key(settings)
        state.execute(db.query("register_directory"), [identity, store.location])
        state.execute(db.query("register_key"), [key.public_key])
        titles = {kind: subject.title for kind, subject in catalog.subjects.items()}
        state.execute(
            db.query("store_policy"),
            settings.model_dump()
            | {"webhook": bool(settings.webhook_url), "kind_titles": Jsonb(titles)},
        )
    return Builder(settings, Exporter(settings, store, key, Renderer(settings)))


def _report_unless_outage(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """In an outage procrastinate cannot close a job, and raises. The next tick removes the job."""
    if not isinstance(context.get("exception"), _OUTAGES):
        loop.default_exception_handler(context)


def _abandon() -> None:
    log.warning("Something hangs, so the worker stops without it. The tick takes up its work.")
    os._exit(0)


class _Worker:
    def __init__(self, builder: Builder, drain: bool) -> None:
        self._builder = builder
        self._settings = builder.settings
        self._store = builder.exporter.store
        self._drain = drain
        self._id = uuid4()
        self._exiting = asyncio.Event()
        self._capacity = {
            tasks.BUILDS: self._settings.concurrency,
            tasks.CHORES: 2,
            tasks.NOTICES: 4,
        }

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(sum(self._capacity.values()) + 4))
        loop.set_exception_handler(_report_unless_outage)
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self._exit)
        is_away = False
        while not self._exiting.is_set():
            try:
                with await asyncio.to_thread(db.connect_state, self._settings) as state:
                    is_away = False
                    await self._work(state)
            except _OUTAGES:
                if not is_away:
                    log.warning("The database is away. The worker waits for it.")
                is_away = True
            with suppress(TimeoutError):
                await asyncio.wait_for(self._exiting.wait(), 1)
        log.info("Worker stopped")

    def _exit(self) -> None:
        self._exiting.set()
        deadline = threading.Timer(_SECONDS_TO_STOP, _abandon)
        deadline.daemon = True
        deadline.start()

    async def _work(self, state: db.Connection) -> None:
        """Returns once the process is to exit or any part of it has stopped."""
        await asyncio.to_thread(tasks.run_tick, self._settings)
        await asyncio.to_thread(self._report_presence, state)
        async with tasks.create_app(self._builder).open_async() as app:
            lanes = [
                app.run_worker_async(
                    queues=[queue],
                    concurrency=capacity,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    # A lane that stops takes no more jobs, so it hands its exports back at once.
                    shutdown_graceful_timeout=0,
                    # A delayed retry sends no notification when its time comes.
                    fetch_job_polling_interval=1,
                    update_heartbeat_interval=self._settings.lease.total_seconds() / 4,
                )
                for queue, capacity in self._capacity.items()
            ]
            parts = [
                asyncio.ensure_future(part)
                for part in (*lanes, self._stay_present(state), self._exiting.wait())
            ]
            log.info("Worker started. Exports go to %s", self._store.location)
            ended, _ = await asyncio.wait(parts, return_when=asyncio.FIRST_COMPLETED)
            await cancel_all(parts)
        state.execute("DELETE FROM provibr.workers WHERE id = %s", [self._id])
        for part in ended:
            part.result()

    def _report_presence(self, state: db.Connection) -> None:
        state.execute(db.query("report_presence"), [self._id, self._store.identity()])

    async def _stay_present(self, state: db.Connection) -> None:
        def is_drained() -> bool:
            return bool(db.one(state.execute(db.query("is_drained")))["drained"])

        while not (self._drain and await asyncio.to_thread(is_drained)):
            await asyncio.sleep(_DRAIN_SECONDS if self._drain else _PRESENCE_SECONDS)
            await asyncio.to_thread(self._report_presence, state)
        self._exit()
