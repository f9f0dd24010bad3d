"""Audits of drafts for real databases."""

import pytest

from provibr.adopt.audit import audit
from provibr.adopt.draft import draft
from provibr.adopt.draft.document import Document
from provibr.catalog.load import parse_catalog
from tests.support.shared import load_shared, shared_databases

pytestmark = pytest.mark.long


def findings(host, text):
    with host.connect() as connection:
        errors = audit(connection, parse_catalog(text)).report.errors
    return {(finding.kind, finding.table, finding.column) for finding in errors}


def drafted(cluster, host, name, subjects):
    load_shared(cluster, name, host.url)
    with host.connect() as connection:
        return draft(connection, subjects, sample=False)[0]


@pytest.mark.parametrize(
    ("name", "subjects", "sound", "slip", "table"),
    [
        ("pagila", ["customer=customer", "staff=staff"], "customer_id", "rental_id", "rental"),
        (
            "chinook",
            ["customer=customer", "employee=employee"],
            "customer_id",
            "invoice_id",
            "invoice",
        ),
        ("clubdata", ["member=cd.members"], "memid", "bookid", "cd.bookings"),
    ],
)
def test_a_sound_draft_gives_no_finding_until_it_joins_on_the_wrong_column(
    cluster, host, name, subjects, sound, slip, table
):
    text = drafted(cluster, host, name, subjects)
    assert findings(host, text) == set()
    before, heading, after = text.partition(f"[section.{table.replace('.', '_')}]")
    after = after.replace(f"{sound} = :subject", f"{slip} = :subject", 1)
    assert ("others_rows", table, sound) in findings(host, before + heading + after)


def test_it_finds_what_a_draft_of_oscar_leaves_out(cluster, host):
    text = drafted(cluster, host, "oscar", ["user=auth_user"])
    # The draft holds back the body of a stored mail. A reviewer may let it in.
    (document := Document(text)).extend(
        ("section", "communication_email", "columns"), ["body_text"]
    )
    assert findings(host, str(document)) == {
        ("missed_rows", "order_billingaddress", None),
        ("missed_rows", "order_shippingaddress", None),
        ("missed_rows", "order_order", "guest_email"),
        ("missed_rows", "reviews_productreview", "email"),
        ("secret_value", "communication_email", "body_text"),
    }


def test_an_orders_secret_is_found_in_the_log_of_pretix_once_its_mask_is_gone(cluster, host):
    load_shared(cluster, "pretix", host.url)
    text = (shared_databases() / "pretix.toml").read_text("utf-8")

    def secrets(text):
        with host.connect() as connection:
            errors = audit(connection, parse_catalog(text), "customer").report.errors
        return [finding.message for finding in errors if finding.kind == "secret_value"]

    assert secrets(text) == []
    (message,) = secrets(text.replace("mask.data =", "# mask.data ="))
    assert "the secret pretixbase_order.secret" in message
    assert "in pretixbase_logentry.data" in message
