"""What a card says is what happened, and a person who takes a wrong turn is led back."""

import re
import uuid
from contextlib import closing
from email import message_from_bytes, policy

import pytest
from playwright.sync_api import expect

from tests.support import shop as sample
from tests.support.receivers import Mailbox
from tests.support.stub_host import stub_host
from tests.support.visitor import (
    PHONE,
    barriers,
    button,
    cards,
    expect_state,
    small_targets,
    visiting,
)
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

SCHEMA = f"{sample.SCHEMA} CREATE TABLE newsletter (email text);"
CATALOG = f"""{sample.CATALOG}
[subject.guest]
address = true
[section.newsletter]
table = "newsletter"
columns = ["email"]
rows.guest = "lower(email) = :subject"
[group.purchases]
title = "What you bought"
sections = ["orders"]
[notice]
contact = "Write to help@shop.example."
"""


@pytest.fixture(scope="module")
def host():
    with stub_host() as server:
        yield server


@pytest.fixture(scope="module")
def shop(make_module_site, host):
    """User 1 is cut, and user 2 is complete."""
    with closing(Mailbox()) as mailbox:
        mailbox.start()
        urls = {"sign_in_url": f"{host.url}/sign-in", "sign_out_url": f"{host.url}/sign-out"}
        mail = {"smtp_url": f"smtp://127.0.0.1:{mailbox.port}", "mail_from": "a@shop.example"}
        limits = {"row_cap": 4, "lock_timeout": "5m", "retry_delay": "10m", "proxies": 0}
        shop = make_module_site(SCHEMA, CATALOG, public_kinds="guest", **urls, **mail, **limits)
        shop.settings["public_url"] = host.provibr = shop.url
        shop.mailbox = mailbox
        yield shop.start()


@pytest.fixture
def address():
    return f"{uuid.uuid4().hex[:8]}@example.com"


@pytest.fixture
def visitor(page, shop, host, address):
    page.set_viewport_size(PHONE)
    host.claims = {"sub": str(uuid.uuid4()), "subjects": ["user:1", "user:2"], "email": address}
    with visiting(page, shop, [host.url]) as visitor:
        yield visitor.sign_in(**host.claims)


def mail_to(shop, address, words):
    def found():
        sent = [each for each in shop.mailbox.envelopes if each.rcpt_tos == [address]]
        mails = [message_from_bytes(each.content, policy=policy.default) for each in sent]
        return [mail for mail in mails if words in mail.get_body(("plain",)).get_content()]

    return wait_for(found)[-1]


def code_for(shop, address):
    text = mail_to(shop, address, "Enter this code").get_body(("plain",)).get_content()
    return re.search(r"(?m)^\d{8}", text)[0]


def ask_for_code(visitor, address):
    page = visitor.open("/ask")
    page.get_by_label("E-mail address").fill(address)
    button(page, "Send me a code").click()
    return code_for(visitor.site, address)


def enter(page, code):
    page.get_by_label("Code of eight digits").fill(code)
    button(page, "Continue").click()


def top_of(element):
    return element.evaluate("each => each.getBoundingClientRect().top + scrollY")


def end_attempt(shop, function, export, more=""):
    reason = """'{"code": "source_down", "message": "Down.", "section": null, "sqlstate": null}'"""
    call = f"SELECT provibr.{function}(id, attempt, {reason}{more}) FROM provibr.exports"
    shop.sql(f"{call} WHERE id = %s", export["id"])


def test_it_says_what_is_coming_and_the_mail_has_a_button(page, shop, visitor, address):
    visitor.open()
    expect(page.get_by_text("as a ZIP file")).to_contain_text(f"we send a mail to {address}.")
    expect(page.get_by_text("What you bought · ").first).to_be_visible()
    assert "Newsletter" not in page.content()
    export = visitor.client.ready()
    html = mail_to(shop, address, export["id"]).get_body(("html",)).get_content()
    page = page.context.new_page()
    page.set_content(html)
    assert page.get_by_role("link", name="Open your export").bounding_box()["height"] >= 44
    page.get_by_role("link", name="Open your export").click()
    expect_state(cards(page), "ready")


