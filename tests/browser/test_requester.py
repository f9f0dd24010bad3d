import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.visitor import MOMENT, button, cards, expect_state, visiting
from tests.support.waiting import wait_for

# The gate holds the second section. Another connection may collect the third meanwhile.
AT_THE_GATE = re.compile("Section [12] of 3")


@pytest.fixture(scope="module")
def shop(make_module_site):
    """User 1 has five orders, so is cut. User 2 has three, so is complete."""
    return make_module_site(row_cap=4, daily_limit=2, lock_timeout="5m").start()


@pytest.fixture
def visitor(page, shop):
    with visiting(page, shop) as visitor:
        yield visitor.sign_in(subjects=("user:2",))


@pytest.fixture
def export(visitor):
    return visitor.client.ready("user", "2")


def test_an_export_goes_through_its_stages_live_and_downloads_once(page, site):
    site.start_web()
    with visiting(page, site) as visitor:
        visitor.sign_in().open()
        page.evaluate("window.neverReloaded = true")
        card, stage = cards(page), page.locator("[aria-current=step]")
        with site.gate():
            button(page, "Request a copy").click()
            expect(stage).to_have_text("Queued")
            expect(card.get_by_role("listitem")).to_have_text(
                ["Queued", "Collecting", "Packaging", "Ready"]
            )
            site.start_worker(lock_timeout="5m")
            expect(stage).to_have_text("Collecting")
            expect(card).to_contain_text(AT_THE_GATE)
            expect(card.get_by_role("progressbar")).to_have_attribute("value", re.compile("^[12]$"))
            expect(button(page, "Request a copy")).to_be_disabled()
        expect_state(card, "ready")
        expect(page.locator("#announcer")).to_have_text("Your account: Owner: Ready")

        (export,) = visitor.exports()
        assert visitor.download(button(card, "Download").click) == export["sha256"]
        expect_state(card, "sent")
        expect(card).to_contain_text("We have sent you the file.")
        expect(button(card, "Download")).to_have_count(0)
        assert page.evaluate("window.neverReloaded")


def test_a_double_click_downloads_once_and_does_nothing_else(page, shop, visitor, export):
    visitor.open()
    button(page, "Download").hover()
    assert visitor.download(lambda: (page.mouse.down(), page.mouse.up())) == export["sha256"]
    expect_state(cards(page), "sent")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    button(page, "Request a copy").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    page.get_by_text("Delete the file now").click()
    button(page, "Yes, delete the file").click()
    expect(cards(page).last).to_contain_text("The file was deleted")
    assert [url.split("?")[0] for url in posts] == [f"{shop.url}/exports/{export['id']}/delete"]


@pytest.mark.long
def test_cancel_and_ask_again(page, shop, visitor):
    visitor.open()
    with shop.gate() as reached:
        button(page, "Request a copy").click()
        reached()
        button(page, "Cancel").click()
        expect(cards(page)).to_contain_text("You cancelled this export.")
    button(page, "Try again").click()
    expect_state(cards(page).first, "ready")
    expect_state(cards(page).last, "cancelled")
    expect(cards(page).first).to_be_focused()


@pytest.mark.long
def test_a_failure_says_what_to_do(page, visitor):
    visitor.sign_in(subjects=("user:404",)).open()
    button(page, "Request a copy").click()
    expect_state(cards(page), "failed")
    expect(cards(page)).to_contain_text("We found no such account. Please contact our support.")


@pytest.mark.long
def test_the_links_page_spends_nothing_and_a_dead_link_offers_a_fresh_export(page, visitor, export):
    visitor.open(export["download_url"])
    page.reload()
    expect(page.get_by_text("The download works once, until")).to_contain_text(MOMENT)
    assert visitor.download(button(page, "Download").click) == export["sha256"]

    visitor.open(export["download_url"], 410)
    expect(cards(page)).to_contain_text("We have sent you the file.")
    page.context.clear_cookies(name="provibr_browser")
    visitor.sign_in(visitor.sub, ["user:2"]).open(export["download_url"], 410)
    expect(page.get_by_text("This link was used on")).to_contain_text(MOMENT)
    button(page, "Try again").click()
    expect_state(cards(page), "ready")
    assert page.url.endswith(visitor.exports()[0]["id"]) and export["id"] not in page.url


