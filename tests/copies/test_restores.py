"""Each kind of restore, under the least-privilege roles and with no superuser."""

import time

import pytest
from psycopg.conninfo import make_conninfo

from tests.support.copies import Backups, ask
from tests.support.desk import Desk, text
from tests.support.site import assertion
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


@pytest.fixture
def backups():
    with Backups() as backups:
        yield backups


@pytest.fixture
def site(backups, make_site):
    site = make_site(database_url=backups.url, daily_limit=1)
    assert site.run("migrate").returncode == 0
    site.sql(site.run("grants").stdout)
    yield site
    site.close()


def as_role(url, part):
    return make_conninfo(url, user=f"provibr_{part}")


def start_worker(site, url):
    site.start_worker(database_url=as_role(url, "worker"), source_url=as_role(url, "source"))


def move_to(site, url):
    site.database_url = site.settings["database_url"] = url
    while site._idle:
        site._idle.pop().close()


class Cast:
    """People who each have a link when the backup is made, and lose it afterwards."""

    def __init__(self, site):
        self.site = site
        self.people = {name: site.sign_in(name) for name in ("spent", "revoked", "held", "resumed")}
        self.exports = {name: person.ready() for name, person in self.people.items()}
        self.transfer = self.people["resumed"].download(self.exports["resumed"]).url
        assert "/download/" not in self.transfer
        self.people["resumed"].wait(self.exports["resumed"], link="sent")

    def lose_their_links(self):
        site, desk = self.site, Desk(self.site)
        assert self.people["spent"].download(self.exports["spent"]).status_code == 200
        desk.send(f"/trail/{self.exports['revoked']['id']}", "/revoke")
        desk.hold("held")
        site.sql("SELECT provibr.sign_out('resumed')")
        site.file(self.exports["revoked"]).unlink()
        self.hand_offs = [assertion(iat=int(time.time())), assertion()]
        assert self.hand_off_statuses() == [303, 303]
        # Assertions are dated to the second.
        used_at = int(time.time())
        wait_for(lambda: int(time.time()) > used_at)

    def hand_off_statuses(self):
        post = self.site.client().post
        sent = (post("/session", {"assertion": a}, allow_redirects=False) for a in self.hand_offs)
        return [answer.status_code for answer in sent]

    def get_nothing(self):
        site = self.site
        assert self.people["resumed"].get(self.transfer).status_code == 401
        for name, person in self.people.items():
            assert person.download(self.exports[name]).status_code == 401
        assert self.hand_off_statuses() == [401, 401]

        for name, person in self.people.items():
            # In the same browser.
            person.post("/session", {"assertion": assertion(name)})
            assert person.download(self.exports[name]).status_code == 410
        assert self.people["resumed"].get(self.transfer).status_code == 410
        assert "restored" in text(self.people["spent"].get("/"))
        assert len(site.sql("TABLE provibr.exports")) == 4

    def go_on(self, cause):
        site, desk = self.site, Desk(self.site)
        web_role = as_role(site.database_url, "web")
        told = site.run("doctor", "--role=web", database_url=web_role).stdout
        assert all(words in told for words in (cause, "Links ended: 3.", "must be repeated")), told
        assert "provibr repeat" in text(desk.get("/trail"))
        assert desk.diagnosis(self.exports["spent"])[0] == "restored"

        (log := site.folder / "all.log").write_text(site.logs())
        repeated = site.run("repeat", log, database_url=as_role(site.database_url, "worker"))
        assert repeated.stdout.startswith("Holds placed: 1."), repeated.stderr
        assert "provibr repeat" not in text(desk.get("/trail"))
        order = {"kind": "user", "id": "1"}
        asked = {n: p.post("/api/exports", json=order).status_code for n, p in self.people.items()}
        assert asked == {"spent": 202, "revoked": 202, "held": 403, "resumed": 429}


@pytest.mark.parametrize(
    ("way", "cause"),
    [
        ("dump_into_another_cluster", "restored copy"),
        ("dump_into_another_database", "restored copy"),
        ("dump_over_the_same_database", "restored copy"),
        ("point_in_time_recovery", "point in time"),
    ],
)
def test_web_alone_serves_nothing_that_a_restore_brought_back(site, backups, way, cause):
    start_worker(site, backups.url)
    site.start_web(database_url=as_role(backups.url, "web"))
    cast = Cast(site)
    site.worker.stop()
    bring_back = getattr(backups, way)()
    cast.lose_their_links()
    # Over the same database, web keeps even its connections.
    if (url := bring_back()) != backups.url:
        move_to(site, url)
        site.web.stop()
        site.start_web(database_url=as_role(url, "web"))
    cast.get_nothing()
    cast.go_on(cause)


@pytest.mark.parametrize("has_worker", [False, True])
def test_processes_that_run_through_a_failover_notice_it(site, backups, has_worker):
    standby, either = backups.standby()
    start_worker(site, either)
    site.start_web(database_url=as_role(either, "web"))
    cast = Cast(site)
    if not has_worker:
        site.worker.stop()
    backups.cut_off(standby)
    cast.lose_their_links()
    move_to(site, backups.fail_over(standby))
    if has_worker:
        site.worker.wait_for_log("promoted standby")
    wait_for(lambda: site.client().get("/allowed_signers").ok)
    cast.get_nothing()
    cast.go_on("promoted standby")
    if has_worker:
        person = cast.people["spent"]
        (again,) = site.sql(
            "SELECT id FROM provibr.exports WHERE requester = 'spent' AND inherited IS NULL"
        )
        assert person.download(person.wait(again)).content.startswith(b"PK")


def test_a_restart_a_crash_and_upkeep_are_no_restore_but_a_snapshot_is_declared(site, backups):
    site.start()
    kept, ended = site.sign_in("kept"), site.sign_in("ended")
    exports = [kept.ready(), ended.ready()]
    site.worker.stop()
    for crash in (False, True):
        backups.cluster.stop(crash=crash)
        backups.cluster.start()
    for upkeep in ("VACUUM FREEZE", "VACUUM FULL", "CLUSTER provibr.home USING home_pkey"):
        ask(backups.cluster.url("live"), upkeep)
    site.sql("DELETE FROM provibr.migrations WHERE name ^@ 'definitions/'")
    assert site.run("migrate").returncode == 0
    wait_for(lambda: site.client().get("/allowed_signers").ok)
    assert kept.download(exports[0]).status_code == 200
    assert "restore" not in site.run("doctor").stdout.replace(str(site.folder), "")

    kept.wait(exports[0], link="sent")
    declared = site.run("restored", database_url=as_role(backups.url, "worker"))
    assert declared.stdout.startswith("Links ended: 1.")
    assert site.sign_in("ended").download(exports[1]).status_code == 410


def test_a_server_that_hides_its_timeline_works_and_doctor_says_so(site, backups):
    ask(backups.cluster.url("live"), "REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn FROM PUBLIC")
    person = site.start().sign_in()
    assert person.download(person.ready()).status_code == 200
    assert "Run `provibr restored` after one" in site.run("doctor").stdout
