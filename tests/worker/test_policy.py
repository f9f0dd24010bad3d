"""What a starting worker changes for the whole deployment."""

import socket

import pytest

from tests.support.stores import KEY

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
