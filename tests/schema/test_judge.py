"""`provibr check` and the export hold a catalog to the same rules."""

import json
import re

import pytest
from psycopg.conninfo import make_conninfo

from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError, ExportFailure
from tests.support.drafting import Host
from tests.support.sources import make_shop, payments_handler

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, email text, password_hash text);
CREATE TABLE notes (id int PRIMARY KEY, user_id int REFERENCES users, is_pinned bool, body text);
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, email text, batch int);
CREATE TABLE passes (order_id int NOT NULL REFERENCES orders, attendee_email text, batch int);
CREATE SCHEMA billing;
CREATE TABLE billing.invoices (id int PRIMARY KEY, user_id int REFERENCES users);
INSERT INTO users VALUES (1, 'a@example.test', 'SECRET'), (2, 'b@example.test', 'SECRET');
INSERT INTO notes VALUES (1, 1, false, 'Mine'), (2, NULL, true, 'STRANGER');
INSERT INTO orders VALUES (1, 1, 'a@example.test', 1), (2, NULL, 'a@example.test', 2);
INSERT INTO passes VALUES (1, 'a@example.test', 1), (2, 'a@example.test', 2);
"""
NOTES = 'rows.user = "user_id = :subject" # notes'
THROUGH_ORDERS = '{ via = "order_id", to = "orders.id" }'
PASSES = f"rows.guest = {THROUGH_ORDERS}"
BY_ADDRESS = '"lower(attendee_email) = :subject"'
CATALOG = f"""
schemas = ["public", "billing"]
subject.user = {{ table = "users", key = "id" }}
subject.guest = {{ address = true }}

[section.users]
table = "users"
rows.user = "id = :subject"
columns = ["id", "email"]
omit.password_hash = "A credential."

[section.notes]
table = "notes"
columns = ["id", "user_id", "is_pinned", "body"]
{NOTES}

[section.orders]
table = "orders"
columns = ["id", "user_id", "email", "batch"]
rows.user = "user_id = :subject"
rows.guest = "lower(email) = :subject AND user_id IS NULL"

[section.passes]
table = "passes"
columns = ["order_id", "attendee_email", "batch"]
rows.user = {THROUGH_ORDERS}
{PASSES}

