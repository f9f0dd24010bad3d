"""Links, holds and diagnoses, tried as support staff would."""

import re
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

import provibr
from tests.support.desk import Desk, alert, forms, listed_cases, text
from tests.support.waiting import held_up_by, wait_for

pytestmark = pytest.mark.long


@pytest.fixture
def client(desk):
    return desk.customer()


@pytest.fixture
def export(client):
    return client.ready("user", "2")


@pytest.mark.parametrize(
    ("action", "event"), [("issue", "link_issued"), ("revoke", "link_revoked")]
)
def test_a_form_sent_twice_acts_once_and_says_that_it_worked(desk, export, action, event):
    page = desk.get(f"/trail/{export['id']}")
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: desk.send(page, f"/{action}").status_code, range(2)))
    assert (answers, desk.site.events(export["id"]).count(event)) == ([200, 200], 1)


def test_a_stale_form_does_not_undo_a_colleagues_revoke(desk, client, export):
    path = f"/trail/{export['id']}"
    stale = desk.get(path)
    desk.send(path, "/issue")
    desk.send(path, "/revoke")
    assert desk.send(stale, "/issue").status_code == 409
    assert client.status(export)["link"] == "revoked"


def test_a_refused_reason_stays_in_its_own_form(desk, export):
    path = f"/trail/{export['id']}"
    assert "Give a reason" in alert(desk.send(path, "/revoke", reason="  "))
    page = desk.send(path, "/revoke", reason="x" * 501)
    assert [action for action, form in forms(page).items() if form["reason"]] == [f"{path}/revoke"]


def test_a_link_pasted_anywhere_loses_its_token(desk, export):
    link, path = export["download_url"], f"/trail/{export['id']}"
    noted = desk.send(path, "/revoke", reason=f"They sent {link} and say it leaked")
    assert "/download and say it leaked" in noted.text
    searches = [desk.get(f"/trail/{tab}", params={"q": link}) for tab in ("cases", "request")]
    assert listed_cases(searches[0]) == [desk.case_of(export)["id"]]
    for page in (noted, *searches):
        assert link.rsplit("/", 1)[1] not in page.url + page.text


def test_a_hold_stops_every_way_to_the_data_until_it_is_lifted(desk, client, export):
    site, path = desk.site, f"/trail/{export['id']}"
    before = desk.get(path)
    with site.gate():
        building = client.ask("user", "2")
        for _ in range(2):
            held = desk.send(before, "/holds", reason="Stolen")
    assert held.url.endswith(path) and site.events(export["id"]).count("hold_placed") == 1
    assert client.status(building)["state"] == "cancelled"
    assert client.download(export).status_code == 410
    refused = client.post(f"/api/exports/{export['id']}/again")
    assert (refused.status_code, refused.json()["type"]) == (403, "urn:provibr:problem:on_hold")
    drawer = text(client.get("/"))
    assert "we have paused" in drawer and "Try again" not in drawer
    assert not re.search("(?<!disabled)>Request a copy", client.get("/").text)
    with site.connect() as connection, pytest.raises(provibr.RequestRefused, match="on hold"):
        provibr.request_export(connection, "org", 1, client.sub)
    assert "Lift the hold first" in alert(desk.send(before, "/issue"))
    assert "Lift the hold first" in alert(desk.send(desk.confirming(client.sub), "/request"))
    assert (desk.diagnosis(export)[0], desk.case_of(export)["standing"]) == ("on_hold", "on_hold")
    assert desk.customer().ready("user", "2")

    for _ in range(2):
        assert desk.send(held, "/lift", reason="Recovered").status_code == 200
    assert re.search("“Stolen” Hold lifted [^“]*“Recovered”", text(desk.get("/trail/holds")))
    assert client.download(export).status_code == 410
    assert client.ready("user", "2")["download_url"]


def test_a_hold_catches_a_request_that_is_not_committed_yet(desk, client):
    with desk.site.connect() as connection, ThreadPoolExecutor() as pool:
        export = provibr.request_export(connection, "user", 2, client.sub)
        placing = pool.submit(desk.hold, client.sub)
        held_up_by(connection)
        connection.commit()
        assert placing.result().status_code == 200
    assert client.wait({"id": export})["download_url"] is None


