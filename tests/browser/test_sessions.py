"""Signing out, the next person, and a session that runs out under an open page."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.visitor import button, cards, expect_state, reason, visiting

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def shop(make_module_site, host):
    """User 1 is cut, and user 2 is complete."""
    urls = {"sign_in_url": f"{host.url}/sign-in", "sign_out_url": f"{host.url}/sign-out"}
    shop = make_module_site(row_cap=4, daily_limit=100, **urls).start()
    host.provibr = shop.url
    return shop


@pytest.fixture
def visitor(page, shop, host):
    """Of support too, so that every page is open to them."""
    host.claims = {"sub": str(uuid.uuid4()), "name": "First Person", "role": "support"}
    host.claims["subjects"] = ["user:1", "user:2"]
    with visiting(page, shop, [host.url]) as visitor:
        visitor.tolerate("status of 401")
        yield visitor.sign_in(**host.claims)


@pytest.fixture
def export(visitor):
    return visitor.client.ready()


def run_out(shop, visitor):
    shop.sql("UPDATE provibr.sessions SET expires_at = now() WHERE sub = %s", visitor.sub)


@pytest.fixture
def unaware(page):
    """A drawer that finds its session gone loads itself again, and would race the test's click."""
    page.add_init_script("""{
      const real = fetch, never = new Promise(() => {});
      window.fetch = async (url, options) => {
        const answer = await real(url, options);
        return answer.status === 401 && String(url).includes("/cards?") ? never : answer;
      };
    }""")


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def open_tabs(visitor, *paths):
    tabs = [visitor.page.context.new_page() for _ in paths]
    for tab, path in zip(tabs, paths, strict=True):
        tab.goto(visitor.site.url + path)
    return tabs


def assert_cleared(tabs, sentence, export):
    for tab in tabs:
        tab.evaluate("dispatchEvent(new Event('focus'))")
        expect(tab.get_by_text(sentence)).to_be_visible()
        assert not re.search(f"First Person|Owner|{export['id']}", tab.content())


def test_signing_out_goes_through_the_host_and_clears_every_tab(page, host, visitor, export):
    tabs = open_tabs(visitor, "/", f"/exports/{export['id']}/receipt")
    visitor.open(export["download_url"])
    expect(link(page, "Back to the site")).to_have_attribute("href", host.url)
    button(page, "Sign out").click()
    expect(page.get_by_text("Who are you?")).to_be_visible()
    assert_cleared(tabs, "You are signed out.", export)
    page.go_back(wait_until="commit")
    page.wait_for_url(re.compile("/sign-in"))
    expect(page.get_by_text("Who are you?")).to_be_visible()


def test_old_tabs_clear_when_someone_else_signs_in(page, host, visitor, export):
    tabs = open_tabs(visitor, "/", f"/trail/{export['id']}")
    host.claims = {"sub": "second", "name": "Second Person"}
    page.goto(f"{host.url}/sign-in?next=/")
    expect(page.get_by_text("Second Person")).to_be_visible()
    assert_cleared(tabs, "Someone else has signed in", export)
    assert visitor.client.get("/api/exports").status_code == 401


def test_the_trail_loses_nothing_to_a_session_that_ran_out(page, shop, host, visitor, export):
    shop.build()
    visitor.open("/trail")
    run_out(shop, visitor)
    page.get_by_role("searchbox").fill(visitor.sub)
    button(page, "Search").click()
    expect(page.locator("tbody tr")).to_have_count(1)

    run_out(shop, visitor)
    with page.expect_download() as saved:
        link(page, "Save all results as CSV").click()
    _, row = saved.value.path().read_text().splitlines()
    assert export["id"] in row
    expect(page.get_by_role("searchbox")).to_have_value(visitor.sub)

    page.locator("tbody a").click()
    reason(page, "Revoke the link").fill("Laptop stolen")
    run_out(shop, visitor)
    button(page, "Revoke the link").click()
    expect(page.locator(".link_revoked")).to_contain_text("“Laptop stolen”")
    assert "Laptop" not in str(host.returns_to)


def test_the_next_person_does_not_finish_what_the_first_had_pressed(
    page, shop, host, visitor, export
):
    visitor.open(f"/trail/{export['id']}")
    reason(page, "Revoke the link").fill("A mistake")
    run_out(shop, visitor)
    host.claims = {"sub": "colleague", "role": "support"}
    button(page, "Revoke the link").click()
    expect(page.get_by_role("alert")).to_contain_text("that was not done yet")
    page.wait_for_load_state()
    expect(page.get_by_role("alert")).to_be_visible()
    assert "link_revoked" not in shop.events(export["id"])


def test_many_drawers_leave_connections_free_and_all_stay_live(page, visitor):
    tabs = open_tabs(visitor, *["/"] * 7)
    button(tabs[-1], "Request a copy").first.click()
    for tab in tabs:
        expect_state(cards(tab), "ready")


