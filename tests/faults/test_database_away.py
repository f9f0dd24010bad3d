import hashlib
import time

import pytest

from tests.support import shop
from tests.support.faults import (
    LARGE_USER,
    QUICK,
    Download,
    hold,
    published_once,
    retries,
    terminate,
)
from tests.support.waiting import wait_for


@pytest.mark.parametrize(
    ("crash", "seconds_away"),
    [(False, 0), (True, 0), (False, 60)],
)
@pytest.mark.long
def test_worker_web_and_an_open_stream_recover_from_an_outage(
    own_cluster, make_site, crash, seconds_away
):
    site = make_site(database_url=own_cluster.url(), **QUICK).start()
    owner = site.sign_in()
    with owner.get("/events", stream=True) as stream:
        lines = stream.iter_lines(chunk_size=None)
        next(lines)
        with site.gate() as reached:
            export = owner.ask()
            reached()
            own_cluster.stop(crash=crash)
        back_at = time.monotonic() + seconds_away
        site.worker.wait_for_log("The database is away")
        wait_for(lambda: time.monotonic() >= back_at, timeout=seconds_away + 1)
        assert owner.get("/healthz").status_code == 503
        own_cluster.start()

        published_once(site, export["id"])
        # The stream that was open throughout shows the link.
        link = f"/exports/{export['id']}/download/".encode()
        assert any(link in line for line in lines)
    response = owner.download(owner.status(export))
    assert hashlib.sha256(response.content).hexdigest() == site.row(export["id"])["sha256"]
    assert (site.worker.poll(), site.web.poll()) == (None, None)
    site.assert_no_stack_logged()


@pytest.mark.long
def test_a_download_outlasts_a_restart_and_is_never_called_broken(own_cluster, make_site):
    site = make_site(shop.SCHEMA + LARGE_USER, database_url=own_cluster.url(), **QUICK).start()
    owner = site.sign_in(subjects=["user:3"])
    export = owner.ready(id="3")
    with Download(owner, export) as download:
        own_cluster.stop()
        own_cluster.start()
        # As after a long outage, and with a tick that comes before the transfer can report.
        with site.connect() as connection:
            connection.execute("UPDATE provibr.links SET transfer_seen_at = now() - '1h'::interval")
            connection.execute("SELECT provibr.tick('30s')")
        own_cluster.stop()
        download.read_up_to(export["size"])
    own_cluster.start()
    wait_for(lambda: "all_bytes_sent" in site.events(export["id"]))
    assert "transfer_broken" not in site.events(export["id"])
    assert hashlib.sha256(download.content).hexdigest() == export["sha256"]


@pytest.mark.long
def test_sigterm_ends_a_worker_whose_database_is_away(own_cluster, make_site):
    worker = make_site(database_url=own_cluster.url(), **QUICK).start_worker()
    own_cluster.stop()
    worker.wait_for_log("The database is away")
    assert worker.stop() == 0
    assert "Worker stopped" in worker.log


def test_a_cancelled_commit_is_named_and_tried_again(site):
    with hold(site, "commit") as reached:
        site.start_worker()
        export = site.queue()
        site.sql("SELECT pg_cancel_backend(%s)", *reached()[0])
        assert wait_for(lambda: retries(site, export))[0]["code"] == "state_interrupted"
    published_once(site, export)


def test_a_source_that_is_away_is_tried_again(own_cluster, make_site):
    site = make_site(source_url=own_cluster.url(), **QUICK)
    site.start_worker()
    own_cluster.stop()
    export = site.queue()
    assert wait_for(lambda: retries(site, export))[0]["code"] == "source_unavailable"
    own_cluster.start()
    published_once(site, export)


@pytest.mark.long
def test_losing_the_queues_connections_does_not_idle_a_worker_behind_its_long_export(site):
    connections = (
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
        " AND query LIKE '%procrastinate%' AND pid <> pg_backend_pid()"
    )
    with site.gate() as reached:
        site.start_worker()
        long = site.queue()
        reached()
        terminate(site, [row.values() for row in wait_for(lambda: site.sql(connections))])
        published_once(site, site.queue("org"))
    published_once(site, long)
    assert site.row(long)["attempts_lost"] == 0
