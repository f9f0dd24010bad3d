"""With its right catalog, no subject of a real database gets an alarm."""

import pytest

from provibr.adopt.draft import draft
from provibr.catalog.load import parse_catalog
from provibr.config.resources import CHECKOUT
from provibr.demo.seed import CATALOG, seed
from provibr.schema.binding import run
from provibr.source.plan import plan_export
from provibr.source.row_tests import Searcher
from tests.support.shared import load_shared, shared_databases

pytestmark = pytest.mark.long

PRETIX_ADDRESSES = """SELECT lower(email) AS id FROM pretixbase_order WHERE email <> ''
    UNION SELECT lower(attendee_email) FROM pretixbase_orderposition WHERE attendee_email <> ''"""


def alarms(host, text, addresses=None):
    catalog, found = parse_catalog(text), set()
    with host.connect() as connection:
        for kind, subject in catalog.subjects.items():
            own = subject.address or f"SELECT {subject.key}::text AS id FROM {subject.table.sql}"
            ids = [row["id"] for row in connection.execute(addresses if subject.address else own)]
            plan = plan_export(connection, catalog, kind, ids[0], take_risks=True)
            for id in ids:
                found.update(_alarms(connection, plan.for_subject(connection, id)))
    return found


def _alarms(connection, plan):
    searcher, key = Searcher(plan.tests), plan.subject.key
    for query in plan.queries:
        if test := query.strangers.sql:
            rows = run(connection, f"SELECT {test} FROM {query.source}", key)
            yield from (("others_rows", query.name) for (place,) in rows if place is not None)
        tested = searcher.tested(connection, query.name, key)
        if tested.unreached or "not_run" in tested[:2]:
            yield tested.unreached_rows, query.name


@pytest.mark.parametrize(
    ("name", "subjects"),
    [
        ("chinook", ["customer=customer", "employee=employee"]),
        ("clubdata", ["member=cd.members"]),
        ("oscar", ["user=auth_user"]),
    ],
)
def test_a_draft(cluster, host, name, subjects):
    load_shared(cluster, name, host.url)
    with host.connect() as connection:
        text = draft(connection, subjects, sample=False)[0]
    assert alarms(host, text) == set()


def test_pagila(cluster, host):
    load_shared(cluster, "pagila", host.url)
    assert alarms(host, (CHECKOUT / "docs/examples/pagila.toml").read_text("utf-8")) == set()


def test_the_demo(host, tmp_path):
    seed(host.url, tmp_path)
    addresses = "SELECT lower(email) AS id FROM newsletter_subscription"
    assert alarms(host, CATALOG.read_text("utf-8"), addresses) == set()


def test_pretix_until_a_path_to_its_addresses_is_dropped(cluster, host):
    load_shared(cluster, "pretix", host.url)
    text = (shared_databases() / "pretix.toml").read_text("utf-8")
    assert alarms(host, text, PRETIX_ADDRESSES) == set()
    second_path = '{ via = "order_id", to = "pretixbase_order.id" }, { via = "checkout_session_id"'
    without = text.replace(second_path, '{ via = "checkout_session_id"')
    assert alarms(host, without, PRETIX_ADDRESSES) == {("found", "pretixbase_invoiceaddress")}