[section.invoices]
table = "billing.invoices"
columns = ["id", "user_id"]
rows.user = "user_id = :subject"
"""
WITH_HASH = ('"email"]\nomit.password_hash = "A credential."', '"email", "password_hash"]')
PINNED = (NOTES, 'rows.user = "user_id = :subject OR is_pinned"')
GUEST = ("guest", "a@example.test")


def changed(*changes, text=CATALOG):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def without_billing(text):
    return text.replace(', "billing"]', "]").partition("[section.invoices]")[0]


def accepting(text, errors):
    return "\n".join([text, *(error.entry.replace('""', '"Meant."') for error in errors)])


def kinds(findings):
    return [finding.kind for finding in findings if finding.kind != "no_index"]


@pytest.fixture(scope="module")
def shop(make_module_site):
    return make_module_site(SCHEMA, CATALOG)


@pytest.fixture(scope="module")
def host(shop):
    return Host(shop.environment()["PROVIBR_DATABASE_URL"])


def test_the_sound_catalog_has_no_finding(host):
    report = host.check(CATALOG)
    assert kinds(report.errors + report.warnings) == []
    assert host.counts(CATALOG, *GUEST) == {"orders": 1, "passes": 1}


@pytest.mark.parametrize(
    ("kind", "change", "subject"),
    [
        ("same_rows", PINNED, ("user", "1")),
        ("reaches_account", (PASSES, f"rows.guest = {BY_ADDRESS}"), GUEST),
        ("reaches_account", (PASSES, f"rows.guest = [{THROUGH_ORDERS}, {BY_ADDRESS}]"), GUEST),
        ("ambiguous_via", (PASSES, 'rows.guest = { via = "batch", to = "orders.batch" }'), GUEST),
    ],
)
def test_a_risk_of_others_rows_fails_that_kinds_exports_until_accepted(host, kind, change, subject):
    text = changed(change)
    errors = host.check(text).errors
    assert kinds(errors) == [kind]
    with pytest.raises(ExportFailure) as failure:
        host.rows(text, *subject)
    assert failure.value.reason["code"] == kind
    assert host.counts(text, *(GUEST if subject != GUEST else ()))
    report = host.check(accepted := accepting(text, errors))
    assert kinds(report.errors + report.warnings) == []
    assert host.rows(accepted, *subject)


def test_the_remedy_for_an_account_two_keys_away_works(host):
    (error,) = host.check(changed((PASSES, f"rows.guest = {BY_ADDRESS}"))).errors
    remedy = re.search(r"Add (AND .*)\.$", error.message)[1]
    text = changed((PASSES, f'rows.guest = {BY_ADDRESS[:-1]} {remedy}"'))
    assert host.check(text).errors == []
    assert [row["order_id"] for row in host.rows(text, *GUEST)["passes"]] == [2]


def test_what_is_left_out_is_an_open_check_until_accepted(shop, host):
    text = without_billing(changed(WITH_HASH))
    shop.catalog.write_text(text)
    archive = shop.export()
    assert b"SECRET" not in archive.everything()
    assert archive.rows("users") == [{"id": 1, "email": "a@example.test"}]
    assert archive.envelope["open_checks"] == [
        {
            "kind": "undecided_column",
            "section": "users",
            "table": "users",
            "column": "password_hash",
        },
        {"kind": "undecided_elsewhere", "tables": 1},
    ]
    errors = host.check(text).errors
    assert kinds(errors) == ["uncovered_table", "looks_secret"]
    shop.catalog.write_text(accepting(text, errors))
    archive = shop.export()
    assert archive.envelope["complete"]
    assert archive.rows("users")[0]["password_hash"] == "SECRET"


def test_rows_that_may_be_missed_are_an_open_check(shop):
    shop.catalog.write_text(changed(("lower(email)", "email"), ('"billing"]', '"billing", "crm"]')))
    archive = shop.export(*GUEST)
    assert archive.envelope["open_checks"] == [
        {"kind": "vanished_schema"},
        {"kind": "exact_key", "section": "orders"},
        {"kind": "exact_key", "section": "passes"},
    ]
    readme = archive.read("README.html").decode()
    assert ("could not be found" in readme, "capital letters" in readme) == (True, True)


def test_a_section_of_nothing_but_a_secret_stays_out(shop):
    only = 'omit.id = "Ours."\nomit.email = "Ours."\ncolumns = ["password_hash"]'
    shop.catalog.write_text(changed((f'columns = ["id", {WITH_HASH[0]}', only)))
    archive = shop.export()
    assert b"SECRET" not in archive.everything()
    assert [check["column"] for check in archive.envelope["open_checks"]] == ["password_hash"]


def test_a_fetched_key_that_looks_secret_stays_out(make_site):
    with payments_handler() as handler:
        site = make_shop(make_site, handler=handler)
        listed = ('"created"]\nomit.client_secret = "A credential."', '"created", "client_secret"]')
        site.catalog.write_text(changed(listed, text=site.catalog.read_text()))
        archive = site.export()
    assert b"SECRET" not in archive.everything()
    assert list(archive.rows("payments")[0]) == ["id", "amount", "created"]
    assert [check["column"] for check in archive.envelope["open_checks"]] == ["client_secret"]


def test_the_command_prints_entries_that_need_only_their_reasons(shop):
    shop.catalog.write_text(text := without_billing(changed(WITH_HASH, PINNED)))
    result = shop.run("check")
    assert result.returncode == 1
    pasted = "\n".join([text, *re.findall(r"(?m)^    .*", result.stdout)])
    with pytest.raises(CatalogError, match="reason"):
        parse_catalog(pasted)
    shop.catalog.write_text(pasted.replace('""', '"Meant."'))
    assert json.loads(shop.run("check", "--json").stdout)["errors"] == []


@pytest.mark.parametrize(
    ("entry", "is_reported"),
    [
        ('kind = "same_rows"\ntable = "users"', True),
        ('kind = "looks_secret"\ntable = "users"\ncolumn = "password_hash"', True),
        ('kind = "no_index"\ntable = "users"', True),
        ('kind = "missed_rows"\ntable = "gone"', True),
        # Only rows, or another role, could show whether these match.
        ('kind = "missed_rows"\ntable = "notes"', False),
        ('kind = "row_security"\ntable = "notes"', False),
    ],
)
def test_an_entry_that_matches_nothing_is_reported(host, entry, is_reported):
    report = host.check(f'{changed(PINNED)}[[accept]]\n{entry}\nreason = "Meant."')
    assert kinds(report.errors) == ["same_rows"]
    assert kinds(report.warnings) == ["unused_accept"] * is_reported


def test_policies_stand_in_for_a_condition_only_where_they_apply(database):
    owner = Host(database)
    owner.execute(SCHEMA + "CREATE ROLE policed LOGIN; GRANT pg_read_all_data TO policed")
    reader = Host(make_conninfo(database, user="policed"))
    opt_in = 'key = "id", row_security.settings."app.user" = ":subject"'
    text = changed(PINNED, ('key = "id"', opt_in))
    assert kinds(reader.check(text).errors) == ["same_rows"]
    owner.execute("""
        ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON notes USING (user_id = current_setting('app.user')::int)""")
    assert owner.check(text).errors == []
    assert reader.counts(text)["notes"] == 1
    with pytest.raises(ExportFailure, match="does not apply to this role"):
        owner.rows(text)
