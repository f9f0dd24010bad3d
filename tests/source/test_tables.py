"""Partitions, inheritance, views and row security."""

import pytest

from tests.support import shop

FAMILY = """
CREATE TABLE visits (id int, user_id int, year int) PARTITION BY LIST (year);
CREATE TABLE visits_2025 PARTITION OF visits FOR VALUES IN (2025);
CREATE TABLE visits_rest PARTITION OF visits DEFAULT;
INSERT INTO visits VALUES (1, 1, 2025), (2, 1, 2026), (3, 2, 2026);

CREATE TABLE things (id int PRIMARY KEY, user_id int);
CREATE TABLE plain_things () INHERITS (things);
CREATE TABLE red_things (shade text) INHERITS (things);
CREATE TABLE hidden_things () INHERITS (things);
CREATE TABLE new_things (extra text) INHERITS (things);
INSERT INTO things VALUES (1, 1);
INSERT INTO plain_things VALUES (2, 1);
INSERT INTO red_things VALUES (3, 1, 'dark');
INSERT INTO hidden_things VALUES (4, 1);
INSERT INTO new_things VALUES (5, 1, 'SECRET');
"""
POLICY = """
ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON orders USING (user_id::text = current_setting('app.user', true));
CREATE VIEW recent_orders AS SELECT id, user_id FROM orders;
"""


def section(table, *columns):
    return (
        f'[section.{table}]\ntable = "{table}"\ncolumns = {["id", "user_id", *columns]}\n'
        'rows.user = "user_id = :subject"\n'
    )


def test_each_row_of_a_family_of_tables_comes_once_or_is_accounted_for(make_site):
    catalog = shop.CATALOG + section("visits", "year") + section("things")
    catalog += section("red_things", "shade")
    catalog += '[exclude.hidden_things]\nreason = "Internal."\ndecided = 2026-01-01\n'
    archive = make_site(shop.SCHEMA + FAMILY, catalog).export()
    found = {
        name: [row["id"] for row in archive.rows(name)]
        for name in ("visits", "things", "red_things")
    }
    assert found == {"visits": [1, 2], "things": [1, 2, 5], "red_things": [3]}
    assert archive.envelope["open_checks"] == [
        {"kind": "undecided_column", "section": "things", "table": "new_things", "column": "extra"}
    ]


@pytest.fixture
def guarded(make_site, cluster):
    """The shop, with a policy on orders and a source role that is subject to it."""
    site = make_site(shop.SCHEMA + POLICY)
    name = site.sql("SELECT current_database() AS name")[0]["name"]
    site.role = f"reader_{name}"
    site.sql(
        f"CREATE ROLE {site.role} LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO {site.role}"
    )
    site.settings["source_url"] = cluster.url(name, site.role)
    return site


def test_row_security_fails_with_the_remedy_until_it_is_bypassed(guarded):
    reason = guarded.build()["reason"]
    assert (reason["code"], reason["section"]) == ("row_security", "orders")
    assert "BYPASSRLS" in reason["message"]
    guarded.sql(f"ALTER ROLE {guarded.role} BYPASSRLS")
    assert len(guarded.export().rows("orders")) == 5


@pytest.mark.parametrize("condition", ["true", "EXISTS (SELECT FROM orders)"])
def test_row_security_behind_a_view_or_a_condition_fails_too(guarded, condition):
    guarded.sql(f"ALTER VIEW recent_orders OWNER TO {guarded.role}")
    table = "recent_orders" if condition == "true" else "notes"
    subject = '[subject.user]\ntable = "users"\nkey = "id"\n'
    guarded.catalog.write_text(
        subject + section(table).replace(":subject", f":subject AND {condition}")
    )
    reason = guarded.build()["reason"]
    assert (reason["sqlstate"], "row security" in reason["message"]) == ("42501", True)


def test_a_catalog_can_opt_in_with_the_settings_that_policies_need(guarded):
    opt_in = '[subject.user.row_security]\nsettings."app.user" = ":subject"\n'
    guarded.catalog.write_text(shop.CATALOG + opt_in)
    archive = guarded.export()
    assert (len(archive.rows("orders")), archive.envelope["row_security"]) == (5, True)


def test_a_condition_cannot_write_to_the_source(make_site):
    wipe = "CREATE FUNCTION wipe() RETURNS boolean LANGUAGE sql AS 'DELETE FROM notes; SELECT true'"
    site = make_site(shop.SCHEMA + wipe, shop.CATALOG.replace("gate()", "wipe()"))
    assert site.build()["reason"]["sqlstate"] == "25006"
    assert len(site.sql("SELECT 1 FROM notes")) == 2


def test_a_child_with_a_section_of_its_own_must_speak_of_its_parents_kinds(make_site):
    catalog = shop.CATALOG + section("visits", "year")
    catalog += section("visits_rest", "year").replace("rows.user", "rows.org")
    archive = make_site(shop.SCHEMA + FAMILY, catalog).export()
    check = {"kind": "undecided_rows", "section": "visits_rest", "table": "visits_rest"}
    assert check in archive.envelope["open_checks"]


def test_a_subquery_that_borrows_the_outer_column_exports_nothing(site):
    def use(condition):
        site.catalog.write_text(shop.CATALOG.replace("user_id = :subject AND gate()", condition))

    for condition in (
        "user_id IN (SELECT user_id FROM users WHERE id = :subject)",
        "id IN (select n.id from notes n where user_id = ANY (Select Distinct /* ( */ user_id"
        " FROM users u JOIN orgs o ON (o.id = u.org_id) WHERE u.id = :subject))",
    ):
        use(condition)
        assert "selects user_id, which is not" in site.build()["reason"]["message"]
        result = site.run("check")
        assert (result.returncode, "selects user_id" in result.stdout) == (1, True)
    for condition in (
        "user_id IN (SELECT id FROM users WHERE id = :subject)",
        ":subject IN (SELECT one FROM unnest(ARRAY[user_id]) one)",
    ):
        use(condition)
        assert [row["body"] for row in site.export().rows("notes")] == ["VALUE-note"]


def test_a_condition_never_finds_provibrs_tables_in_place_of_the_hosts(make_site):
    condition = "user_id IN (SELECT user_id FROM sessions WHERE user_id = :subject)"
    site = make_site(
        shop.SCHEMA + "CREATE TABLE sessions AS SELECT 1 AS user_id",
        shop.CATALOG.replace("user_id = :subject AND gate()", condition),
    )
    # As under a role that is named provibr.
    site.settings["source_url"] = site.database_url + "&options=-csearch_path%3Dprovibr,public"
    assert len(site.export().rows("notes")) == 1
