"""Two agents at one task, and a form that is sent again."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.desk import Desk, alert, done, forms, text

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def colleague(desk):
    other = Desk(desk.site, "second")
    desk.site.sql("UPDATE provibr.people SET name = 'Bea Second' WHERE sub = 'second'")
    return other


@pytest.fixture
def client(desk):
    return desk.customer()


@pytest.fixture
def path(client):
    return f"/trail/{client.ready('user', '2')['id']}"


@pytest.mark.parametrize(
    ("action", "act", "event"),
    [
        ("/issue", "issue", "link_issued"),
        ("/revoke", "revoke", "link_revoked"),
        ("/cancel", "cancel", "stopped"),
        ("/holds", "hold", "hold_placed"),
    ],
)
def test_the_second_is_told_so_and_is_on_the_trail(desk, colleague, path, action, act, event):
    page = desk.get(path)
    assert [done(desk.send(page, action)) for _ in range(2)] == [act, act]
    assert done(desk.get(path)) is None
    for _ in range(2):
        second = colleague.send(page, action, reason="Ticket 2")
        assert done(second) == f"already_{act}"
    assert "By Bea Second (second): “Ticket 2”" in text(second)
    events = desk.site.events(path.removeprefix("/trail/"))
    assert (events.count(event), events.count("asked_too")) == (1, 1)


def test_a_new_link_never_undoes_a_revoking_that_its_page_did_not_show(desk, colleague, path):
    page = desk.get(path)
    colleague.send(path, "/revoke", reason="Stolen")
    refused = desk.send(page, "/issue", reason="Lost the mail")
    assert "nothing was done" in alert(refused) and "“Stolen”" in text(refused)
    assert forms(refused)[f"{path}/issue"]["reason"] == "Lost the mail"


def test_a_hold_is_lifted_only_by_someone_who_saw_every_reason(desk, colleague, client, path):
    page = desk.get(path)
    held = desk.send(page, "/holds", reason="Phished")
    colleague.send(page, "/holds", reason="Court order")
    refused = desk.send(held, "/lift")
    assert refused.status_code == 409 and "“Court order”" in text(refused)
    current = desk.get(path)
    assert done(desk.send(current, "/lift")) == "lift"
    assert done(colleague.send(current, "/lift", reason="Order ended")) == "already_lift"
    assert "“Order ended”" in text(desk.get("/trail/holds"))
    desk.site.sql("SELECT provibr.forget('user', '404', %s)", client.sub)
    assert "Court order" not in str(desk.site.sql("SELECT * FROM provibr.further_reasons"))


def test_two_agents_who_confirm_at_once_build_one_export(desk, colleague, client):
    agents = {agent: agent.confirming(client.sub) for agent in (desk, colleague)}
    with ThreadPoolExecutor() as pool:
        pages = list(pool.map(lambda agent: agent.send(agents[agent], "/request"), agents))
    assert sorted(map(done, pages)) == ["already_request", "request"]
    assert len(client.get("/api/exports").json()) == 1
    timeline = text(desk.get(pages[0].url))
    assert "By agent:" in timeline and "By Bea Second (second):" in timeline


def test_an_address_puts_nobody_on_hold_even_with_the_tick(desk):
    client = desk.customer(email="held@example.com")
    for typed in ("held@example.com", "Held <HELD@example.com>", "unseen@example.com"):
        page = desk.post("/trail/holds", data={"requester": typed, "reason": "A", "checked": "on"})
        assert "none was placed" in alert(page)
        assert (f"?requester={client.sub}" in page.text) == (typed != "unseen@example.com")
    assert not desk.site.sql("SELECT 1 FROM provibr.requester_holds WHERE requester ~ '@'")


def test_a_revoked_link_is_replaced_only_with_the_tick_whatever_the_diagnosis(desk, client, path):
    desk.send(path, "/revoke", reason="Stolen")
    desk.site.sign_in(client.sub, [])
    assert 'name="checked"' in desk.get(path).text
    assert "tick the box" in alert(desk.post(f"{path}/issue", data={"reason": "No page"}))
    assert done(desk.send(path, "/issue", checked="on")) == "issue"
