"""Drafts of real databases, and a catalog written for one."""

from pathlib import Path

import pytest

from tests.benchmarks.adoption import (
    LABELLED,
    SHAPES,
    load_labelled,
    read_shape,
    score,
    score_labels,
    total,
)
from tests.support.archive import Archive
from tests.support.deciding import deciding
from tests.support.drafting import Host
from tests.support.shared import load_shared, shared_databases

PAGILA = Path(__file__).resolve().parents[3] / "docs" / "examples" / "pagila.toml"


@pytest.fixture
def sample(cluster, database, make_site):
    def make(name, *subjects):
        load_shared(cluster, name, database)
        site = make_site(schema=None, catalog="", source_url=database)
        drafted = site.run("draft", *subjects, database_url=None)
        assert drafted.returncode == 0, drafted.stderr
        site.catalog.write_text(drafted.stdout, encoding="utf-8")
        return site

    return make


def export(site, kind, id):
    archive = site.export(kind, id)
    names = [Path(name).stem for name in archive.names if name.endswith(".jsonl")]
    return {name: archive.rows(name) for name in names}


def counts(sections):
    return {name: len(rows) for name, rows in sections.items()}


def values(sections, column):
    return {row[column] for rows in sections.values() for row in rows if column in row}


@pytest.mark.long
def test_pagila(sample):
    site = sample("pagila", "customer=customer", "staff=staff")
    for customer, number in ((1, 32), (148, 46), (182, 26)):
        found = export(site, "customer", customer)
        assert counts(found) == {"customer": 1, "address": 1, "rental": number, "payment": number}
        assert values(found, "customer_id") == {customer}
        assert len(values(found, "address_id")) == 1
    staff = export(site, "staff", 1)
    assert counts(staff) == {"staff": 1, "address": 1}
    assert values(staff, "password") == set()


@pytest.mark.long
def test_chinook(sample):
    site = sample("chinook", "customer=customer", "employee=employee")
    for customer, invoices, lines in ((1, 7, 38), (59, 6, 36)):
        found = export(site, "customer", customer)
        assert counts(found) == {"customer": 1, "invoice": invoices, "invoice_line": lines}
        assert values(found, "customer_id") == {customer}
        assert len(values(found, "invoice_id")) == invoices
    employee = export(site, "employee", 3)
    assert counts(employee) == {"employee": 1}
    assert values(employee, "employee_id") == {3}


def test_clubdata(sample):
    site = sample("clubdata", "member=cd.members")
    for member, bookings in ((1, 261), (0, 883)):
        found = export(site, "member", member)
        assert counts(found) == {"cd_members": 1, "cd_bookings": bookings}
        assert values(found, "memid") == {member}


@pytest.mark.long
def test_the_shapes_give_up_no_secret_and_most_of_the_rest(cluster, new_database):
    scores = []
    for name in SHAPES:
        host = Host(new_database())
        load_shared(cluster, name, host.url)
        shape = read_shape(shared_databases(), name)
        text = host.draft(f"user={shape['subject']}")
        scores.append(score(shape, text))
    overall = total(scores)
    assert (overall.secrets, overall.linked_tables) == (197, 150)
    assert overall.secrets_exported == 0
    assert overall.linked_sections >= 142
    assert overall.other_columns_in >= 0.883 * overall.other_columns


@pytest.mark.long
def test_the_labelled_schemas_give_up_nothing_and_most_of_what_is_owned(cluster, new_database):
    owned = missed = 0
    for name in LABELLED:
        host = Host(new_database())
        labels = load_labelled(shared_databases() / "labelled" / name, cluster, host.url)
        text = host.draft(labels["subject"])
        found = score_labels(labels, text)
        assert (found.secrets, found.foreign) == ([], []), name
        assert host.impersonal(text).isdisjoint(labels["owned"]), name
        owned, missed = owned + found.owned, missed + len(found.missed)
    assert owned == 130
    assert missed <= 0.1 * owned


@pytest.mark.long
def test_each_version_of_a_map_node_goes_to_whoever_made_it(cluster, host):
    folder = shared_databases() / "labelled" / "openstreetmap"
    labels = load_labelled(folder, cluster, host.url)
    host.execute((folder / "history.sql").read_text("utf-8"))
    text = host.draft(labels["subject"])
    first, second = host.counts(text, id="1"), host.counts(text, id="2")
    assert (first["nodes"], second["nodes"]) == (2, 1)
    assert (first["messages"], second["messages"]) == (1, 0)
    with deciding(host.url, text) as session:
        text = session.answer(session.about("messages", "to_user_id")["id"], "include")
    assert host.counts(text, id="2")["messages"] == 1


@pytest.mark.long
def test_the_manuals_catalog_for_pagila(sample):
    site = sample("pagila", "customer=customer")
    site.catalog.write_bytes(PAGILA.read_bytes())
    checked = site.run("check")
    assert checked.returncode == 0, checked.stdout

    client = site.start().sign_in("customer-1", ["customer:1"])
    ready = client.ready("customer", "1")
    assert ready["open_checks"] == []
    archive = Archive(client.download(ready).content)
    for section in ("rentals", "payments"):
        assert [row["customer_id"] for row in archive.rows(section)] == [1] * 32
