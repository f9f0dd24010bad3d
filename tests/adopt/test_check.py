import json

import pytest

from tests.support import shop
from tests.support.drafting import Host

CATALOG = shop.CATALOG.replace(" AND gate()", "")
ORDERS = 'rows.user = "user_id = :subject"\n\n[exclude'


@pytest.fixture
def host(host):
    host.execute(shop.SCHEMA + "CREATE INDEX ON notes (user_id); TRUNCATE orgs CASCADE; ANALYZE")
    return host


@pytest.fixture
def command(host, make_site):
    """Runs `provibr check` on empty tables, with the source as the only database."""
    site = make_site(schema=None, source_url=host.url)

    def run(text, *flags, **settings):
        site.catalog.write_text(text, encoding="utf-8")
        result = site.run("check", *flags, **{"database_url": None, **settings})
        assert "Traceback" not in result.stderr
        return result

    return run


def with_orders(lines):
    return CATALOG.replace(ORDERS, f"{lines}\n\n[exclude")


def named(findings):
    return {(finding.kind, finding.table, finding.column) for finding in findings}


def test_a_complete_catalog_passes(command, host):
    result = command(CATALOG, "--json")
    assert result.returncode == 0
    assert json.loads(result.stdout) == {"ok": True, "errors": [], "warnings": []}
    assert command(CATALOG, source_url=None, database_url=host.url).returncode == 0


def test_one_run_names_every_gap(command, host):
    host.execute("""
        ALTER TABLE users ADD totp_secret text; ALTER TABLE orders DROP item; DROP TABLE notes;
        CREATE TABLE order_lines (order_id int REFERENCES orders); CREATE TABLE loose ()""")
    catalog = with_orders('rows.user = "buyer = :subject"').replace('"A credential."', '" "')
    catalog += "review_by = 2020-01-01\n[exclude.orgs_old]\ndecided = 2020-01-01\n"
    catalog += '[exclude.stock]\nbecause = "not_personal"\ndecided = 2020-01-01\n'
    result = command(catalog, "--json")
    assert result.returncode == 1
    errors = json.loads(result.stdout)["errors"]
    assert {(error["kind"], error["table"], error["column"]) for error in errors} == {
        ("undecided_column", "users", "totp_secret"),
        ("undecided_table", "order_lines", None),
        ("undecided_table", "loose", None),
        ("vanished_column", "orders", "item"),
        ("vanished_table", "notes", None),
        ("vanished_table", "orgs_old", None),
        ("vanished_table", "stock", None),
        ("missing_reason", None, "password"),
        ("missing_reason", "orgs_old", None),
        ("overdue_review", "probes", None),
        ("does_not_compile", "orders", None),
    }
    plain = command(catalog)
    assert plain.returncode == 1
    assert all(error["message"] in plain.stdout for error in errors)


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ('rows.user = "user_id = = :subject"', "rows.user"),
        ('rows.user = "at = :subject AND nothing()"', "rows.user"),
        ('rows.user = "id = :subject"\nmask.item = {as = "lowr(item)", reason = "R"}', "mask.item"),
        ('rows.user = "id = :subject"\norder_by = "day DESC"', "order_by"),
    ],
)
def test_sql_that_does_not_compile_is_named(host, lines, place):
    (error,) = host.check(with_orders(lines)).errors
    assert error.message.startswith(f"section.orders.{place} does not compile")


def test_it_runs_none_of_the_catalogs_sql(host):
    host.execute("""
        CREATE FUNCTION alarm() RETURNS int LANGUAGE plpgsql AS 'BEGIN RAISE ''ran''; END'""")
    assert host.check(with_orders('rows.user = "user_id = :subject + alarm()"')).errors == []


@pytest.mark.parametrize(
    ("catalog", "settings", "kind"),
    [
        ("[subject", {}, "invalid_catalog"),
        (CATALOG.replace("columns", "colums"), {}, "invalid_catalog"),
        (CATALOG, {"catalog": "absent.toml"}, "invalid_catalog"),
        (CATALOG, {"source_url": None}, "not_checked"),
    ],
    ids=["syntax", "key", "no file", "no database"],
)
def test_what_stops_the_check_is_json_too(command, catalog, settings, kind):
    result = command(catalog, "--json", **settings)
    assert result.returncode == 1
    assert {error["kind"] for error in json.loads(result.stdout)["errors"]} == {kind}


def test_warnings_do_not_fail_it(command):
    result = command(with_orders('rows.user = "item = :subject"'))
    assert result.returncode == 0
    assert "section.orders.rows.user has no index to use on orders" in result.stdout
    assert 'CREATE INDEX CONCURRENTLY ON "public"."orders" (item);' in result.stdout


def test_a_role_with_no_grants_sees_the_same_gaps(host, cluster):
    host.execute("""
        CREATE ROLE bare LOGIN; ALTER TABLE users ADD totp_secret text;
        DROP INDEX notes_user_id_idx; ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
        CREATE SCHEMA closed; CREATE TABLE closed.cards (user_id int)""")
    catalog = with_orders('rows.user = "buyer = :subject"')
    catalog += '[section.cards]\ntable = "closed.cards"\ncolumns = ["user_id"]\n'
    catalog += 'rows.user = "user_id = :subject"'
    report = Host(host.url.replace("postgres@", "bare@")).check(catalog)
    assert named(report.errors) == named(host.check(catalog).errors)
    assert {error.kind for error in report.errors} == {"undecided_column", "does_not_compile"}
    assert named(report.warnings) == {
        ("no_index", "notes", None),
        ("row_security", "notes", None),
        ("not_compiled", "closed.cards", None),
    }
