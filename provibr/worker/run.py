"""The worker process. Procrastinate stops when Postgres does, so it runs in a loop of ours."""

import asyncio
import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any
from uuid import UUID, uuid4

import psycopg
from procrastinate.exceptions import ConnectorException

from provibr import db
from provibr.cancelling import cancel_all
from provibr.catalog.load import load_catalog
from provibr.config import Settings
from provibr.errors import DatabaseUnavailable, ExportFailure, SettingsError
from provibr.proof.signature import signing_key
from provibr.render import Renderer
from provibr.source.sources import require_addresses
from provibr.state.migrate import connect_migrated
from provibr.state.rights import require_rights
from provibr.store import Stores
from provibr.store.uploads import open_uploads, require_uploads
from provibr.worker import tasks
from provibr.worker.build import Builder
from provibr.worker.export import Exporter
from provibr.worker.policy import (
    publish_key,
    refuse_foreign_defaults,
    storage_key_problem,
    store_policy,
)

log = logging.getLogger(__name__)

_PRESENCE_SECONDS = 3.0
_DRAIN_SECONDS = 0.1
_SECONDS_TO_STOP = 8
_OUTAGES = (psycopg.OperationalError, ConnectorException, DatabaseUnavailable)


def run_worker(settings: Settings, *, drain: bool = False) -> None:
    catalog, uploads = load_catalog(settings.catalog), open_uploads(settings)
    if catalog.has_attachments:
        require_uploads(uploads)
    require_addresses(settings, catalog)
    with ExitStack() as resources:
        # Stops on what a restart would not mend, and stores what web and SQL callers need.
        with connect_migrated(settings) as state:
            require_rights(state, builds=True)
            stores = resources.enter_context(Stores(settings))
            store = stores.current
            try:
                if drain:
                    refuse_foreign_defaults(state, settings, store)
                elif problem := storage_key_problem(state, settings):
                    log.warning("%s", problem)
                identity = stores.prepare(state)
            except (OSError, ExportFailure) as error:
                failure = store.failure(error) if isinstance(error, OSError) else error
                raise SettingsError(f"{store.location}: {failure}") from None
            key = signing_key(settings)
            state.execute(db.query("register_store"), [identity, store.location])
            publish_key(state, key)
            store_policy(state, settings, catalog, drain=drain)
        builder = Builder(settings, Exporter(settings, stores, uploads, key, Renderer(settings)))
        asyncio.run(_Worker(builder, identity, drain).serve())


def _report_unless_outage(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """In an outage procrastinate cannot close a job, and raises. The next tick removes the job."""
    if not isinstance(context.get("exception"), _OUTAGES):
        loop.default_exception_handler(context)


def _abandon() -> None:
    log.warning("Something hangs, so the worker stops without it. The tick takes up its work.")
    os._exit(0)


class _Worker:
    def __init__(self, builder: Builder, identity: UUID, drain: bool) -> None:
        self._builder = builder
        self._settings = builder.settings
        self._store = builder.exporter.stores.current
        self._identity = identity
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
        state.execute(db.query("report_presence"), [self._id, self._identity_now()])

    def _identity_now(self) -> UUID | None:
        """A mount can change under a worker. A bucket's outage must not make it look dead."""
        if self._settings.store:
            return self._identity
        with suppress(OSError):
            return self._store.identity()
        return None

    async def _stay_present(self, state: db.Connection) -> None:
        def is_drained() -> bool:
            return bool(db.one(state.execute(db.query("is_drained")))["drained"])

        while not (self._drain and await asyncio.to_thread(is_drained)):
            await asyncio.sleep(_DRAIN_SECONDS if self._drain else _PRESENCE_SECONDS)
            await asyncio.to_thread(self._report_presence, state)
        self._exit()
