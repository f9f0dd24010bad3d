"""A copy that runs beside the original, with its store, its mail server and its webhook."""

import os
import time
import uuid
from contextlib import closing

import pytest

from tests.support.copies import clone, copy_site
from tests.support.receivers import WEBHOOK_SECRET, Mailbox, receiving_webhooks

DAY = 24 * 3600


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


@pytest.mark.long
def test_it_deletes_none_of_the_originals_files_before_their_term(site, make_site, new_database):
    inherited = site.build()
    site.worker.stop()
    both = site.queue(id="2")
    staging = copy_site(site, make_site, clone(site, new_database), file_ttl="1h")
    site.build(id="2")
    site.wait(both)
    site.worker.stop()
    (site.exports / f"{uuid.uuid4()}-1.zip.part").touch()
    for path in site.exports.iterdir():
        age(path, days=6)
    originals = {name: (site.exports / name).read_bytes() for name in site.files()}

    assert staging.run("worker", "--drain").returncode == 0
    assert (staging.row(both)["state"], len(site.files())) == ("ready", 5)
    forgot = [staging.run("forget", "user", key) for key in ("1", "2")]
    assert [("Files kept" in f.stdout, f.returncode) for f in forgot] == [(True, 0), (False, 0)]
    assert staging.run("expire").returncode == 0
    assert {name: (site.exports / name).read_bytes() for name in site.files()} == originals
    assert "file_deleted" not in staging.events(inherited["id"])

    staging.sql("UPDATE provibr.exports SET file_expires_at = now() WHERE state = 'ready'")
    for path in site.exports.iterdir():
        age(path, days=7.1)
    assert (staging.run("expire").returncode, site.files()) == (0, [])


@pytest.mark.long
def test_it_sends_nothing_that_it_inherited(make_site, new_database):
    with closing(Mailbox()) as mailbox, receiving_webhooks() as hooks:
        hooks.statuses.append(503)
        site = make_site(
            smtp_url=f"smtp://127.0.0.1:{mailbox.port}",
            mail_from="privacy@shop.example",
            public_url="http://127.0.0.1:1",
            webhook_url=f"http://127.0.0.1:{hooks.server_port}/",
            webhook_secret=WEBHOOK_SECRET,
            retry_delay="1h",
        )
        site.sql(
            "INSERT INTO provibr.people (sub, email, is_support, subjects, modules, labels)"
            " SELECT sub, sub || '@example.com', false, '{user:1}', '{}', '{}'"
            " FROM unnest('{ready,running,queued,new}'::text[]) sub"
        )
        ready = site.queue(requester="ready")
        assert site.run("worker", "--drain").returncode == 0
        running, queued = site.queue(requester="running"), site.queue(requester="queued")
        site.sql("SELECT provibr.claim_export(%s, 1)", running)
        site.sql(
            "INSERT INTO provibr.codes (address, expires_at)"
            " VALUES ('guest@example.com', now() + '9 minutes');"
            "UPDATE provibr.notices SET attempts = 0;"
            "UPDATE provibr.procrastinate_jobs SET scheduled_at = NULL"
        )
        assert len(site.sql("TABLE provibr.notices")) == 2
        mailbox.start()
        hooks.received.clear()

        staging = copy_site(site, make_site, clone(site, new_database))
        assert staging.run("worker", "--drain").returncode == 0
        assert (mailbox.envelopes, hooks.received) == ([], [])
        status = "SELECT link, attempts_lost FROM provibr.export_status WHERE id = %s"
        for export in (running, queued):
            assert staging.sql(status, export) == [{"link": "live", "attempts_lost": 0}]
            assert staging.events(export)[-1] == "notice_skipped"

        # What is done in the copy is told as ever.
        staging.queue(requester="new")
        staging.sql("SELECT provibr.issue_link(%s, 'agent', 'After the failover')", ready)
        assert staging.run("worker", "--drain").returncode == 0
        mailed = sorted(mail.rcpt_tos[0] for mail in mailbox.envelopes)
        assert (mailed, len(hooks.received)) == (["new@example.com", "ready@example.com"], 1)
