"""An address reaches exactly its mailbox's rows, under any locale and in any Unicode form."""

import json
import sys
import unicodedata

import psycopg
import pytest
from psycopg import sql

from provibr.catalog.load import parse_catalog
from provibr.db import connect
from provibr.formats.addresses import as_key, typed_address
from provibr.schema.binding import run
from provibr.source.plan import plan_export
from provibr.state.migrate import migrate
from tests.support.drafting import Host


def apart(text):
    return unicodedata.normalize("NFD", text)


LONG = "олександра.шевченко@приклад.test"
# Each list is one mailbox, as it may be stored.
MAILBOXES = [
    ["anna@bilgi.test", "ANNA@BILGI.TEST", "Anna@bIlgi.test"],
    ["anna@bİlgi.test", apart("ANNA@BİLGI.TEST")],
    ["anna@bılgı.test"],
    ["İpek@example.test", apart("İpek@example.test"), "İPEK@EXAMPLE.TEST", "i̇pek@example.test"],
    ["ipek@example.test", "Ipek@example.test"],
    [
        "émile@bücher.test",
        "ÉMILE@BÜCHER.TEST",
        apart("Émile@bücher.test"),
        "Émile@XN--BCHER-KVA.test",
    ],
    ["emile@bucher.test"],
    ["a@straße.test"],
    ["a@STRASSE.test"],
    ["ΝΙΚΟΣ@example.test", "νικος@example.test"],
    ["việt@example.test", "vi\u00ea\u0323t@example.test", apart("VIỆT@example.test")],
    ["a.b+{c}$@example.test"],
    ["axb+{c}$@example.test"],
    [LONG, LONG.upper(), LONG.title()],
]
LOCALES = {
    "C": "",
    "C.UTF-8": "TEMPLATE template0 LOCALE 'C.utf8'",
    "tr-TR": "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'tr-TR'",
}
SCHEMA = """
CREATE EXTENSION citext;
CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
CREATE TABLE orders (
  id serial PRIMARY KEY, email text, caseless citext, loosely text COLLATE loose,
  turkish text COLLATE "tr-x-icu", copied text, note text DEFAULT 'É');
CREATE INDEX by_address ON orders (lower(email));
CREATE TABLE lines (order_id int REFERENCES orders, item text);
"""
CONDITIONS = [
    "lower(email) = :subject",
    "id > 0 and LOWER(:subject::text)=btrim(lower(orders.email)) -- or not",
    "caseless = :subject",
    "loosely = :subject",
    "lower(turkish) = :subject",
    "NOT lower(email) <> :subject",
    "id IN (SELECT o.id FROM orders o WHERE lower(o.email) = :subject ORDER BY 1)",
    ":subject = ANY (string_to_array(lower(copied), ',')) AND lower(note) = lower('É')",
    "CASE lower(email) WHEN :subject THEN true END",
    "lower(email) IS NOT DISTINCT FROM :subject",
]


def catalog(condition, more=""):
    return f"""
        subject.guest = {{ address = true }}
        [section.orders]
        table = "orders"
        columns = ["email"]
        rows.guest = '''{condition} '''
        {more}"""


@pytest.fixture(scope="module", params=LOCALES)
def shop(request, new_database):
    host = Host(url := new_database(LOCALES[request.param]))
    stored = sql.quote(json.dumps([each for mailbox in MAILBOXES for each in mailbox]))
    host.execute(f"""{SCHEMA}
        INSERT INTO orders (email, caseless, loosely, turkish, copied)
        SELECT e, e, e, e, 'x@example.test,' || e FROM json_array_elements_text({stored}) e;
        INSERT INTO lines SELECT id, email FROM orders""")
    with connect(url, "") as connection:
        migrate(connection)
    yield host
    new_database.drop(url)


def emails(connection, text, address):
    with connection.transaction(force_rollback=True):
        plan = plan_export(connection, text, "guest", address)
        rows = run(connection, plan.queries[0].rows(None), plan.subject.key)
        return sorted(email for (email,) in rows)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_an_address_reaches_its_own_mailbox_and_no_other(shop, condition):
    text = parse_catalog(catalog(condition))
    with shop.connect() as connection:
        for mailbox in MAILBOXES:
            for typed in mailbox if condition == CONDITIONS[0] else mailbox[:1]:
                assert emails(connection, text, typed) == sorted(mailbox), typed


def test_a_mask_knows_the_address_too(shop):
    mask = 'mask.email = { as = "CASE WHEN lower(email) = :subject THEN 1 END", reason = "R" }'
    rows = shop.rows(catalog(CONDITIONS[0], mask), "guest", "İpek@example.test")["orders"]
    assert rows == [{"email": 1}] * 4


