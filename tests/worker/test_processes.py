"""One worker in several processes."""

import signal
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support.faults import QUICK, published_once, retries
from tests.support.roles import grant_roles, url_of
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


@pytest.fixture
def site(make_site):
    return make_site(**QUICK)


def descendants(site):
    return psutil.Process(site.worker.pid).children(recursive=True)


def lives(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def codes(site, exports):
    return [[retry["code"] for retry in retries(site, export)] for export in exports]


@contextmanager
def three_held(site):
    """Yields the exports, the process that forks, and the one that builds the third export."""
    site.start_worker()
    with site.gate() as reached:
        exports = []
        for count in (1, 2, 3):
            assert len(descendants(site)) == 1
            exports.append(site.queue(requester=f"person-{count}"))
            wait_for(lambda: len(reached()) == len(exports))
        yield exports, *descendants(site)


def test_a_further_process_builds_the_third_export_and_leaves_when_idle(site):
    with three_held(site) as (exports, forker, further):
        assert len(site.sql("SELECT 1 FROM provibr.live_workers")) == 1
    for export in exports:
        assert len(published_once(site, export).rows("orders")) == 5
    wait_for(lambda: not lives(further))
    assert descendants(site) == [forker]


def test_a_signal_to_every_process_hands_all_exports_back(site):
    with three_held(site) as (exports, *others):
        for process in others:
            process.send_signal(signal.SIGINT)
        assert site.worker.stop(signal.SIGINT) == 0
        assert not any(map(lives, others))
    assert codes(site, exports) == [["handed_back"]] * 3
    assert "hangs" not in site.worker.log


def test_a_killed_worker_leaves_no_process(site):
    with three_held(site) as (_, *others):
        site.worker.stop(signal.SIGKILL)
        wait_for(lambda: not any(map(lives, others)))


@pytest.mark.parametrize("with_forker", [False, True])
def test_a_killed_further_process_costs_only_its_own_export_an_attempt(site, with_forker):
    with three_held(site) as (exports, forker, further):
        if with_forker:
            forker.kill()
        further.kill()
        wait_for(lambda: site.row(exports[2])["attempt"] == 2)
    for export in exports:
        published_once(site, export)
    assert codes(site, exports) == [[], [], ["worker_lost"]]
    assert ("No further process starts" in site.worker.log) == with_forker


def test_exports_in_several_processes_take_turns_at_two_connections(site):
    role = grant_roles(site)["source"]
    site.sql(f"ALTER ROLE {role} CONNECTION LIMIT 2")
    site.start_worker(source_url=url_of(site, role))
    with site.gate():
        exports = [site.queue(requester=f"person-{n}") for n in range(3)]
        wait_for(lambda: all(site.row(export)["is_long"] for export in exports))
        assert len(descendants(site)) == 2
    assert [site.wait(export)["attempt"] for export in exports] == [1] * 3
