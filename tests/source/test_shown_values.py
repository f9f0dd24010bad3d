"""`show` gives a stored value its meaning, and cannot bring out what the catalog holds back."""

import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError
from tests.support.drafting import Host

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, nickname text, note text);
CREATE TABLE shops (id int PRIMARY KEY, currency char(3), api_key text);
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, shop_id int, status int,
  total bigint, fee numeric(9, 2), tip int, currency text, made bigint, seen bigint, size bigint,
  card text, margin int, password text);
CREATE VIEW margins AS SELECT id, margin AS m FROM orders;
INSERT INTO users VALUES (1, 'ines', 'STAFF ONLY');
INSERT INTO shops VALUES (1, 'JPY', 'k');
INSERT INTO orders (id, user_id, shop_id, status, total, fee, tip, currency, made, seen, size)
VALUES
  (1, 1, 1, 2, 4999, 150, 7, 'EUR', 1772626500, 1772626500123, 20480),
  (2, 1, 1, 7, -5, NULL, NULL, 'kwd', 0, -1, NULL),
  (3, 1, NULL, NULL, 4999, 0, 7, 'JPY', 9223372036854775807, NULL, NULL),
  (4, 1, 1, 0, 9223372036854775807, NULL, NULL, 'IQD', NULL, NULL, NULL),
  (5, 1, 1, 0, 4999, NULL, NULL, 'F C', NULL, NULL, NULL);
"""
CATALOG = """
subject.user = { table = "users", key = "id" }
exclude.shops = { reason = "Ours.", decided = 2026-01-01 }
[section.users]
table = "users"
columns = ["id", "nickname"]
omit.note = "Staff's."
rows.user = "id = :subject"
[section.orders]
table = "orders"
columns = ["id", "user_id", "shop_id", "status", "total", "fee", "tip", "currency", "made", "seen",
  "size", "card"]
omit = { margin = "Ours.", password = "Secret." }
mask.card = { as = "right(card, 4)", reason = "Its end." }
rows.user = "user_id = :subject"
lookup.shop_id = { to = "shops.id", column = "currency" }
"""
SHOWN = r"""
show.status = { labels = { 0 = "It's \\ :subject", 2 = { en = "Sent", it = "Spedito" } } }
show.total = { cents = "currency" }
show.fee = { cents = "USD" }
show.tip = { cents = "shop_currency" }
show.made = { unix = "seconds", as = "made_at" }
show.seen = { unix = "milliseconds" }
show.size = { sql = "pg_size_pretty(size)" }
"""
ODD = r"It's \ :subject"


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(SCHEMA, CATALOG + SHOWN)


@pytest.fixture(scope="module")
def archive(site):
    return site.export()


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("status", [2, 7, None, 0, 0]),
        ("status_shown", ["Sent", "7", None, ODD, ODD]),
        ("total_shown", ["49.99 EUR", "-0.005 KWD", "4999 JPY", "9223372036854775.807 IQD", None]),
        ("fee_shown", ["1.50 USD", None, "0.00 USD", None, None]),
        ("tip_shown", ["7 JPY", None, None, None, None]),
        ("made_at", ["2026-03-04T12:15:00+00:00", None, None, None, None]),
        ("seen_shown", ["2026-03-04T12:15:00.123+00:00", "1969-12-31T23:59:59.999+00:00"]),
        ("size_shown", ["20 kB", None]),
    ],
)
def test_the_shown_value_stands_beside_the_stored_one(archive, column, values):
    assert [row[column] for row in archive.rows("orders")][: len(values)] == values


def test_nothing_is_called_hidden(archive):
    assert archive.envelope["complete"]
    assert [mask["column"] for mask in archive.envelope["sections"][1]["masked"]] == ["card"]
    assert archive.csv("orders")[0][4:8] == ["status", "status_shown", "total", "total_shown"]


def test_labels_are_in_the_language_of_the_export(site, archive):
    site.sql(
        "INSERT INTO provibr.people (sub, locale, is_support, subjects, modules, labels)"
        " VALUES ('italian', 'it', false, '{user:1}', '{}', '{}')"
    )
    assert site.export(requester="italian").rows("orders")[0]["status_shown"] == "Spedito"


@pytest.mark.parametrize(
    ("sql", "errors"),
    [
        ("size || currency", []),
        ("(SELECT s.currency FROM shops s WHERE s.id = orders.shop_id)", []),
        ("(SELECT u.nickname FROM users u WHERE u.id = orders.user_id)", []),
        ("margin", [("shows_withheld", "margin")]),
        ("card", [("shows_withheld", "card")]),
        ("to_json(orders)", [("shows_withheld", c) for c in ("card", "margin", "password")]),
        ("(SELECT v.m FROM margins v WHERE v.id = orders.id)", [("shows_withheld", "margin")]),
        ("(SELECT u.note FROM users u WHERE u.id = orders.user_id)", [("shows_withheld", "note")]),
        (
            "(SELECT s.api_key FROM shops s WHERE s.id = orders.shop_id)",
            [("looks_secret", "api_key"), ("shows_withheld", "api_key")],
        ),
        ("(SELECT s.currency FROM shops s WHERE s.id = id)", [("broken_join", "size_shown")]),
        ("sum(size)", [("does_not_compile", None)]),
    ],
)
def test_sql_reads_only_what_may_leave(site, sql, errors):
    report = Host(site.database_url).check(f'{CATALOG}show.size = {{ sql = "{sql}" }}')
    assert [(error.kind, error.column) for error in report.errors] == errors


@pytest.mark.parametrize("sql", ["to_jsonb(orders) - 'card'", "right(card, 4) || password"])
def test_a_mask_reads_a_secret_only_once_that_is_accepted(site, sql):
    text = CATALOG.replace(', password = "Secret." }', ' }\nsecret = ["password"]')
    host = Host(site.database_url)
    assert not host.check(text).errors
    errors = host.check(text := text.replace("right(card, 4)", sql)).errors
    assert [error.kind for error in errors] == ["looks_secret", "shows_withheld"]
    assert not host.check(text + errors[0].entry.replace('""', '"Meant."')).errors


def test_an_export_refuses_it_too(site, archive):
    site.catalog.write_text(CATALOG + 'show.size = { sql = "margin" }')
    assert "show.size reads orders.margin" in site.build()["reason"]["message"]
    site.catalog.write_text(CATALOG + SHOWN)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("show.status = {}", "exactly one of"),
        ('show.status = { label = "x" }', "Did you mean labels"),
        ('show.margin = { cents = "EUR" }', "add margin to columns"),
        ('show.total = { cents = "margin" }', "must be a listed column"),
        ('show.card = { sql = "card" }', "would reveal what mask.card hides"),
        ('show.shop_id = { sql = "1" }', "both a look-up and show"),
        ('show.made = { unix = "seconds", as = "seen" }', "cannot be called seen"),
    ],
)
def test_a_slip_is_named(line, said):
    with pytest.raises(CatalogError, match=said):
        parse_catalog(CATALOG + line)
