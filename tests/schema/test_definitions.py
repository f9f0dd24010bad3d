"""A plan is remembered only for as long as nothing that it was made from has changed."""

import psycopg
import pytest

from provibr.catalog.load import parse_catalog
from provibr.config.settings import Settings
from provibr.db import connect
from provibr.errors import ExportFailure
from provibr.schema.definitions import definitions_of
from provibr.source.connecting import connect_source
from provibr.source.identity import identify
from provibr.source.plan import plan_export
from tests.support import shop

MORE = """
CREATE TYPE mood AS ENUM ('calm');
CREATE TYPE parcel AS (label text);
CREATE DOMAIN code AS text;
CREATE COLLATION mine FROM "C";
CREATE VIEW recent AS SELECT id FROM orders;
CREATE TABLE more_probes (id int NOT NULL);
"""
CHANGES = [
    "CREATE TABLE diaries (user_id int)",
    "ALTER TABLE diaries RENAME TO journals",
    "ALTER TABLE orders ADD totp_secret text",
    "ALTER TABLE orders RENAME item TO thing",
    "ALTER TABLE orders ALTER thing TYPE varchar",
    "ALTER TABLE orders DROP totp_secret",
    "ALTER TABLE journals ADD FOREIGN KEY (user_id) REFERENCES users",
    "ALTER TABLE journals DROP CONSTRAINT journals_user_id_fkey",
    "CREATE UNIQUE INDEX ON users (name)",
    "DROP INDEX users_name_idx",
    "COMMENT ON COLUMN orders.price IS 'In cents.'",
    "ALTER TABLE more_probes INHERIT probes",
    "ALTER TABLE more_probes NO INHERIT probes",
    "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
    "CREATE POLICY own ON orders USING (true)",
    "ALTER POLICY own ON orders USING (false)",
    "CREATE OR REPLACE VIEW recent AS SELECT id FROM orders WHERE id > 1",
    "ALTER FUNCTION gate STABLE",
    "ALTER TYPE mood ADD VALUE 'angry'",
    "ALTER TYPE parcel ADD ATTRIBUTE content bytea",
    "ALTER DOMAIN code RENAME TO token",
    "ALTER COLLATION mine RENAME TO yours",
    "REVOKE USAGE ON SCHEMA public FROM public",
    "ALTER EXTENSION plpgsql ADD TABLE journals",
    "ALTER EXTENSION plpgsql DROP TABLE journals",
    "DROP TABLE journals",
]


def change(url, statement):
    with psycopg.connect(url) as host:
        host.execute(statement)


def plan(url, catalog, key="1"):
    with connect_source(Settings(database_url=url)) as connection:
        return plan_export(connection, catalog, "user", key)


def test_each_change_of_a_definition_shows_and_no_change_of_rows_does(database):
    change(database, shop.SCHEMA + MORE)
    catalog = parse_catalog('schemas = ["public"]' + shop.CATALOG)
    with connect(database, "") as host:
        for statement in CHANGES:
            before = definitions_of(host, catalog)
            host.execute(statement)
            assert definitions_of(host, catalog) is not before, statement
        before = definitions_of(host, catalog)
        host.execute("UPDATE users SET name = 'NEW'; ANALYZE users")
        assert definitions_of(host, catalog) is before


def test_another_subject_gets_the_same_queries_until_a_table_changes(database):
    change(database, shop.SCHEMA)
    catalog = parse_catalog(shop.CATALOG)
    first, second = plan(database, catalog), plan(database, catalog, "2")
    assert second.queries is first.queries
    assert (second.subject.label, second.key_of("orders").value) == ("STRANGER", "2")
    change(database, "ALTER TABLE orders ADD totp_secret text")
    assert [gap.column for gap in plan(database, catalog).gaps] == ["totp_secret"]


def test_the_plan_of_another_database_is_kept_too(database):
    change(database, "CREATE TABLE users (id int PRIMARY KEY); INSERT INTO users VALUES (1), (2)")
    catalog = parse_catalog(
        '[subject.user]\ntable = "users"\nkey = "id"\n[section.copy]\nsource = "other"\n'
        'table = "users"\ncolumns = ["id"]\nrows.user = "id = :subject"\n'
        '[[accept]]\nkind = "local_key"\ntable = "users"\ncolumn = "id"\nsource = "other"\n'
        'reason = "A copy."'
    )

    def plan_elsewhere(key):
        with connect_source(Settings(database_url=database)) as connection:
            main = plan_export(connection, catalog, "user", key)
            who = identify(connection, catalog, main.schema, "user", main.subject, None)
            view = catalog.of_database("other", who.types)
            return plan_export(connection, view, "user", key, who)

    first, second = plan_elsewhere("1"), plan_elsewhere("2")
    assert second.queries is first.queries
    assert (len(second.queries), second.key_of("copy").value) == (1, "2")


def test_a_subject_with_a_like_key_is_looked_for_each_time(database):
    change(database, "CREATE TABLE users (id text PRIMARY KEY); INSERT INTO users VALUES ('ann')")
    catalog = parse_catalog(
        '[subject.user]\ntable = "users"\nkey = "id"\n[section.profile]\ntable = "users"\n'
        'columns = ["id"]\nrows.user = "id ILIKE :subject"'
    )
    plan(database, catalog, "ann")
    change(database, "INSERT INTO users VALUES ('Ann')")
    with pytest.raises(ExportFailure, match="matches another subject too"):
        plan(database, catalog, "ann")