def test_a_card_that_fails_stays_where_it_stands_and_links_to_support(page, shop, visitor):
    visitor.client.ready("user", "2")
    ask = button(visitor.open(), "Request a copy").last
    place = top_of(ask)
    with shop.gate() as reached:
        ask.click()
        reached()
        expect_state(cards(page).first, "collecting")
        card = page.locator(f"#{cards(page).first.get_attribute('id')}")
        before = top_of(card)
        end_attempt(shop, "fail_export", visitor.exports()[0])
        expect_state(card, "failed")
    assert (top_of(ask), top_of(card)) == (place, before)
    expect(card.get_by_role("button")).to_have_text(["Try again"])
    expect(card.get_by_role("link")).to_have_attribute("href", "mailto:help@shop.example")
    assert small_targets(page) == []


def test_an_export_that_we_are_retrying_does_not_wait_for_its_turn(page, shop, visitor):
    visitor.open()
    with shop.gate() as reached:
        export = visitor.client.wait(visitor.client.ask(), state="collecting")
        reached()
        end_attempt(shop, "retry_export", export, ", '10 min', lost => false")
        expect_state(cards(page), "delayed")
    expect(cards(page)).to_contain_text("We keep trying")
    button(page, "Cancel").click()
    expect_state(cards(page), "cancelled")
    expect(page.get_by_text("5 requests left")).to_have_count(2)


@pytest.mark.parametrize("way", ["/", "{download_url}"])
def test_impatient_taps_save_one_copy_and_one_button_gets_another(page, visitor, way):
    export, posts = visitor.client.ready("user", "2"), []
    download = button(visitor.open(way.format(**export)), "Download")
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    download.hover()

    def tap():
        page.mouse.down()
        page.mouse.up()

    assert visitor.download(tap) == export["sha256"]
    expect_state(cards(page), "sent")
    for is_open in (True, False, True):
        tap()
        expect(button(page, "Try again")).to_be_visible(visible=is_open)
    assert len(posts) == 1
    expect(cards(page).get_by_role("button")).to_have_text(["Try again"])
    assert visitor.download(button(page, "Try again").click) == export["sha256"]


def test_a_download_under_way_reads_as_one_and_only_in_its_own_browser(page, shop, visitor):
    export = visitor.client.ready("user", "2")
    visitor.open()
    page.request.post(export["download_url"], form={"transfer": "a"}, max_redirects=0)
    expect_state(cards(page), "started")
    expect(cards(page)).to_contain_text("Your download has started.")
    expect(cards(page).get_by_role("button")).to_have_count(0)
    elsewhere = shop.sign_in(visitor.sub, ["user:2"]).get("/").text
    assert "This link was used on" in elsewhere and ">Try again<" not in elsewhere


def test_a_held_persons_link_says_why_it_is_dead_also_afterwards(page, shop, visitor):
    export = visitor.client.ready("user", "2")
    shop.sql("SELECT provibr.place_hold(%s, 'agent', 'Stolen')", visitor.sub)
    visitor.open(export["download_url"], 410)
    expect(cards(page)).to_contain_text("We ended this link when we paused your exports")
    expect(page.get_by_role("link", name="help@shop.example")).to_be_visible()
    expect(cards(page).get_by_role("button")).to_have_count(0)
    shop.sql("SELECT provibr.lift_hold(provibr.hold_on(%s), 'agent', 'Found')", visitor.sub)
    expect(cards(page).get_by_role("button")).to_have_text(["Try again"])
    expect(cards(page)).to_contain_text("We ended this link when we paused your exports")


