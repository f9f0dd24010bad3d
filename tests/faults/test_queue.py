"""The queue: its growth, its neighbours, and a pooler in front of it."""

import signal
from uuid import uuid4

import psycopg
import pytest
from procrastinate.schema import SchemaManager

from tests.support.faults import jobs_ever, published_once, retries
from tests.support.pooler import pgbouncer
from tests.support.waiting import held_up_by, wait_for


def queue_rows(site):
    tables = ("jobs", "events", "periodic_defers")
    counts = " + ".join(f"(SELECT count(*) FROM provibr.procrastinate_{t})" for t in tables)
    return site.sql(f"SELECT {counts} AS rows")[0]["rows"]


@pytest.mark.long
def test_ticks_neither_pile_up_behind_a_long_export_nor_stay_behind(site):
    with site.gate() as reached:
        site.start_worker(concurrency=1)
        exports = [site.queue(requester=f"person-{n}") for n in range(3)]
        reached()
        wait_for(lambda: jobs_ever(site) > 12)
        # Three jobs, four events of theirs, and the last deferral of two schedules.
        wait_for(lambda: queue_rows(site) <= 3 + 4 + 2, 20)
    for export in exports:
        published_once(site, export)
    wait_for(lambda: queue_rows(site) <= 2, 20)


def test_what_a_dead_worker_leaves_in_the_queue_goes(site):
    with site.gate() as reached:
        site.start_worker()
        export = site.queue()
        reached()
        site.worker.stop(signal.SIGKILL)
    site.sql("UPDATE provibr.procrastinate_workers SET last_heartbeat = now() - '2h'::interval")
    site.start_worker()
    published_once(site, export)
    wait_for(lambda: queue_rows(site) <= 2, 20)
    wait_for(lambda: len(site.sql("SELECT 1 FROM provibr.procrastinate_workers")) == 4, 20)


def test_a_tick_leaves_the_lock_of_a_job_that_has_just_started(site):
    (job,) = site.sql(
        "WITH worker AS (INSERT INTO provibr.procrastinate_workers DEFAULT VALUES RETURNING id)"
        " INSERT INTO provibr.procrastinate_jobs (queue_name, task_name, status, worker_id)"
        " SELECT 'provibr_chores', 'expire', 'doing', id FROM worker RETURNING id"
    )
    with site.connect() as tick:
        tick.execute("SELECT provibr.tick('1 minute')")
        taking = "SELECT pg_try_advisory_lock(provibr.job_lock(id)) AS is_free"
        taking += " FROM provibr.procrastinate_jobs WHERE id = %s"
        assert site.sql(taking, job["id"]) == [{"is_free": True}]


@pytest.mark.long
def test_a_job_whose_end_was_lost_goes_and_one_that_is_at_work_stays(site):
    jobs = "SELECT id, task_name FROM provibr.procrastinate_jobs WHERE task_name = ANY (%s)"
    tasks = ["notify", "mail_code", "delete_file", "look_up"]
    site.start_worker()
    with site.connect() as slow_mail:
        notice = uuid4()
        slow_mail.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [str(notice)])
        site.sql("SELECT provibr.enqueue_notice(%s)", notice)
        held_up_by(slow_mail)
        (at_work,) = site.sql(jobs, ["notify"])
        # As a standby has them that took over between their start and their end.
        site.sql(
            "WITH lost AS (INSERT INTO provibr.procrastinate_jobs"
            "  (queue_name, task_name, status, worker_id)"
            "  SELECT 'provibr_chores', unnest(%s::text[]), 'doing', worker_id"
            "  FROM provibr.procrastinate_jobs WHERE id = %s RETURNING id)"
            " INSERT INTO provibr.procrastinate_events (job_id, type)"
            " SELECT id, 'started' FROM lost",
            tasks,
            at_work["id"],
        )
        wait_for(lambda: site.sql(jobs, tasks) == [at_work], 30)
    wait_for(lambda: not site.sql(jobs, tasks))


@pytest.mark.long
def test_a_host_with_its_own_procrastinate_and_provibr_leave_each_other_alone(site):
    site.sql(SchemaManager.get_schema())
    site.sql(
        "INSERT INTO procrastinate_jobs (queue_name, task_name, status)"
        " SELECT 'default', 'build', 'doing' FROM generate_series(1, 50)"
    )
    with site.gate() as reached, site.connect(autocommit=True) as host:
        export, cancelled = site.queue(), site.queue(requester="another")
        site.start_worker()
        reached()
        # The host aborts its jobs, whose numbers are ours too.
        host.execute("UPDATE procrastinate_jobs SET abort_requested = true")
        before = site.sql("TABLE procrastinate_jobs")
        host.execute("LISTEN procrastinate_any_queue_v1")
        site.sql("SELECT provibr.cancel_export(%s)", cancelled)
        ticks = jobs_ever(site)
        wait_for(lambda: jobs_ever(site) > ticks + 2)
        heard = [notification.payload for notification in host.notifies(timeout=0.1)]
    published_once(site, export)
    assert retries(site, export) == []
    assert heard and not any("abort" in payload for payload in heard)
    assert site.sql("TABLE procrastinate_jobs") == before


@pytest.fixture
def pooled_url(site, require):
    with pgbouncer(require("pgbouncer"), site, "session") as url:
        yield url


def test_everything_works_through_pgbouncer_in_session_mode(site, pooled_url):
    site.settings["database_url"] = pooled_url
    owner = site.start().sign_in()
    with owner.get("/events", stream=True) as stream:
        with site.gate() as reached:
            export = owner.ask()
            reached()
            site.worker.stop(signal.SIGKILL)
        site.start_worker()
        archive = published_once(site, export["id"])
        link = f"/exports/{export['id']}/download/".encode()
        assert any(link in line for line in stream.iter_lines(chunk_size=None))
    assert owner.download(owner.status(export)).content == archive.content

    # The pooler hands the same server connections to others, so nothing of ours may cling to them.
    site.close()
    with psycopg.connect(pooled_url) as host:
        assert host.execute("SHOW transaction_read_only").fetchone() == ("off",)
