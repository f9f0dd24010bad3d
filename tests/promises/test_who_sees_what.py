"""Promises 21 to 23."""

import re

from tests.support import shop
from tests.support.events import Events

OPERATIONS = """
CREATE TABLE operations (
  id int, scope text, module text, title text, state text, done int, total int,
  started_at timestamptz DEFAULT now());
INSERT INTO operations VALUES
  (1, 'org:1', 'servers', 'Rebuild of web-1', 'running', 1, 4),
  (2, 'org:1', 'billing', 'Invoice run', 'done', NULL, NULL),
  (3, 'org:2', 'servers', 'Rebuild elsewhere', 'running', 1, 4),
  (4, 'org:1', 'account', 'Somebody''s export', 'running', 1, 4);
"""
MODULES = {"org:1": ["servers", "account"], "org:2": ["billing"]}


def test_21_only_the_requester_sees_an_export(running):
    owner = running.sign_in("owner", ["org:1"])
    admin = running.sign_in("admin", ["org:1", "user:2"], modules=MODULES)
    with Events(owner) as own_events, Events(admin) as admins_events:
        export = owner.ready("org", "1")
        own_events.until(export["id"])
        admins_events.until(admin.ask("user", "2")["id"])
    assert export["resource_type"] == "account"
    for text in (admin.get("/").text, admin.get("/api/exports").text, *admins_events.seen):
        assert export["id"] not in text
    assert admin.get(f"/api/exports/{export['id']}").status_code == 404
    assert admin.ready("org", "1")["id"] != export["id"]


def test_22_operations_are_shown_by_scope_and_module_and_update_live(make_site):
    site = make_site(shop.SCHEMA + OPERATIONS, operations_view="operations").start()
    colleague = site.sign_in("colleague", [], modules=MODULES)
    titles = re.findall(r"<h3[^>]*>(.*?)</h3>", colleague.get("/").text)
    assert titles == ["Rebuild of web-1"]
    assert "Rebuild" not in site.sign_in().get("/").text
    with Events(colleague) as events:
        events.until("Step 1 of 4")
        site.sql("UPDATE operations SET done = 3")
        events.until("Step 3 of 4")
        site.sign_in("colleague", ["user:2"], modules={})
        assert "Rebuild" not in events.until("user:2")

    site.sql("DROP TABLE operations")
    assert site.sign_in(modules=MODULES).get("/").status_code == 200
    assert "PROVIBR_OPERATIONS_VIEW cannot be read" in site.web.log


def test_22_the_drawer_writes_nothing(site):
    export = site.build(requester="owner")
    site.worker.stop()
    site.start_web()
    client = site.sign_in()
    site.web.stop()
    site.start_web(database_url=site.database_url + "&options=-clock_timeout%3D100")
    with site.connect() as no_writes:
        tables = no_writes.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'provibr'")
        for table in tables.fetchall():
            no_writes.execute(f"LOCK provibr.{table['tablename']} IN EXCLUSIVE MODE")
        assert str(export["id"]) in client.get("/").text
        with Events(client) as events:
            events.until(str(export["id"]))
        assert client.post("/api/exports", json={"kind": "user", "id": "1"}).status_code == 503


def test_23_the_bar_shows_sections_done_and_no_estimate(running):
    client = running.sign_in()
    with Events(client) as events:
        with running.gate():
            export = client.ask()
            card = events.until("Section 2 of 3")
            assert client.status(export)["progress"] == {"done": 2, "total": 3}
        events.until('data-state="ready"')
    assert re.search(r'<progress max="3" value="2"', card)
    assert not re.search("remaining|left|minute|second|%", re.sub("<.*?>", "", card))