def test_the_history_is_folded_and_nothing_leads_to_a_deleted_full_copy(page, shop, visitor):
    cut, full = visitor.client.ready(), visitor.client.ready(full=True)
    visitor.open(f"/exports/{cut['id']}")
    expect(page.get_by_role("link", name="See the full copy")).to_be_visible()
    visitor.client.post(f"/api/exports/{full['id']}/delete")
    expect(button(page, "Get the full copy")).to_be_visible()
    expect(page.get_by_role("link", name="See the full copy")).to_have_count(0)

    visitor.client.post(f"/api/exports/{cut['id']}/delete")
    assert cards(visitor.open()).last.bounding_box()["height"] < 110
    visitor.open(cut["receipt_url"])
    expect(page.get_by_text("One row per probe that we sent.")).to_be_hidden()
    page.get_by_text("What was left out, and why").click()
    expect(page.get_by_text("One row per probe that we sent.")).to_be_visible()


@pytest.mark.parametrize("way_back", ["/sign-in?next=/", "/"], ids=["page", "panel"])
def test_the_wrong_person_is_brought_back_after_changing(page, host, visitor, way_back):
    export, owner = visitor.client.ready(), host.claims
    visitor.client.ready("user", "2")
    visitor.sign_in(name="Someone Else").open(f"/exports/{export['id']}", 404)
    expect(page.get_by_text("You are signed in as Someone Else.")).to_be_visible()
    button(page, "Switch account").click()
    expect(page.get_by_text("Who are you?")).to_be_visible()
    host.claims = owner
    page.goto(host.url + way_back, wait_until="commit")
    shown = page.frame_locator("iframe") if way_back == "/" else page
    expect(cards(shown)).to_have_id(f"export-{export['id']}")
    expect(cards(visitor.open())).to_have_count(2)


@pytest.mark.parametrize("guest", ["is signed in", "has run out", "has signed out"])
def test_an_accounts_mail_leads_to_its_export_after_a_guests_visit(
    page, shop, visitor, address, guest
):
    export = visitor.client.ready()
    enter(page, ask_for_code(visitor, address))
    expect(button(page, "Request a copy")).to_be_visible()
    visitor.tolerate("status of 40")
    if guest == "has signed out":
        button(page, "Sign out").click()
        page.wait_for_url("**/ask*")
    page.goto("about:blank")
    if guest == "has run out":
        shop.sql("UPDATE provibr.sessions SET expires_at = now()")
    page.goto(f"{shop.url}/exports/{export['id']}", wait_until="commit")
    if guest == "is signed in":
        button(page, "Switch account").click()
    expect(cards(page)).to_have_id(f"export-{export['id']}")


def test_the_codes_page_outlasts_back_a_reload_and_a_closed_browser(
    browser, page, shop, visitor, address
):
    code, field = ask_for_code(visitor, address), page.get_by_label("Code of eight digits")
    expect(field).to_be_visible()
    for move in (page.reload, page.go_back, page.go_forward):
        move()
    wrong = f"{(int(code) + 1) % 10**8:08}"
    enter(page, wrong)
    expect(page.get_by_role("alert")).to_contain_text("That code does not work.")
    page.reload()
    expect(field).to_have_value(wrong)
    assert shop.sql("SELECT tries FROM provibr.codes WHERE address = %s", address) == [{"tries": 1}]
    assert (small_targets(page), barriers(page)) == ([], [])
    assert address not in page.url and address not in shop.client().get(page.url).text

    with browser.new_context() as restored:
        restored.add_cookies([each for each in page.context.cookies() if each["expires"] > 0])
        tab = restored.new_page()
        tab.goto(page.url)
        enter(tab, code)
        button(tab, "Request a copy").click()
        expect_state(cards(tab), "ready")
        tab.go_back()
        expect_state(cards(tab), "ready")
    mail = mail_to(shop, address, "Export ID")
    assert mail["Subject"].startswith("We found nothing where we searched")
    assert "ready" not in mail.get_body(("plain",)).get_content()
