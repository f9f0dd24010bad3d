"""The diagnosis says only what happened, and puts only what would help beside it."""

import re
import uuid
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.receivers import Mailbox
from tests.support.roles import grant_roles, url_of
from tests.support.visitor import advice, button, reason, visiting
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

ISSUE, HOLD, LIFT = "Issue a new link", "Put on hold", "Lift the hold"


@pytest.fixture(scope="module")
def desk(make_module_site):
    """Web has only the rights that `provibr grants` gives it."""
    with closing(Mailbox()) as mailbox:
        mailbox.start()
        mail = {"smtp_url": f"smtp://127.0.0.1:{mailbox.port}", "mail_from": "a@shop.example"}
        site = make_module_site(lock_timeout="5m", retry_delay="10m", **mail)
        site.settings["public_url"], site.mailbox = site.url, mailbox
        site.start_web(database_url=url_of(site, grant_roles(site)["web"]))
        site.start_worker()
        yield Desk(site, "colleague")


@pytest.fixture
def agent(page, desk):
    desk.site.mailbox.reply = "250 OK"
    with visiting(page, desk.site) as visitor:
        yield visitor.sign_in("agent", [], role="support", name="Ada Agent")


@pytest.fixture
def client(desk):
    return desk.customer(name="Anna Rossi")


@pytest.fixture
def export(client):
    return client.ready("user", "2")


def look(agent, export):
    return advice(agent.open(f"/trail/{export['id']}"))


def act(page, name, why="Ticket 1"):
    reason(page, name).fill(why)
    with page.expect_navigation():
        button(page, name).click()
    return advice(page)


def test_the_mails_link_opened_in_another_account(browser, page, desk, agent, export):
    assert look(agent, export) == ("live", [])
    with browser.new_context() as context, visiting(context.new_page(), desk.site) as stranger:
        for ending in ("", "/download"):
            stranger.sign_in().open(f"/exports/{export['id']}{ending}", 404)
            assert look(agent, export) == ("someone_else", [])
            expect(page.locator("#reply")).to_have_value(re.compile("another account"))
            assert act(page, ISSUE) == ("live", [])


def test_after_a_revoking_no_link_is_offered_even_if_it_was_used(page, agent, client, export):
    client.download(export)
    client.wait(export, link="sent")
    assert look(agent, export) == ("sent", [ISSUE])
    expect(page.get_by_role("link", name=re.compile(r"^Case #\d+$"))).to_be_visible()
    assert act(page, "Revoke the link", "Stolen") == ("revoked", [HOLD])
    assert "new link" not in page.input_value("#reply")
    assert act(page, HOLD) == ("on_hold", [LIFT])
    assert act(page, LIFT) == ("revoked", [HOLD])

    agent.tolerate("status of 409")
    page.get_by_role("form", name=ISSUE).evaluate("form => form.noValidate = true")
    assert act(page, ISSUE, "Found") == ("revoked", [HOLD])
    expect(page.get_by_role("alert")).to_contain_text("so no new one was issued")
    expect(reason(page, ISSUE)).to_have_value("Found")
    page.get_by_label("the account is in its owner’s hands").check()
    assert act(page, ISSUE) == ("live", [])


def test_a_link_that_a_hold_ended(page, agent, export):
    look(agent, export)
    assert act(page, HOLD) == ("on_hold", [LIFT])
    assert act(page, LIFT) == ("hold_lifted", [ISSUE])


def test_a_newer_export_takes_the_place_of_every_remedy(page, agent, client, export):
    client.post(f"/api/exports/{export['id']}/delete")
    assert look(agent, export) == ("file_deleted", ["Request a fresh export for them"])
    newer = client.ready("user", "2")
    assert look(agent, export) == ("file_deleted", [])
    assert page.input_value("#reply").startswith("A newer export is ready.")
    client.download(newer)
    client.wait(newer, link="sent")
    page.reload()
    assert page.input_value("#reply").startswith("A newer export was downloaded.")
    assert page.get_attribute("#newer", "href") == f"/trail/{newer['id']}"


def test_an_export_that_is_stuck_in_mid_collection(page, desk, agent, client):
    with desk.site.gate():
        export = client.wait(client.ask("user", "2"), state="collecting")
        assert look(agent, export) == ("in_progress", [])
        backdate = "UPDATE provibr.exports SET requested_at = now() - interval '2h' WHERE id = %s"
        desk.site.sql(backdate, export["id"])
        assert look(agent, export) == ("stuck", ["Cancel the export"])
        assert act(page, "Cancel the export")[0] == "stopped"


def test_a_mail_that_was_refused_or_put_off(page, desk, agent):
    site = desk.site
    site.mailbox.reply = "550 5.1.1 No such user"
    export = desk.customer(email=f"{uuid.uuid4().hex[:8]}@example.com").ready("user", "2")
    wait_for(lambda: "notice_failed" in site.events(export["id"]))
    assert look(agent, export) == ("mail_failed", [])
    assert "could not be delivered" in page.input_value("#reply")
    expect(page.locator("#evidence")).to_contain_text("Notice given up · SMTP 550")
    for answer, event, expected in (
        ("250 OK", "notice_sent", "live"),
        ("450 Later", "notice_delayed", "mail_delayed"),
    ):
        site.mailbox.reply = answer
        act(page, ISSUE)
        wait_for(lambda event=event: event in site.events(export["id"]))
        assert look(agent, export) == (expected, [])
