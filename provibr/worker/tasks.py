"""The tasks' names, queues and schedules. sql/functions/ queues them by these names."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from uuid import UUID

from procrastinate import App, JobContext
from psycopg_pool import ConnectionPool

from provibr import db
from provibr.catalog.model import Catalog
from provibr.errors import CatalogError, describe_unexpected
from provibr.state import journal
from provibr.state.serving import ReadOnly, require_serving
from provibr.worker.attempt import Place
from provibr.worker.build import build
from provibr.worker.catalog_file import settled_catalog
from provibr.worker.export import Exporter
from provibr.worker.lookups import answer_lookup
from provibr.worker.notices import notify
from provibr.worker.notices.codes import mail_code
from provibr.worker.queue import QueueConnector
from provibr.worker.sweep import Swept, delete_file, sweep

log = logging.getLogger(__name__)

EXPORTS, LONG_EXPORTS = "provibr_exports", "provibr_long_exports"
TICKS, CHORES, NOTICES = "provibr_ticks", "provibr_chores", "provibr_notices"
_CATALOG_POLL_SECONDS = 0.2

Pool = ConnectionPool[db.Connection]
Build = Callable[[Catalog, UUID, int, Place], None]


def state_pool(url: str, size: int) -> Pool:
    """Opening a connection costs more than most tasks do."""

    def configure(connection: db.Connection) -> None:
        connection.execute(db.SESSION)

    def reset(connection: db.Connection) -> None:
        connection.execute("SELECT pg_advisory_unlock_all()")

    return ConnectionPool(
        db.conninfo(url),
        kwargs=db.OPTIONS,
        configure=configure,
        check=Pool.check_connection,
        reset=reset,
        min_size=0,
        max_size=size,
        timeout=4,
        open=False,
        **db.POOL,
    )


@contextmanager
def _logged(work: str) -> Iterator[None]:
    """For work that our own rows remember, so that it is taken up again."""
    try:
        yield
    except db.OUTAGES:
        log.warning("%s lost the database, and is taken up again.", work)
    except Exception as error:
        log.error("%s met %s", work, describe_unexpected(error))


def _cron(tick: timedelta) -> str:
    seconds = int(tick.total_seconds())
    # Seconds are the sixth field.
    return f"* * * * * */{seconds}" if seconds < 60 else f"*/{seconds // 60} * * * *"


def recover(state: db.Connection, function: str, **arguments: timedelta) -> None:
    with _logged("The tick"):
        for export_id in db.call(state, function, **arguments):
            log.warning("export=%s was taken from a worker that stopped", export_id)


def _log(swept: Swept) -> None:
    for line in swept.done:
        log.info("%s", line)
    for line in swept.problems:
        log.error("%s", line)


def _await_catalog(path: Path, place: Place) -> Catalog | None:
    """The export stays queued meanwhile. After five seconds, another worker may take it."""
    while not place.is_closing():
        with suppress(CatalogError):
            return settled_catalog(path)
        time.sleep(_CATALOG_POLL_SECONDS)
    return None


@contextmanager
def _serving(pool: Pool) -> Iterator[db.Connection]:
    with pool.connection() as state:
        try:
            require_serving(state)
        except ReadOnly:
            # After a failover, new connections may lead to the new primary.
            pool.drain()
            raise
        db.call(state, "notice_copy")
        yield state


def run_attempt(
    exporter: Exporter, pool: Pool, catalog: Catalog, export_id: UUID, number: int, place: Place
) -> None:
    with _logged(f"export={export_id}"), _serving(pool) as state:
        build(state, exporter, catalog, export_id, number, place)


def create_apps(
    exporter: Exporter, pool: Pool, queue: QueueConnector, run: Build, closing: threading.Event
) -> tuple[App, App]:
    """The second has the schedules and the tick: each worker of an app would defer them again."""
    settings = exporter.settings
    app, schedule = App(connector=queue), App(connector=queue)

    @contextmanager
    def connection(job: JobContext) -> Iterator[db.Connection]:
        with _serving(pool) as state:
            state.execute("SELECT pg_advisory_lock(provibr.job_lock(%s))", [job.job.id])
            yield state

    @app.task(name="build", queue=EXPORTS, pass_context=True)
    def build_export(job: JobContext, export_id: str, attempt: int) -> None:
        place = Place(
            serves_long_queue=LONG_EXPORTS in (job.worker_queues or ()),
            is_long_job=job.job.queue == LONG_EXPORTS,
            is_closing=lambda: closing.is_set() or job.should_abort(),
        )
        with _logged(f"export={export_id}"):
            if catalog := _await_catalog(settings.catalog, place):
                run(catalog, UUID(export_id), attempt, place)

    @app.task(name="notify", queue=NOTICES, pass_context=True)
    def send_notice(job: JobContext, notice_id: str) -> None:
        with _logged("A notice"), connection(job) as state:
            notify(state, settings, exporter.renderer, UUID(notice_id))

    @app.task(name="mail_code", queue=NOTICES, pass_context=True)
    def send_code(job: JobContext, code_id: str) -> None:
        with _logged("A code"), connection(job) as state:
            mail_code(state, settings, exporter.renderer, UUID(code_id))

    @app.task(name="delete_file", queue=CHORES, pass_context=True)
    def delete(job: JobContext, export_id: str) -> None:
        with _logged("A deletion"), connection(job) as state:
            _log(delete_file(state, exporter.stores, UUID(export_id)))

    @app.task(name="look_up", queue=CHORES, pass_context=True)
    def look_up(job: JobContext, lookup_id: str) -> None:
        with _logged("A look-up"), connection(job) as state:
            answer_lookup(state, settings, UUID(lookup_id))

    @app.task(name="log_journal", queue=CHORES, pass_context=True)
    def log_journal(job: JobContext) -> None:
        with _logged("The journal"), connection(job) as state:
            journal.write_out(state)

    @schedule.periodic(cron=_cron(settings.tick))
    @schedule.task(name="tick", queue=TICKS, queueing_lock="tick", pass_context=True)
    def tick(job: JobContext, timestamp: int) -> None:
        with _logged("The tick"), connection(job) as state:
            recover(state, "tick", lease=settings.lease)

    @schedule.periodic(cron=_cron(settings.tick))
    @app.task(name="expire", queue=CHORES, queueing_lock="expire", pass_context=True)
    def expire(job: JobContext, timestamp: int) -> None:
        with _logged("The sweep"), connection(job) as state:
            _log(sweep(state, exporter.stores))

    return app, schedule
