"""The file arrives: on a phone, with latency, behind the example's nginx."""

import hashlib
import re
import uuid
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from tests.support import shop as sample
from tests.support.faults import LARGE_USER
from tests.support.hosts import start_nginx
from tests.support.network import SlowNetwork
from tests.support.programs import from_conda_forge
from tests.support.site import free_port
from tests.support.stub_host import stub_host
from tests.support.visitor import PHONE, button
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

LOST = "Did not get the file?"


@pytest.fixture(scope="module")
def shop(make_module_site, require):
    nginx_port = free_port()
    with stub_host() as host, SlowNetwork(nginx_port, round_trip=0.15) as network:
        origin = f"http://127.0.0.1:{network.port}"
        urls = {"sign_in_url": f"{origin}/sign-in", "sign_out_url": f"{origin}/sign-out"}
        shop = make_module_site(sample.SCHEMA + LARGE_USER, public_url=f"{origin}/privacy", **urls)
        shop.origin, shop.host, shop.network = origin, host, network
        host.provibr = f"{origin}/privacy"
        start_nginx(require("nginx"), shop, nginx_port, host.server_port)
        # The tests' own requests take the short way.
        shop.url += "/privacy"
        yield shop.start()


@pytest.fixture
def owner(shop):
    shop.host.claims = {"sub": str(uuid.uuid4()), "subjects": ["user:1", "user:3"]}
    shop.network.round_trip = 0.15
    shop.network.requests.clear()
    return shop.sign_in(**shop.host.claims)


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


def saved_by(page, act):
    with page.expect_download() as download:
        act()
    return hashlib.sha256(download.value.path().read_bytes()).hexdigest()


def assert_one_story(shop, owner, export):
    owner.wait(export, link="sent")
    told = [
        kind
        for kind in shop.events(export["id"])
        if re.search("download|transfer|sent|refused", kind)
    ]
    assert told == ["download_started", "all_bytes_sent"]


def press_twice(page, target, has_scripts):
    """The second press comes while the first is on its way, and is no `dblclick`."""
    target.hover()
    for count in (1, 1):
        # With scripts, the second press sends nothing.
        with nullcontext() if has_scripts else page.expect_request(lambda r: r.method == "POST"):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)


def test_the_panel_can_be_closed_at_once_and_offers_to_try_again(phone, shop, owner):
    export, panel = owner.ready(), phone.frame_locator("iframe:visible")
    phone.goto(shop.origin)
    button(phone, "Your data").click()

    def download_and_close():
        button(panel, "Download").dblclick()
        phone.keyboard.press("Escape")
        expect(phone.get_by_role("dialog")).to_be_hidden()

    assert saved_by(phone, download_and_close) == export["sha256"]
    button(phone, "Your data").click()
    panel.get_by_text(LOST).click()
    assert saved_by(phone, button(panel, "Try again").click) == export["sha256"]
    assert_one_story(shop, owner, export)


@pytest.mark.long
@pytest.mark.parametrize("has_scripts", [True, False])
def test_two_presses_on_the_links_page_save_the_file(browser, shop, owner, has_scripts):
    export = owner.ready()
    with browser.new_context(java_script_enabled=has_scripts, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(export["download_url"], wait_until="commit")
        if not has_scripts:
            button(page, "Go on").click()
        download = button(page, "Download")
        expect(download).to_be_visible()
        page.wait_for_load_state()
        shop.network.round_trip = 0.4
        assert saved_by(page, lambda: press_twice(page, download, has_scripts)) == export["sha256"]
        if has_scripts:
            page.get_by_text(LOST).click()
            assert saved_by(page, button(page, "Try again").click) == export["sha256"]
    assert_one_story(shop, owner, export)


@pytest.mark.long
def test_an_in_app_browser_drops_the_answer_and_fetches_again(phone, shop, owner):
    """Android hands the last address and the cookies to its download manager."""
    export = owner.ready(id="3")
    phone.goto(f"{shop.origin}/privacy/exports/{export['id']}", wait_until="commit")
    with phone.expect_download() as dropped:
        button(phone, "Download").click()
    dropped.value.cancel()
    again = phone.request.get(dropped.value.url)
    assert hashlib.sha256(again.body()).hexdigest() == export["sha256"]
    assert_one_story(shop, owner, export)


@pytest.mark.long
def test_a_download_that_breaks_at_95_percent_goes_on_from_there(phone, shop, owner):
    export = owner.ready(id="3")
    phone.goto(f"{shop.origin}/privacy/exports/{export['id']}", wait_until="commit")
    shop.network.cut_after = export["size"] * 95 // 100
    assert saved_by(phone, button(phone, "Download").click) == export["sha256"]
    (resumed_at,) = re.findall(r"Range: bytes=(\d+)-", "".join(shop.network.requests))
    assert int(resumed_at) > export["size"] / 2
    assert_one_story(shop, owner, export)


@pytest.fixture
def firefox(require, tmp_path, monkeypatch):
    """Playwright needs a Firefox of its own build, so Selenium drives the ordinary one."""
    from selenium import webdriver

    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    options = webdriver.FirefoxOptions()
    options.binary_location = require("firefox-esr")
    options.add_argument("-headless")
    for name, value in {
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
        # It needs nothing but 127.0.0.1.
        "network.dns.disabled": True,
        "network.proxy.type": 0,
    }.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(str(from_conda_forge("geckodriver", "geckodriver")))
    with webdriver.Firefox(options, service) as driver:
        driver.implicitly_wait(30)
        yield driver


@pytest.mark.long
def test_the_whole_journey_in_firefox(firefox, shop, owner, tmp_path):
    def find(text, kind="*"):
        return firefox.find_element("xpath", f"//body//{kind}[contains(text(), '{text}')]")

    def saved():
        files = [file.read_bytes() for file in tmp_path.glob("*.zip")]
        return [hashlib.sha256(content).hexdigest() for content in files if content]

    firefox.get(shop.origin)
    drawer = firefox.find_element("css selector", "provibr-drawer:not([hidden])").shadow_root
    drawer.find_element("css selector", ".launcher").click()
    firefox.switch_to.frame(drawer.find_element("css selector", "iframe:not([hidden])"))
    find("Request a copy", "button").click()
    find("Download (", "button").click()
    firefox.switch_to.default_content()
    drawer.find_element("css selector", ".close").click()
    (export,) = owner.get("/api/exports").json()
    wait_for(lambda: saved() == [export["sha256"]])

    # As from the mail, after the session has run out.
    shop.sql("UPDATE provibr.sessions SET expires_at = now()")
    firefox.get(f"{shop.origin}/privacy/exports/{export['id']}")
    find(LOST, "summary").click()
    find("Try again", "button").click()
    wait_for(lambda: saved() == [export["sha256"]] * 2)
    assert_one_story(shop, shop.sign_in(**shop.host.claims), export)
    find("Sign out", "button").click()
    assert find("Who are you?", "h1").is_displayed()
