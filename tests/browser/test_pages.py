"""What holds on every page. Each text that comes from outside is markup with a long word in it."""

from types import SimpleNamespace
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support import shop as sample
from tests.support.archive import Archive
from tests.support.visitor import (
    barriers,
    button,
    cards,
    overflow,
    readme_of,
    small_targets,
    visiting,
)
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


def markup(name):
    return f'"></title></textarea><i class=injected>{name}</i>&amp;<!--{"w" * 60}'


SCHEMA = f"""{sample.SCHEMA}
UPDATE users SET name = '{markup("label")}' WHERE id = 1;
UPDATE orders SET item = '{markup("cell")}';
CREATE TABLE "<i class=injected>undecided" (id int);
CREATE VIEW operations AS
SELECT state AS id, 'org:1' AS scope, 'servers' AS module, '{markup("operation")}' AS title,
       state, 1 AS done, 3 AS total, '2026-01-01Z'::timestamptz AS started_at
FROM unnest(ARRAY['running', 'done', 'failed']) state;
"""
CATALOG = (
    sample.CATALOG.replace('"Your orders"', f"'{markup('title')}'")
    .replace('"Your account"', f"'{markup('kind')}'")
    .replace('"What you bought."', f"'{markup('description')}'")
    .replace('"A credential."', f"'{markup('omission')}'")
    .replace('"One row per probe that we sent."', f"'{markup('exclusion')}'")
    + f"[notice]\ncontroller = '{markup('controller')}'\ncontact = '{markup('contact')}'\n"
)
OWNER = {
    "sub": markup("sub"),
    "subjects": ("user:1", "user:2", "org:1", f"user:{markup('key')}"),
    "name": markup("name"),
    "email": "<i class=injected>@example.com",
    "modules": {"org:1": ["servers"]},
}
AGENT = {"sub": markup("agent"), "subjects": (), "role": "support"}
CONTENTS = ("title", "omission", "exclusion")

# Who opens it, where, the status, and the texts from outside that it must show.
PAGES = {
    "empty drawer": ({}, "/", 200, ("host", "kind")),
    "drawer": (OWNER, "/", 200, ("name", "label", "key", "title", "operation")),
    "embedded drawer": (OWNER, "/?embed", 200, ("label", "operation")),
    "one export": (OWNER, "/exports/{cut[id]}", 200, ("label", "title")),
    "link": (OWNER, "{cut[download_url]}", 200, ("label", "title")),
    "dead link": (OWNER, "{spent[download_url]}", 410, ("name",)),
    "receipt": (OWNER, "/exports/{cut[id]}/receipt", 200, ("label", "controller", *CONTENTS)),
    "not found": ({}, "{cut[download_url]}", 404, ("host",)),
    "signed out": (None, "/", 401, ("host",)),
    "verify": (None, "/verify", 200, ("host",)),
    "trail": (AGENT, "/trail", 200, ("sub", "name", "label", "key")),
    "no result": (AGENT, f"/trail?q={markup('query')}", 200, ("agent",)),
    "export": (AGENT, "/trail/{cut[id]}", 200, ("sub", "label", "reason", *CONTENTS)),
    "failed export": (AGENT, "/trail/{failed[id]}", 200, ("key",)),
    "attention": (AGENT, "/trail/attention", 200, ("sub", "key")),
    "request": (AGENT, f"/trail/request?id={markup('typed')}", 200, ("agent",)),
    "confirm": (
        AGENT,
        f"/trail/request?kind=user&id={quote(markup('typed'))}&requester={quote(markup('sub'))}",
        200,
        ("typed", "name", "key"),
    ),
    "case": (AGENT, "/trail/cases/{case}", 200, ("sub", "label", "reason")),
    "holds": (AGENT, "/trail/holds", 200, ("held", "reason")),
    "report": (AGENT, "/trail/report", 200, ("agent",)),
    "readme": (None, "{readme}", 200, ("label", "description", "contact", *CONTENTS)),
    "section": (None, "{section}", 200, ("label", "title", "description", "cell")),
}
REQUESTERS = [*PAGES][: [*PAGES].index("verify")]


