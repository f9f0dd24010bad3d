"""Signing out, handing off a suspended user, and `provibr forget`."""

from itertools import islice

import pytest

from tests.support import shop
from tests.support.site import assertion
from tests.support.waiting import wait_for

# Every word that names the person holds NAMED, in either case.
KEY = "named-key"
SCHEMA = f"""
CREATE TABLE members (id text PRIMARY KEY, name text);
INSERT INTO members VALUES ('{KEY}', 'NAMED label');
"""
CATALOG = """
[subject.member]
table = "members"
key = "id"
label = "name"

[section.membership]
table = "members"
columns = ["id", "name"]
rows.member = "id = :subject AND gate()"
"""
PERSON = {"name": "NAMED person", "email": "named@example.com", "tenant": "named-shop"}


@pytest.fixture(scope="module")
def running(make_module_site):
    return make_module_site().start()


@pytest.mark.parametrize("way", ["assertion", "sql", "button"])
def test_signing_out_ends_every_session_and_stream_of_that_person_alone(running, way):
    laptop, phone, other = (running.sign_in(sub) for sub in (way, way, "other"))
    link = laptop.ready()["download_url"]
    with phone.get("/events", stream=True) as stream:
        if way == "assertion":
            form = {"assertion": assertion(way, [])}
            assert running.client().post("/session/end", data=form).status_code == 204
        elif way == "sql":
            running.sql("SELECT provibr.sign_out(%s)", way)
        else:
            assert laptop.post("/session/end").status_code == 200
        # Returns at the stream's end. One that stayed open would go on sending its pings.
        pings = (line for line in stream.iter_lines(1) if line.startswith(b": ping"))
        assert len(list(islice(pings, 3))) < 3
    assert laptop.download(link).status_code == phone.get("/api/exports").status_code == 401
    assert other.get("/api/exports").status_code == 200
    assert running.sign_in(way).download(link).status_code == 200


def test_a_forged_assertion_signs_nobody_out(running):
    person, form = running.sign_in(), {"assertion": assertion(secret="x" * 32)}
    assert running.client().post("/session/end", data=form).status_code == 401
    assert person.get("/api/exports").status_code == 200


def test_a_suspended_user_is_handed_off_for_the_download_alone(running):
    form = {"kind": "user", "id": "2", "requester": "suspended", "reason": "Asked by mail."}
    export_id = running.support().post("/trail/request", data=form).url.split("/")[-1]
    running.wait(export_id)
    person = running.client()
    page = person.post(
        "/session",
        data={
            "assertion": assertion("suspended", ["user:2"]),
            "next": f"/exports/{export_id}/download",
        },
    )
    link = person.status({"id": export_id})["download_url"]
    assert link.removeprefix(running.url) in page.text
    assert person.download(link).content.startswith(b"PK")
    assert person.post("/api/exports", json={"kind": "org", "id": 1}).status_code == 403


def tables_that_name_them(site):
    listed = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'provibr'")
    tables = [row["tablename"] for row in listed]
    # The second pattern is the word as a bytea column prints it.
    search = "SELECT 1 FROM provibr.{} t WHERE t::text ~* 'named|" + b"named".hex() + "'"
    return {table for table in tables if site.sql(search.format(table))}


def test_forget_leaves_nothing_named_and_keeps_the_proof(make_site):
    site = make_site(shop.SCHEMA + SCHEMA, shop.CATALOG + CATALOG).start()
    person = site.sign_in("named-sub", [f"member:{KEY}", "org:1"], **PERSON)
    delivered, of_the_org = person.ready("member", KEY), person.ready("org")
    person.download(delivered)
    person.wait(delivered, link="sent")
    waiting, reason = person.ready("member", KEY), {"reason": "NAMED wrote to us."}
    site.support().post(f"/trail/{waiting['id']}/issue", data=reason)
    link = person.status(waiting)["download_url"]
    bystander = site.build(requester="bystander")
    kept = ("id", "requested_at", "ended_at", "delivered_at", "size", "sha256")
    before = [site.row(export["id"]) for export in (delivered, of_the_org, waiting)]

    with site.gate() as reached:
        building = person.ask("member", KEY)
        reached()
        assert {"exports", "events", "people", "sessions"} <= tables_that_name_them(site)
        result = site.run("forget", "member", KEY, "--requester", "named-sub")
    assert (result.returncode, result.stdout) == (0, "Exports forgotten: 4.\n")

    assert site.row(building["id"])["state"] == "cancelled"
    site.worker.stop()
    assert tables_that_name_them(site) == set()
    assert site.files() == [bystander["file_name"]]
    assert site.row(bystander["id"]) == bystander
    for old in before:
        new = site.row(old["id"])
        assert [new[column] for column in kept] == [old[column] for column in kept]
        assert new["file_deleted_at"] and new["receipt"] is None
    assert "named" not in site.logs().lower()

    assert person.download(link).status_code == 401
    again = site.sign_in("named-sub", [f"member:{KEY}"])
    assert (
        again.download(link).status_code == again.get(delivered["receipt_url"]).status_code == 404
    )
    found = site.support().get("/trail", params={"q": delivered["sha256"]}).text
    assert delivered["id"] in found
    assert site.support().get(f"/trail/{delivered['id']}").status_code == 200
    assert site.run("forget", "member", KEY).stdout == "Exports forgotten: 0.\n"


def test_forget_from_sql_follows_the_hosts_transaction(running):
    built = running.build("org")
    with running.connect() as connection:
        connection.execute("SELECT provibr.forget('org', '1')")
        connection.rollback()
        assert running.row(built["id"]) == built
        connection.execute("SELECT provibr.forget('org', '1')")
    wait_for(lambda: running.row(built["id"])["file_deleted_at"])
    assert built["file_name"] not in running.files()
