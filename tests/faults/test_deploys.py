"""What changes under running processes: the catalog, the schema, the database's role, the clock."""

import sys
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.faults import jobs_ever, published_once, retries
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

# Valid, but for the line that takes the key out of the settings.
MASK = next(line for line in shop.CATALOG.splitlines() if line.startswith("mask.settings"))
PROFILE = shop.CATALOG[shop.CATALOG.index("[section.profile]") : shop.CATALOG.index(MASK)]
CUT_BEFORE_THE_MASK = shop.CATALOG.replace(PROFILE + MASK, "") + PROFILE
NEWER = "INSERT INTO provibr.migrations (name) VALUES ('provibr/999_newer')"
OTHER_FUNCTIONS = "UPDATE provibr.migrations SET name = name || '0' WHERE name LIKE 'definitions/%'"


def waiting_workers(site):
    return {row["waits_for"] for row in site.sql("SELECT waits_for FROM provibr.live_workers")}


def attempts(site):
    return {row["attempt"] for row in site.sql("SELECT attempt FROM provibr.exports")}


@pytest.mark.parametrize("text", ["", "[subject.user", None], ids=["empty", "cut", "gone"])
def test_exports_wait_while_the_catalog_is_invalid(site, text):
    site.start_worker()
    site.catalog.unlink() if text is None else site.catalog.write_text(text)
    exports = [site.queue(requester=f"person-{n}") for n in range(6)]
    wait_for(lambda: waiting_workers(site) == {"catalog_invalid"})
    assert attempts(site) == {0}
    assert site.worker.log.count("Exports wait for the catalog") == 1

    site.catalog.write_text(shop.CATALOG)
    for export in exports:
        published_once(site, export)
    assert attempts(site) == {1}
    wait_for(lambda: waiting_workers(site) == {None})


def test_a_catalog_in_mid_write_is_not_used(site):
    site.start_worker()
    with Path(site.catalog).open("w") as file:
        print(CUT_BEFORE_THE_MASK, file=file, flush=True)
        export = site.queue()
        wait_for(lambda: waiting_workers(site) == {"catalog_changing"})
        wait_for(
            lambda: site.sql("SELECT 1 FROM provibr.procrastinate_jobs WHERE status = 'doing'")
        )
        assert attempts(site) == {0}
        print(MASK, file=file)
    assert b"SECRET" not in published_once(site, export).everything()


def test_doctor_and_the_metrics_say_why_exports_wait(site):
    site.settings["metrics_token"] = token = "a-token-of-at-least-32-characters"
    site.start()
    site.catalog.write_text("")
    wait_for(lambda: waiting_workers(site) == {"catalog_invalid"})
    metrics = site.client().get("/metrics", headers={"Authorization": f"Bearer {token}"}).text
    assert "provibr_workers_with_invalid_catalog 1.0" in metrics
    assert "provibr_workers_with_changing_catalog 0.0" in metrics
    # As on another machine, whose own copy is sound.
    sound = site.folder / "sound.toml"
    sound.write_text(shop.CATALOG)
    doctor = site.run("doctor", catalog=sound)
    assert (doctor.returncode, "whose catalog is invalid: 1" in doctor.stdout) == (1, True)


@pytest.mark.parametrize("migration", [NEWER, OTHER_FUNCTIONS], ids=["tables", "functions"])
def test_processes_whose_schema_has_moved_on_answer_503_and_take_no_job(site, migration):
    owner = site.start().sign_in()
    applied = site.sql("SELECT array_agg(name) AS names FROM provibr.migrations")[0]["names"]
    with site.gate() as reached:
        running = site.queue()
        reached()
        site.sql(migration)
        for path in ("/healthz", "/", "/api/exports"):
            assert owner.get(path).status_code == 503
        queued = site.queue("org")
        site.worker.wait_for_log("The worker takes no job")
        wait_for(lambda: retries(site, running))
    assert not site.sql("SELECT 1 FROM provibr.live_workers")
    assert [site.row(export)["state"] for export in (running, queued)] == ["queued"] * 2
    assert "Another version of Provibr" in site.web.log

    # As when the deploy is rolled back.
    site.sql("DELETE FROM provibr.migrations")
    site.sql("INSERT INTO provibr.migrations (name) SELECT unnest(%s::text[])", applied)
    for export in (running, queued):
        published_once(site, export)
        assert site.row(export)["attempts_lost"] == 0
    assert owner.get("/healthz").status_code == 200


def test_a_draining_worker_whose_schema_has_moved_on_exits_1(site):
    with site.gate() as reached:
        site.queue()
        worker = site.spawn("worker", "--drain")
        reached()
        site.sql(NEWER)
        assert worker.wait(30) == 1
    assert "Another version of Provibr" in worker.log


def test_a_read_only_state_is_an_outage_like_any_other(site):
    owner = site.start().sign_in()
    with site.connect(autocommit=True) as admin:
        database = f"ALTER DATABASE {admin.info.dbname}"
        with site.gate() as reached:
            export = owner.ask()
            reached()
            admin.execute(f"{database} SET default_transaction_read_only = on")
            admin.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE application_name = 'provibr' AND datname = current_database()"
            )
            site.worker.wait_for_log("is read-only")
        for response in (
            owner.get("/"),
            owner.get("/healthz"),
            owner.post("/api/exports", json={"kind": "user", "id": "1"}),
        ):
            assert response.status_code == 503
        late = site.run("worker")
        assert (late.returncode, "Traceback" in late.stderr) == (1, False)
        admin.execute(f"{database} RESET default_transaction_read_only")
    published_once(site, export["id"])
    assert owner.download(owner.status(export)).status_code == 200
    assert (site.worker.poll(), site.web.poll()) == (None, None)


def test_the_tick_and_the_sweep_go_on_when_the_clock_is_set_back(site):
    is_set_back = site.folder / "set back"
    program = (
        "import os, time; real = time.time;"
        f"time.time = lambda: real() - 3600 * os.path.exists({str(is_set_back)!r});"
        "from provibr.cli import main; main()"
    )
    site.spawn("worker", command=[sys.executable, "-c", program])
    wait_for(lambda: jobs_ever(site) > 2)
    is_set_back.touch()
    earlier = (
        "SELECT task_name FROM provibr.procrastinate_periodic_defers"
        " WHERE defer_timestamp < extract(epoch FROM now()) - 3000 ORDER BY 1"
    )
    wait_for(lambda: [row["task_name"] for row in site.sql(earlier)] == ["expire", "tick"], 20)
    before = jobs_ever(site)
    wait_for(lambda: jobs_ever(site) > before + 4, 20)
