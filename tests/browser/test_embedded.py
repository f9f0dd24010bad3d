import signal
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.site import assertion
from tests.support.visitor import barriers, button, cards, expect_state, overflow, visiting
from tests.support.waiting import wait_for

# Keeps the id of every warning that the drawer shows, however briefly.
WATCH_WARNINGS = """() => {
  window.warned = [];
  const observer = new MutationObserver((changes) => {
    warned.push(...changes.filter(({ target }) => !target.hidden).map(({ target }) => target.id));
  });
  for (const note of document.querySelectorAll("main > .note")) {
    observer.observe(note, { attributes: true });
  }
}"""


@pytest.fixture(scope="module")
def shop(make_module_site, host):
    shop = make_module_site(host_origin=host.url).start()
    host.provibr = shop.url
    return shop


@pytest.fixture
def visitor(page, shop, host):
    host.claims = {"sub": str(uuid.uuid4())}
    with visiting(page, shop, [host.url]) as visitor:
        yield visitor


@pytest.fixture
def panel(page, host, visitor):
    visitor.open(host.url)
    button(page, "Your data").click()
    panel = page.frame_locator("iframe")
    expect(button(panel, "Request a copy")).to_be_visible()
    return panel


def sessions(shop, host):
    return shop.sql("SELECT sub FROM provibr.signed_in WHERE sub = %s", host.claims["sub"])


def run_out(shop, visitor):
    visitor.tolerate("status of 401")
    shop.sql("UPDATE provibr.sessions SET expires_at = now()")


@pytest.mark.long
def test_it_hands_off_on_load_and_speaks_the_persons_language(page, shop, host, visitor):
    host.claims["locale"] = "it"
    visitor.open(host.url)
    expect(button(page, "I tuoi dati")).to_be_visible()
    assert len(sessions(shop, host)) == 1

    page.get_by_role("link", name="Privacy").click()
    expect(page.frame_locator("iframe").get_by_role("heading", level=1)).to_have_text("I tuoi dati")
    assert page.url == f"{host.url}/"


@pytest.mark.long
def test_request_and_download_without_leaving_the_host(page, shop, host, visitor, panel):
    button(panel, "Request a copy").click()
    sha256 = visitor.download(button(panel, "Download").click)
    expect_state(cards(panel), "sent")
    statement = "SELECT sha256 FROM provibr.exports WHERE requester = %s"
    assert shop.sql(statement, host.claims["sub"]) == [{"sha256": sha256}]
    assert page.url == f"{host.url}/"
    assert overflow(page) == overflow_of(page.frames[1]) == 0
    assert barriers(page) == []


def overflow_of(frame):
    return frame.evaluate("document.documentElement.scrollWidth - innerWidth")


@pytest.mark.long
def test_escape_closes_it_and_gives_the_focus_back(page, panel):
    page.frames[1].wait_for_load_state()
    button(panel, "Request a copy").focus()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(button(page, "Your data")).to_be_focused()

    page.keyboard.press("Enter")
    # The host's page does not say that it is in UTF-8.
    expect(button(page, "Close")).to_have_text("×")
    button(page, "Close").click()
    expect(page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.long
def test_a_session_that_ran_out_is_renewed_unnoticed(page, shop, visitor, panel):
    frame = page.frames[1]
    frame.wait_for_load_state()
    frame.evaluate(WATCH_WARNINGS)
    run_out(shop, visitor)
    button(panel, "Request a copy").click()
    expect_state(cards(panel), "ready")

    run_out(shop, visitor)
    visitor.download(button(panel, "Download").click)
    expect_state(cards(panel), "sent")
    assert frame.evaluate("warned") == []


@pytest.mark.long
def test_it_renews_by_the_clock_while_closed(page, shop, host, visitor):
    page.clock.install()
    visitor.open(host.url)
    expect(button(page, "Your data")).to_be_visible()
    run_out(shop, visitor)
    with page.expect_response(f"{shop.url}/session"):
        page.clock.fast_forward("05:00")
    assert wait_for(lambda: sessions(shop, host))


@pytest.mark.long
def test_it_empties_once_the_host_has_signed_the_person_out(shop, host, visitor, panel):
    for text in ("status of 401", "status of 403", "hand-off failed"):
        visitor.tolerate(text)
    button(panel, "Request a copy").click()
    expect_state(cards(panel), "ready")
    claims, host.claims = host.claims, None
    shop.client().post("/session/end", data={"assertion": assertion(**claims)})
    expect(panel.get_by_text("You are signed out.")).to_be_visible()
    expect(cards(panel)).to_have_count(0)


@pytest.mark.long
def test_offline_it_says_so_can_be_closed_and_recovers(page, visitor, panel):
    for text in ("net::ERR_", "hand-off failed"):
        visitor.tolerate(text)
    page.context.set_offline(True)
    expect(panel.get_by_text("The connection was lost.")).to_be_visible()
    button(panel, "Request a copy").click()
    expect(panel.get_by_role("alert")).to_contain_text("Check your connection")
    page.keyboard.press("Escape")
    for _ in range(2):
        expect(page.get_by_role("dialog")).to_be_hidden()
        button(page, "Your data").click()
        expect(page.get_by_role("status")).to_contain_text("Check your connection")
        page.keyboard.press("Escape")
    button(page, "Your data").click()
    expect(button(page, "Try again")).to_be_visible()
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect(button(panel, "Request a copy")).to_be_visible()


@pytest.mark.long
def test_a_frozen_web_process_is_named_and_escape_still_works(page, shop, visitor, panel):
    visitor.tolerate("hand-off failed")
    shop.web.pause()
    try:
        expect(panel.get_by_text("The connection was lost.")).to_be_visible()
        button(page, "Close").click()
        button(page, "Your data").click()
        expect(page.get_by_role("status")).to_have_text("Loading…")
        expect(page.get_by_role("status")).to_contain_text("No answer came.")
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_be_hidden()
    finally:
        shop.web.send_signal(signal.SIGCONT)
