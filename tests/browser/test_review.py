"""The reviewer's page, with 500 notes."""

import pytest
from playwright.sync_api import expect

from tests.support import reviews
from tests.support.reviews import MARK, Review
from tests.support.visitor import barriers, button, overflow, visiting

pytestmark = pytest.mark.long

SCHEMA = f"""{reviews.SCHEMA}
INSERT INTO notes (id, customer_id, note)
SELECT n, 1, 'Call ' || n || CASE WHEN n % 100 = 0 THEN E': passed to Zoë Quenby.\\n<b>Urgent</b>'
                                  ELSE ' was about a late parcel.' END
FROM generate_series(7, 503) n;
"""


@pytest.fixture(scope="module")
def desk(make_module_site):
    return make_module_site(SCHEMA, reviews.CATALOG).start()


@pytest.fixture
def review(desk):
    return Review(desk)


@pytest.fixture
def visitor(page, desk, review):
    with visiting(page, desk) as visitor:
        visitor.sign_in("rita", [], role="reviewer", name="Rita").open("/trail/reviews")
        page.locator(f"a[href*='{review.id}']").click()
        expect(page.locator("#keys")).to_be_visible()
        yield visitor


def release(page):
    page.get_by_role("link", name="Preview and release").first.click()
    page.get_by_label("Reason, for the trail").fill("Read.")
    button(page, "Release").dblclick()
    expect(page.get_by_text("This export was released.")).to_be_visible()


def test_by_keyboard_alone_and_over_a_reload(page, visitor, review):
    def press(*keys, strikes):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#strikes button")).to_have_count(strikes)

    values = page.locator(".value")
    expect(values).to_have_count(500)
    press("j", *["Shift+ArrowRight"] * len("Zoë Quenby"), "x", "Backspace", "e", strikes=1)
    expect(page.locator("del")).to_have_text(["Zoë Quenby"] * 6)
    press("j", "w", strikes=2)
    press("u", strikes=1)
    press("n", "s", strikes=2)
    press("n", "r", "s", strikes=3)
    expect(values.nth(2).locator("del")).to_have_text(["zq@example.org", "020 7946 0958"])
    press(*["j"] * 40, strikes=3)

    page.reload()
    expect(values.nth(42).get_by_role("textbox")).to_be_focused()
    expect(values.nth(42)).to_be_in_viewport()
    press("w", strikes=4)
    press("/", *"urgent", strikes=4)
    page.keyboard.press("Enter")
    expect(values).to_have_count(5)
    page.reload()
    expect(values).to_have_count(5)
    assert barriers(page) == [] and overflow(page) == 0

    release(page)
    archive = review.downloaded()
    notes = {row["id"]: row["note"] for row in archive.rows("notes")}
    assert (notes[1], notes[2]) == (f"{MARK} says that Ada was rude.", "Paid on time.")
    assert notes[4] == f"Ask {MARK} on {MARK}, not ada@example.com on 020 7946 0001."
    assert (notes[46], notes[500]) == (MARK, f"Call 500: passed to {MARK}.\n<b>Urgent</b>")
    assert {each["reason"]: each["count"] for each in archive.envelope["redactions"]} == {
        "Another person’s data": 7,
        "A trade secret": 2,
    }


def test_by_mouse_with_a_reason_of_ones_own_and_after_the_review_has_ended(page, visitor, review):
    first = page.locator(".value").first
    first.locator(".text").dblclick(position={"x": 60, "y": 10})
    expect(page.get_by_label("Text to strike")).to_have_value("Quenby")
    page.get_by_label("Reason, which").select_option(label="In your own words")
    page.get_by_role("textbox", name="In your own words").fill("A colleague")
    button(first, "Strike in this value").click()
    expect(page.locator("del")).to_have_text(["Quenby"])
    expect(page.locator("#strikes")).to_contain_text("In one value · A colleague · Rita")

    page.locator("mark").first.click()
    expect(page.get_by_label("Text to strike")).to_have_value("zq@example.org")
    review.owner.post(f"/exports/{review.id}/cancel")
    visitor.tolerate("status of 409")
    button(page, "Strike everywhere").click()
    expect(page.get_by_role("status")).to_contain_text("not in review")


def test_undo_takes_back_ones_own_last_strike_wherever_the_cursor_is(page, visitor, review):
    struck = page.locator("#strikes li > bdi")
    page.keyboard.press("n")
    page.keyboard.press("s")
    expect(struck).to_have_count(1)
    page.get_by_label("Text to strike").fill("Quenby")
    page.keyboard.press("Enter")
    expect(struck).to_have_count(2)
    review.do("redact", text="Urgent")
    page.reload()
    expect(page.locator("#keys")).to_be_visible()
    page.keyboard.press("u")
    expect(struck).to_have_text(["Urgent", "zq@example.org"])


def test_the_keys_lead_on_to_the_next_page_and_the_place_is_kept_there(page, desk):
    desk.sql(
        "INSERT INTO notes (id, customer_id, note)"
        " SELECT n + 1000, 2, 'Note ' || n FROM generate_series(1, 502) n"
    )
    review, values = Review(desk, id="2"), page.locator(".value .text")
    with visiting(page, desk) as visitor:
        visitor.sign_in("rita", [], role="reviewer").open(f"{review.path}/review")
        expect(page.locator("#keys")).to_be_visible()
        expect(page.get_by_text("Not all values are on this page.")).to_be_visible()
        values.last.click()
        page.keyboard.press("j")
        expect(values).to_have_text(["Note 501", "Note 502"])
        expect(page.locator("#keys")).to_be_visible()
        values.last.click()
        page.get_by_role("link", name="Preview and release").first.click()
        expect(page.get_by_text("Not all values are on this page.")).to_be_visible()
        page.get_by_role("link", name="Back to the review").click()
        expect(page.get_by_role("textbox").filter(has_text="Note 502")).to_be_focused()
        page.get_by_role("link", name="First page").click()
        expect(values).to_have_count(500)


def test_without_scripts(browser, desk, review):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        with visiting(page, desk) as visitor:
            visitor.sign_in("rita", [], role="reviewer").open(f"{review.path}/review")
            page.get_by_label("Text to strike").fill("zoe quenby")
            page.keyboard.press("Enter")
            expect(page.locator("del")).to_have_count(6)
            button(page.locator(".value").nth(80), "Withhold all of it").click()
            expect(page.locator(".withheld")).to_be_in_viewport()
            release(page)
    assert b"Quenby" not in review.downloaded().everything()