@pytest.mark.long
def test_an_expired_link_says_when(page, shop, visitor, export):
    statement = "UPDATE provibr.links SET expires_at = '2020-03-04 05:06Z' WHERE export_id = %s"
    shop.sql(statement, export["id"])
    for address, status in ((export["download_url"], 410), ("/", 200)):
        visitor.open(address, status)
        expect(page.get_by_text("This link expired on 4 Mar 2020, 05:06 UTC.")).to_be_visible()
        expect(button(page, "Try again")).to_be_visible()


@pytest.mark.long
def test_a_broken_transfer_is_tried_again_by_a_new_link(page, visitor, export):
    visitor.open()
    visitor.break_transfer(export)
    expect(cards(page)).to_contain_text("The download was interrupted")
    assert visitor.download(button(page, "Try again").click) == export["sha256"]
    expect_state(cards(page), "sent")

    visitor.open(export["download_url"], 410)
    expect(page.get_by_text("This link was replaced by a newer one.")).to_be_visible()


@pytest.mark.long
def test_delete_now_asks_first_and_keeps_the_receipt(page, shop, visitor, export):
    file = shop.file(export)
    visitor.open()
    expect(button(page, "Yes, delete the file")).to_be_hidden()
    page.get_by_text("Delete the file now").click()
    assert file.exists()
    button(page, "Yes, delete the file").click()
    expect(cards(page)).to_contain_text("The file was deleted on")
    assert not file.exists()
    expect(button(page, "Download")).to_have_count(0)
    expect(page.get_by_role("link", name="Receipt")).to_be_visible()


def test_a_cut_export_says_so_beside_the_button_and_offers_the_full_copy(page, visitor):
    visitor.sign_in().client.ready()
    visitor.open()
    expect(cards(page)).to_contain_text("Your orders: 4 of 5 rows are included.")
    expect(button(cards(page), "Download")).to_be_visible()
    button(page, "Get the full copy").click()
    expect(cards(page)).to_have_count(2)
    full = cards(page).first
    expect_state(full, "ready")
    expect(full).to_contain_text("Full copy")
    expect(full).not_to_contain_text("missing")
    expect(button(page, "Get the full copy")).to_have_count(0)
    page.get_by_role("link", name="See the full copy").click()
    expect(cards(page)).to_have_count(1)
    expect(cards(page)).to_contain_text("Full copy")


@pytest.mark.long
def test_the_receipt_can_be_saved_and_printed(page, visitor):
    export = visitor.sign_in().client.ready()
    visitor.open()
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Receipt").click()
    receipt = popup.value
    expect(receipt.get_by_text(export["sha256"])).to_be_visible()
    with receipt.expect_download() as saved:
        receipt.get_by_role("link", name="Save the signed copy").click()
    assert saved.value.suggested_filename == f"receipt-{export['id']}.json"
    assert json.loads(saved.value.path().read_text())["sha256"] == export["sha256"]

    with receipt.expect_download() as saved:
        receipt.get_by_role("link", name="Save its signature").click()
    assert saved.value.suggested_filename == f"receipt-{export['id']}.json.sig"

    expect(button(receipt, "Get the full copy")).to_be_visible()
    receipt.emulate_media(media="print")
    expect(receipt.get_by_role("button")).to_have_count(0)
    # In the warning, and under what was left out.
    expect(receipt.get_by_text("4 of 5 rows").filter(visible=True)).to_have_count(2)
    for text in ("To get every row", "/verify", "One row per probe that we sent."):
        expect(receipt.get_by_text(text)).to_be_visible()