def test_an_index_on_the_lowered_column_serves(shop):
    with shop.connect() as connection, connection.transaction(force_rollback=True):
        plan = plan_export(
            connection, parse_catalog(catalog(CONDITIONS[0])), "guest", "İpek@a.test"
        )
        connection.execute("SET LOCAL enable_seqscan = off")
        steps = str(
            run(connection, f"EXPLAIN {plan.queries[0].count()}", plan.subject.key).fetchall()
        )
    assert "by_address" in steps
    assert "Index Cond: (lower(email) = ANY" in steps


def test_a_whole_export_finds_the_rows_and_raises_no_alarm(shop, make_site):
    omitted = ("id", "caseless", "loosely", "turkish", "copied", "note")
    more = (
        "".join(f'omit.{column} = "R"\n' for column in omitted)
        + """
        [section.lines]
        table = "lines"
        columns = ["order_id", "item"]
        rows.guest = '''EXISTS (SELECT FROM orders o
          WHERE o.id = lines.order_id AND lower(o.email) = :subject)'''
    """
    )
    site = make_site(None, catalog(CONDITIONS[0], more), database_url=shop.url)
    for mailbox in (MAILBOXES[0], MAILBOXES[3]):
        archive = site.export("guest", mailbox[0])
        assert archive.envelope["open_checks"] == []
        assert sorted(row["item"] for row in archive.rows("lines")) == sorted(mailbox)


def test_provibrs_own_state_has_the_same_key(shop):
    stored = [each for mailbox in MAILBOXES for each in mailbox]
    stored += [" A@B.test\n", "ΟΔΟΣ.Σ@ΟΔΟΣ-x.test", "ẞǅ@example.test"]
    with psycopg.connect(shop.url) as connection:
        for address in stored:
            found = connection.execute("SELECT provibr.plain_key('address', %s)", [address])
            assert found.fetchone() == (as_key(address),), address


def test_each_capital_is_lowered_as_python_does(site):
    capitals = [c for c in map(chr, range(sys.maxunicode)) if c.lower() != c or c.upper() != c]
    # Later versions of Unicode have a few more.
    known = [
        c
        for c in capitals
        if unicodedata.ucd_3_2_0.category(c) != "Cn" or sys.version_info < (3, 14)
    ]
    rows = site.sql("SELECT provibr.address_key(c) AS key FROM unnest(%s::text[]) c", known)
    assert [row["key"] for row in rows] == [as_key(c) for c in known]


def test_a_request_and_a_forget_name_the_mailbox_that_the_form_does(shop):
    ask = "SELECT provibr.request_export('guest', %(a)s, 'provibr:address:' || %(a)s)"
    names = "SELECT subject_id, requester FROM provibr.exports WHERE id = %s"
    with psycopg.connect(shop.url) as connection, connection.transaction(force_rollback=True):
        connection.execute("SELECT provibr.record_key_form('guest', 'address')")
        exports = {}
        for address in ("İlkay@example.test", "ILKAY@example.test", apart("Éva@example.test")):
            (exports[address],) = connection.execute(ask, {"a": address}).fetchone()
            key = typed_address(address)
            found = connection.execute(names, [exports[address]]).fetchone()
            assert found == (key, f"provibr:address:{key}")
        for address, export in exports.items():
            forget = connection.execute("SELECT provibr.forget('guest', %s)", [address.upper()])
            assert forget.fetchone() == ([export],)


def test_what_the_release_stored_in_the_locales_spelling_is_still_forgotten(shop):
    with psycopg.connect(shop.url) as connection, connection.transaction(force_rollback=True):
        connection.execute("SELECT provibr.record_key_form('guest', 'address')")
        (export,) = connection.execute(
            "SELECT provibr.request_export('guest', 'x', '7')"
        ).fetchone()
        as_then = "UPDATE provibr.exports SET subject_id = lower(%s), requested_at = '2020-01-01'"
        connection.execute(f"{as_then} WHERE id = %s", ["İLKAY.Ilgaz@example.test", export])
        forget = connection.execute("SELECT provibr.forget('guest', 'İLKAY.Ilgaz@example.test')")
        assert forget.fetchone() == ([export],)


def test_a_database_in_another_encoding_is_searched_for_what_it_can_hold(new_database):
    host = Host(new_database("TEMPLATE template0 ENCODING 'LATIN1'"))
    host.execute("CREATE TABLE orders (email) AS VALUES ('Émile@a.test'), ('emile@a.test')")
    rows = host.rows(catalog(CONDITIONS[0]), "guest", "émile@a.test")
    assert rows == {"orders": [{"email": "Émile@a.test"}]}
