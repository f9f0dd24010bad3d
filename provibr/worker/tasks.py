"""The tasks' names, queues and schedules. sql/functions/ queues them by these names."""

import logging
from datetime import timedelta
from uuid import UUID

import procrastinate
from procrastinate import JobContext

from provibr import db
from provibr.worker.export import Exporter
from provibr.worker.notices import notify
from provibr.worker.notices.codes import mail_code
from provibr.worker.pool import StatePool, logged
from provibr.worker.sweep import Swept, delete_file, sweep

log = logging.getLogger(__name__)

TICKS, CHORES, NOTICES = "provibr_ticks", "provibr_chores", "provibr_notices"
# Each has its own, so that neither deletions nor a slow mail server delay a tick.
CAPACITY = {TICKS: 1, CHORES: 2, NOTICES: 4}


def _cron(tick: timedelta) -> str:
    seconds = int(tick.total_seconds())
    # Seconds are the sixth field.
    return f"* * * * * */{seconds}" if seconds < 60 else f"*/{seconds // 60} * * * *"


def recover(state: db.Connection, function: str, **arguments: timedelta) -> None:
    with logged("The tick"):
        for export_id in db.call(state, function, **arguments):
            log.warning("export=%s was taken from a worker that stopped", export_id)


def _log(swept: Swept) -> None:
    for line in swept.done:
        log.info("%s", line)
    for line in swept.problems:
        log.error("%s", line)


async def _configure(connection: db.AsyncConnection) -> None:
    # Otherwise a worker paused before its COMMIT holds the queue's locks against all others.
    await connection.set_autocommit(True)
    await connection.execute(f"{db.SESSION}; SET search_path = provibr")


def create_app(exporter: Exporter, pool: StatePool) -> procrastinate.App:
    settings = exporter.settings
    app = procrastinate.App(
        connector=procrastinate.PsycopgConnector(
            conninfo=db.conninfo(settings.state_url),
            configure=_configure,
            min_size=1,
            max_size=3,
            timeout=3,
        )
    )

    @app.task(name="notify", queue=NOTICES, pass_context=True)
    def send_notice(job: JobContext, notice_id: str) -> None:
        with logged("A notice"), pool.connection(job.should_abort) as state:
            notify(state, settings, exporter.renderer, UUID(notice_id))

    @app.task(name="mail_code", queue=NOTICES, pass_context=True)
    def send_code(job: JobContext, code_id: str) -> None:
        with logged("A code"), pool.connection(job.should_abort) as state:
            mail_code(state, settings, exporter.renderer, UUID(code_id))

    @app.task(name="delete_file", queue=CHORES, pass_context=True)
    def delete(job: JobContext, export_id: str) -> None:
        with logged("A deletion"), pool.connection(job.should_abort) as state:
            _log(delete_file(state, exporter.stores, UUID(export_id)))

    @app.periodic(cron=_cron(settings.tick))
    @app.task(name="tick", queue=TICKS, queueing_lock="tick", pass_context=True)
    def tick(job: JobContext, timestamp: int) -> None:
        with logged("The tick"), pool.connection(job.should_abort) as state:
            recover(state, "tick", lease=settings.lease)

    @app.periodic(cron=_cron(settings.tick))
    @app.task(name="expire", queue=CHORES, queueing_lock="expire", pass_context=True)
    def expire(job: JobContext, timestamp: int = 0) -> None:
        with logged("The sweep"), pool.connection(job.should_abort) as state:
            _log(sweep(state, exporter.stores))

    return app
