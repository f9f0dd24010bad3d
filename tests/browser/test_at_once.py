"""Each form, pressed in two browsers at the same moment, then after Back, then from an old tab."""

from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from psycopg.errors import LockNotAvailable

from tests.support.desk import Desk
from tests.support.visitor import button, cards, expect_state, visiting
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

EXPORT, CASE = "/trail/{export}", "/trail/cases/{case}"
# The page, the button, and the event that must be recorded once.
FORMS = {
    "issue": (EXPORT, "Issue a new link", "link_issued"),
    "revoke": (EXPORT, "Revoke the link", "link_revoked"),
    "cancel": (EXPORT, "Cancel the export", "stopped"),
    "hold": (EXPORT, "Put on hold", "hold_placed"),
    "lift": (EXPORT, "Lift the hold", "hold_lifted"),
    "request": ("/trail/request?kind=user&id=2&requester={sub}", "Confirm", "requested"),
    "extension": ("{preview}", "Extend by two months", "extended"),
    "refusal": ("{preview}", "Refuse", "closed"),
    "told": (CASE, "I have told them", "told"),
    "close": (CASE, "Close the case", "closed"),
    "correct": (CASE, "Correct the date or channel", "corrected"),
    "undo": (CASE, "Opened in error", "closed"),
    "assign": (CASE, "Assign", "assigned"),
    "export-all": ("/trail/cases/export-all?q={sub}", "Export them all again", "requested"),
    "close-all": ("/trail/cases/close-all?q={sub}", "Close them all", "closed"),
}
EVENTS = (
    "SELECT v.kind FROM provibr.events v JOIN provibr.exports e ON e.id = export_id"
    " WHERE requester = %s UNION ALL"
    " SELECT v.kind FROM provibr.case_events v JOIN provibr.cases c ON c.id = case_id"
    " WHERE requester = %s"
)


@pytest.fixture(scope="module")
def desk(make_module_site):
    """User 1 is cut, and user 2 is complete."""
    site = make_module_site(row_cap=4, lock_timeout="5m")
    site.start_worker()
    # The name tells a request that waits from a task of the worker's.
    site.start_web(database_url=f"{site.database_url}&application_name=web")
    return Desk(site, "third")


@pytest.fixture(scope="module")
def visitors(browser, desk):
    with ExitStack() as stack:
        pages = [stack.enter_context(browser.new_context()).new_page() for _ in range(2)]
        both = [stack.enter_context(visiting(page, desk.site)) for page in pages]
        for visitor in both:
            visitor.tolerate("status of 409")
            visitor.tolerate("status of 410")
        yield both


@pytest.fixture
def old_tab(visitors):
    with visitors[0].page.context.new_page() as page:
        yield page
    for visitor in visitors:
        visitor.page.goto("about:blank")


def press_at_once(site, buttons):
    """Neither request can change anything before both have reached the database."""
    waiting = (
        "SELECT count(*) >= 2 AS both FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
        " AND application_name = 'web'"
    )

    def lock():
        """Waiting for one table while holding the other could deadlock with the worker."""
        with suppress(LockNotAvailable):
            return connection.execute(
                "LOCK provibr.exports, provibr.cases IN EXCLUSIVE MODE NOWAIT"
            )
        return connection.rollback()

    with site.connect() as connection:
        wait_for(lock)
        for each in buttons:
            each.evaluate("button => { setTimeout(() => button.click()) }")
        wait_for(lambda: site.sql(waiting)[0]["both"])


def prepare(desk, name):
    """A customer for whom the form can be sent, and the page that has it."""
    client = desk.customer(["user:1", "user:2"])
    made = SimpleNamespace(sub=client.sub)
    if FORMS[name][0] == EXPORT or name == "export-all":
        made.export = client.ready()["id"]
    elif name != "request":
        made.case = desk.request(client.sub, channel="letter", case_only="on")
    if name == "lift":
        desk.hold(client.sub)
    if name in ("extension", "refusal"):
        made.preview = desk.send(f"/trail/cases/{made.case}", f"/{name}").url
    if name == "told":
        desk.send(desk.send(f"/trail/cases/{made.case}", "/refusal"), "/close")
    return client, FORMS[name][0].format(**vars(made))


