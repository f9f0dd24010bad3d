"""Each store with a real worker and web."""

import hashlib
import json
import signal
import sys
from contextlib import suppress

import pytest

from tests.support import shop
from tests.support.archive import Archive
from tests.support.faults import (
    LARGE_USER,
    QUICK,
    SHORT_LEASE,
    Download,
    end_last_statements,
    hold,
    open_transfer,
    retries,
)
from tests.support.roles import grant_roles, url_of
from tests.support.stores import KEY, OTHER_KEY, held_by, raw, stores_of
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_from_request_to_deletion_under_least_privilege(make_site, in_store):
    site = make_site(**in_store)
    roles = grant_roles(site)
    site.start_worker(
        database_url=url_of(site, roles["worker"]), source_url=url_of(site, roles["source"])
    )
    site.start_web(database_url=url_of(site, roles["web"]))
    asked = site.run(
        "request", "user", 1, "--requester=owner", "--wait", "--output=a.zip", "--json"
    )
    export, copy = json.loads(asked.stdout), site.folder / "a.zip"
    assert (export["file"], copy.stat().st_mode & 0o777) == (str(copy), 0o600)
    assert len(Archive(copy.read_bytes()).rows("orders")) == 5
    assert "Copied at the command line" in site.support().get(f"/trail/{export['id']}").text

    owner = site.sign_in()
    content = owner.download(owner.status(export)).content
    assert (content, sha256(content)) == (copy.read_bytes(), export["sha256"])
    site.sql("SELECT provibr.add_link(%s, 'support')", export["id"])
    address = open_transfer(owner, owner.status(export))
    assert owner.get(address, headers={"Range": "bytes=100-"}).content == content[100:]
    assert owner.get("/healthz").json()["directory_shared"] is True
    assert site.exports.exists() == (not in_store["store"])
    with stores_of(site) as stores:
        name = site.row(export["id"])["file_name"]
        assert held_by(stores.current) == [(name, False)]
        assert b"export-" not in raw(stores.current, name)
        owner.post(f"/exports/{export['id']}/delete")
        wait_for(lambda: "file_deleted" in site.events(export["id"]))
        assert (held_by(stores.current), site.row(export["id"])["wrapped_key"]) == ([], None)
    assert KEY not in site.logs() and "SECRET" not in site.logs()


def test_changing_the_store_loses_no_ready_export(make_site, s3):
    site, exports = make_site(), []
    for store in (None, "postgres", s3.new_url()):
        site.settings |= {"store": store, "storage_key": store and KEY}
        exports.append(site.queue())
        assert site.run("worker", "--drain").returncode == 0
    site.settings |= {"store": "postgres", "export_dir": None}
    site.start_web()
    owner = site.sign_in()
    for export in (owner.status({"id": export}) for export in exports):
        assert sha256(owner.download(export).content) == export["sha256"]
    assert "Files opened: 3." in site.run("doctor", "--role=web").stdout

    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    assert site.run("expire").stdout.count("file deleted") == 3
    assert (site.files(), site.sql("TABLE provibr.stored_pieces")) == ([], [])