@pytest.fixture(scope="module")
def shop(make_module_site):
    settings = {"name": markup("host"), "operations_view": "operations"}
    # One export waits at the gate for as long as these tests take.
    settings |= {"lock_timeout": "1h", "statement_timeout": "1h"}
    return make_module_site(SCHEMA, CATALOG, row_cap=4, daily_limit=3, **settings).start()


@pytest.fixture(scope="module")
def states(shop, browser):
    """Gives the owner an export in every state, and holds the last in mid-collection."""
    owner, agent = shop.sign_in(**OWNER), shop.sign_in(**AGENT)
    failed = owner.wait(owner.ask("user", markup("key")))
    spent, broken, cut = owner.ready(), owner.ready(), owner.ready()
    archive = Archive(owner.download(spent).content)
    with browser.new_page() as page, visiting(page, shop) as visitor:
        visitor.sign_in(**OWNER).break_transfer(broken)
    wait_for(lambda: "transfer_broken" in shop.events(broken["id"]))
    agent.post(f"/trail/{cut['id']}/issue", data={"reason": markup("reason")})
    case = shop.row(cut["id"])["case_id"]
    agent.post(f"/trail/cases/{case}/extend", data={"reason": markup("reason")})
    agent.post(
        "/trail/holds",
        data={"requester": markup("held"), "reason": markup("reason"), "checked": ""},
    )
    owner.post(f"/exports/{owner.ready('org', '1')['id']}/delete")
    with shop.gate() as reached:
        owner.post(f"/exports/{owner.ask('user', '2')['id']}/cancel")
        owner.wait(owner.ask("user", "2"), state="collecting")
        reached()
        readme = readme_of(archive, shop.folder)
        yield SimpleNamespace(
            failed=failed,
            spent=spent,
            cut=owner.status(cut),
            case=case,
            readme=readme,
            section=readme.replace("README", "data/pages/orders"),
        )


@pytest.fixture
def visitor(page, shop, states):
    with visiting(page, shop) as visitor:
        yield visitor


@pytest.mark.parametrize("name", PAGES)
def test_it_is_accessible_fits_a_phone_and_keeps_markup_as_text(page, visitor, states, name):
    person, address, status, shown = PAGES[name]
    if person is not None:
        visitor.sign_in(**person)
    visitor.open(address.format(**vars(states)), status)
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")

    expect(page.locator(".injected")).to_have_count(0)
    text = page.inner_text("body")
    assert [source for source in shown if markup(source) not in text] == []
    assert barriers(page) == []
    assert overflow(page) == 0
    if name in REQUESTERS:
        assert small_targets(page) == []


def test_the_drawer_under_test_shows_every_state(page, visitor):
    visitor.sign_in(**OWNER).open()
    expect(cards(page).locator(".badge")).to_have_text(
        [
            *("Collecting", "Cancelled", "No longer available"),
            *("Ready", "Interrupted", "Downloaded", "Failed"),
        ]
    )
    expect(page.get_by_text("You have reached the daily limit.")).to_be_visible()


def test_markup_stays_text_on_the_live_channel(page, visitor):
    key = markup("live")
    visitor.sign_in(subjects=(f"user:{key}", "user:1")).open()
    button(page, "Request a copy").first.click()
    expect(cards(page).get_by_role("heading")).to_contain_text(key)
    expect(page.locator("#announcer")).to_contain_text(key)
    expect(page.locator(".injected")).to_have_count(0)


def test_the_watch_on_complaints_sees_a_violation_of_the_policy(page, visitor):
    visitor.sign_in().open()
    with page.expect_console_message(lambda message: message.type == "error"):
        page.evaluate("document.body.insertAdjacentHTML('beforeend', '<p style=color:red>')")
    assert "Content Security Policy" in visitor.complaints.pop()
