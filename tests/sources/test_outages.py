import os
import signal
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest

from tests.support.archive import Archive
from tests.support.closing import database_closed
from tests.support.sources import make_shop, run_in, whole

DESK_IS_DOWN = [
    {"kind": "unavailable", "source": "desk", "sections": ["tickets", "replies", "calls"]}
]


def case_of(site, export):
    statement = "SELECT c.* FROM provibr.cases c JOIN provibr.exports e ON e.case_id = c.id"
    return site.sql(f"{statement} WHERE e.id = %s", export["id"])[0]


def test_the_rest_is_delivered_and_asking_again_costs_no_turn(make_site, database, cluster):
    site = make_shop(make_site, database, max_attempts=2, daily_limit=1).start()
    client = site.sign_in()
    with database_closed(SimpleNamespace(database_url=database), cluster):
        first = client.ready()
    assert first["open_checks"] == DESK_IS_DOWN and site.events(first["id"]).count("retried") == 1
    card = client.get(f"/exports/{first['id']}").text
    assert "Your tickets: the system that holds this did not answer" in card
    assert "ask again later" in card and card.count(f"/exports/{first['id']}/again") == 1
    assert "PROVIBR_SOURCE_URL_DESK" not in card
    assert "PROVIBR_SOURCE_URL_DESK" in site.support().get(f"/trail/{first['id']}").text

    archive = Archive(client.download(first).content)
    assert len(archive.rows("orders")) == 5 and not archive.envelope["complete"]
    assert "ask again" in archive.envelope["what_to_do"]
    assert "Your tickets" in archive.read("README.html").decode()
    client.wait(first, link="sent")
    assert case_of(site, first)["ended_at"] is None

    second = client.ready()
    assert second["open_checks"] == [] and case_of(site, second)["id"] == case_of(site, first)["id"]
    client.download(second)
    client.wait(second, link="sent")
    assert case_of(site, first)["ended_at"]
    assert client.post("/api/exports", json={"kind": "user", "id": "1"}).status_code == 429


def test_a_database_that_breaks_off_midway_leaves_nothing_of_itself(make_site, database):
    site = make_shop(make_site, database, max_attempts=1)
    gated = site.catalog.read_text().replace("number = :subject", "number = :subject AND gate()")
    site.catalog.write_text(gated)
    site.start_worker()
    with site.gate(database) as reached:
        export_id = site.queue()
        ((pid,),) = reached()
        run_in(database, f"SELECT pg_terminate_backend({pid})")
        row = site.wait(export_id)
    assert row["open_checks"] == DESK_IS_DOWN
    archive = Archive(site.file(row).read_bytes())
    assert b"VALUE-ticket" not in archive.everything() and len(archive.rows("orders")) == 5
    assert site.files() == [row["file_name"]]


@pytest.mark.long
def test_a_database_that_freezes_is_down(make_site, database):
    site = make_shop(make_site, database, max_attempts=1, statement_timeout="3s")
    gated = site.catalog.read_text().replace("number = :subject", "number = :subject AND gate()")
    site.catalog.write_text(gated)
    site.start_worker()
    with site.gate(database) as reached:
        export_id = site.queue()
        ((pid,),) = reached()
        os.kill(pid, signal.SIGSTOP)
        try:
            row = site.wait(export_id)
        finally:
            os.kill(pid, signal.SIGCONT)
    assert row["open_checks"] == DESK_IS_DOWN
    assert "stopped answering" in row["contents"]["outages"][0]


@pytest.mark.long
def test_another_database_is_not_blamed_when_the_main_one_goes(make_site, database):
    site = make_shop(make_site, database, max_attempts=1)
    role = f"reader_{site.port}"
    site.sql(f"CREATE ROLE {role} LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}")
    # The pattern takes a question to the main database, while the desk is being planned.
    text = site.catalog.read_text().replace("number = :subject", "number ILIKE :subject")
    opt_in = '[source.desk]\nrow_security.user.settings."desk.gate" = "gate()"'
    site.catalog.write_text(text.replace("[source.desk]", opt_in))
    site.start_worker(source_url=site.database_url.replace("postgres@", f"{role}@"))
    with site.gate(database) as reached:
        export_id = site.queue()
        reached()
        site.sql(f"ALTER ROLE {role} NOLOGIN")
    assert site.wait(export_id)["reason"]["code"] == "source_unavailable"


@pytest.mark.long
def test_the_main_source_being_down_still_fails_the_export(make_site, database, handler, cluster):
    site = make_shop(make_site, handler=handler, source_url=database, max_attempts=1)
    site.start_worker()
    with database_closed(SimpleNamespace(database_url=database), cluster):
        assert site.build()["reason"]["code"] == "source_unavailable"
    assert handler.asked == []


@pytest.mark.long
@pytest.mark.parametrize("form", ["seconds", "date"])
def test_a_retry_waits_as_long_as_it_is_asked_to(make_site, handler, form):
    site = make_shop(make_site, handler=handler)
    site.start_worker()
    until = datetime.now(UTC) + timedelta(seconds=3 if form == "seconds" else 5)
    until = until.replace(microsecond=0)
    wait = 3 if form == "seconds" else format_datetime(until, usegmt=True)
    handler.answers[:] = [whole(b"", 429, Retry_After=wait)]
    row = site.build()
    assert row["open_checks"] == [] and row["attempts_lost"] == 0
    assert datetime.fromisoformat(handler.asked[1]["timestamp"]) >= until


@pytest.mark.long
def test_asked_to_wait_for_long_it_goes_ahead_without_calling_again(make_site, handler):
    site = make_shop(make_site, handler=handler)
    handler.answers[:] = [whole(b"", 503, Retry_After=3600)]
    assert site.build()["open_checks"][0]["kind"] == "unavailable" and len(handler.asked) == 1


@pytest.mark.long
def test_a_full_copy_that_lacks_a_source_leaves_the_full_copy_owed(make_site, handler):
    site = make_shop(make_site, handler=handler, row_cap=2, max_attempts=1, daily_limit=1)
    site.build(requester="owner")
    handler.answers[:] = [whole(b"", 503)]
    assert site.build(requester="owner", full=True)["open_checks"][0]["kind"] == "unavailable"
    assert site.build(requester="owner", full=True)["open_checks"] == []
