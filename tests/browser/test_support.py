import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.visitor import button, cards, expect_state, reason, visiting
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def shop(make_module_site):
    shop = make_module_site(row_cap=4).start()
    shop.build("user", "2")
    return shop


@pytest.fixture
def agent(page, shop):
    with visiting(page, shop) as visitor:
        yield visitor.sign_in("agent", [], role="support")


@pytest.fixture
def customer(browser, shop):
    with browser.new_context() as context, visiting(context.new_page(), shop) as visitor:
        visitor.email = f"{uuid.uuid4().hex}@example.com"
        yield visitor.sign_in(email=visitor.email)


@pytest.fixture
def export(customer):
    return customer.client.ready()


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    with page.expect_navigation():
        button(page, "Search").click()
    return page.locator("tbody tr")


def test_search_finds_an_export_by_whatever_the_customer_sent(page, agent, customer, export):
    agent.open("/trail")
    checksum_line = f"{export['sha256'].upper()}  export.zip"
    for text in (customer.email, customer.sub, export["id"], checksum_line, export["download_url"]):
        expect(search(page, text)).to_contain_text([export["id"]])
        expect(page.locator("tbody tr")).to_have_count(1)
    assert export["download_url"].split("/")[-1] not in page.url + page.content()

    with page.expect_download() as saved:
        page.get_by_role("link", name="Save all results as CSV").click()
    _, row = saved.value.path().read_text().splitlines()
    assert export["sha256"] in row

    page.get_by_label("Outcome").select_option(label="Failed")
    expect(search(page, customer.email)).to_have_count(0)
    expect(page.get_by_text("No export matches.")).to_be_visible()
    expect(page.get_by_text("The trail reaches back to")).to_be_visible()


def test_the_timeline_keeps_each_step_of_a_delivery_apart(page, shop, agent, customer, export):
    client = customer.client
    customer.break_transfer(export)
    wait_for(lambda: "transfer_broken" in shop.events(export["id"]))
    agent.open("/trail")
    search(page, customer.email).get_by_role("link").click()
    expect(page.locator("#diagnosis")).to_contain_text("The transfer broke.")
    expect(page.locator("#reply")).to_have_value(re.compile("choose “Try again”"))

    client.post(f"/exports/{export['id']}/new-link")
    client.download(export)
    client.download(client.status(export))
    wait_for(lambda: "all_bytes_sent" in shop.events(export["id"]))
    client.post(f"/exports/{export['id']}/delete")
    wait_for(lambda: "file_deleted" in shop.events(export["id"]))
    page.reload()
    expect(page.locator(".timeline li:not([class^=notice]) strong")).to_have_text(
        [
            *("Requested", "Collecting", "Packaging", "Prepared"),
            *("Download started", "Transfer broken", "New link taken", "Download refused"),
            *("Download started", "All bytes sent", "Deletion asked for", "File deleted"),
        ]
    )
    expect(page.locator(".timeline .refused")).to_contain_text("the link was replaced")
    for text in ("Your orders: 4 of 5 rows are included.", "One row per probe that we sent."):
        expect(page.locator(".paper").get_by_text(text)).to_be_visible()
    assert "VALUE-" not in page.content()


def test_the_reply_is_in_the_customers_language(page, shop, agent, customer):
    export = customer.sign_in(locale="fr").client.ready()
    shop.sign_in("stranger", ["user:2"]).get(export["download_url"])
    agent.open(f"/trail/{export['id']}")
    expect(page.locator("#reply")).to_have_value(re.compile("^Votre export est prêt"))
    expect(page.locator("#reply")).to_have_attribute("lang", "fr")
    expect(page.locator("#diagnosis")).to_contain_text("signed in to another account")