def test_a_request_whose_snapshot_is_older_than_the_hold_gets_no_link(desk, client):
    with desk.site.connect() as connection:
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        desk.hold(client.sub)
        export = provibr.request_export(connection, "user", 2, client.sub)
    assert client.wait({"id": export})["link"] == "revoked"


def test_a_hold_needs_a_known_person_and_nobody_lifts_their_own(desk):
    page = desk.hold("colleague", reason="Phished")
    assert (page.status_code, forms(page)["/trail/holds"]["reason"]) == (409, "Phished")
    desk.send(page, "/holds", checked="on")
    (hold,) = desk.site.sql("SELECT provibr.hold_on('colleague') AS id")
    own = Desk(desk.site, "colleague").send("/trail/holds", f"{hold['id']}/lift")
    assert own.status_code == 403


def test_deleting_one_organisation_does_not_end_a_hold(desk):
    client = desk.customer(["user:2", "org:7"])
    desk.hold(client.sub)
    desk.site.sql("SELECT provibr.forget('org', '7')")
    assert client.sub not in desk.get("/trail/holds").text
    with pytest.raises(psycopg.Error, match="on hold"):
        desk.site.queue("user", "2", client.sub)
    desk.site.sql("SELECT provibr.forget('user', '7', %s)", client.sub)
    assert desk.site.queue("user", "2", client.sub)


def test_only_a_customers_refusal_of_the_newest_link_is_the_diagnosis(desk, client, export):
    stranger = desk.customer()
    desk.get(export["download_url"])
    assert desk.diagnosis(export)[0] == "live"
    for _ in range(7):
        stranger.get(export["download_url"])
    assert desk.site.events(export["id"]).count("refused") == 5
    desk.send(f"/trail/{export['id']}", "/issue")
    assert desk.diagnosis(export)[0] == "live"
    stranger.get(client.status(export)["download_url"])
    wait_for(
        lambda: (
            not desk.site.sql("SELECT 1 FROM provibr.notices WHERE export_id = %s", export["id"])
        )
    )
    code, reply = desk.diagnosis(export)
    assert (code, "another account" in reply) == ("someone_else", True)
    client.get(export["download_url"])
    assert desk.diagnosis(export)[0] == "replaced"


def test_a_file_that_is_gone_is_the_diagnosis_and_gets_no_link(desk, export):
    before = desk.get(path := f"/trail/{export['id']}")
    desk.site.file(export).unlink()
    assert desk.diagnosis(export)[0] == "file_gone"
    assert f"{path}/issue" not in forms(desk.get(path))
    assert desk.send(before, "/issue").status_code == 409


def test_each_reply_agrees_with_its_diagnosis_and_names_only_buttons_that_are_there(
    desk, client, export
):
    site = desk.site

    def check(expected, words, of=export):
        code, reply = desk.diagnosis(of)
        assert (code, words in reply) == (expected, True), reply
        card = text(client.get("/"))
        assert [name for name in re.findall("choose “(.*?)”", reply) if name not in card] == []

    check("live", "“Download”")
    site.sign_in(client.sub, [])
    check("no_right", "do not have access")
    site.sign_in(client.sub, ["user:2", "user:99"])
    site.sql("UPDATE provibr.links SET expires_at = now() WHERE export_id = %s", export["id"])
    check("expired", "We will send you a new link.")
    desk.send(f"/trail/{export['id']}", "/issue")
    desk.send(f"/trail/{export['id']}", "/revoke")
    assert desk.diagnosis(export) == ("revoked", "Our support withdrew this link.")
    client.post(f"/api/exports/{export['id']}/delete")
    check("file_deleted", "“Request a copy”")
    with site.gate():
        newer = client.ask("user", "2")
        check("file_deleted", "A newer export is being prepared.")
        client.wait(newer, state="collecting")
        check("in_progress", "still being prepared", newer)
    client.wait(newer)
    check("file_deleted", "A newer export is ready.")
    for later in (newer, client.ready("user", "2")):
        client.post(f"/api/exports/{later['id']}/delete")
    check("file_deleted", "You have reached the daily limit.")
    check("no_such_subject", "which account", client.wait(client.ask("user", "99")))
    assert desk.diagnosis(site.build(requester="unseen"))[0] == "never_signed_in"