def test_times_and_days_are_the_readers_own_on_every_page(browser, shop):
    with (
        browser.new_context(timezone_id="Asia/Kathmandu") as context,
        visiting(page := context.new_page(), shop) as visitor,
    ):
        export = visitor.sign_in(role="support").client.ready()
        visitor.open()
        shop.sql(
            "UPDATE provibr.exports SET requested_at = '2020-03-04 20:00Z' WHERE id = %s",
            export["id"],
        )
        shop.sql("SELECT provibr.wake(%s)", visitor.sub)
        expect(cards(page)).to_contain_text(re.compile(r"5 Mar 2020, 01:45\sGMT\+5:45"))
        for address in (export["download_url"], export["receipt_url"], "/trail"):
            visitor.open(address)
            assert "GMT+5:45" in page.inner_text("main") and "UTC" not in page.inner_text("main")
        for label in ("First day", "Last day"):
            page.get_by_label(label).fill("2020-03-05")
        with page.expect_navigation():
            button(page, "Search").click()
        expect(page.locator("tbody tr")).to_contain_text([export["id"]])


@pytest.mark.usefixtures("unaware")
def test_every_link_survives_a_session_that_ran_out(page, shop, host, visitor, export):
    """Each leads where it would have led: to the same address and heading, or the same file."""
    one = export["id"]
    starts = [
        *("/", f"/exports/{one}", export["download_url"], f"/exports/{one}/receipt"),
        *(f"/trail?q={one}", f"/trail/{one}", "/trail/attention", "/trail/report"),
    ]
    tried = set()
    for start in starts:
        visitor.open(start)
        found = page.locator("a[href^='/']").evaluate_all(
            "links => links.map((link) => link.getAttribute('href'))"
        )
        for href in found:
            if (kind := re.sub("[0-9a-f-]{36}", "", href)) in tried:
                continue
            tried.add(kind)
            expected = page.request.get(shop.url + href)
            visitor.open(start)
            target = page.locator(f"a[href='{href}']").first
            target.evaluate("link => link.removeAttribute('target')")
            run_out(shop, visitor)
            if "Content-Disposition".lower() in expected.headers:
                with page.expect_download() as saved:
                    target.click()
                assert saved.value.path().read_bytes() == expected.body()
                assert page.url.startswith(shop.url)
            else:
                page.evaluate("window.isOld = true")
                target.click()
                page.wait_for_function(
                    "([url, text]) => !window.isOld && location.href === url"
                    " && document.querySelector('h1')?.textContent === text",
                    arg=[
                        shop.url + href,
                        re.search("<h1>(.*?)</h1>", expected.text())[1],
                    ],
                )
            visitor.open("/")
            expect(page.get_by_text("First Person")).to_be_visible()
    assert {"/", "/exports//receipt.json.sig", "/trail.csv?q=", "/trail/request"} <= tried


@pytest.mark.usefixtures("unaware")
def test_every_form_survives_a_session_that_ran_out(page, shop, host, visitor):
    def press(name, scope=page):
        target = button(scope, name).first
        expect(target).to_be_visible()
        run_out(shop, visitor)
        target.click()

    visitor.open()
    with shop.gate():
        press("Request a copy")
        expect_state(cards(page), "collecting")
        press("Cancel")
        expect_state(cards(page), "cancelled")
    press("Try again")
    expect_state(cards(page).first, "ready")
    cut = page.request.get(f"{shop.url}/api/exports").json()[0]
    for address in ("/", f"/exports/{cut['id']}/download"):
        visitor.open(address)
        assert visitor.download(lambda: press("Download")) == cut["sha256"]
        visitor.open(f"/trail/{cut['id']}")
        reason(page, "Issue a new link").fill(f"Again & again: {len(address)}")
        press("Issue a new link")
        expect(page.locator(".link_issued").last).to_contain_text(f"again: {len(address)}”")
    assert "/download/" not in str(host.returns_to)

    visitor.sign_in(**host.claims)
    visitor.break_transfer(visitor.client.status(cut))
    visitor.open(f"/exports/{cut['id']}")
    assert visitor.download(lambda: press("Try again")) == cut["sha256"]
    expect_state(cards(page), "sent")
    page.get_by_text("Delete the file now").click()
    press("Yes, delete the file")
    expect(cards(page)).to_contain_text("The file was deleted")
    visitor.open(cut["receipt_url"])
    press("Get the full copy")
    expect(cards(page).first).to_contain_text("Full copy")

    visitor.open("/trail/request")
    for label, text in (("Subject’s ID", "1"), ("Requester’s ID", "ще")):
        page.get_by_label(label).fill(text)
    press("Continue")
    page.get_by_label("Reason").fill("Лист " * 99)
    for box in ("Full copy", "I have checked"):
        page.get_by_label(box).check()
    press("Confirm")
    expect(page.locator(".timeline .requested")).to_contain_text(
        re.compile("Full copy.*Лист", re.S)
    )

    def act(name):
        reason(page, name).fill(f"Why: {name}")
        press(name)
        expect(page.locator(".timeline")).to_contain_text(f"“Why: {name}”")

    act("Put on hold")
    act("Lift the hold")
    page.get_by_role("link", name=re.compile(r"^Case #\d+$")).click()
    extension = page.get_by_role("form", name="Extend by two months")
    extension.get_by_role("textbox").fill("Three systems to read")
    press("Preview the notice", extension)
    expect(page.locator(".letter")).to_contain_text("Three systems to read")
    press("Extend by two months")
    expect(page.locator(".timeline")).to_contain_text("Three systems to read")
    page.get_by_label("How it ended").select_option("answered")
    act("Close the case")
    press("Sign out")
    expect(page.get_by_text("Who are you?")).to_be_visible()
