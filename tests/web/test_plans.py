"""Pages reach their rows through indexes, however long the trail is."""

import json
from uuid import UUID

import psycopg
import pytest

from provibr.config.resources import CHECKOUT
from provibr.db import query
from provibr.web.support import people
from provibr.web.support.register import Listing
from provibr.web.support.search import Search, cases_without_export

EXPORTS = 5000


@pytest.fixture(scope="module")
def state(make_module_site):
    site = make_module_site()
    site.build()
    site.worker.stop()
    script = (
        (CHECKOUT / "tests" / "benchmarks" / "trail.sql")
        .read_text()
        .replace(":exports", str(EXPORTS))
    )
    with site.connect(autocommit=True, cursor_factory=psycopg.ClientCursor) as connection:
        connection.execute(script.replace("VACUUM ", ""))
        yield connection


def plan_of(state, statement, values):
    (result,) = state.execute(f"EXPLAIN (ANALYZE, FORMAT JSON)\n{statement}", values)
    return result["QUERY PLAN"][0]["Plan"]


def rows_read(node):
    own = node["Actual Rows"] + node.get("Rows Removed by Filter", 0)
    return max([own * node["Actual Loops"], *map(rows_read, node.get("Plans", []))])


def search(**fields):
    return Search.parse(fields).statement(51)


STATEMENTS = {
    "drawer": (query("drawers"), [["person-7"], 20]),
    "limits": (query("allowances"), {"people": ["person-7"], "limit": 5}),
    "newest": search(),
    "by subject": search(q="user:7"),
    "by e-mail": search(q="person-7@example.com"),
    "by name": search(q="Person 7"),
    "by the start of an id": search(q="0a1b2c3d"),
    "by domain": search(q="@aurora.example"),
    "by case number": search(q="#7"),
    "by reference": search(q="Your ref. AB/2026-14"),
    "by name with a title": search(q="Mrs Anna Rossi"),
    "cases with no export": cases_without_export("AB/2026-14", 10),
    "newer export": (query("newer_export"), [UUID(int=0)]),
    "people by subject": people.statement("7", ["user"]),
    "by checksum": search(q="7902699be42c"),
    "failed": search(outcome="failed"),
    "waiting": search(outcome="waiting"),
    "in progress": search(outcome="in_progress"),
    "incomplete": search(outcome="incomplete"),
    "broken": search(outcome="broken"),
    "attention": Listing("attention", {}).statement(51),
    "cases": Listing("cases", {}).statement(51),
    "open cases": Listing("cases", {"status": "open"}).statement(51),
    "cases by e-mail": Listing("cases", {"q": "person-7@example.com"}).statement(51),
    "cases by owner": Listing("cases", {"owner": "agent"}).statement(51),
    "case's timeline": (query("case_history"), [UUID(int=0)]),
    "case": (query("case"), [UUID(int=0)]),
    "cases to expire": ("SELECT * FROM provibr.case_facts WHERE is_past_keeping", []),
    "people": people.statement("", ["user"]),
    "timeline": (query("timeline"), [UUID(int=0)]),
    "files due": ("SELECT * FROM provibr.files_due", []),
    "metrics": (query("metrics"), []),
}


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_page_reads_few_rows(state, name):
    plan = plan_of(state, *STATEMENTS[name])
    assert rows_read(plan) < EXPORTS / 10, json.dumps(plan, indent=1)


def nodes(plan):
    return [plan, *(node for child in plan.get("Plans", []) for node in nodes(child))]


EVERYONE = {
    "by name": search(q="Person"),
    "by domain": search(q="@example.com"),
    "cases with no export": cases_without_export("Person", 10),
    "cases": Listing("cases", {"q": "Person"}).statement(51),
    "attention": Listing("attention", {"q": "@example.com"}).statement(51),
    "people": people.statement("Person", ["user"]),
}


@pytest.mark.parametrize("name", EVERYONE)
def test_a_search_that_everyone_fits_reads_in_full_only_what_it_shows(state, name):
    plan = plan_of(state, *EVERYONE[name])
    links = [node["Actual Loops"] for node in nodes(plan) if node.get("Relation Name") == "links"]
    split = [rows_read(node) for node in nodes(plan) if "search_words" in node.get("Filter", "")]
    assert sum(links + split) < EXPORTS / 10, json.dumps(plan, indent=1)
