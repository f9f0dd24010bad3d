"""A table that is written without its schema may be another tenant's."""

import pytest
from psycopg.conninfo import conninfo_to_dict

from provibr.errors import ExportFailure

SCHEMA = """
CREATE SCHEMA acme;
CREATE TABLE acme.users (id int PRIMARY KEY);
CREATE TABLE acme.orders (id int PRIMARY KEY, user_id int REFERENCES acme.users);
CREATE TABLE acme.lines (order_id int REFERENCES acme.orders, item text);
INSERT INTO acme.users VALUES (1), (2);
INSERT INTO acme.orders VALUES (1, 1), (2, 2);
INSERT INTO acme.lines VALUES (1, 'Mine'), (2, 'STRANGER');
CREATE TABLE public.orders (id int PRIMARY KEY, user_id int, buyer int);
INSERT INTO public.orders VALUES (1, 2, 2), (2, 1, 1);
CREATE TABLE public.items AS SELECT 'Mine' AS name;
"""
OWN = "order_id IN (SELECT o.id FROM acme.orders o WHERE o.user_id = :subject)"
BARE = OWN.replace("acme.", "")


def catalog(condition, more=""):
    return f"""
        schemas = ["acme"]
        subject.user = {{ table = "acme.users", key = "id" }}
        [exclude.rest]
        tables = ["acme.users", "acme.orders"]
        reason = "Not tested here."
        decided = 2026-01-01
        [section.lines]
        table = "acme.lines"
        columns = ["order_id", "item"]
        rows.user = '''{condition} '''
        {more}"""


def test_a_bare_name_is_refused_where_it_leads_past_the_sections_own_schema(host):
    host.execute(SCHEMA)
    mask = 'mask.item = { as = "(SELECT max(o.id) FROM orders o)", reason = "R" }'
    for text in (
        catalog(BARE),
        catalog(BARE.replace("user_id", "buyer")),
        catalog(f"{OWN} OR {BARE.replace('orders', 'ONLY ORDERS')}"),
        catalog(OWN, mask),
    ):
        assert [error.kind for error in host.check(text).errors] == ["bare_table"], text
        with pytest.raises(ExportFailure, match=r"is public\.orders and not acme\.orders"):
            host.rows(text)
    for condition in (
        OWN,
        f"{OWN} AND item IN (SELECT i.name FROM items i)",
        f"{OWN} AND EXISTS (SELECT orders.id FROM public.orders)",
    ):
        assert host.check(catalog(condition)).errors == [], condition
        assert host.counts(catalog(condition)) == {"lines": 1}


def test_the_roles_search_path_decides(host):
    host.execute(SCHEMA)
    name = conninfo_to_dict(host.url)["dbname"]
    host.execute(f"ALTER DATABASE {name} SET search_path = acme, public")
    assert host.counts(catalog(BARE)) == {"lines": 1}
    host.execute(f"ALTER DATABASE {name} SET search_path = public, acme")
    with pytest.raises(ExportFailure, match="with its schema"):
        host.rows(catalog(BARE))
