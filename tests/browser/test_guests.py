"""Someone with no account, on a phone, and an account's mail in the same browser."""

import re
import sys
import uuid
from contextlib import closing

import pytest
from playwright.sync_api import expect
from yarl import URL

from provibr.config.resources import CHECKOUT
from tests.support import guests
from tests.support.hosts import host_environment, start_host
from tests.support.receivers import Mailbox
from tests.support.site import free_port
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


@pytest.fixture(scope="module")
def shop(make_module_site, host):
    with closing(Mailbox()) as mailbox:
        mailbox.start()
        shop = make_module_site(
            guests.SCHEMA,
            guests.CATALOG,
            public_kinds="guest",
            proxies=0,
            sign_in_url=f"{host.url}/sign-in",
            smtp_url=f"smtp://127.0.0.1:{mailbox.port}",
            mail_from="a@shop.example",
        )
        shop.settings["public_url"] = host.provibr = shop.url
        shop.mailbox = mailbox
        yield shop.start()


@pytest.fixture
def visitor(page, shop, host):
    page.set_viewport_size(PHONE)
    with visiting(page, shop, [host.url]) as visitor:
        yield visitor


def code_for(shop, address):
    text = shop.mailbox.latest(address, "Enter this code").get_body(("plain",)).get_content()
    return re.search(r"(?m)^\d{8}", text)[0]


def ask_for_code(visitor, address):
    page = visitor.open("/ask")
    page.get_by_label("E-mail address").fill(address)
    button(page, "Send me a code").click()
    return code_for(visitor.site, address)


def enter(page, code):
    page.get_by_label("Code of eight digits").fill(code)
    button(page, "Continue").click()


@pytest.mark.parametrize("guest", ["is signed in", "has run out", "has signed out"])
def test_an_accounts_mail_leads_to_its_export_after_a_guests_visit(
    page, shop, host, visitor, address, guest
):
    host.claims = {"sub": str(uuid.uuid4()), "subjects": ["user:1"]}
    export = visitor.sign_in(**host.claims).client.ready()
    enter(page, ask_for_code(visitor, address))
    expect(button(page, "Request a copy")).to_be_visible()
    visitor.tolerate("status of 401")
    if guest == "has signed out":
        button(page, "Sign out").click()
        page.wait_for_url("**/ask*")
    page.goto("about:blank")
    if guest == "has run out":
        shop.sql("UPDATE provibr.sessions SET expires_at = now()")
    page.goto(f"{shop.url}/exports/{export['id']}", wait_until="commit")
    expect(cards(page)).to_have_id(f"export-{export['id']}")
    assert "refused" not in shop.events(export["id"])


def test_under_a_mounting_host_too_and_without_going_round(page, shop, host, address):
    origin, host.claims = f"http://127.0.0.1:{(port := free_port())}", None
    environment = host_environment(shop, port) | {"PROVIBR_PUBLIC_URL": ""}
    environment["PROVIBR_SMTP_URL"] = ""
    mounted = [sys.executable, CHECKOUT / "tests/hosts/mounted/host.py"]
    start_host(shop, mounted, port, env=environment)
    link = f"{origin}/privacy/exports/{shop.build(requester='1')['id']}"
    page.request.post(f"{origin}/login")
    page.goto(f"{origin}/privacy/ask")
    page.get_by_label("E-mail address").fill(address)
    button(page, "Send me a code").click()
    enter(page, code_for(shop, address))
    expect(page.get_by_role("banner")).to_contain_text(address)
    expect(button(page, "Request a copy")).to_be_visible()

    page.goto(link)
    assert page.url.startswith(f"{host.url}/sign-in?")
    # Such a host sends someone who is signed in straight back.
    page.goto(origin + URL(page.url).query["next"])
    expect_state(cards(page), "ready")


def test_the_page_says_that_a_code_has_expired_and_that_a_new_one_replaces_it(
    page, shop, visitor, address
):
    first, status = ask_for_code(visitor, address), page.get_by_role("status")
    expect(status).to_contain_text("It works for ten minutes.")
    # A wrong code draws the page again, for the mail's time that its form names.
    page.locator("[name=sent]").first.evaluate("field => field.value -= 601")
    shop.sql("UPDATE provibr.codes SET expires_at = now() WHERE address = %s", address)
    enter(page, first)
    expect(status).to_contain_text(f"The code that we mailed to {address} has expired.")

    mailed = len(shop.mailbox.envelopes)
    button(page, "Send a new code").dblclick()
    expect(status).to_contain_text("The earlier one no longer works.")
    expect(page.get_by_role("alert")).to_have_count(0)
    wait_for(lambda: code_for(shop, address) != first)
    enter(page, code_for(shop, address))
    expect(button(page, "Request a copy")).to_be_visible()
    assert [each.rcpt_tos for each in shop.mailbox.envelopes[mailed:]].count([address]) == 1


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
    mail = shop.mailbox.latest(address, "Export ID")
    assert mail["Subject"].startswith("We found nothing where we searched")
    assert "ready" not in mail.get_body(("plain",)).get_content()
