"""What the drawer and the page of one export show and offer."""

import re
import uuid
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support import shop
from tests.support.site import assertion
from tests.support.waiting import wait_for

HTML = {"Accept": "text/html"}
OPERATIONS = """
CREATE VIEW operations AS
SELECT state AS id, 'org:1' AS scope, 'servers' AS module, state AS title, state, 1 AS done,
       3 AS total, '2026-01-01Z'::timestamptz AS started_at
FROM unnest(ARRAY['running', 'done']) state;
"""


@pytest.fixture(scope="module")
def site(make_module_site):
    """User 1 is cut, and user 2 is complete."""
    settings = {"sign_in_url": "http://127.0.0.1:9/sign-in", "operations_view": "operations"}
    return make_module_site(shop.SCHEMA + OPERATIONS, row_cap=4, daily_limit=2, **settings).start()


@pytest.fixture
def owner(site):
    sub = str(uuid.uuid4())
    client = site.sign_in(sub, ["user:1", "user:2"], modules={"org:1": ["servers"]})
    client.sub = sub
    return client


def shown(page):
    return re.findall(r'<article id="export-([^"]+)"', page.text)


def test_an_exports_page_shows_it_alone_also_after_a_sign_in(site, owner):
    export, _ = owner.ready(), owner.ready(id="2")
    browser = site.client()
    sent_to = browser.get(f"/exports/{export['id']}", headers=HTML, allow_redirects=False)
    back = parse_qs(urlsplit(sent_to.headers["Location"]).query)["next"]
    page = browser.post("/session", data={"assertion": assertion(owner.sub), "next": back})
    assert shown(page) == [export["id"]]
    assert urlsplit(export["download_url"]).path in page.text


def test_the_limit_is_stated_and_no_page_offers_what_it_would_refuse(site, owner):
    assert "You can ask for 2 copies of an account in 24 hours." in owner.get("/").text
    spent = owner.ready(id="2")
    owner.download(spent)
    owner.wait(spent, link="sent")
    assert "1 request left" in owner.get("/").text
    pages = ("/", f"/exports/{spent['id']}", spent["download_url"])
    # In another browser, which cannot have the same file again.
    owner = site.sign_in(owner.sub, ["user:2"])
    assert all("/again" in owner.get(page, headers=HTML).text for page in pages)
    last = owner.ready(id="2")
    assert not any("/again" in owner.get(page, headers=HTML).text for page in pages)
    assert f'{last["id"]}">See the newest export' in owner.get(pages[1]).text
    owner.post(f"/api/exports/{last['id']}/delete")
    for page in ("/", f"/exports/{last['id']}", last["download_url"]):
        text = owner.get(page, headers=HTML).text
        assert "/again" not in text
        assert "You have reached the daily limit." in text


def test_one_full_copy_passes_the_limit_and_every_cut_export_leads_to_it(owner):
    older, cut = owner.ready(), owner.ready()
    pages = (f"/exports/{older['id']}", cut["download_url"], cut["receipt_url"])
    assert all("/full-copy" in owner.get(page).text for page in pages)
    full = owner.wait(owner.post(f"/api/exports/{cut['id']}/full-copy").json())
    for export in (older, cut):
        assert owner.post(f"/api/exports/{export['id']}/full-copy").json()["id"] == full["id"]
    for page in pages:
        text = owner.get(page).text
        assert f'/exports/{full["id"]}">See the full copy' in text
        assert "/full-copy" not in text
    assert f'/exports/{cut["id"]}"' in owner.get(f"/exports/{full['id']}").text
    assert owner.post(f"/api/exports/{full['id']}/again").status_code == 429


def test_cancelling_a_full_copy_is_no_way_round_the_limit(site, owner):
    _, cut = owner.ready(), owner.ready()
    with site.gate():
        full = owner.post(f"/api/exports/{cut['id']}/full-copy").json()
        wait_for(lambda: owner.status(full)["progress"]["done"])
        owner.post(f"/api/exports/{full['id']}/cancel")
    assert owner.post(f"/api/exports/{cut['id']}/full-copy").status_code == 429
    text = owner.get(cut["receipt_url"]).text
    assert "/full-copy" not in text and "You can ask for the full copy on" in text


def test_no_order_depends_on_a_state(owner):
    ready, over = owner.ready(), owner.ready(id="2")
    owner.post(f"/api/exports/{over['id']}/delete")
    order = re.findall(
        r'id="(?:export-|operation-[^"]*/|(?=subjects"))([^"]+)"', owner.get("/").text
    )
    assert order == ["subjects", over["id"], ready["id"], "running", "done"]


def test_every_export_can_be_reached(site, owner):
    made = site.sql(
        "INSERT INTO provibr.exports (kind, subject_id, requester, requested_at, state, reason,"
        " ended_at, trail_expires_at)"
        " SELECT 'user', '1', %s, now() - n * interval '1 day', 'cancelled', '{}', now(),"
        " now() + '1 day' FROM generate_series(1, 41) n RETURNING id::text",
        owner.sub,
    )
    page = owner.get("/")
    reached = shown(page)
    while older := re.search(r'rel="next" href="([^"]+)"', page.text):
        reached += shown(page := owner.get(older[1]))
    assert reached == [row["id"] for row in made]
    assert shown(site.sign_in("stranger").get(f"/?before={reached[0]}")) == []
    assert owner.get("/?before=x").status_code == 404


@pytest.mark.parametrize("again", [False, True])
def test_a_form_that_is_sent_again_after_its_export_is_ready_makes_no_second(owner, again):
    old = owner.ready(id="2")
    owner.post(f"/api/exports/{old['id']}/delete")
    path = f"/exports/{old['id']}/again" if again else "/exports"
    for _ in range(2):
        assert owner.post(path, data={"subject": "user:2", "after": old["id"]}).status_code == 200
        newest, _ = owner.get("/api/exports").json()
        owner.wait(newest)
