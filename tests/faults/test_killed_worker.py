import signal
import time

import pytest

from tests.support.faults import (
    QUICK,
    end_last_statements,
    hold,
    jobs_ever,
    published_once,
    retries,
    source_locks,
    terminate,
)
from tests.support.waiting import wait_for


@pytest.mark.parametrize(
    ("point", "state", "file"),
    [
        ("claim", "queued", None),
        ("a section", "collecting", "-1.zip.part"),
        ("rename", "packaging", "-1.zip.part"),
        ("commit", "packaging", "-1.zip"),
    ],
)
def test_an_export_is_built_again_after_kill_9(site, point, state, file):
    with hold(site, point) as reached:
        site.start_worker()
        export = site.queue()
        reached()
        assert site.row(export)["state"] == state
        assert site.files() == ([f"{export}{file}"] if file else [])
        site.worker.stop(signal.SIGKILL)
        end_last_statements(site)
    assert site.row(export)["state"] == state

    site.start_worker()
    assert len(published_once(site, export).rows("orders")) == 5
    assert [retry["code"] for retry in retries(site, export)] == (["worker_lost"] if file else [])


def test_a_commit_that_outlives_its_worker_keeps_its_file(site):
    with hold(site, "commit") as reached:
        site.start_worker()
        export = site.queue()
        reached()
        site.worker.stop(signal.SIGKILL)
        assert site.run("expire").returncode == 0
    published_once(site, export)
    assert site.row(export)["attempt"] == 1


def test_a_killed_workers_query_does_not_keep_the_hosts_tables(site):
    with site.gate() as reached:
        site.start_worker()
        site.queue()
        reached()
        assert source_locks(site)
        site.worker.stop(signal.SIGKILL)
        wait_for(lambda: not source_locks(site), 20)


@pytest.mark.long
def test_with_default_settings_it_is_building_again_within_10_seconds(make_site):
    site = make_site()
    with site.gate() as reached:
        doomed = site.start_worker()
        export = site.queue()
        reached()
        # The survivor has ticked already, so it is not its start that rescues the export.
        site.start_worker()
        doomed.stop(signal.SIGKILL)
        killed_at = time.monotonic()
        wait_for(lambda: site.row(export)["attempt"] == 2)
        assert time.monotonic() - killed_at < 10
    published_once(site, export)
    # With seconds in the wrong field of the schedule, there would be two jobs a second.
    assert jobs_ever(site) < 16


@pytest.mark.long
def test_an_export_that_keeps_killing_its_worker_fails_and_takes_no_other_with_it(make_site):
    site = make_site(**QUICK, max_attempts=3, daily_limit=1)
    exports = [site.queue(id=1), site.queue(id=2)]

    def attempts():
        return sorted(site.row(export)["attempt"] for export in exports)

    with site.gate():
        for reached in (lambda: attempts() == [1, 1], lambda: attempts() == [2, 2]):
            site.start_worker()
            wait_for(reached)
            site.worker.stop(signal.SIGKILL)
        site.start_worker()
        wait_for(lambda: attempts() == [2, 3])
        # It came later and has been built, so the one that waits was passed over.
        published_once(site, site.queue("org"))
        assert attempts() == [2, 3]
        site.worker.stop(signal.SIGKILL)
    bystander, killer = sorted(exports, key=lambda export: site.row(export)["attempt"])

    site.start_worker()
    failed = site.wait(killer)
    assert (failed["state"], failed["reason"]["code"]) == ("failed", "worker_lost")
    published_once(site, bystander)
    wait_for(lambda: len(site.files()) == 2)
    # It blocks neither the next request nor the daily limit.
    published_once(site, site.queue(id=failed["subject_id"]))


def test_sigterm_hands_the_export_back_within_seconds_and_costs_no_attempt(make_site):
    site = make_site(max_attempts=1)
    with site.gate() as reached:
        site.start_worker()
        export = site.queue()
        reached()
        site.worker.terminate()
        assert site.worker.wait(7) == 0
        assert site.row(export)["state"] == "queued"
        assert site.files() == []
    site.start_worker()
    published_once(site, export)
    assert [retry["code"] for retry in retries(site, export)] == ["handed_back"]


@pytest.mark.long
def test_sigterm_ends_a_worker_that_hangs_on_its_own_database(site):
    with hold(site, "commit") as reached:
        site.start_worker()
        export = site.queue()
        backends = reached()
        site.worker.terminate()
        assert site.worker.wait(20) == 0
        terminate(site, backends)
    site.start_worker()
    published_once(site, export)
