"""Deletions cost what they delete, and hold nothing else up."""

import os
import signal
import uuid

import pytest

from tests.support.faults import SHORT_LEASE, hold, published_once
from tests.support.waiting import wait_for

ASK = "SELECT provibr.ask_deletion(id) FROM provibr.exports WHERE id = ANY (%s)"
# A sweep may be among them, waiting for the row that a held deletion has.
HELD_DELETIONS = """
SELECT pid FROM pg_stat_activity
WHERE datname = current_database() AND wait_event_type = 'Lock' AND query ~ 'record_deletion'
"""


def test_a_deletion_looks_at_no_other_file(make_site):
    site = make_site(tick="60m")
    kept, asked = site.build(), site.build()
    # A sweep of everything would delete both.
    stray = site.exports / f"{uuid.uuid4()}-1.zip"
    stray.touch()
    os.utime(stray, (0, 0))
    site.sql("UPDATE provibr.exports SET file_expires_at = now() WHERE id = %s", kept["id"])
    site.sql(ASK, [asked["id"]])
    wait_for(lambda: not site.sql("TABLE provibr.procrastinate_jobs"))
    assert site.events(asked["id"])[-1] == "file_deleted"
    assert site.files() == sorted([kept["file_name"], stray.name])


@pytest.mark.long
@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=lambda fault: fault.name)
def test_recovery_does_not_wait_behind_deletions(make_site, fault):
    site = make_site(**SHORT_LEASE)
    files = [site.build()["id"] for _ in range(8)]
    with hold(site, "deletion"):
        with site.gate() as reached:
            export, doomed = site.queue(), site.worker
            reached()
            site.start_worker()
            site.sql(ASK, files)
            wait_for(lambda: len(site.sql(HELD_DELETIONS)) == 4)
            doomed.send_signal(fault)
            wait_for(lambda: site.row(export)["attempt"] == 2, 20)
        assert site.wait(export)["state"] == "ready"
        assert not any(site.row(file)["file_deleted_at"] for file in files)
    published_once(site, export)
    wait_for(lambda: all(site.row(file)["file_deleted_at"] for file in files))
