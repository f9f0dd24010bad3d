"""The diagnosis says only what happened, and puts only what would help beside it."""

import re
from contextlib import closing

import pytest

from tests.support.desk import Desk, text
from tests.support.receivers import Mailbox
from tests.support.waiting import wait_for


def advice(desk, export):
    """The code, and the acts that stand beside it."""
    page = desk.get(f"/trail/{export['id']}").text
    card = re.search('id="advice".*?</section>', page, re.DOTALL)[0]
    acts = re.findall(r'name="act" value="(\w+)|/trail/(request)\?', card)
    return re.search(r'data-diagnosis="(\w+)"', card)[1], ["".join(act) for act in acts]


@pytest.fixture
def client(desk):
    return desk.customer()


@pytest.fixture
def export(client):
    return client.ready("user", "2")


def test_the_mails_link_opened_in_another_account(desk, client, export):
    for ending in ("", "/download"):
        assert advice(desk, export) == ("live", [])
        assert desk.customer().get(f"/exports/{export['id']}{ending}").status_code == 404
        assert advice(desk, export) == ("someone_else", [])
        desk.send(f"/trail/{export['id']}", "/issue")


def test_after_a_revoking_no_link_is_offered_even_if_it_was_used(desk, client, export):
    path = f"/trail/{export['id']}"
    client.download(export)
    client.wait(export, link="sent")
    assert advice(desk, export) == ("sent", ["issue"])
    desk.send(path, "/revoke", reason="Stolen")
    assert advice(desk, export) == ("revoked", ["hold"])
    assert "new link" not in desk.diagnosis(export)[1]
    desk.send(desk.send(path, "/holds"), "/lift")
    assert advice(desk, export)[0] == "revoked"


def test_a_link_that_a_hold_ended(desk, export):
    held = desk.send(f"/trail/{export['id']}", "/holds")
    assert advice(desk, export) == ("on_hold", ["lift"])
    desk.send(held, "/lift")
    assert advice(desk, export) == ("hold_lifted", ["issue"])


def test_a_newer_export_takes_the_place_of_every_remedy(desk, client, export):
    client.post(f"/api/exports/{export['id']}/delete")
    assert advice(desk, export) == ("file_deleted", ["request"])
    newer = client.ready("user", "2")
    assert advice(desk, export) == ("file_deleted", [])
    assert desk.diagnosis(export)[1].startswith("A newer export is ready.")
    client.download(newer)
    client.wait(newer, link="sent")
    assert desk.diagnosis(export)[1].startswith("A newer export was downloaded.")


def test_an_export_that_is_stuck_in_mid_collection(desk, client):
    with desk.site.gate():
        export = client.wait(client.ask("user", "2"), state="collecting")
        assert advice(desk, export) == ("in_progress", [])
        backdate = "UPDATE provibr.exports SET requested_at = now() - interval '2h' WHERE id = %s"
        desk.site.sql(backdate, export["id"])
        assert advice(desk, export) == ("stuck", ["cancel"])


@pytest.mark.long
def test_each_reason_to_stay_in_the_queue(site):
    site.start_web()
    desk, export = Desk(site), {"id": (export_id := site.queue())}
    assert advice(desk, export)[0] == "no_worker"
    site.sql("INSERT INTO provibr.workers (id, seen_at) VALUES (%s, 'infinity')", export_id)
    retry = (
        "SELECT provibr.claim_export(id, attempt + 1), provibr.retry_export(id, attempt + 1,"
        " jsonb_build_object('code', '{}', 'message', 'It is away.')) FROM provibr.exports"
    )
    for change, expected in (
        ("SELECT 1", "queued"),
        ("UPDATE provibr.workers SET waits_for = 'catalog_invalid'", "catalog_invalid"),
        ("UPDATE provibr.workers SET waits_for = 'catalog_changing'", "catalog_changing"),
        ("UPDATE provibr.workers SET waits_for = NULL", "queued"),
        (retry.format("handed_back"), "queued"),
        ("UPDATE provibr.exports SET requested_at = now() - interval '2h'", "stuck_in_queue"),
        (retry.format("source_unavailable"), "retrying"),
    ):
        site.sql(change)
        assert desk.diagnosis(export)[0] == expected
    assert "cause below. It is away." in text(desk.get(f"/trail/{export_id}"))


@pytest.mark.long
def test_a_mail_that_was_refused_or_put_off(make_site):
    with closing(Mailbox()) as mailbox:
        site = make_site(smtp_url=f"smtp://127.0.0.1:{mailbox.port}", mail_from="a@shop.example")
        site.settings["public_url"] = site.url
        mailbox.start()
        mailbox.reply = "550 5.1.1 No such user"
        desk = Desk(site.start())
        export = desk.customer(email="typo@example.com").ready("user", "2")
        path = f"/trail/{export['id']}"
        wait_for(lambda: "notice_failed" in site.events(export["id"]))
        code, reply = desk.diagnosis(export)
        assert (code, "could not be delivered" in reply) == ("mail_failed", True)
        assert "Notice given up · SMTP 550" in text(desk.get(path))
        for answer, event, expected in (
            ("250 OK", "notice_sent", "live"),
            ("450 Later", "notice_delayed", "mail_delayed"),
        ):
            mailbox.reply = answer
            desk.send(path, "/issue")
            wait_for(lambda event=event: event in site.events(export["id"]))
            assert advice(desk, export) == (expected, [])
