"""Promises 25 to 27. tests/worker/notices/ has promise 24."""

import os
import uuid
from datetime import timedelta

import psycopg
import pytest

from tests.support.waiting import wait_for

SOURCE = "SELECT (SELECT json_agg(o) FROM orders o) AS o, (SELECT json_agg(u) FROM users u) AS u"


def test_25_and_26_the_deadlines_are_7_and_90_days(running):
    client = running.sign_in(subjects=["user:1", "user:99"])
    export = client.ready()
    row = running.row(export["id"])
    assert row["file_expires_at"] - row["ended_at"] == timedelta(days=7)
    assert row["trail_expires_at"] - row["ended_at"] == timedelta(days=90)
    client.download(export)
    row = running.row(export["id"])
    assert row["trail_expires_at"] - row["handed_over_at"] == timedelta(days=90)
    failed = running.wait(client.ask("user", "99")["id"])
    assert failed["trail_expires_at"] - failed["ended_at"] == timedelta(days=90)


def test_25_and_26_the_worker_removes_the_file_and_later_the_trail(make_site):
    site = make_site(tick="1s", file_ttl="1s")
    before = site.sql(SOURCE)
    export = site.build()["id"]
    wait_for(lambda: "file_deleted" in site.events(export))
    assert site.files() == []
    site.sql("UPDATE provibr.exports SET trail_expires_at = now()")
    wait_for(lambda: not site.sql("SELECT 1 FROM provibr.exports"))
    assert site.sql("SELECT 1 FROM provibr.events UNION SELECT 1 FROM provibr.links") == []
    assert site.sql(SOURCE) == before


def test_25_stray_files_go_and_others_stay(site):
    kept = site.file(site.build()).name
    with site.gate() as reached:
        building = site.queue()
        reached()
        strays = [f"{building}-0.zip.part", f"{uuid.uuid4()}-1.zip", "old.part"]
        others = ["fresh.part", "notes.txt", f"{uuid.uuid4()}-1.zip"]
        for name in strays + others:
            (site.exports / name).touch()
        for name in (*strays[1:], "notes.txt", f"{building}-1.zip.part"):
            os.utime(site.exports / name, (0, 0))
        assert site.run("expire").returncode == 0
        assert site.files() == sorted([kept, f"{building}-1.zip.part", *others])
    assert site.wait(building)["state"] == "ready"


def test_25_a_sweep_of_another_database_leaves_the_files_alone(site, make_site):
    site.build()
    assert make_site().run("expire", export_dir=site.exports).returncode == 0
    assert len(site.files()) == 1


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM provibr.events",
        "UPDATE provibr.events SET kind = 'prepared'",
        "UPDATE provibr.events SET detail = '{}'",
        "TRUNCATE provibr.exports CASCADE",
        "DELETE FROM provibr.exports",
    ],
)
def test_26_nothing_else_removes_anything_from_the_trail(site, statement):
    site.queue()
    with pytest.raises(psycopg.errors.RaiseException, match="append-only"):
        site.sql(statement)


def test_27_deadlines_hold_with_no_sweep_by_the_clock_of_the_database(make_site):
    site = make_site(file_ttl="1s", trail_ttl="1h", tick="60m")
    export = site.queue()
    site.run("worker", "--drain")
    site.start_web()
    client, support = site.sign_in(), site.support()
    wait_for(lambda: client.status({"id": export})["link"] == "expired")
    assert client.get(f"/exports/{export}/download").status_code == 410
    assert support.post(f"/trail/{export}/issue", data={"reason": "Late"}).status_code == 409

    assert str(export) in support.get("/trail").text
    site.sql("UPDATE provibr.exports SET trail_expires_at = now()")
    assert str(export) not in support.get("/trail").text + client.get("/").text
    assert client.get(f"/exports/{export}/receipt.json").status_code == 404
    assert support.get(f"/trail/{export}").status_code == 404


def test_the_daily_limit_says_when_it_lifts_and_failures_do_not_count(make_site):
    site = make_site(daily_limit=2).start()
    client = site.sign_in()
    site.sql("ALTER TABLE orders RENAME price TO cost")
    assert [client.wait(client.ask())["state"] for _ in range(3)] == ["failed"] * 3
    site.sql("ALTER TABLE orders RENAME cost TO price")
    with site.gate():
        first = client.ask()
        assert client.ask()["id"] == first["id"]
    client.wait(first)
    client.ready()

    refused = client.post("/api/exports", json={"kind": "user", "id": "1"})
    lifts_at = site.row(first["id"])["requested_at"] + timedelta(hours=24, seconds=1)
    assert refused.status_code == 429
    assert refused.json()["lifts_at"] == lifts_at.isoformat(timespec="seconds")
    assert 86_000 < int(refused.headers["Retry-After"]) <= 86_402
    assert "You can ask again on" in client.get("/").text
    command = site.run("request", "user", "1", "--requester", "owner")
    assert (command.returncode, f"{lifts_at:%Y-%m-%d}" in command.stderr) == (1, True)
    assert site.sign_in("another").ready()

    site.sql("UPDATE provibr.exports SET requested_at = requested_at - interval '24 hours'")
    assert client.ready()