@pytest.mark.long
def test_download_is_on_a_phones_first_screen_with_the_warning(page, visitor):
    visitor.sign_in(subjects=("user:1", "user:2", "org:1", "user:404")).client.ready()
    visitor.client.wait(visitor.client.ask("user", "404"))
    page.set_viewport_size({"width": 360, "height": 560})
    visitor.open()
    expect(button(page, "Download")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Incomplete")).to_be_in_viewport(ratio=1)


@pytest.mark.long
def test_the_daily_limit_says_when_it_lifts(page, visitor):
    visitor.sign_in().client.ready()
    visitor.open()
    button(page, "Request a copy").click()
    expect(page.get_by_text("You have reached the daily limit.")).to_contain_text(MOMENT)
    expect(button(page, "Request a copy")).to_be_disabled()
    expect(button(page, "Try again")).to_have_count(0)


@pytest.mark.long
def test_the_drawer_catches_up_after_web_restarts(page, shop, visitor):
    visitor.tolerate("net::ERR_")
    visitor.open()
    with shop.gate():
        button(page, "Request a copy").click()
        expect_state(cards(page), "collecting")
        (export,) = visitor.exports()
        shop.web.kill()
        expect(page.get_by_text("The connection was lost.")).to_be_visible()
        button(page, "Cancel").click()
        expect(page.get_by_role("alert")).to_contain_text("Check your connection")
    shop.wait(export["id"])
    shop.start_web()
    expect_state(cards(page), "ready")
    expect(page.get_by_text("The connection was lost.")).to_be_hidden()
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.long
def test_signing_out_elsewhere_empties_the_drawer(page, visitor, export):
    visitor.tolerate("status of 401")
    visitor.open()
    expect(cards(page)).to_have_count(1)
    visitor.client.post("/session/end")
    expect(page.get_by_text("You are signed out.")).to_be_visible()
    expect(cards(page)).to_have_count(0)


def tab_to(page, target):
    for _ in range(10):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("Tab never reached it")


@pytest.mark.long
def test_the_keyboard_is_enough_and_live_updates_keep_its_place(page, shop, visitor):
    visitor.open()
    card = cards(page)
    with shop.gate():
        tab_to(page, button(page, "Request a copy"))
        page.keyboard.press("Enter")
        expect(card).to_be_focused()
        expect(card).to_contain_text(AT_THE_GATE)
        tab_to(page, button(card, "Cancel"))
        cancel = button(card, "Cancel").element_handle()
        rename = "UPDATE provibr.exports SET subject_label = 'Renamed' WHERE requester = %s"
        shop.sql(rename, visitor.sub)
        shop.sql("SELECT provibr.wake(%s)", visitor.sub)
        expect(card).to_contain_text("Renamed")
        # The very same element: a new one would be announced again, and would lose a click.
        assert cancel.evaluate("element => element === document.activeElement")
    expect_state(card, "ready")
    expect(card).to_be_focused()

    tab_to(page, button(card, "Download"))
    sha256 = visitor.download(lambda: page.keyboard.press("Enter"))
    assert sha256 == visitor.exports()[0]["sha256"]
    expect_state(card, "sent")
    expect(card).to_be_focused()
    tab_to(page, card.get_by_text("Delete the file now"))
    page.keyboard.press("Enter")
    tab_to(page, button(card, "Yes, delete the file"))
    page.keyboard.press("Space")
    expect(card).to_contain_text("The file was deleted")
    expect(card).to_be_focused()


@pytest.mark.long
def test_the_whole_journey_works_without_javascript(browser, shop):
    with (
        browser.new_context(java_script_enabled=False) as context,
        visiting(page := context.new_page(), shop) as visitor,
    ):
        visitor.sign_in(subjects=("user:2",)).open()
        with shop.gate() as reached:
            button(page, "Request a copy").click()
            reached()
            button(page, "Cancel").click()
            expect_state(cards(page), "cancelled")
            button(page, "Try again").click()
            expect(cards(page).first.get_by_role("progressbar")).to_be_visible()
        # The page loads itself again while an export is being built.
        card = cards(page).first
        expect_state(card, "ready")
        export = visitor.exports()[0]
        assert visitor.download(button(card, "Download").click) == export["sha256"]
        wait_for(lambda: "all_bytes_sent" in shop.events(export["id"]))

        page.reload()
        expect_state(card, "sent")
        card.get_by_text("Delete the file now").click()
        button(card, "Yes, delete the file").click()
        expect(card).to_contain_text(re.compile("The file (was|is being) deleted"))
        visitor.open(f"/exports/{export['id']}/receipt")
        expect(page.get_by_text("This export is complete")).to_be_visible()
        visitor.open("/verify")
        expect(page.get_by_text("ssh-keygen -Y verify").first).to_be_visible()
