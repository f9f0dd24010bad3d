"""An export that no worker has begun: what its card and its diagnosis say, and what it costs."""

import pytest
from playwright.sync_api import expect

from tests.support.visitor import PHONE, advice, button, cards, expect_state, visiting

pytestmark = pytest.mark.long

WAITING = "WHERE ended_at IS NULL"
WORKER = "INSERT INTO provibr.workers (id, seen_at) VALUES (gen_random_uuid(), 'infinity')"
WAITS = "UPDATE provibr.workers SET waits_for = '{}'"
BACKDATE = f"UPDATE provibr.exports SET requested_at = now() - interval '2h' {WAITING}"
RETRY = (
    "SELECT provibr.claim_export(id, attempt + 1), provibr.retry_export(id, attempt + 1,"
    " jsonb_build_object('code', '{}', 'message', 'It is away.'))"
    f" FROM provibr.exports {WAITING}"
)


@pytest.fixture(scope="module")
def shop(make_module_site):
    """No worker runs. User 1 is cut."""
    shop = make_module_site(row_cap=4, daily_limit=1)
    shop.start_web()
    return shop


@pytest.fixture
def visitor(page, shop):
    page.set_viewport_size(PHONE)
    with visiting(page, shop) as visitor:
        yield visitor.sign_in()
    shop.sql(f"SELECT provibr.cancel_export(id) FROM provibr.exports {WAITING}")
    shop.sql("DELETE FROM provibr.workers")


@pytest.fixture
def seen(browser, shop, visitor):
    """The card's state, and support's diagnosis."""
    with browser.new_context() as context, visiting(context.new_page(), shop) as agent:
        agent.sign_in("agent", [], role="support")

        def look(export):
            state = (card := cards(visitor.open())).get_attribute("data-state")
            assert ("Waiting for its turn." in card.inner_text()) == (state == "queued")
            assert ("holding this up" in card.inner_text()) == (state == "delayed")
            return state, advice(agent.open(f"/trail/{export['id']}"))[0]

        look.page = agent.page
        yield look


def test_each_reason_to_wait_reads_alike_to_the_requester_and_to_support(shop, visitor, seen):
    export = visitor.client.ask()
    assert seen(export) == ("delayed", "no_worker")
    for change, expected in (
        (WORKER, ("queued", "queued")),
        (WAITS.format("catalog_invalid"), ("delayed", "catalog_invalid")),
        (WAITS.format("catalog_changing"), ("queued", "catalog_changing")),
        (WORKER, ("queued", "queued")),
        (RETRY.format("handed_back"), ("queued", "queued")),
        (BACKDATE, ("queued", "stuck_in_queue")),
        (RETRY.format("source_unavailable"), ("delayed", "retrying")),
    ):
        shop.sql(change)
        assert seen(export) == expected
    expect(seen.page.locator("#evidence")).to_have_text("It is away.")

    shop.sql(f"SELECT provibr.claim_export(id, attempt + 1) FROM provibr.exports {WAITING}")
    assert seen(export) == ("collecting", "stuck")
    shop.sql("DELETE FROM provibr.workers")
    assert seen(export) == ("delayed", "no_worker")


def test_a_request_that_is_cancelled_before_any_work_is_free_ten_times_a_day(page, visitor):
    def ask_and_cancel():
        expect(page.get_by_text("1 request left")).to_be_visible()
        button(page, "Request a copy").click()
        button(page, "Cancel").click()
        expect_state(cards(page).first, "cancelled")

    visitor.open()
    ask_and_cancel()
    for _ in range(9):
        visitor.client.post(f"/api/exports/{visitor.client.ask()['id']}/cancel")
    visitor.open()
    ask_and_cancel()
    expect(page.get_by_text("You have reached the daily limit.")).to_be_visible()
    expect(button(page, "Request a copy")).to_be_disabled()


def test_the_full_copy_stays_owed_if_it_is_cancelled_before_any_work(page, shop, visitor):
    visitor.client.ask()
    assert shop.run("worker", "--drain").returncode == 0
    expect(button(visitor.open(), "Request a copy")).to_be_disabled()
    for count in (2, 3):
        button(page, "Get the full copy").click()
        expect(cards(page)).to_have_count(count)
        button(page, "Cancel").click()
        expect_state(cards(page).first, "cancelled")
    expect(page.get_by_text("See the export that it completes")).to_have_count(0)
