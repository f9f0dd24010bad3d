"""Holds and forgets are logged, and `provibr repeat` does again those that a restore has lost."""

import gzip
import hashlib
import json

import pytest

from tests.support.copies import clone, copy_site
from tests.support.waiting import wait_for

HOLD = "SELECT provibr.place_hold(%s, 'agent', 'Named wrote')"
LIFT = "SELECT provibr.lift_hold(provibr.hold_on(%s), 'agent', 'Named wrote')"
PEOPLE = ("named-early", "named-held", "named-lifted", "named-twice", "named-newcomer")


@pytest.fixture(scope="module")
def site(make_module_site, new_database):
    """It has a backup, and a log from before and after that."""
    site = make_module_site(log_level="error")
    site.sql("SELECT provibr.record_key_form('guest', 'caseless')")
    site.sql("SELECT provibr.forget('guest', 'named-returner')")
    site.sql(HOLD, "named-early")
    site.sql(HOLD, "named-lifted")
    subjects = ("Named-by-sql", "named-by-command", "named-returner", "bystander")
    site.exports_of = {key: site.queue("guest", key, f"sub of {key}") for key in subjects}
    site.exports_of["org"] = site.queue("org", "1", "sub of named-by-command")
    site.queue(requester="named-held")
    site.backup = clone(site, new_database)

    worker = site.spawn("worker")
    site.sql("SELECT provibr.forget('guest', 'NAMED-BY-SQL')")
    site.run("forget", "guest", "named-by-command", "--requester", "sub of named-by-command")
    for statement, who in (
        *((HOLD, "named-held"), (HOLD, "named-newcomer"), (LIFT, "named-lifted")),
        *((HOLD, "named-twice"), (LIFT, "named-twice")),
    ):
        site.sql(statement, who)
    with site.connect() as host:
        host.execute("SELECT provibr.forget('guest', 'bystander')")
        host.rollback()
    # What a job has missed is the sweep's.
    cron = site.run("expire")
    wait_for(lambda: not site.sql("TABLE provibr.unlogged_journal"))
    worker.stop()
    site.lines = [line for line in (worker.log + cron.stderr).splitlines() if "repeat:" in line]
    yield site
    new_database.drop(site.backup)


@pytest.fixture
def restored(site, make_site, new_database):
    url = new_database(f"TEMPLATE {site.backup.split('/')[3].split('?')[0]}")
    yield copy_site(site, make_site, url)
    new_database.drop(url)


def repeat(site, *logs):
    paths = [site.folder / f"{number}.log" for number in range(len(logs))]
    for path, log in zip(paths, logs, strict=True):
        path.write_bytes(log)
    return site.run("repeat", *paths)


def on_hold(site):
    return [who for who in PEOPLE if site.sql("SELECT provibr.hold_on(%s) AS id", who)[0]["id"]]


def test_the_log_names_nobody(site):
    log = "".join(site.lines)
    assert len(site.lines) >= 10
    assert "named" not in log.lower() and hashlib.sha256(b"named-held").hexdigest() not in log


def test_only_what_was_lost_is_repeated_and_only_once(site, restored):
    # Newest first, as a service's export has it, and in the forms that logs are saved in.
    lines = [json.dumps({"message": line}) + "\r\n" for line in reversed(site.lines)]
    logs = [gzip.compress("".join(lines[:4]).encode()), "".join(lines[3:]).encode("utf-16")]
    assert repeat(restored, *logs).stdout == (
        "Holds placed: 3. Holds lifted: 2. Forgets: 2. Already in the database: 3.\n"
    )
    assert on_hold(restored) == on_hold(site) == ["named-early", "named-held", "named-newcomer"]
    kept = [key for key, export in site.exports_of.items() if restored.row(export)["subject_id"]]
    assert kept == ["named-returner", "bystander"]
    assert repeat(restored, *logs).stdout.endswith("Forgets: 0. Already in the database: 10.\n")


def test_a_hold_placed_since_the_restore_is_not_lifted(site, restored):
    restored.sql(HOLD, "named-twice")
    assert repeat(restored, "\n".join(site.lines).encode()).returncode == 0
    assert "named-twice" in on_hold(restored)


def test_a_log_that_is_cut_short_is_an_error(site, restored):
    log = "\n".join(site.lines).encode()
    for broken, cause in ((gzip.compress(log)[:-20], "Cannot read"), (log[:-9], "cut short")):
        result = repeat(restored, broken)
        assert (result.returncode, cause in result.stderr) == (1, True)
    assert restored.sql("SELECT repeated_at FROM provibr.copies") == [{"repeated_at": None}]
