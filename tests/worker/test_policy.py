"""What a starting worker changes for the whole deployment."""

import socket
from datetime import timedelta

import pytest

from provibr.config.settings import Settings
from provibr.db import connect
from provibr.proof.signature import SigningKey
from provibr.store.directory import DirectoryStore
from provibr.worker.start import default_directory_problem
from tests.support.roles import grant_roles, url_of
from tests.support.stores import KEY, OTHER_KEY

POLICY = "SELECT file_ttl::text, link_ttl::text, webhook FROM provibr.policy"


@pytest.fixture
def webhook():
    with socket.create_server(("127.0.0.1", 0)) as host:
        yield {"webhook_url": f"http://127.0.0.1:{host.getsockname()[1]}", "webhook_secret": KEY}


def test_a_worker_changes_only_what_it_was_given(site, webhook):
    terms = "SELECT link_ttl, file_ttl, trail_ttl, daily_limit, max_attempts FROM provibr.policy"
    assert list(site.sql(terms)[0].values()) == [*map(timedelta, (1, 7, 90)), 5, 5]
    site.start_worker(file_ttl="2d", **webhook).stop()
    export = site.queue()
    casual = site.start_worker(link_ttl="1h")
    site.wait(export)
    assert site.sql(POLICY) == [{"file_ttl": "2 days", "link_ttl": "01:00:00", "webhook": True}]
    assert "PROVIBR_LINK_TTL is stored as 1:00:00. It was 1 day." in casual.log
    assert "leaves each webhook to one that has it" in casual.log
    waiting = site.sql("SELECT channel FROM provibr.notices WHERE export_id = %s", export)
    assert waiting == [{"channel": "webhook"}]

    turned_off = site.run("worker", "--drain", webhook_url="off")
    assert site.sql(POLICY) == [{"file_ttl": "2 days", "link_ttl": "01:00:00", "webhook": False}]
    assert "PROVIBR_WEBHOOK_URL is stored as off. It was on." in turned_off.stderr


def test_a_worker_takes_no_default_that_is_not_the_deployments(make_site):
    site = make_site(storage_key=KEY)
    site.start_worker().stop()
    export = site.queue()
    casual = site.run("worker", signing_key=None, export_dir=None, storage_key=None)
    assert casual.returncode == 1
    for named in ("PROVIBR_SIGNING_KEY", str(site.exports), "PROVIBR_STORAGE_KEY"):
        assert named in casual.stderr.partition("Error:")[2]
    assert "does not exist" in site.run("worker", signing_key="further").stderr
    assert not (site.folder / "further").exists()
    assert (len(site.sql("TABLE provibr.signing_keys")), site.row(export)["state"]) == (1, "queued")

    SigningKey.create(site.folder / "further")
    assert "A further signing key" in site.start_worker(signing_key="further").log


@pytest.mark.long
def test_of_first_workers_that_start_at_once_only_one_makes_a_key(site):
    workers = [site.spawn("worker", "--drain", signing_key=f"key-{n}") for n in range(3)]
    assert sorted(worker.wait(60) for worker in workers) == [0, 1, 1]
    assert len(site.sql("TABLE provibr.signing_keys")) == len(list(site.folder.glob("key-*"))) == 1


@pytest.mark.long
def test_a_storage_key_is_changed_only_with_the_old_one_or_by_giving_its_archives_up(make_site):
    site = make_site(storage_key=KEY)
    lost = site.build()["id"]
    site.worker.stop()
    refused = site.run("worker", storage_key=OTHER_KEY)
    assert (refused.returncode, "`provibr reset-storage-key`" in refused.stderr) == (1, True)
    assert "lacks the deployment's key" in site.run("doctor", storage_key=OTHER_KEY).stdout

    kept = site.queue(id=2)
    assert site.run("worker", "--drain", storage_key=f"{OTHER_KEY},{KEY}").returncode == 0
    assert site.run("worker", storage_key=KEY).returncode == 1
    reset = site.run("reset-storage-key", "--yes", storage_key=OTHER_KEY)
    assert "Archives that will be deleted: 1." in reset.stdout
    assert site.run("worker", "--drain", storage_key=OTHER_KEY).returncode == 0
    assert ["file_deleted" in site.events(export) for export in (lost, kept)] == [True, False]

    assert site.run("reset-storage-key", "--yes", storage_key=None).returncode == 0
    site.start_worker(storage_key=None)
    assert site.build()["wrapped_key"] is None


@pytest.mark.long
def test_a_default_directory_that_the_deployment_has_left_is_not_its_own(site):
    site.build()
    site.worker.stop()
    moved = site.start_worker(store="postgres", storage_key=KEY)
    settings = Settings(signing_key=site.settings["signing_key"], storage_key=KEY)

    def assert_refused():
        with connect(site.database_url, "") as state:
            problem = default_directory_problem(state, settings, DirectoryStore(site.exports))
        assert problem.endswith("Name the deployment's store: postgres.")

    assert_refused()
    site.wait(site.queue())
    moved.stop()
    assert_refused()


def test_a_worker_with_the_grants_of_an_earlier_version_fails_no_export(site):
    role, export = grant_roles(site)["worker"], site.queue()
    site.sql(f"REVOKE EXECUTE ON FUNCTION provibr.publish_export FROM {role}")
    refused = site.run("worker", "--drain", database_url=url_of(site, role))
    assert "lacks EXECUTE on publish_export. Apply the SQL that `provibr grants`" in refused.stderr
    assert (refused.returncode, site.row(export)["state"]) == (1, "queued")


def test_web_with_the_grants_of_an_earlier_version_does_not_start(site):
    role = grant_roles(site)["web"]
    site.sql(f"REVOKE EXECUTE ON FUNCTION provibr.use_session FROM {role}")
    refused = site.run("web", "--port", site.port, database_url=url_of(site, role))
    assert (refused.returncode, "use_session" in refused.stderr) == (1, True)
