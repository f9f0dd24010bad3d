"""Who gets a worker's places, and in which order."""

import json
import time

import pytest
from procrastinate.manager import get_channel_for_queues

from tests.support.faults import end_last_statements, published_once, retries
from tests.support.roles import grant_roles, url_of
from tests.support.waiting import wait_for

# The gate holds only a user who has a note.
MANY_USERS = """
INSERT INTO users (id) SELECT generate_series(3, 30);
INSERT INTO notes SELECT id, id FROM users WHERE id > 2
"""


def queue_users(site, requester, count):
    """Exports that the gate holds, all by one requester."""
    return [site.queue(id=key, requester=requester) for key in range(1, count + 1)]


def building(site):
    rows = site.sql("SELECT id FROM provibr.exports WHERE state IN ('collecting', 'packaging')")
    return {row["id"] for row in rows}


def codes(site, export):
    return [retry["code"] for retry in retries(site, export)]


def started_while_it_waited(site, export, others):
    """How many of the others did. Waits until the export itself has started."""
    first = "SELECT min(at) AS at FROM provibr.events WHERE export_id = %s AND kind = 'started'"
    started_at = wait_for(lambda: site.sql(first, export)[0]["at"], 30)
    (between,) = site.sql(
        "SELECT count(*) FROM provibr.events"
        " WHERE export_id = ANY (%s) AND kind = 'started' AND at BETWEEN %s AND %s",
        *(others, site.row(export)["requested_at"], started_at),
    )
    return between["count"]


def test_everyones_first_export_goes_before_anyones_second(site):
    site.sql(MANY_USERS)
    for requester, count in (("many", 4), ("two", 2), ("one", 1)):
        queue_users(site, requester, count)
    assert site.run("worker", "--drain", concurrency=1).returncode == 0
    order = site.sql("SELECT requester FROM provibr.exports ORDER BY started_at")
    assert " ".join(row["requester"] for row in order) == "many two one many two many many"


def test_a_backlog_of_long_exports_holds_nobody_else_up(site):
    site.sql(MANY_USERS)
    with site.gate():
        backlog = queue_users(site, "greedy", 24)
        site.start_worker()
        wait_for(lambda: building(site))
        published_once(site, site.queue("org"))
        other = site.queue(requester="other")
        wait_for(lambda: other in building(site))
        assert len(building(site) & set(backlog)) <= 2


@pytest.mark.long
def test_a_long_export_goes_on_where_it_is_unless_it_has_the_kept_place(make_site):
    site = make_site(concurrency=2, max_attempts=1)
    with site.gate():
        first, second = (site.queue(requester=requester) for requester in ("first", "second"))
        site.start_worker()
        wait_for(lambda: building(site) == {first, second})
        wait_for(lambda: codes(site, second))
        # Its requester's lock is free again, and so is the kept place.
        published_once(site, site.queue("org", requester="first"))
        assert building(site) == {first}
    for export in (first, second):
        assert len(published_once(site, export).rows("orders")) == 5
    assert (codes(site, first), codes(site, second)) == ([], ["proved_long"])


@pytest.mark.long
def test_one_requester_has_one_long_export_running_at_a_time(site):
    with site.gate():
        first, second = queue_users(site, "greedy", 2)
        site.start_worker()
        wait_for(lambda: codes(site, second) == ["proved_long"])
        published_once(site, site.queue("org"))
        assert building(site) == {first}
    published_once(site, second)


@pytest.mark.long
def test_a_small_export_waits_for_one_long_export_to_move_however_many_there_are(site):
    """Each takes three seconds to move, which keeps the start within five."""
    site.start_worker()
    with site.gate():
        long = [site.queue(requester=f"person-{n}") for n in range(30)]
        wait_for(lambda: len(building(site)) == 4)
        for round in range(3):
            small = [site.queue("org", requester=f"small-{round}-{n}") for n in range(2)]
            assert max(started_while_it_waited(site, export, long) for export in small) <= 1
            assert len(building(site)) <= 4
    for export in long:
        published_once(site, export)
        assert codes(site, export) in ([], ["proved_long"])
        assert site.row(export)["attempts_lost"] == 0


@pytest.mark.long
def test_a_steady_stream_of_small_requests_costs_a_long_export_no_work(site):
    with site.gate():
        long = [site.queue(requester=f"person-{n}") for n in range(3)]
        site.start_worker()
        wait_for(lambda: building(site) == set(long))
        served = 0
        while served < 5 or not all(site.row(export)["is_long"] for export in long):
            small = site.queue("org", requester=f"small-{(served := served + 1)}")
            assert started_while_it_waited(site, small, long) == 0
    for export in long:
        published_once(site, export)
        assert codes(site, export) == []


def test_a_retry_that_is_not_yet_due_does_not_hold_its_requesters_other_exports(site):
    waiting = site.queue()
    site.sql("SELECT provibr.claim_export(%s, 1)", waiting)
    site.sql("SELECT provibr.retry_export(%s, 1, '{}', '1 hour')", waiting)
    site.start_worker()
    published_once(site, site.queue("org"))
    assert (site.row(waiting)["state"], site.row(waiting)["attempt"]) == ("queued", 1)


@pytest.mark.long
def test_a_new_worker_begins_with_the_export_that_the_last_one_lost(site):
    killed = site.start_worker(concurrency=1)
    with site.gate() as reached:
        lost = site.queue(requester="first")
        reached()
        killed.kill()
        killed.wait()
        end_last_statements(site)
    later = site.queue(requester="second")
    worker = site.start_worker(concurrency=1)
    site.wait(later)
    site.wait(lost)
    marks = ["Worker started", f"{lost} attempt=2 started", f"{later} attempt=1 started"]
    assert sorted(marks, key=worker.log.index) == marks


def test_a_lock_that_comes_free_wakes_the_workers(site):
    queue_users(site, "many", 2)
    with site.connect(autocommit=True) as listener:
        (channel,) = get_channel_for_queues(["provibr_exports"])
        listener.execute(f'LISTEN "{channel}"')
        site.sql("SET search_path = provibr; DELETE FROM procrastinate_jobs WHERE priority = 0")
        (heard,) = listener.notifies(timeout=30, stop_after=1)
    assert json.loads(heard.payload)["type"] == "job_inserted"


def test_a_job_names_no_requester(site):
    site.queue(requester="provibr:address:someone@example.org")
    (job,) = site.sql("SELECT j::text FROM provibr.procrastinate_jobs j")
    assert "someone" not in job["j"]


@pytest.mark.long
@pytest.mark.parametrize("refused", ["state", "source"])
def test_five_seconds_without_a_connection_lose_no_export(site, refused):
    roles = grant_roles(site)
    limited = roles["worker" if refused == "state" else "source"]
    site.start_worker(
        database_url=url_of(site, roles["worker"]),
        source_url=url_of(site, roles["source"]),
        tick="60m",
    )
    site.build()
    site.sql(f"ALTER ROLE {limited} CONNECTION LIMIT 0")
    site.sql(
        "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE usename = %s"
        " AND query NOT LIKE '%%procrastinate%%'",
        limited,
    )
    back_at = time.monotonic() + 5
    exports = [site.queue(requester=f"person-{n}") for n in range(12)]
    wait_for(lambda: time.monotonic() >= back_at)
    assert site.sql("SELECT count(*) FROM provibr.exports WHERE state = 'ready'")[0]["count"] == 1
    site.sql(f"ALTER ROLE {limited} CONNECTION LIMIT -1")
    assert {site.wait(export, 30)["state"] for export in exports} == {"ready"}