def test_revoking_and_issuing_reach_the_open_drawer(page, shop, agent, customer, export):
    card = cards(customer.open())
    agent.open(f"/trail/{export['id']}")
    button(page, "Revoke the link").click()
    expect(reason(page, "Revoke the link")).to_be_focused()
    assert "link_revoked" not in shop.events(export["id"])

    reason(page, "Revoke the link").fill("Laptop stolen")
    page.keyboard.press("Enter")
    expect(page.locator(".link_revoked")).to_contain_text("By agent: “Laptop stolen”")
    expect(card).to_contain_text("Our support withdrew this link.")

    reason(page, "Issue a new link").fill("Laptop found")
    page.get_by_label("the account is in its owner’s hands").check()
    button(page, "Issue a new link").dblclick()
    expect(page.locator(".link_issued")).to_contain_text("By agent: “Laptop found”")
    expect_state(card, "ready")
    assert "/download/" not in page.content()
    assert customer.download(button(card, "Download").click) == export["sha256"]


def test_from_the_attention_list_to_a_full_copy_on_their_behalf(page, agent, customer, export):
    drawer = customer.open()
    agent.open("/trail")
    page.get_by_role("link", name="Needs attention").click()
    row = page.get_by_role("row").filter(has_text=customer.sub)
    expect(row).to_contain_text(re.compile(r"Incomplete.*(2[7-9]|3[01]) days left", re.DOTALL))
    row.get_by_role("link").first.click()
    page.get_by_role("link", name="Request the full copy for them").click()
    expect(page.get_by_label("Full copy, with every row")).to_be_checked()
    page.get_by_label("Reason, for the trail").fill("Asked by letter")
    button(page, "Confirm").click()
    expect(page.locator(".timeline .requested")).to_contain_text("By agent: “Asked by letter”")

    expect(cards(drawer)).to_have_count(2)
    expect_state(cards(drawer).first, "ready")
    expect(cards(drawer).first).to_contain_text("Full copy")
    agent.open("/trail/attention")
    expect(page.get_by_text(customer.sub)).to_have_count(0)


def test_a_refused_request_keeps_what_was_typed(page, agent):
    agent.tolerate("status of 403")
    agent.open("/trail/request")
    page.get_by_label("Subject’s ID").fill("1")
    page.get_by_label("Requester’s ID").fill("agent")
    button(page, "Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("Support cannot be the requester.")
    expect(page.get_by_label("Subject’s ID")).to_have_value("1")


def test_search_reads_a_name_a_domain_and_a_reference_as_people_write_them(page, shop, agent):
    desk = Desk(shop, "colleague")
    names = ("Seán D’Arcy", "Jörg Müller", "Anna Rossi")
    darcy, muller, rossi = (
        desk.request(client.sub, reason=f"Their ref AB/2026-014{number}, by post")
        for number, name in enumerate(names)
        for client in [desk.customer(name=name, email=f"{number}@aurora.example")]
    )
    desk.send(f"/trail/{shop.wait(rossi)['id']}", "/issue", reason="Ticket #88231")
    letter = desk.customer(name="Lotte Letter").sub
    desk.request(letter, reason="Letter AB/2026-0149", case_only="on")
    agent.open("/trail")
    for typed, exports, letters in (
        ("D'Arcy", [darcy], 0),
        ("Muller", [muller], 0),
        ("Mrs Anna Rossi", [rossi], 0),
        ("@aurora.example", [rossi, muller, darcy], 0),
        (f"#{desk.case_of(muller)['number']}", [muller], 0),
        ("ab/2026-0141", [muller], 0),
        ("88231", [rossi], 0),
        ("Your ref. AB/2026-0149", [], 1),
        ("AB/2026", [rossi, muller, darcy], 1),
    ):
        expect(search(page, typed).locator("td:first-child code")).to_have_text(exports)
        expect(page.locator("#letters li")).to_contain_text(["Lotte Letter"] * letters)


def test_an_operators_copy_is_on_the_trail_and_in_no_case(page, shop, agent, customer):
    command = ("request", "user", "2", f"--requester={customer.sub}", "--wait", "--output=copy.zip")
    assert shop.run(*command).returncode == 0
    search(agent.open("/trail"), customer.sub).get_by_role("link").click()
    expect(page.locator(".timeline")).to_contain_text("Copied at the command line")
    expect(page.get_by_text("Due on")).to_have_count(0)
    page.get_by_role("link", name="Cases").click()
    search(page, customer.sub)
    expect(page.get_by_text("No case matches.")).to_be_visible()
