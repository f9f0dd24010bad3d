"""Support's forms in a real browser: Back, a second agent, and finding the person."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.visitor import barriers, button, overflow, reason, visiting

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def colleague(make_module_site):
    return Desk(make_module_site().start(), "colleague")


@pytest.fixture
def agent(page, colleague):
    with visiting(page, colleague.site) as visitor:
        yield visitor.sign_in("agent", [], role="support", name="Ada Agent")


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    with page.expect_navigation():
        button(page, "Search").click()


def test_confirm_back_confirm_builds_one_export(page, agent, colleague):
    client = colleague.customer(name="Seán D’Arcy")
    search(agent.open("/trail/request"), "Mr Sean D'Arcy")
    page.get_by_role("link", name="user:2").click()
    for said in ("You requested the export.", "had already been requested"):
        page.get_by_label("Reason, for the trail").fill("Letter")
        button(page, "Confirm").click()
        expect(page.locator("#done")).to_contain_text(said)
        (export,) = client.get("/api/exports").json()
        client.wait(export)
        page.go_back()


def test_a_hold_is_placed_on_the_person_whose_address_was_typed(page, agent, colleague):
    client = colleague.customer(name="Hana Held", email="hana@example.com")
    export = client.ready("user", "2")
    search(agent.open("/trail/holds"), "Hana@example.com")
    page.get_by_role("link", name="Choose").click()
    expect(page.locator("#chosen")).to_contain_text("Hana Held")
    reason(page, "Put on hold").fill("Phished")
    button(page, "Put on hold").click()
    expect(page.locator("#done")).to_have_text("You placed the hold.")
    expect(page.locator(".hold")).to_contain_text("By Ada Agent (agent): “Phished”")
    assert client.download(export).status_code == 410
    page.reload()
    expect(page.locator("#done")).to_have_count(0)


def test_the_remedy_and_the_reply_stand_beside_the_diagnosis(page, agent, colleague):
    client = colleague.customer()
    client.download(export := client.ready("user", "2"))
    client.wait(export, link="sent")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    advice = agent.open(path := f"/trail/{export['id']}").locator("#advice")
    button(advice, "Copy the reply").click()
    expect(advice.get_by_role("status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == page.input_value("#reply")

    colleague.send(path, "/issue")
    reason(advice, "Issue a new link").fill("Lost the file")
    button(advice, "Issue a new link").click()
    expect(page.locator("#done")).to_contain_text("so you issued none")
    expect(page.locator(".asked_too")).to_contain_text("By Ada Agent (agent): “Lost the file”")
    page.go_back()
    expect(reason(page, "Issue a new link")).to_have_value("")

    search(agent.open("/trail"), f"{'0' * 64}  export-{export['id']}.zip")
    expect(page.get_by_role("alert")).to_contain_text("The checksum differs")


def test_from_a_letter_to_an_export_for_someone_never_seen(page, agent, colleague):
    search(agent.open("/trail/request"), "owner")
    expect(page.get_by_text("Nobody matches.")).to_be_visible()
    button(page, "Look up in your application").click()
    expect(page.locator(".hit h2")).to_have_text("Owner user:1")
    assert (barriers(page), overflow(page)) == ([], 0)
    page.get_by_label("Requester’s ID").fill("the-owner")
    button(page, "Continue").click()
    page.get_by_label("Reason, for the trail").fill("Letter")
    page.get_by_label("I have checked").check()
    button(page, "Confirm").click()
    expect(page).to_have_url(re.compile("/trail/[0-9a-f-]{36}$"))
    owner = colleague.site.sign_in("the-owner")
    assert owner.download(owner.wait({"id": page.url[-36:]})).status_code == 200
