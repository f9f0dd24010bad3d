"""The tasks' names, queues and schedules. sql/functions/ queues them by these names."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

import procrastinate
import psycopg

from provibr import db
from provibr.config import Settings
from provibr.errors import DatabaseUnavailable, describe_unexpected
from provibr.worker.build import Builder
from provibr.worker.notices import notify
from provibr.worker.notices.codes import mail_code
from provibr.worker.sweep import sweep

log = logging.getLogger(__name__)

# Each has its own capacity, so that neither a long export nor a slow mail server delays a tick.
BUILDS, CHORES, NOTICES = "provibr_builds", "provibr_chores", "provibr_notices"


def _cron(tick: timedelta) -> str:
    seconds = int(tick.total_seconds())
    # Seconds are the sixth field.
    return f"* * * * * */{seconds}" if seconds < 60 else f"*/{seconds // 60} * * * *"


@contextmanager
def _left_to_the_tick(task: str) -> Iterator[None]:
    try:
        yield
    except (psycopg.OperationalError, DatabaseUnavailable):
        log.warning("%s lost the database. The tick takes it up again.", task)
    except Exception as error:
        log.error("%s met %s", task, describe_unexpected(error))


def run_tick(settings: Settings) -> None:
    with _left_to_the_tick("The tick"), db.connect_state(settings) as state:
        for export_id in db.call(state, "tick", lease=settings.lease):
            log.warning("export=%s was taken from a worker that stopped", export_id)


async def _configure(connection: db.AsyncConnection) -> None:
    # Otherwise a worker paused before its COMMIT holds the queue's locks against all others.
    await connection.set_autocommit(True)
    await connection.execute(f"{db.SESSION}; SET search_path = provibr")


def create_app(builder: Builder) -> procrastinate.App:
    settings = builder.settings
    app = procrastinate.App(
        connector=procrastinate.PsycopgConnector(
            conninfo=db.conninfo(settings.state_url),
            configure=_configure,
            min_size=1,
            max_size=3,
            timeout=3,
        )
    )

    @app.task(name="build", queue=BUILDS, pass_context=True)
    def build(context: procrastinate.JobContext, export_id: str) -> None:
        with _left_to_the_tick(f"export={export_id}"):
            builder.build(UUID(export_id), context.should_abort)

    @app.task(name="notify", queue=NOTICES)
    def send_notice(notice_id: str) -> None:
        with _left_to_the_tick("A notice"):
            notify(settings, builder.exporter.renderer, UUID(notice_id))

    @app.task(name="mail_code", queue=NOTICES)
    def send_code(code_id: str) -> None:
        with _left_to_the_tick("A code"):
            mail_code(settings, builder.exporter.renderer, UUID(code_id))

    @app.periodic(cron=_cron(settings.tick))
    @app.task(name="tick", queue=CHORES, queueing_lock="tick")
    def tick(timestamp: int) -> None:
        run_tick(settings)

    @app.periodic(cron=_cron(settings.tick))
    @app.task(name="expire", queue=CHORES, queueing_lock="expire")
    def expire(timestamp: int = 0) -> None:
        with _left_to_the_tick("The sweep"), db.connect_state(settings) as state:
            swept = sweep(state, builder.exporter.stores)
            for line in swept.done:
                log.info("%s", line)
            for line in swept.problems:
                log.error("%s", line)

    return app