def test_a_bucket_that_is_away_or_a_wrong_key_is_named_and_spends_nothing(make_site, s3):
    site = make_site(store=s3.new_url(), storage_key=KEY, retry_delay="1s")
    site.start_worker()
    with s3.failing(lambda request: request["PATH_INFO"].endswith(".enc")):
        export = {"id": site.queue()}
        retry = wait_for(lambda: retries(site, export["id"]))[0]
    assert (retry["code"], "SlowDown" in retry["message"]) == ("store", True)
    assert site.wait(export["id"])["state"] == "ready"
    site.worker.stop()

    site.start_web(storage_key=OTHER_KEY)
    owner = site.sign_in()
    link = owner.status(export)["download_url"]
    assert owner.download(link).status_code == 503 and "PROVIBR_STORAGE_KEY" in site.web.log
    site.web.stop()
    site.start_web()
    with s3.failing():
        assert owner.download(link).status_code == 503
        assert f"Cannot reach the store {site.settings['store']} (SlowDown for" in site.web.log
    with s3.failing(lambda request: request["PATH_INFO"].endswith(".enc")):
        assert owner.download(link).status_code == 503
    assert site.row(export["id"])["damaged_at"] is None
    assert owner.download(link).status_code == 200

    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    with s3.failing(lambda request: request["REQUEST_METHOD"] == "DELETE"):
        assert "Cannot delete s3://" in site.run("expire").stderr
    assert "file_deleted" not in site.events(export["id"])


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "paused"])
def test_an_attempt_that_was_given_up_publishes_and_leaves_nothing(make_site, in_store, fate):
    site = make_site(shop.SCHEMA + LARGE_USER, **SHORT_LEASE, **in_store)
    with hold(site, "rename") as reached, stores_of(site) as stores:
        first = site.start_worker()
        export = site.queue(id=3)
        reached()
        first.send_signal(fate)
        # A bucket gets nothing until the file is whole.
        is_begun = not stores.current.location.startswith("s3:")
        assert held_by(stores.current) == [(f"{export}-1.zip", True)] * is_begun
        if fate == signal.SIGKILL:
            end_last_statements(site)
    site.start_worker()
    row = site.wait(export)
    assert row["state"] == "ready", row["reason"]
    if fate == signal.SIGSTOP:
        first.send_signal(signal.SIGCONT)
        first.wait_for_log("attempt=1 dropped")
    with stores_of(site) as stores:
        wait_for(lambda: held_by(stores.current) == [(row["file_name"], False)])
    assert site.events(export).count("prepared") == 1


def test_a_broken_transfer_earns_a_new_link_and_a_lost_file_a_new_export(make_site, in_store):
    site = make_site(shop.SCHEMA + LARGE_USER, **QUICK, **in_store).start()
    owner = site.sign_in(subjects=["user:3"])
    export = owner.ready(id="3")
    with Download(owner, export) as download:
        download.read_up_to(100_000)
        download.reset_on_closing()
    owner.wait(export, link="broken")
    link = owner.post(f"/api/exports/{export['id']}/new-link").json()["download_url"]
    assert sha256(owner.download(link).content) == export["sha256"]

    lost = owner.ready(id="3")
    with stores_of(site) as stores:
        stores.current.delete(site.row(lost["id"])["file_name"])
    assert owner.download(lost).json()["type"].endswith(":damaged")
    assert len(owner.get("/api/exports").json()) == 3


def test_a_store_that_goes_away_in_mid_download_is_no_damage(make_site):
    site = make_site(shop.SCHEMA + LARGE_USER, store="postgres", storage_key=KEY)
    role = grant_roles(site)["web"]
    site.start_worker()
    site.start_web(database_url=url_of(site, role))
    owner = site.sign_in(subjects=["user:3"])
    export = owner.ready(id="3")
    with Download(owner, export) as download, suppress(ConnectionError):
        site.sql(f"REVOKE SELECT ON provibr.stored_pieces FROM {role}")
        download.read_up_to(export["size"])
    assert len(download.content) < export["size"]
    assert owner.wait(export, link="broken")["may_renew_link"]
    assert "provibr grants" in site.web.log and site.row(export["id"])["damaged_at"] is None


def test_without_the_extra_a_bucket_is_refused_with_the_remedy(site, s3):
    script = "import sys; sys.modules['boto3'] = None; from provibr.cli import main; main()"
    command = [sys.executable, "-c", script]
    worker = site.spawn("worker", command=command, store=s3.new_url(), storage_key=KEY)
    assert worker.wait(60) == 1 and "pip install 'provibr[s3]'" in worker.log


def test_a_copy_that_cannot_be_saved_costs_no_export(site):
    request = ("request", "user", 1, "--requester=owner")
    assert "--output needs --wait" in site.run(*request, "--output=a.zip").stderr
    assert "cannot write in absent" in site.run(*request, "--wait", "--output=absent/a").stderr
    assert site.sql("TABLE provibr.exports") == []
