"""Who gets a worker's places, and in which order."""

import time

import pytest

from tests.support import shop
from tests.support.events import Events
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


def take_next(site, is_last_place=False, must_make_room=False):
    statement = "SELECT provibr.take_next(%s, %s) ->> 'requester' AS requester"
    return site.sql(statement, is_last_place, must_make_room)[0]["requester"]


def test_requesters_take_turns_and_newcomers_hold_no_later_turn_up(site):
    for requester, count in (("many", 4), ("two", 2), ("one", 1)):
        queue_users(site, requester, count)
    assert [take_next(site) for _ in range(4)] == ["many", "two", "one", "many"]
    site.queue(requester="late")
    assert [take_next(site) for _ in range(5)] == ["two", "many", "late", "many", None]


def test_requests_that_went_ahead_do_not_put_the_next_one_behind_a_backlog(site):
    queue_users(site, "many", 8)
    for number in range(8):
        site.queue(requester=f"small-{number}")
        site.sql("SELECT provibr.take_next(barred_requester => 'many')")
    first, _ = queue_users(site, "late", 2)
    newcomer = "SELECT provibr.take_newcomer('{many}') ->> 'id' AS id"
    site.sql("UPDATE provibr.exports SET requested_at = requested_at - '1s'::interval")
    assert site.sql(newcomer)[0]["id"] == str(first)
    site.sql("SELECT provibr.set_export_aside(%s, 1)", first)
    assert [take_next(site) for _ in range(5)] == ["many", "many", "late", "many", "late"]


def test_one_requester_leaves_a_place_free(site):
    site.sql(MANY_USERS)
    with site.gate():
        slow = queue_users(site, "greedy", 24)
        site.start_worker()
        wait_for(lambda: len(building(site)) >= 3)
        published_once(site, site.queue("org"))
        assert building(site) == set(slow[:3])
        assert not any(retries(site, export) for export in slow)


def test_the_youngest_of_the_long_exports_makes_room_and_loses_no_attempt(make_site):
    site = make_site(concurrency=2, max_attempts=1)
    with site.gate():
        old, young = (site.queue(requester=requester) for requester in ("old", "young"))
        site.start_worker()
        for attempt in (1, 2):
            wait_for(lambda: site.row(young)["attempt"] == attempt)  # noqa: B023
            published_once(site, site.queue("org"))
    for export in (old, young):
        assert len(published_once(site, export).rows("orders")) == 5
    assert retries(site, old) == []
    assert [retry["code"] for retry in retries(site, young)] == ["set_aside"] * 2


def test_an_export_is_set_aside_at_most_three_times(site):
    export = site.queue(requester="long")
    for attempt in (1, 2, 3):
        assert take_next(site, must_make_room=True) == "long"
        site.sql("SELECT provibr.set_export_aside(%s, %s)", export, attempt)
    assert take_next(site, must_make_room=True) is None
    assert take_next(site, is_last_place=True) == "long"


def test_new_requests_pass_one_that_was_set_aside_only_for_a_while(site):
    export = site.queue(requester="long")
    take_next(site)
    site.sql("SELECT provibr.set_export_aside(%s, 1)", export)
    for requester in ("first", "second"):
        site.queue(requester=requester)
    assert take_next(site, is_last_place=True) == "first"
    site.sql("UPDATE provibr.exports SET not_before = now() - '31s'::interval")
    assert take_next(site, is_last_place=True) == "long"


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


def test_a_queued_card_counts_those_ahead_and_follows_the_queue(site):
    queue_users(site, "many", 5)
    site.queue(requester="other")
    retrying = site.queue(requester="retrying")
    site.sql("UPDATE provibr.exports SET not_before = 'infinity' WHERE id = %s", retrying)
    site.start_web()
    owner = site.sign_in()
    owner.ask()
    with Events(owner) as events:
        assert "for its turn. 2 exports" in " ".join(events.until("2 exports are ahead").split())
        assert take_next(site) == "many"
        events.until("1 export is ahead of it")
        assert take_next(site) == "other"
        events.until("It is next in the queue")
    assert take_next(site) == "owner"


