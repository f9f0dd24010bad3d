"""Which sections hang together, and which label a child gets."""

import pytest

from provibr.archive import parents as parents_module
from provibr.archive.columns import columns_of
from provibr.archive.parents import Parent, Parents
from provibr.catalog.load import parse_catalog
from provibr.catalog.sections import Listing
from provibr.errors import CatalogError
from provibr.schema.introspect import introspect
from provibr.source.collected import Collected, ColumnType, Kin, SectionReference
from provibr.source.kin import kin_of
from tests.support.drafting import Host

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY);
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, shop int, UNIQUE (shop, id));
CREATE TABLE keyed (
  user_id int REFERENCES users, order_id int, shop int,
  FOREIGN KEY (shop, order_id) REFERENCES orders (shop, id));
CREATE TABLE loose (user_id int, order_id int, shop int);
"""
CATALOG = """
subject.user = { table = "users", key = "id" }
section.account = { table = "users", columns = ["id"], rows.user = "id = :subject" }
[section.orders]
table = "orders"
columns = ["id", "user_id", "shop"]
rows.user = "user_id = :subject"
[section.child]
columns = ["user_id", "order_id", "shop"]
"""
OWN = '"user_id = :subject"'
AMONG = "order_id IN (SELECT o.id FROM orders o WHERE o.user_id = :subject)"
VIA = '{ via = "order_id", to = "orders.id" }'
TYPED = '{ via = "order_id", to = "orders.id", where = "shop = 7" }'
BY_ID = [(["order_id"], "orders", ["id"])]


@pytest.fixture(scope="module")
def schema(new_database):
    host = Host(new_database())
    host.execute(SCHEMA)
    with host.connect() as connection:
        yield introspect(connection)
    new_database.drop(host.url)


@pytest.mark.parametrize(
    ("table", "rows", "references"),
    [
        ("keyed", OWN, [(["shop", "order_id"], "orders", ["shop", "id"])]),
        ("keyed", OWN + '\nmask.order_id = { as = "order_id % 10", reason = "No." }', []),
        ("loose", OWN, []),
        ("loose", VIA, BY_ID),
        ("loose", f"[{OWN}, {VIA}]", BY_ID),
        ("loose", f'"{AMONG}"', BY_ID),
        ("loose", TYPED, BY_ID),
        ("loose", f'"shop = 7 AND {AMONG}"', BY_ID),
        # In the rows that the other condition gives, the id may be that of something else.
        ("loose", f"[{OWN}, {TYPED}]", []),
        ("loose", f'"user_id = :subject OR shop = 7 AND {AMONG}"', []),
        ("loose", f'["order_id = :subject", {VIA}]', []),
        # Many orders have one shop.
        ("loose", '{ via = "shop", to = "orders.shop" }', []),
    ],
)
def test_only_keys_and_conditions_make_a_section_a_child(schema, table, rows, references):
    catalog = parse_catalog(f'{CATALOG}table = "{table}"\nrows.user = {rows}')
    kin = kin_of(catalog.sections, catalog, schema, "user")
    assert [each[:3] for each in kin["child"].references] == references
    assert kin["orders"] == Kin(["id"], [], [to for _, _, to in references])


def test_a_label_must_be_an_exported_column():
    with pytest.raises(CatalogError, match=r"label names shoop.*shop"):
        parse_catalog(f'{CATALOG}table = "loose"\nrows.user = {OWN}\nlabel = "shoop"')


def collected(name, columns, kin, **keys):
    types = dict.fromkeys(columns, ColumnType("any"))
    return Collected(name, Listing(columns=columns, **keys), types, [], kin=kin)


ORDERS = collected("orders", ["id", "number"], Kin(referred=[["id"]]), label="number")
TO_ORDERS = SectionReference(["order_id"], "orders", ["id"], labelled=True)
(ORDER,) = columns_of(collected("lines", ["order_id"], Kin(references=[TO_ORDERS])), "en")


def note(parents, rows, *, on_page=False):
    lines = [f'{{"id":{key},"number":"{label}"}}'.encode() for key, label in rows]
    if on_page or parents.wants(ORDERS):
        parents.note(ORDERS, columns_of(ORDERS, "en"), lines, on_page=on_page)


def test_a_child_gets_no_label_unless_one_parent_surely_has_its_key():
    parents = Parents()
    note(parents, [(1, "A"), (2, "B"), (2, "C"), ("null", "D"), ('"█████"', "E"), ('"x…"', "F")])
    assert ORDER["heading"] == "Order"
    assert parents.find(ORDER, ["1"]) == parents.find(ORDER, [b'"1"']) == Parent("orders", "A")
    for key in ("2", "3", "11", "null", '"█████"', '"x…"'):
        assert parents.find(ORDER, [key]) is None


def test_labels_are_bounded_but_those_on_the_parents_page_are_kept(monkeypatch):
    monkeypatch.setattr(parents_module, "MOST_OF_A_SECTION", 1)
    parents = Parents()
    for key in (1, 2, 3):
        note(parents, [(key, f"No. {key}")])
    note(parents, [(3, "No. 3")], on_page=True)
    assert [parents.find(ORDER, [key]).label for key in "123"] == ["No. 1", "", "No. 3"]
