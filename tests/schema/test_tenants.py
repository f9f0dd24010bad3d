"""Tenants in shared tables. Users 1 and 2 have one address, at venues 1 and 2."""

import pytest
from psycopg.conninfo import make_conninfo

from provibr.adopt.audit import audit
from provibr.adopt.grants import source_grants
from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError, ExportFailure
from provibr.source.plan import plan_export
from tests.support.drafting import Host
from tests.support.own_rows import accept, examine, section, verdict, via

SCHEMA = """
CREATE TABLE venues (id int PRIMARY KEY, slug text UNIQUE, name text, mail text);
CREATE TABLE users (id int PRIMARY KEY, venue_id int REFERENCES venues, email text);
CREATE TABLE events (id int PRIMARY KEY, venue_id int NOT NULL REFERENCES venues);
CREATE TABLE addresses (id int PRIMARY KEY, venue_id int REFERENCES venues);
CREATE TABLE orders (
  id int PRIMARY KEY, venue_id int REFERENCES venues, user_id int REFERENCES users,
  event_id int REFERENCES events, address_id int REFERENCES addresses, email text);
CREATE TABLE waiting (id int PRIMARY KEY, event_id int REFERENCES events, email text);
CREATE TABLE cards (
  id int PRIMARY KEY, issuer_id int REFERENCES venues, user_id int REFERENCES users);
CREATE TABLE card_uses (
  id int PRIMARY KEY, card_id int REFERENCES cards, acceptor_id int REFERENCES venues);
CREATE TABLE letters (id int PRIMARY KEY, venue text REFERENCES venues (slug), email text);
INSERT INTO venues VALUES (1, 'a', '<b>First</b> Ltd', ' '), (2, 'b', 'STRANGER', 'STRANGER');
INSERT INTO users VALUES (1, 1, 'one@example.com'), (2, 2, 'one@example.com'), (3, NULL, NULL);
INSERT INTO events VALUES (1, 1), (2, 2);
INSERT INTO orders VALUES (1, 1, 1, 2, NULL, NULL), (2, 2, NULL, 1, NULL, 'one@example.com');
INSERT INTO waiting VALUES (2, 2, 'one@example.com');
INSERT INTO cards VALUES (1, 1, 1);
INSERT INTO card_uses VALUES (1, 1, 2);
INSERT INTO letters VALUES (1, 'b', 'one@example.com');
"""
USER = '[subject.user]\ntable = "users"\nkey = "id"\ntenant = "venue_id"\n'
UNTENANTED = USER.replace('tenant = "venue_id"\n', "")
OWN, BY_ADDRESS = (
    "user_id = :subject",
    "email = (SELECT u.email FROM users u WHERE u.id = :subject)",
)
IN_OWN_VENUE = "venue_id = (SELECT u.venue_id FROM users u WHERE u.id = :subject)"
NOTICE = """[notice]
controller = { tenant = "name" }
contact = { tenant = "mail", otherwise = "help@example.com" }
"""


@pytest.fixture(scope="module")
def shared(new_database):
    """For tests that change no row."""
    host = Host(new_database())
    host.execute(SCHEMA)
    return host


def audited(host, text):
    with host.connect() as connection:
        return audit(connection, parse_catalog(text), "user", ["1"]).report.errors


def places(findings):
    return {(finding.kind, finding.table, finding.column) for finding in findings}


@pytest.mark.parametrize(
    ("table", "condition", "column", "is_certain"),
    [
        ("orders", BY_ADDRESS, "venue_id", True),
        ("letters", BY_ADDRESS, "venue", True),
        ("waiting", BY_ADDRESS, "event_id", False),
        ("venues", "id = :subject + 1", "id", True),
    ],
)
def test_a_row_of_another_tenant_fails_the_export_and_the_audit(
    shared, table, condition, column, is_certain
):
    sections = section(table, user=condition)
    assert verdict(shared, UNTENANTED + sections) != table
    with pytest.raises(ExportFailure, match=f"another tenant, going by {table}.{column}"):
        shared.rows(USER + sections)
    (finding,) = [each for each in audited(shared, USER + sections) if each.kind == "other_tenant"]
    assert (finding.column, finding.entry is None) == (column, is_certain)
    accepted = USER + sections + accept("other_tenant", table, column)
    assert (verdict(shared, accepted) == table) is is_certain


def test_a_row_that_is_this_tenants_too_passes(shared):
    """The order is for a partner's event, and the card was spent at the partner's."""
    sections = section("orders", user=OWN) + section("cards", user=OWN)
    sections += section("card_uses", user=via("card_id", "cards.id"))
    assert shared.counts(USER + sections) == {"orders": 1, "cards": 1, "card_uses": 1}


def test_a_kind_can_be_its_own_tenant(shared):
    venue = '[subject.venue]\ntable = "venues"\nkey = "id"\ntenant = "id"\n'
    own = section("cards", venue="issuer_id = :subject")
    assert shared.counts(venue + own + NOTICE, "venue") == {"cards": 1}
    by_event = section("orders", venue="event_id = :subject")
    with pytest.raises(ExportFailure, match=r"another tenant, going by orders\.venue_id"):
        shared.rows(venue + by_event, "venue")