@pytest.mark.long
def test_a_small_export_starts_within_a_second_behind_any_number_of_long_ones(site):
    readers = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        " AND application_name = 'provibr' AND backend_xmin IS NOT NULL AND state <> 'idle'"
    )
    site.start_worker()
    with site.gate():
        long = [site.queue(requester=f"person-{n}") for n in range(30)]
        wait_for(lambda: len(building(site)) >= 4)
        waits, connections = [], []
        for _ in range(5):
            small = site.wait(site.queue("org", requester=f"small-{len(waits)}"), 20)
            waits.append((small["started_at"] - small["requested_at"]).total_seconds())
            connections.append(site.sql(readers)[0]["count"])
        assert sorted(waits)[2] < 1, waits
        assert max(connections) <= 17
    for export in long:
        published_once(site, export)
        assert site.row(export)["attempts_lost"] == 0


@pytest.mark.long
def test_exports_that_are_long_by_many_quick_sections_make_room_too(make_site):
    section = (
        '[section.s{}]\ntable = "orgs"\ncolumns = ["id", "name"]\n'
        'rows.user = "id = :subject AND (SELECT true FROM pg_sleep(0.2))"\n'
    )
    catalog = shop.CATALOG + "".join(section.format(n) for n in range(100))
    site = make_site(shop.SCHEMA, catalog, concurrency=2, source_connections=1)
    site.start_worker()
    long = [site.queue(requester=requester) for requester in ("old", "young")]
    wait_for(lambda: all(site.row(export)["sections_done"] for export in long))
    small = site.wait(site.queue("org"))
    assert (small["started_at"] - small["requested_at"]).total_seconds() < 1


@pytest.mark.long
def test_a_backlog_of_slowish_exports_is_not_set_aside_one_after_another(make_site):
    slow = shop.CATALOG.replace("gate()", "(SELECT true FROM pg_sleep(1))")
    site = make_site(shop.SCHEMA, slow)
    exports = [site.queue(requester=f"person-{n}") for n in range(24)]
    site.start_worker()
    assert {site.wait(export)["state"] for export in exports} == {"ready"}
    # Only until the first ones end does nothing show that they will.
    assert sum(len(retries(site, export)) for export in exports) <= 4


def test_a_claim_reads_a_few_rows_however_many_are_queued(site):
    site.sql("ANALYZE provibr.exports")
    site.sql(
        "INSERT INTO provibr.exports (kind, subject_id, requester, case_id, turn)"
        " SELECT 'user', '1', n, e.case_id, 1 FROM generate_series(1, 2000) n, provibr.exports e"
        " WHERE e.id = %s",
        site.queue(),
    )
    with site.connect() as connection:
        connection.execute("SELECT provibr.take_next(true, true, 'owner', false)")
        connection.execute("SELECT provibr.rescue_exports(), provibr.next_turn('owner')")
        read = connection.execute(
            "SELECT seq_tup_read + idx_tup_fetch AS rows FROM pg_stat_xact_user_tables"
            " WHERE relname = 'exports'"
        )
        assert 0 < read.fetchone()["rows"] < 50


@pytest.mark.long
@pytest.mark.parametrize("refused", ["state", "source", "both"])
def test_after_five_seconds_without_a_connection_it_resumes_at_once_and_in_order(site, refused):
    roles = grant_roles(site)
    limited = {"state": ["worker"], "source": ["source"], "both": ["worker", "source"]}[refused]
    site.start_worker(
        database_url=url_of(site, roles["worker"]),
        source_url=url_of(site, roles["source"]),
        tick="60m",
        concurrency=1,
        retry_delay="10s",
    )
    site.build()
    for name in limited:
        site.sql(f"ALTER ROLE {roles[name]} CONNECTION LIMIT 0")
        site.sql(
            "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE usename = %s"
            " AND query NOT LIKE '%%procrastinate%%' AND query NOT LIKE '%%provibr.workers%%'",
            roles[name],
        )
    back_at = time.monotonic() + 5
    exports = [site.queue(requester=f"person-{n}") for n in range(40)]
    wait_for(lambda: time.monotonic() >= back_at)
    assert site.sql("SELECT count(*) FROM provibr.exports WHERE state = 'ready'")[0]["count"] == 1
    for name in limited:
        site.sql(f"ALTER ROLE {roles[name]} CONNECTION LIMIT -1")
    (back,) = site.sql("SELECT now()")

    rows = [site.wait(export, 20) for export in exports]
    assert {row["state"] for row in rows} == {"ready"}
    assert [row["id"] for row in sorted(rows, key=lambda row: row["ended_at"])] == exports
    assert (rows[0]["started_at"] - back["now"]).total_seconds() < 2