def fill(page, label, agent):
    form = page.locator("form").filter(has=button(page, label))
    for field in form.locator("input[name=reason]:visible").all():
        field.fill(f"Ticket of {agent}")
    for name, value in (("ending", "answered"), ("channel", "phone"), ("owner", agent)):
        for field in form.locator(f"select[name={name}]").all():
            field.select_option(value)
    return button(form, label)


def answer(page):
    (said := page.locator("#done, [role=alert]")).wait_for()
    return "done" if "good" in said.get_attribute("class") else "told otherwise"


@pytest.mark.parametrize("name", FORMS)
def test_of_two_agents_one_acts_and_the_other_is_told(desk, visitors, old_tab, name):
    def count():
        return [row["kind"] for row in desk.site.sql(EVENTS, client.sub, client.sub)].count(event)

    (client, address), (_, label, event) = prepare(desk, name), FORMS[name]
    for visitor, agent in zip(visitors, ("ada", "bea"), strict=True):
        visitor.sign_in(agent, [], role="support")
    before = count()
    pages = [visitor.open(address) for visitor in visitors]
    old_tab.goto(pages[0].url)
    again = fill(old_tab, label, "ada")
    press_at_once(desk.site, [fill(v.page, label, v.sub) for v in visitors])
    answers = [answer(page) for page in pages]
    assert sorted(answers) == ["done", "told otherwise"]

    for page in pages:
        page.go_back()
        expect(page.locator("#done")).to_have_count(0)
    again.click()
    # A request that is sent again says so, even to the agent who made it.
    expected = "told otherwise" if name == "request" else answers[0]
    assert (answer(old_tab), count()) == (expected, before + 1)


@pytest.mark.parametrize("label", ["Request a copy", "Try again", "Get the full copy"])
def test_a_requester_in_two_browsers_gets_one_export(desk, visitors, old_tab, label):
    client = desk.customer(["user:1"])
    first = client.ready()
    if label != "Get the full copy":
        client.post(f"/api/exports/{first['id']}/delete")
    pages = [visitor.sign_in(client.sub).open() for visitor in visitors]
    press_at_once(desk.site, [button(page, label) for page in pages])
    for page in pages:
        expect(cards(page)).to_have_count(2)
        expect_state(cards(page).first, "ready")
        expect(page.get_by_role("alert")).to_be_hidden()
    assert len(client.get("/api/exports").json()) == 2


def test_of_two_browsers_one_downloads_and_the_other_is_told(desk, visitors, old_tab):
    export = (client := desk.customer()).ready("user", "2")
    pages = [v.sign_in(client.sub, ["user:2"]).open(export["download_url"]) for v in visitors]
    press_at_once(desk.site, [button(page, "Download") for page in pages])
    client.wait(export, link="sent")
    for page in pages:
        expect_state(cards(page), "sent")
    said = sorted(page.inner_text(".outcome")[:16] for page in pages)
    assert said == ["This link was us", "We have sent you"]
    assert desk.site.events(export["id"]).count("download_started") == 1


def test_cancelling_and_deleting_in_two_browsers_is_done_once_and_refuses_neither(
    desk, visitors, old_tab
):
    ready = (client := desk.customer()).ready("user", "2")
    with desk.site.gate():
        running = client.wait(client.ask("user", "2"), state="collecting")
        pages = [visitor.sign_in(client.sub, ["user:2"]).open() for visitor in visitors]
        press_at_once(desk.site, [button(page, "Cancel") for page in pages])
        for page in pages:
            expect_state(cards(page).first, "cancelled")
            page.get_by_text("Delete the file now").click()
    press_at_once(desk.site, [button(page, "Yes, delete the file") for page in pages])
    for page in pages:
        expect(cards(page).last).to_contain_text("The file was deleted")
        expect(page.get_by_role("alert")).to_be_hidden()
    events = desk.site.events(running["id"]) + desk.site.events(ready["id"])
    assert (events.count("cancelled"), events.count("deletion_asked")) == (1, 1)
