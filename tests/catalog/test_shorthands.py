"""via, look-ups, one exclusion for many tables, and the JSON Schema."""

import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

from provibr.catalog import schema
from provibr.catalog.load import parse_catalog
from provibr.config.resources import CHECKOUT
from provibr.errors import CatalogError

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY);
CREATE TABLE products (id int PRIMARY KEY, title text, api_key text);
CREATE TABLE addresses (id int PRIMARY KEY, street text);
CREATE TABLE orders (id int PRIMARY KEY, user_id int, address_id int);
CREATE TABLE lines (order_id int, gift_order_id int, product_id int);
CREATE TABLE migrations ();
INSERT INTO users VALUES (1), (2);
INSERT INTO products VALUES (3, 'Lamp', 'SECRET'), (4, 'STRANGER', 'SECRET');
INSERT INTO addresses VALUES (1, 'Own Street'), (2, 'STRANGER');
INSERT INTO orders VALUES (1, 1, 1), (2, 1, 1), (3, 2, 2);
INSERT INTO lines VALUES (2, NULL, 3), (NULL, 1, NULL), (3, NULL, 4);
"""
LINES = '{ via = ["order_id", "gift_order_id"], to = "orders.id" }'
CATALOG = f"""
[subject.user]
table = "users"
key = "id"

[section.lines]
table = "lines"
columns = ["product_id", "order_id", "gift_order_id"]
rows.user = {LINES}
lookup.product_id = {{ to = "products.id", column = "title" }}

[section.orders]
table = "orders"
columns = ["id", "user_id", "address_id"]
rows.user = "orders.user_id = :subject"

[section.addresses]
table = "addresses"
columns = ["id", "street"]
rows.user = {{ via = "id", to = "orders.address_id" }}

[exclude.bookkeeping]
tables = ["users", "products", "migrations"]
reason = "About nobody."
decided = 2026-01-01
"""


def test_via_follows_the_section_that_it_names(host):
    host.execute(SCHEMA)
    assert host.check(CATALOG).errors == []
    assert host.counts(CATALOG) == {"lines": 2, "orders": 2, "addresses": 1}
    assert host.counts(CATALOG.replace(':subject"', ':subject AND id = 2"'))["lines"] == 1
    either = '[{ via = "order_id", to = "orders.id" }, "gift_order_id = :subject"]'
    assert host.counts(CATALOG.replace(LINES, either))["lines"] == 2
    both = '{ via = ["order_id", "product_id"], to = ["orders.id", "orders.user_id"] }'
    host.execute("INSERT INTO lines VALUES (1, NULL, 1)")
    assert host.counts(CATALOG.replace(LINES, both))["lines"] == 1


def test_an_archive_has_the_children_of_cut_rows_and_the_name_beside_the_id(make_site):
    site = make_site(SCHEMA + "INSERT INTO orders VALUES (0, 1, 1)", CATALOG, row_cap=2)
    archive = site.export()
    assert [row["id"] for row in archive.rows("orders")] == [0, 1]
    line = {"product_id": 3, "product_title": "Lamp", "order_id": 2, "gift_order_id": None}
    assert list(archive.rows("lines")[0].items()) == list(line.items())
    (section, *_), exclusions = archive.envelope["sections"], archive.envelope["exclusions"]
    assert (section["columns"], section["masked"]) == (list(line), [])
    assert [entry["table"] for entry in exclusions] == ["users", "products", "migrations"]
    grants = site.run("grants", "--source-role", "reader").stdout
    assert 'GRANT SELECT ("id", "title") ON "public"."products"' in grants


def test_check_judges_a_look_up_and_leaves_a_new_table_undecided(host):
    host.execute(SCHEMA)
    secret = CATALOG.replace('"title"', '"api_key"')
    assert ("looks_secret", "api_key") in [(e.kind, e.column) for e in host.check(secret).errors]
    assert "api_key" not in str(host.rows(secret))
    host.execute("ALTER TABLE products DROP CONSTRAINT products_pkey; CREATE TABLE migrations2 ()")
    errors = host.check(CATALOG.replace('"title"', '"name"')).errors
    assert {e.kind for e in errors} == {"undecided_table", "ambiguous_lookup", "does_not_compile"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"orders.user_id = :subject"', '{ via = "id", to = "lines.order_id" }', "in a circle"),
        ('"orders.id"', '"order.id"', "Did you mean orders"),
        ('rows.user = "orders.user_id = :subject"', 'skip.user = "No."', "has no rows.user"),
        ('"orders.id"', '["orders.id", "orders.a", "orders.b"]', "one for each column"),
        ('via = "id"', 'vai = "id"', "Valid here: via, to"),
        ('column = "title"', 'column = "title", as = "order_id"', "cannot be called order_id"),
        ('column = "title"', 'colum = "title"', "Valid here: to, column, as"),
        ('"migrations"', '"public.users"', "already in exclude.bookkeeping"),
        ('"migrations"', '"orders"', "also excluded"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(CatalogError, match=message):
        parse_catalog(CATALOG.replace(old, new))


def test_the_json_schema_is_current_and_tells_right_from_wrong():
    assert schema.FILE.read_text("utf-8") == schema.text()
    validator = Draft202012Validator(json.loads(schema.text()))

    def is_valid(text):
        return validator.is_valid(json.loads(json.dumps(tomllib.loads(text), default=str)))

    assert is_valid(CATALOG)
    assert is_valid((CHECKOUT / "provibr/demo/catalog.toml").read_text("utf-8"))
    assert not is_valid(CATALOG.replace("via =", "vai ="))
