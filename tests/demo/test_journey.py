"""The demo in Chromium, as a newcomer goes through it."""

import hashlib
import re

import pytest
from playwright.sync_api import expect

from tests.support.archive import Archive
from tests.support.visitor import PHONE, barriers
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def open_drawer(page):
    # The launcher shows once the tag has done its work.
    expect(page.locator("provibr-drawer .launcher")).to_be_visible()
    press(page, "Download my data", "link")
    return page.frame_locator("provibr-drawer iframe")


def test_an_owner_exports_a_colleague_looks_and_support_finds_it(demo, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
    page.goto(demo.url)
    press(page, "Owner of Aurora Games")
    press(page, "Rebuild aurora-db-1")
    expect(page.get_by_role("progressbar")).to_be_visible()

    drawer = open_drawer(page)
    press(drawer, "Request a copy")
    card = drawer.locator("article[id^=export-]")
    expect(card).to_contain_text("25,005")
    with page.expect_download() as download:
        press(card, "Download")
    content = download.value.path().read_bytes()
    assert len(Archive(content).rows("backups")) == 25_000
    expect(card).to_contain_text("Downloaded")
    press(page, "Close")
    expect(page.locator("#mail details")).to_contain_text("Harbour Hosting")

    press(page, "Sign out")
    page.get_by_label("Language").select_option("it")
    press(page, "Member of Aurora Games")
    drawer = open_drawer(page)
    expect(drawer.locator("html")).to_have_attribute("lang", "it")
    expect(drawer.locator("article")).to_have_count(1)
    expect(drawer.locator("article")).to_contain_text("Rebuild aurora-db-1")

    page.reload()
    press(page, "Sign out")
    press(page, "Support desk")
    press(page, "Open the trail", "link")
    page.get_by_role("searchbox").fill(hashlib.sha256(content).hexdigest())
    page.keyboard.press("Enter")
    page.wait_for_url("**/trail?*")
    expect(page.locator("main")).to_contain_text("Aurora Games")
    press(page, "Sign out")
    expect(page.get_by_role("button", name="Support desk")).to_be_visible()
    assert errors == []


def test_without_scripts_a_link_to_provibr_leads_through_the_sign_in_and_back(demo, browser):
    provibr = demo.sign_in("support").base
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{provibr}/trail")
        press(page, "Support desk")
        press(page, "Continue")
        expect(page).to_have_url(f"{provibr}/trail")


def test_the_hosts_pages_fit_a_phone_and_are_accessible(demo, page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(demo.url)
    for way_on in ("Owner of Aurora Games", "Sign out"):
        expect(page.get_by_role("button", name=way_on)).to_be_visible()
        # Larger text stands in for the widest font that a visitor may have.
        for size in ("125%", "100%"):
            page.evaluate("size => document.documentElement.style.fontSize = size", size)
            assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert barriers(page) == []
        press(page, way_on)


def test_a_reader_with_no_account_gets_their_subscriptions_without_scripts(demo, browser):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        host = context.new_page()
        host.goto(demo.url)
        host.get_by_role("link", name="I have no account").click()
        with context.expect_page() as opened:
            host.get_by_role("link", name="Ask for your data").click()
        page = opened.value
        page.get_by_label("E-mail address").fill("Reader@Newsletter.example ")
        page.keyboard.press("Enter")
        code = wait_for(lambda: host.reload() and re.search(r"\b\d{8}\b", host.inner_text("#mail")))
        page.get_by_label("Code of eight digits").fill(code[0])
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Request a copy").click()
        download = page.get_by_role("button", name="Download")
        # Without scripts, the page refreshes itself.
        download.wait_for(timeout=60_000)
        with page.expect_download() as saved:
            download.click()
        archive = Archive(saved.value.path().read_bytes())
    assert [row["id"] for row in archive.rows("newsletter")] == [1, 2]
    assert archive.envelope["complete"]
