"""A kind whose subjects are e-mail addresses, from the draft to the rows."""

import pytest

from provibr.adopt.audit import audit
from provibr.adopt.preview import preview
from provibr.catalog.load import parse_catalog
from provibr.config.settings import Settings
from provibr.errors import CatalogError, ExportFailure, ProvibrError
from tests.support.drafting import Host
from tests.support.guests import CATALOG, GUEST_ORDERS, NEWSLETTER, SCHEMA


@pytest.fixture(scope="module")
def shop(new_database):
    host = Host(new_database())
    host.execute(SCHEMA)
    return host


def kinds(findings):
    return [(f.kind, f.table) for f in findings if f.kind != "no_index"]


def test_an_address_is_bound_trimmed_and_in_lower_case(shop):
    with shop.connect() as connection:
        found = preview(
            connection, parse_catalog(CATALOG), "guest", " Ada_L@Example.com ", Settings()
        )
    assert (found.id, found.undecided) == ("ada_l@example.com", 0)
    assert {s.name: s.rows for s in found.sections} == {"orders": 1, "lines": 2, "newsletter": 1}
    assert set(shop.counts(CATALOG, "guest", "nobody@example.com").values()) == {0}


@pytest.mark.parametrize("key", [" ", "ada", "%", "a@example.com, b@example.com"])
def test_a_key_that_is_not_one_address_fails(shop, key):
    with pytest.raises(ExportFailure, match="not an e-mail address"):
        shop.rows(CATALOG, "guest", key)


@pytest.mark.parametrize(
    ("entry", "said"),
    [('address = true, table = "users"', "Remove table"), ('address = "yes"', "no quotes")],
)
def test_a_mixed_up_entry_is_explained(entry, said):
    with pytest.raises(CatalogError, match=said):
        parse_catalog(f"subject.guest = {{ {entry} }}")


def test_a_sound_catalog_passes_check_and_audit(shop):
    report = shop.check(CATALOG)
    assert kinds(report.errors + report.warnings) == []
    with shop.connect() as connection:
        result = audit(connection, parse_catalog(CATALOG), "guest")
    assert (result.report.errors, result.subjects) == ([], 2)


def test_a_table_that_a_guest_can_be_in_needs_a_decision(shop):
    text = CATALOG.replace(f'rows.guest = "{GUEST_ORDERS}"', "")
    text = text.replace('rows.guest = { via = "order_id", to = "orders.id" }', "")
    undecided = [("undecided_rows", "orders"), ("undecided_rows", "lines")]
    assert kinds(shop.check(text).errors) == undecided


@pytest.mark.parametrize(
    ("condition", "reaches"),
    [
        (NEWSLETTER, True),
        (f"{NEWSLETTER} AND user_id IS NOT NULL", True),
        (f"{GUEST_ORDERS} OR lower(note) = :subject", True),
        (f"({NEWSLETTER} OR lower(note) = :subject) AND user_id IS NULL", False),
        ("user_id IN (SELECT u.id FROM users u WHERE lower(u.email) = :subject)", True),
        (f"{NEWSLETTER} AND NOT EXISTS (SELECT FROM users u WHERE u.id = orders.user_id)", False),
    ],
)
def test_check_fails_where_a_mailbox_would_open_an_account(shop, condition, reaches):
    report = shop.check(CATALOG.replace(GUEST_ORDERS, condition))
    assert kinds(report.errors) == [("reaches_account", "orders")] * reaches


@pytest.mark.parametrize(
    "condition",
    [
        "email ILIKE :subject",
        "email ~* ('^' || :subject)",
        "strpos(lower(email), :subject) > 0",
        "position(:subject IN email) = 1",
        "lower(email) ^@ :subject",
    ],
)
def test_an_address_is_never_a_pattern(shop, condition):
    text = CATALOG.replace(f'"{NEWSLETTER}"', f'"{condition}"')
    assert kinds(shop.check(text).errors) == [("subject_as_pattern", "newsletter")]
    with pytest.raises(ExportFailure, match="wildcard"):
        shop.rows(text, "guest", "ada_l@example.com")


def test_check_fails_on_a_column_that_is_not_put_in_lower_case(shop):
    report = shop.check(CATALOG.replace(f'"{NEWSLETTER}"', '"email = :subject"'))
    assert kinds(report.errors) == [("exact_key", "newsletter")]


def test_a_tables_key_is_a_pattern_only_while_it_matches_no_other_subject(shop):
    text = """
        subject.reader = { table = "newsletter", key = "email" }
        [section.own]
        table = "newsletter"
        columns = ["topic"]
        rows.reader = "email ILIKE :subject"
    """
    assert shop.rows(text, "reader", "adaxl@example.com") == {"newsletter": [{"topic": "STRANGER"}]}
    with pytest.raises(ExportFailure, match="another subject too"):
        shop.rows(text, "reader", "Ada_L@example.com")


@pytest.mark.parametrize(
    ("condition", "found"),
    [
        ("left(email, 2) = left(:subject, 2)", "others_rows"),
        ("email = :subject", "missed_rows"),
    ],
)
def test_the_audit_finds_a_slip(shop, condition, found):
    catalog = parse_catalog(CATALOG.replace(f'"{NEWSLETTER}"', f'"{condition}"'))
    with shop.connect() as connection:
        assert (found, "newsletter") in kinds(audit(connection, catalog, "guest").report.errors)


@pytest.mark.parametrize("sample", [False, True])
def test_the_questions_offer_what_an_address_reaches(shop, sample):
    text = shop.draft("user=users", "guest=@", sample=sample)
    assert parse_catalog(text).sections_of("guest") == {}
    accepted = shop.include_all(text, sample=sample)
    counts = shop.counts(accepted, "guest", "ada_l@example.com")
    assert counts == {"orders": 1, "lines": 2, "newsletter": 1}


def test_an_address_kind_is_added_later(shop):
    text = shop.draft("guest=@", existing=shop.draft("user=users"))
    assert parse_catalog(text).subjects["guest"].address
    assert "email holds their e-mail address" in shop.about(text, "orders")["evidence"][0]
    with pytest.raises(ProvibrError, match="kind guest is an address"):
        shop.draft("guest=users", existing=text)
