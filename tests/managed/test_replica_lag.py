"""A source that is a real standby, of the state's server or of another one."""

import os
import signal
import uuid
from contextlib import contextmanager

import psycopg
import pytest

from provibr.db.embedded import Cluster
from tests.soak.deployment import replica_of
from tests.support import shop
from tests.support.archive import Archive
from tests.support.sources import make_shop, run_in
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

BEHIND = [{"kind": "replica_behind", "source": "main"}]
NEW_ORDER = "INSERT INTO orders SELECT max(id) + 1, 1 FROM orders"


def ask(url, statement):
    with psycopg.connect(url) as connection:
        return connection.execute(statement).fetchall()


class Pair:
    def __init__(self, primary, replica):
        self.primary, self.replica = primary.url(), replica.url()
        self.reader = self.replica.replace("postgres@", "reader@")

    def catch_up(self):
        ((end,),) = ask(self.primary, "SELECT pg_current_wal_lsn()")
        wait_for(lambda: ask(self.replica, f"SELECT WHERE pg_last_wal_replay_lsn() >= '{end}'"))

    @contextmanager
    def paused(self):
        self.catch_up()
        ask(self.replica, "SELECT pg_wal_replay_pause()")
        wait_for(
            lambda: ask(self.replica, "SELECT pg_get_wal_replay_pause_state()") == [("paused",)]
        )
        try:
            yield
        finally:
            ask(self.replica, "SELECT pg_wal_replay_resume()")

    @contextmanager
    def disconnected(self):
        self.catch_up()
        ((address,),) = ask(self.replica, "SHOW primary_conninfo")
        self._follow("")
        wait_for(lambda: not ask(self.replica, "SELECT FROM pg_stat_wal_receiver"))
        try:
            yield
        finally:
            self._follow(address)

    @contextmanager
    def silent(self):
        """The connection stands, and nothing comes through it."""
        self.catch_up()
        ((sender,),) = ask(self.primary, "SELECT pid FROM pg_stat_replication")
        os.kill(sender, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(sender, signal.SIGCONT)

    def _follow(self, address):
        run_in(self.replica, f"ALTER SYSTEM SET primary_conninfo = $${address}$$")
        ask(self.replica, "SELECT pg_reload_conf()")

    def orders(self):
        return ask(self.primary, "SELECT count(*) FROM orders WHERE user_id = 1")[0][0]


@pytest.fixture(scope="module")
def pair():
    with Cluster(fsync="off", autovacuum="off") as primary:
        run_in(primary.url(), f"{shop.SCHEMA} CREATE ROLE reader LOGIN IN ROLE pg_read_all_data")
        with replica_of(primary) as replica:
            yield Pair(primary, replica)


@pytest.fixture(scope="module", params=["the state's server", "another server"])
def site(request, pair, make_module_site):
    settings = {"source_url": pair.reader, "replica_wait": "2s", "max_attempts": 1}
    if request.param == "the state's server":
        run_in(pair.primary, "CREATE DATABASE state")
        settings["database_url"] = pair.primary.replace("/postgres?", "/state?")
    site = make_module_site(None, **settings)
    site.shares_server = "database_url" in settings
    assert site.run("migrate").returncode == 0
    site.start_worker()
    yield site
    site.worker.stop()


def orders_in(row):
    return row["contents"]["sections"][-1]["rows"]


def test_a_replica_of_an_idle_primary_gives_no_open_check(site, pair):
    run_in(pair.primary, NEW_ORDER)
    pair.catch_up()
    for _ in range(2):
        row = site.build()
        assert (row["open_checks"], orders_in(row)) == ([], pair.orders())
        assert row["snapshot_at"] > row["requested_at"]


def test_a_replica_that_stays_behind_is_an_open_check(site, pair):
    # Until wal_receiver_timeout, the silence of any other server looks like an idle one.
    for fault in [pair.paused, pair.disconnected, *[pair.silent] * site.shares_server]:
        run_in(pair.primary, NEW_ORDER)
        with fault():
            ((stopped_at,),) = ask(pair.replica, "SELECT now()")
            run_in(pair.primary, NEW_ORDER)
            row = site.build()
        assert (row["open_checks"], orders_in(row)) == (BEHIND, pair.orders() - 1), fault
        assert row["snapshot_at"] < stopped_at and not row["counts_today"]


def test_a_subject_that_has_not_arrived_is_not_called_unknown(site, pair):
    key = 10 + site.shares_server
    with pair.paused():
        run_in(pair.primary, f"INSERT INTO users VALUES ({key})")
        assert "replica that is behind" in site.build(id=key)["reason"]["message"]


def test_the_export_waits_for_a_replica_that_catches_up(make_site, pair):
    site = make_site(None, source_url=pair.reader, replica_wait="5m")
    site.start_worker(concurrency=1)
    with pair.paused():
        run_in(pair.primary, NEW_ORDER)
        export = site.queue(requester=uuid.uuid4().hex)
        looking = "SELECT FROM pg_stat_activity WHERE usename = 'reader'"
        wait_for(lambda: ask(pair.replica, f"{looking} AND backend_start < now() - interval '1s'"))
    row = site.wait(export)
    assert (row["open_checks"], orders_in(row), row["attempt"]) == ([], pair.orders(), 1)


def test_the_requester_is_told_of_another_database_that_is_behind(make_site, pair):
    run_in(pair.primary, "CREATE DATABASE desk")
    desk, copy = (url.replace("/postgres?", "/desk?") for url in (pair.primary, pair.replica))
    site = make_shop(make_site, desk, replica_wait="1s")
    site.start_worker(source_url_desk=copy)
    site.start_web()
    with pair.paused():
        run_in(desk, "INSERT INTO tickets VALUES (3, 1)")
        owner = site.sign_in()
        export = owner.ready()
    assert export["open_checks"] == [{"kind": "replica_behind", "source": "desk"}]
    archive = Archive(site.file(site.row(export["id"])).read_bytes())
    card, receipt = owner.get("/").text, owner.get(f"/exports/{export['id']}/receipt").text
    for page in (archive.read("README.html").decode(), card, receipt):
        assert "a copy of our database that was out of date" in page
        assert "ask again later" in page and "contact our support and quote" not in page
    assert card.count(">Get the missing data<") == 1 and not archive.envelope["complete"]
