"""Promises 1 to 4."""

import json
import sys

import psycopg

from tests.support import shop
from tests.support.waiting import wait_for


def jobs(site):
    export = "(args ->> 'export_id')::uuid AS id"
    return site.sql(f"SELECT {export} FROM provibr.procrastinate_jobs WHERE task_name = 'build'")


def test_1_an_export_goes_through_four_stages(site):
    export = site.queue()
    assert site.row(export)["state"] == "queued"
    with site.connect() as holder:
        with site.gate() as reached:
            site.start_worker()
            reached()
            assert site.row(export)["state"] == "collecting"
            holder.execute("LOCK provibr.signing_keys")
        wait_for(lambda: site.row(export)["state"] == "packaging")
    assert site.wait(export)["state"] == "ready"
    assert site.events(export)[:4] == ["requested", "started", "packaging", "prepared"]


def test_1_a_failure_has_our_reason_and_never_the_message_of_postgres(make_site):
    quoting = "rows.user = \"user_id = :subject AND (item || '')::int > id\""
    site = make_site(catalog=shop.CATALOG.replace('rows.user = "user_id = :subject"', quoting))
    client = site.start().sign_in()
    export = client.wait(client.ask())
    assert export["state"] == "failed"
    assert (export["reason"]["section"], export["reason"]["sqlstate"]) == ("orders", "22P02")
    stored = site.sql("SELECT e::text, v::text FROM provibr.exports e, provibr.events v")
    for text in (json.dumps(export), client.get("/").text, site.logs(), str(stored)):
        assert "VALUE-" not in text
        assert "invalid input" not in text
    assert site.files() == []


def test_1_a_cancelled_export_stops_reading_and_leaves_nothing(running):
    client = running.sign_in()
    with running.gate() as reached:
        export = client.ask()
        ((reader,),) = reached()
        assert client.post(f"/api/exports/{export['id']}/cancel").status_code == 202
        wait_for(lambda: not running.sql("SELECT 1 FROM pg_stat_activity WHERE pid = %s", reader))
        running.worker.wait_for_log("dropped")
    now = client.status(export)
    assert (now["state"], now["reason"]["code"]) == ("cancelled", "cancelled")
    assert running.files() == []


def test_2_nothing_is_built_without_a_worker(site):
    site.start_web()
    from_api = site.sign_in("by-api").ask()["id"]
    command = site.spawn("request", "user", "1", "--requester", "by-command", "--wait", "--json")
    command.wait_for_log("No worker is alive")
    site.queue(requester="by-sql")
    assert [row["state"] for row in site.sql("SELECT state FROM provibr.exports")] == ["queued"] * 3
    assert len(jobs(site)) == 3

    assert site.run("worker", "--drain").returncode == 0
    assert command.wait(60) == 0
    printed = json.loads(command.log.splitlines()[-1])
    assert printed["file"] == str(site.file(printed))
    assert site.events(printed["id"]) == site.events(from_api)
    assert len(site.files()) == 3


def test_3_row_and_job_commit_together(site):
    with site.connect() as connection:
        connection.execute("SELECT provibr.request_export('user', '1', 'owner')")
        connection.rollback()
    assert (site.sql("SELECT 1 FROM provibr.exports"), jobs(site)) == ([], [])
    export = site.queue()
    assert jobs(site) == [{"id": export}]


def test_3_a_worker_needs_no_tick_to_pick_a_job(make_site):
    site = make_site(tick="60m")
    assert site.build()["state"] == "ready"


def test_3_a_worker_finds_an_export_whose_notification_was_lost(make_site):
    site = make_site(tick="60m")
    site.sql("DROP FUNCTION provibr.procrastinate_notify_queue_job_inserted_v1 CASCADE")
    assert [site.build()["state"] for _ in range(2)] == ["ready"] * 2


def test_4_the_worker_runs_with_the_web_code_absent(site):
    export = site.queue()
    without_web = (
        "import sys; sys.modules['provibr.web'] = sys.modules['aiohttp'] = None;"
        "from provibr.cli import main; main()"
    )
    worker = site.spawn(
        "worker", "--drain", command=[sys.executable, "-c", without_web], secret=None
    )
    assert worker.wait(60) == 0, worker.log
    assert site.row(export)["state"] == "ready"


def test_4_web_needs_no_catalog_key_or_source(make_site, database):
    site = make_site(source_url=database, row_cap=3)
    export = site.build(requester="owner")
    site.worker.stop()
    site.catalog.unlink()
    site.settings["signing_key"].unlink()
    site.start_web(source_url=psycopg.conninfo.make_conninfo(database, dbname="gone"))
    client = site.sign_in()
    receipt = client.get(f"/exports/{export['id']}/receipt").text
    assert "Your orders" in receipt
    assert "One row per probe that we sent." in receipt
    assert client.download(client.status(export)).status_code == 200
    assert not site.settings["signing_key"].exists()


def test_4_the_command_checks_the_subject_and_the_api_fails_it(running):
    client = running.sign_in(subjects=["robot:1", "user:99", "user:one"])
    for kind, key, code, words in (
        ("robot", "1", "unknown_kind", "Use one of: user, org"),
        ("user", "99", "unknown_subject", "No user has this key"),
        ("user", "one", "bad_key", "not a valid integer"),
    ):
        result = running.run("request", kind, key, "--requester", "command")
        assert result.returncode == 1
        assert words in result.stderr
        assert len(result.stderr.splitlines()) == 1
        assert client.wait(client.ask(kind, key))["reason"]["code"] == code
    assert running.sql("SELECT 1 FROM provibr.exports WHERE requester = 'command'") == []


def test_wait_exits_1_when_the_export_fails(site):
    site.sql("ALTER TABLE orders DROP COLUMN price")
    site.start_worker()
    result = site.run("request", "user", "1", "--requester", "owner", "--wait", "--json")
    assert (result.returncode, json.loads(result.stdout)["state"]) == (1, "failed")
    assert "orders.price does not exist" in result.stderr
