"""What a card says is what happened, and a person who takes a wrong turn is led back."""

import uuid
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support import shop as sample
from tests.support.receivers import Mailbox
from tests.support.visitor import (
    PHONE,
    button,
    cards,
    expect_state,
    overflow,
    small_targets,
    visiting,
)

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
def visitor(page, shop, host, address):
    page.set_viewport_size(PHONE)
    host.claims = {"sub": str(uuid.uuid4()), "subjects": ["user:1", "user:2"], "email": address}
    with visiting(page, shop, [host.url]) as visitor:
        yield visitor.sign_in(**host.claims)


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
    html = shop.mailbox.latest(address, export["id"]).get_body(("html",)).get_content()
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
    expect(cards(page).get_by_role("heading")).to_have_text(["Your account: STRANGER"] * 2)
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
    expect(cards(page)).to_contain_text("Something on our side is holding this up.")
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
    # The frame is hidden while a hand-off is on its way, whose cookie a navigation would lose.
    expect(page.locator("iframe[hidden]")).to_have_count(0)
    expect(cards(visitor.open())).to_have_count(2)


@pytest.mark.parametrize(("locale", "ready"), [("de", "Bereit"), ("es", "Lista")])
def test_german_and_spanish_fit_a_phone(page, visitor, locale, ready):
    export = visitor.sign_in(locale=locale).client.ready()
    expect(cards(visitor.open()).locator(".badge")).to_have_text(ready)
    assert (overflow(page), small_targets(page)) == (0, [])
    visitor.sign_in("agent", [], role="support", locale=locale)
    assert overflow(visitor.open(f"/trail/{export['id']}")) == 0
    page.locator("h2 a").click()
    page.wait_for_url("**/cases/*")
    assert (overflow(page), page.get_attribute("html", "lang")) == (0, locale)
    quoted = page.inner_text("h1")
    visitor.open("/trail").get_by_role("searchbox").fill(quoted)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_contain_text([export["id"]])