def test_the_subjects_own_key_excuses_no_row_and_nothing_advises_taking_it(host):
    host.execute(SCHEMA + "UPDATE orders SET user_id = 1; UPDATE cards SET issuer_id = 2")
    for table in ("orders", "cards"):
        assert verdict(host, USER + section(table, user=OWN)) == table
    narrow = section("orders", user=f"{OWN} AND {IN_OWN_VENUE}")
    assert verdict(host, UNTENANTED + narrow) == {"orders": 1}
    assert verdict(host, USER + narrow) == {}
    host.execute("UPDATE orders SET venue_id = NULL, event_id = 2 WHERE id = 2")
    assert verdict(host, USER + section("orders", user=OWN)) == "orders"
    host.execute("UPDATE orders SET user_id = 3 WHERE id = 1")
    assert verdict(host, USER + section("orders", user=OWN), id="3") == "orders"


def test_audit_advises_only_rows_of_the_subjects_tenant(host):
    host.execute(
        SCHEMA
        + "INSERT INTO addresses VALUES (1, 2); UPDATE orders SET address_id = 1 WHERE id = 1"
    )
    sections = section("orders", user=OWN)
    missed = {("missed_rows", table, "email") for table in ("orders", "waiting", "letters")}
    missed.add(("missed_rows", "addresses", None))
    assert places(audited(host, UNTENANTED + sections)) == missed
    assert places(audited(host, USER + sections)) == set()
    host.execute(
        "UPDATE orders SET venue_id = 1; UPDATE waiting SET event_id = 1;"
        "UPDATE letters SET venue = 'a'; UPDATE addresses SET venue_id = 1"
    )
    assert places(audited(host, USER + sections)) == missed


@pytest.mark.parametrize(
    "columns",
    [
        "realm text",
        "realm int, UNIQUE (realm, id)",
        "realm int, UNIQUE (realm, id), FOREIGN KEY (realm, id) REFERENCES users (realm, id)",
    ],
)
def test_with_no_table_of_tenants_the_columns_name_is_enough(host, columns):
    host.execute(
        f"CREATE TABLE users (id int PRIMARY KEY, email text, {columns});"
        f"CREATE TABLE visits (id int PRIMARY KEY, email text, {columns});"
        "INSERT INTO users VALUES (1, 'a', '7'), (2, 'b', '8');"
        "INSERT INTO visits VALUES (1, 'a', '7')"
    )
    catalog = USER.replace("venue_id", "realm") + section("visits", user=BY_ADDRESS)
    assert host.counts(catalog) == {"visits": 1}
    host.execute("INSERT INTO visits VALUES (2, 'a', '8')")
    with pytest.raises(ExportFailure, match=r"another tenant, going by visits\.realm"):
        host.rows(catalog)
    assert "no_tenant_table" in {each.kind for each in host.check(catalog + NOTICE).errors}


def test_the_printed_grants_cover_the_test_and_the_notice(host):
    host.execute(SCHEMA)
    sections = section("waiting", user=BY_ADDRESS)
    reader = Host(make_conninfo(host.url, options="-c role=tenants_reader"))

    def grant(text):
        with host.connect() as connection:
            host.execute(
                "\n".join(source_grants(connection, "tenants_reader", parse_catalog(text)))
            )

    grant(UNTENANTED + sections)
    with reader.connect() as connection, pytest.raises(ExportFailure) as failure:
        examine(connection, parse_catalog(USER + sections))
    assert failure.value.reason["code"] == "source_denied"
    grant(catalog := USER + sections + NOTICE)
    assert verdict(reader, catalog) == "waiting"
    with reader.connect() as connection:
        plan = plan_export(connection, parse_catalog(catalog), "user", "3")
    assert plan.catalog.notice.texts(plan.subject.tenant) == {"contact": "help@example.com"}


def test_an_export_names_its_tenant_as_the_controller_or_fails(make_site):
    site = make_site(SCHEMA, USER + section("orders", user=OWN) + NOTICE)
    archive = site.export()
    notice = {"controller": "<b>First</b> Ltd", "contact": "help@example.com"}
    assert archive.envelope["notice"] == notice
    assert b"&lt;b&gt;First" in archive.read("README.html")
    assert b"STRANGER" not in archive.everything()
    site.sql("UPDATE orders SET user_id = 1")
    assert site.build()["reason"]["code"] == "others_rows"


def test_a_mistake_is_named(shared):
    sections = section("orders", user=OWN)
    for text, message in [
        (USER.replace("venue_id", "venu_id") + sections, "Did you mean venue_id"),
        (
            USER + sections + NOTICE.replace('"name"', '"names"'),
            "Correct notice. Did you mean name",
        ),
    ]:
        assert any(message in each.message for each in shared.check(text).errors)
        with pytest.raises(ExportFailure, match=message):
            shared.rows(text)
    with pytest.raises(CatalogError, match="no kind has a tenant"):
        parse_catalog(UNTENANTED + sections + NOTICE)
    with pytest.raises(CatalogError, match="Valid here: tenant, otherwise"):
        parse_catalog(USER + sections + NOTICE.replace("otherwise", "else"))
