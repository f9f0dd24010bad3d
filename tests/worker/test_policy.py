"""What a starting worker changes for the whole deployment."""

import socket

import pytest

from provibr.config.settings import Settings
from provibr.db import connect
from provibr.errors import SettingsError
from provibr.store.directory import DirectoryStore
from provibr.worker.policy import refuse_foreign_defaults
from tests.support.roles import grant_roles, url_of
from tests.support.stores import KEY, OTHER_KEY

POLICY = "SELECT file_ttl::text, link_ttl::text, webhook FROM provibr.policy"


@pytest.fixture
def webhook():
    with socket.create_server(("127.0.0.1", 0)) as host:
        yield {"webhook_url": f"http://127.0.0.1:{host.getsockname()[1]}", "webhook_secret": KEY}


def test_a_worker_that_drains_changes_only_what_it_was_given(site, webhook):
    site.start_worker(file_ttl="2d", **webhook).stop()
    export = site.queue()
    casual = site.run("worker", "--drain", link_ttl="1h")
    assert site.sql(POLICY) == [{"file_ttl": "2 days", "link_ttl": "01:00:00", "webhook": True}]
    assert "PROVIBR_FILE_TTL is not set, so the stored value stays: 2 days" in casual.stderr
    assert "PROVIBR_LINK_TTL is stored as 1:00:00. It was 1 day." in casual.stderr
    # The webhook waits for a worker that has its address.
    waiting = site.sql("SELECT channel FROM provibr.notices WHERE export_id = %s", export)
    assert waiting == [{"channel": "webhook"}]

    staying = site.start_worker()
    assert site.sql(POLICY) == [{"file_ttl": "7 days", "link_ttl": "1 day", "webhook": False}]
    assert "PROVIBR_WEBHOOK_URL is stored as off. It was on." in staying.log


def test_a_worker_that_drains_takes_no_default_that_is_not_the_deployments(make_site):
    site = make_site(storage_key=KEY)
    site.build()
    site.worker.stop()
    export = site.queue()
    casual = site.run("worker", "--drain", signing_key=None, export_dir=None, storage_key=None)
    assert casual.returncode == 1
    for named in ("PROVIBR_SIGNING_KEY", str(site.exports), "PROVIBR_STORAGE_KEY"):
        assert named in casual.stderr.partition("Error:")[2]
    assert "does not exist" in site.run("worker", "--drain", signing_key="mistyped").stderr
    assert (len(site.sql("TABLE provibr.signing_keys")), site.row(export)["state"]) == (1, "queued")


@pytest.mark.long
def test_a_worker_with_another_storage_key_drains_nothing_and_warns_if_it_stays(make_site):
    site = make_site(storage_key=KEY)
    site.build()
    site.worker.stop()
    export = site.queue()
    complaint = "PROVIBR_STORAGE_KEY lacks the key of the deployment's newest archive"
    assert complaint in site.run("worker", "--drain", storage_key=OTHER_KEY).stderr
    assert site.row(export)["state"] == "queued"
    assert site.run("worker", "--drain", storage_key=f"{OTHER_KEY},{KEY}").returncode == 0
    assert complaint in site.start_worker().log


@pytest.mark.long
def test_a_default_directory_that_the_deployment_has_left_is_not_its_own(site):
    site.build()
    site.worker.stop()
    moved = site.start_worker(store="postgres", storage_key=KEY)
    settings = Settings(signing_key=site.settings["signing_key"], storage_key=KEY)

    def assert_refused():
        with (
            connect(site.database_url, "") as state,
            pytest.raises(SettingsError, match=r"Name the deployment's store: postgres\.$"),
        ):
            refuse_foreign_defaults(state, settings, DirectoryStore(site.exports))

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
