"""Each kind of slip, planted in a sound catalog of a whole database."""

import pytest
import tomlkit

from provibr.adopt.audit import audit
from provibr.catalog.load import parse_catalog
from provibr.config.resources import CHECKOUT
from provibr.demo.seed import CATALOG, seed
from tests.support.shared import load_shared

RESET_LINK = "https://example.com/reset?token=0123456789abcdef0123"


def findings(host, catalog, *kind):
    with host.connect() as connection:
        errors = audit(connection, parse_catalog(tomlkit.dumps(catalog)), *kind).report.errors
    return {(finding.kind, finding.table, finding.column) for finding in errors}


@pytest.mark.long
def test_the_demo(host, tmp_path):
    seed(host.url, tmp_path)
    catalog = tomlkit.parse(CATALOG.read_text("utf-8"))
    assert findings(host, catalog) == set()

    sections = catalog["section"]
    sections["devices"]["rows"]["person"] = "person_id <> :subject"
    sections["consents"]["rows"]["person"] = "person_id = -:subject"
    del catalog["exclude"]["plan"]
    sections["plans"] = {
        "table": "plan",
        "columns": ["code"],
        "rows": {"person": "cores < :subject"},
    }
    host.execute(f"""
        UPDATE notification SET message = '{RESET_LINK}';
        UPDATE ssh_identity k SET name = (SELECT min(email) FROM person WHERE id <> k.person_id)""")
    assert findings(host, catalog, "person") == {
        ("others_rows", sections["devices"]["table"], "person_id"),
        ("shared_rows", "plan", None),
        ("secret_value", "notification", "message"),
        ("other_person", "ssh_identity", "name"),
        ("unreached_rows", sections["devices"]["table"], "person_id"),
        ("unreached_rows", "consent", "person_id"),
        ("empty_section", "consent", None),
    }


@pytest.mark.long
def test_pagila(cluster, host):
    load_shared(cluster, "pagila", host.url)
    catalog = tomlkit.parse((CHECKOUT / "docs/examples/pagila.toml").read_text("utf-8"))
    assert findings(host, catalog) == set()

    sections = catalog["section"]
    sections["rentals"]["rows"]["customer"] = "rental_id = :subject"
    sections["payments"]["rows"]["customer"] = "customer_id = -:subject"
    del catalog["accept"], sections["address"]
    host.execute(f"""
        UPDATE city SET city = '{RESET_LINK}';
        UPDATE customer SET last_name = 'c/o Mary.Smith@sakilacustomer.org'""")
    assert findings(host, catalog) == {
        ("others_rows", "rental", "customer_id"),
        ("shared_rows", "country", None),
        ("secret_value", "city", "city"),
        ("other_person", "customer", "last_name"),
        ("missed_rows", "address", None),
        ("empty_section", "payment", None),
        ("unreached_rows", "rental", "customer_id"),
        ("unreached_rows", "payment", "customer_id"),
    }
