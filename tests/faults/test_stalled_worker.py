import signal
from datetime import timedelta

import pytest

from tests.support import shop
from tests.support.faults import QUICK, SHORT_LEASE, hold, published_once, retries, source_locks
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


def test_a_worker_paused_before_its_rename_changes_nothing_when_it_resumes(make_site):
    site = make_site(**SHORT_LEASE)
    with hold(site, "rename") as reached:
        paused = site.start_worker()
        export = site.queue()
        reached()
        paused.pause()
    site.start_worker()
    archive = published_once(site, export)
    wait_for(lambda: "notice_skipped" in site.events(export))
    row, events = site.row(export), site.events(export)

    paused.send_signal(signal.SIGCONT)
    paused.wait_for_log("attempt=1 dropped")
    assert (site.row(export), site.events(export)) == (row, events)
    assert published_once(site, export).content == archive.content


def test_a_worker_that_resumes_beside_its_retry_cannot_publish(make_site):
    site = make_site(**SHORT_LEASE)
    with hold(site, "rename") as reached:
        paused = site.start_worker()
        export = site.queue()
        reached()
        paused.pause()
    part = site.exports / f"{export}-1.zip.part"
    with site.gate() as reached:
        # This one sweeps elsewhere, so the paused worker finds its file and gets to the commit.
        site.start_worker(export_dir=site.folder / "elsewhere")
        reached()
        before = site.events(export)
        assert part.exists()
        paused.send_signal(signal.SIGCONT)
        paused.wait_for_log("attempt=1 dropped")
        assert (site.row(export)["state"], site.row(export)["attempt"]) == ("collecting", 2)
        assert site.events(export) == before
        assert site.files() == []


@pytest.mark.parametrize(
    "call",
    [
        "report_progress(%s, 1, 'packaging', 1, 1)",
        "prove_long(%s, 1, true)",
        "claim_export(%s, 1)",
        "fail_export(%s, 1, '{}')",
        "retry_export(%s, 1, '{}')",
        "publish_export(%s, 1" + ", NULL" * 13 + ")",
    ],
)
def test_every_transition_refuses_an_attempt_that_was_given_up_on(site, call):
    export = site.queue()
    site.sql("SELECT provibr.claim_export(%s, 1)", export)
    site.sql("SELECT provibr.retry_export(%s, 1, '{}')", export)
    site.sql("SELECT provibr.claim_export(%s, 2)", export)
    before = site.row(export), site.events(export)
    assert site.sql(f"SELECT provibr.{call} AS done", export) == [{"done": False}]
    assert (site.row(export), site.events(export)) == before


def test_three_workers_twenty_requests_one_stalled(site):
    with site.gate() as reached:
        stalled = site.start_worker()
        exports = [site.queue(requester=f"person-{n}") for n in range(20)]
        reached()
        stalled.pause()
    site.spawn("worker")
    site.spawn("worker")
    for export in exports:
        site.wait(export)
    # Even while it stays paused, it holds none of the host's tables.
    wait_for(lambda: not source_locks(site), 20)

    stalled.send_signal(signal.SIGCONT)
    stalled.wait_for_log("dropped")
    for export in exports:
        assert len(published_once(site, export).rows("orders")) == 5
    assert len(site.files()) == 20
    assert any(retries(site, export) for export in exports)


def test_a_worker_paused_while_it_queues_a_tick_does_not_stop_the_others(site):
    with hold(site, "periodic job") as reached:
        paused = site.start_worker()
        reached()
        paused.pause()
    site.start_worker()
    # An orphan that only a periodic tick can find.
    claim = "SELECT id FROM provibr.request_export('user', '1', 'owner') id"
    (orphan,) = site.sql(claim + " WHERE provibr.claim_export(id, 1)")
    wait_for(lambda: retries(site, orphan["id"]), 20)
    published_once(site, orphan["id"])
    assert "The database is away" not in site.worker.log


def test_a_slow_export_stays_with_its_live_worker(site):
    def has_outlasted_the_lease():
        row = site.row(export)
        return row["heartbeat_at"] - row["started_at"] > timedelta(seconds=7)

    with site.gate() as reached:
        site.start_worker()
        export = site.queue()
        reached()
        wait_for(has_outlasted_the_lease)
    published_once(site, export)
    assert retries(site, export) == []


@pytest.mark.parametrize(
    ("limit", "code"),
    [("statement_timeout", "source_timeout"), ("attempt_timeout", "attempt_timeout")],
)
def test_a_hung_query_ends_in_a_visible_failure_after_bounded_retries(make_site, limit, code):
    hung = shop.CATALOG.replace("gate()", "(SELECT true FROM pg_sleep(3600))")
    site = make_site(catalog=hung, **QUICK, max_attempts=2, daily_limit=1, **{limit: "1s"})
    row = site.build(requester="owner")
    assert (row["state"], row["reason"]["code"], row["attempt"]) == ("failed", code, 2)
    assert [retry["code"] for retry in retries(site, row["id"])] == [code]
    assert site.files() == []
    wait_for(lambda: not source_locks(site), 20)

    site.start_web()
    for page in (site.sign_in().get("/"), site.support().get(f"/trail/{row['id']}")):
        assert row["reason"]["message"] in page.text
    assert site.queue() != row["id"]
