"""Support works through cases in a browser, with Back, double clicks and a colleague."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.receivers import Mailbox
from tests.support.visitor import barriers, button, overflow, reason, visiting

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def desk(make_module_site):
    with closing(Mailbox()) as mailbox:
        mailbox.start()
        mail = {"smtp_url": f"smtp://127.0.0.1:{mailbox.port}", "mail_from": "a@shop.example"}
        site = make_module_site(row_cap=4, **mail)
        site.settings["public_url"], site.mailbox = site.url, mailbox
        yield Desk(site.start(), "colleague", name="Carl Colleague")


@pytest.fixture
def agent(page, desk):
    with visiting(page, desk.site) as visitor:
        yield visitor.sign_in("agent", [], role="support", name="Maria Conti")


def form(page, name):
    return page.get_by_role("form", name=name)


def timeline(page):
    return page.locator(".timeline li > strong")


def test_a_letters_timeline_says_what_happened(page, desk, agent):
    client = desk.customer(name="Anna Rossi")
    case = desk.request(client.sub, received=desk.days_ago(9), channel="letter", case_only="on")
    agent.open(f"/trail/cases/{case}")
    page.get_by_role("link", name="Request a fresh export").click()
    expect(page.get_by_label("Received on")).to_have_count(0)
    page.get_by_label("Reason, for the trail").fill("Passport seen")
    button(page, "Confirm").click()
    expect(page.locator("#done")).to_be_visible()
    client.wait(client.get("/api/exports").json()[0])
    desk.site.sql("SELECT provibr.place_hold(%s, 'colleague', 'Stolen')", client.sub)

    agent.open(f"/trail/cases/{case}")
    form(page, "Owner").get_by_label("Owner").select_option(label="Maria Conti")
    button(page, "Assign").click()
    expect(page.locator("#done")).to_have_text("The owner was changed.")
    for _ in range(2):
        form(page, "Add a note").get_by_role("textbox").fill("Rang her")
        with page.expect_navigation():
            button(page, "Add a note").click()
        page.go_back()
    expect(timeline(page)).to_have_text(
        ["Recorded", "Export requested", "Prepared", "Hold placed", "New owner", "Note"]
    )
    expect(page.locator(".timeline .hold_placed")).to_contain_text("By Carl Colleague")


def test_a_letter_is_taken_back_and_the_missed_deadline_is_not(page, desk, agent):
    export = (client := desk.customer()).ready("user", "2")
    desk.age(case := desk.case_of(export)["id"], 64)
    desk.request(client.sub, channel="letter", case_only="on")
    agent.open(f"/trail/cases/{case}")
    expect(form(page, "Extend by two months")).to_have_count(0)
    agent.tolerate("status of 409")
    page.get_by_label("Received on").fill(str(desk.days_ago(0)))
    reason(page, "Correct the date").fill("Tidying up")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("after its case was opened")

    reason(page, "Opened in error").fill("Another Anna")
    button(page, "Opened in error").dblclick()
    expect(timeline(page)).to_have_text(["Requested", "Prepared", "Recorded", "Entry taken back"])
    expect(page.locator(".facts")).to_contain_text(re.compile(r"3\d days overdue"))
    assert client.download(export).status_code == 200


def test_a_preview_survives_back_and_reload_and_a_colleagues_change(page, desk, agent):
    case = desk.request(desk.customer(email=None, locale="fr").sub, case_only="on")
    agent.open(f"/trail/cases/{case}")
    form(page, "Extend by two months").get_by_role("textbox").fill("Trois systèmes\nà lire")
    button(form(page, "Extend by two months"), "Preview").click()
    expect(page.locator(".letter")).to_have_attribute("lang", "fr")
    page.get_by_label("Language").select_option("it")
    button(page, "Preview").click()
    expect(page.locator(".letter")).to_have_attribute("lang", "it")
    page.go_back()
    page.reload()
    expect(page.locator(".letter[lang=fr]")).to_contain_text("Trois systèmes à lire")
    assert (barriers(page), overflow(page)) == ([], 0)

    desk.send(f"/trail/cases/{case}", "/correct", received=desk.days_ago(3))
    agent.tolerate("status of 409")
    button(page, "Extend by two months").click()
    expect(page.get_by_role("alert")).to_contain_text("has changed since")
    button(form(page, "Extend by two months"), "Preview").click()
    button(page, "Extend by two months").dblclick()
    expect(page.locator("#untold")).to_contain_text("Trois systèmes à lire")
    page.go_back()
    expect(timeline(page)).to_have_text(["Recorded", "Corrected", "Extended", "Notice not sent"])


def test_from_a_count_to_exporting_them_all_again(page, desk, agent):
    clients = [desk.customer(["user:1"]) for _ in range(3)]
    for client in clients:
        client.ready()
    agent.open("/trail/attention")
    page.get_by_role("link", name="Incomplete 3").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save as CSV").click()
    assert len(saved.value.path().read_text().splitlines()) == 4

    page.get_by_role("link", name="Export them all again").click()
    page.get_by_role("checkbox").first.uncheck()
    assert (barriers(page), overflow(page)) == ([], 0)
    page.get_by_label("Reason, for the trail").fill("The table is decided")
    button(page, "Export them all again").dblclick()
    expect(page.get_by_role("link", name="Incomplete 1")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("checkbox")).to_have_count(1)
    assert [len(client.get("/api/exports").json()) for client in clients] == [1, 2, 2]


def test_a_refusal_is_mailed_as_its_preview_shows_it(page, desk, agent):
    client = desk.customer(name="Rita Roth", email="rita@example.com", locale="de")
    agent.open(f"/trail/cases/{desk.request(client.sub, case_only='on')}")
    form(page, "Refuse the request").get_by_role("textbox").fill("Die zehnte Anfrage im Mai")
    button(form(page, "Refuse the request"), "Preview").click()
    expect(page.locator(".letter[lang=de]")).to_contain_text("Beschwerde")
    shown = page.inner_text(".letter")
    button(page, "Refuse").click()
    expect(page.locator("#done")).to_have_text("The case was closed.")
    mail = desk.site.mailbox.latest("rita@example.com", "zehnte")
    assert f"{mail['Subject']} {mail.get_body('plain').get_content()}".split() == shown.split()


def test_what_is_urgent_looks_it_and_all_that_a_search_lists_are_closed(page, desk, agent):
    for days in (3, 26, 40):
        client = desk.customer(name=f"Ulla Urgent {days}")
        desk.request(client.sub, received=desk.days_ago(days), channel="letter", case_only="on")
    agent.open("/trail/attention").get_by_role("searchbox").fill("Urgent")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    rows = page.locator("tbody tr")
    expect(rows).to_contain_text([re.compile(r"^\s*#\d+.*Ulla Urgent 40", re.DOTALL), "26", "3"])
    expect(rows).to_contain_text(["Check who is asking, then start the export."] * 3)
    marks = rows.locator("td:first-child").evaluate_all(
        "all => all.map((each) => getComputedStyle(each).boxShadow)"
    )
    assert len(set(marks)) == 3 and marks[-1] == "none"

    page.get_by_role("link", name="Overdue 1").click()
    page.get_by_role("link", name="Close them all").click()
    page.get_by_label("How it ended").select_option(label="Answered another way")
    page.get_by_label("Reason, for the trail").fill("Sent by post")
    button(page, "Close them all").click()
    expect(page.locator("#done")).to_have_text("The cases were closed.")
    agent.open("/trail/cases?q=Urgent")
    expect(rows).to_contain_text(["No export", "No export", "Answered another way"])
    expect(rows.last).to_contain_text("Overdue")


def test_a_preview_that_was_opened_in_time_extends_no_missed_deadline(page, desk, agent):
    case = desk.request(desk.customer().sub, case_only="on")
    agent.open(desk.send(f"/trail/cases/{case}", "/extension").url)
    desk.age(case, 64)
    agent.tolerate("status of 409")
    button(page, "Extend by two months").click()
    expect(page.get_by_role("alert")).to_contain_text("can no longer be extended")
    expect(page.locator(".facts")).to_contain_text(re.compile(r"3\d days overdue"))
