"""`audit --keys` names a few rows of each finding."""

import json

import pytest
from click.testing import CliRunner

from provibr.cli import main
from tests.adopt.audit.test_audit import OWN_ORDERS, SCHEMA, catalog
from tests.support.drafting import Host

LINK = "https://example.com/reset?token=0123456789abcdef0123"
# Each holds a link, so each gets a finding.
KEYED = {
    "sessions": ("id text PRIMARY KEY", "'HIDDEN'"),
    "visits": ("of text PRIMARY KEY REFERENCES sessions", "'HIDDEN'"),
    "vouchers": ("id text PRIMARY KEY", "'HIDDEN'"),
    "doors": ("id text PRIMARY KEY", "'q7Zk2LmX9vRt4BnW8cYp3HdF6sJg1AeUHIDDEN'"),
    "scraps": ("id int", "1"),
    "pages": ("book text, page int, PRIMARY KEY (book, page)", "E'é\"\\x1b', 2"),
}


@pytest.fixture(scope="module")
def audited(new_database, tmp_path_factory):
    host, path = Host(new_database()), tmp_path_factory.mktemp("keys") / "catalog.toml"
    host.execute(f"""{SCHEMA} INSERT INTO messages VALUES (2, 3, 4);
        CREATE TABLE replies (id int PRIMARY KEY, body text);
        INSERT INTO replies VALUES (8, 'To nobody'), (9, 'To value1@example.com');
        UPDATE orders SET data = '["{LINK}"]' WHERE id = 2;
        UPDATE orders SET data = '["value3@example.com"]' WHERE id = 4""")
    for table, (key, values) in KEYED.items():
        host.execute(f"""CREATE TABLE {table} ({key}, user_id int, body text);
            INSERT INTO {table} VALUES ({values}, 1, '{LINK}')""")

    def invoke(text, *arguments):
        path.write_text(text)
        environment = {"PROVIBR_SOURCE_URL": host.url, "PROVIBR_CATALOG": str(path)}
        return CliRunner().invoke(main, ["audit", *arguments], env=environment).stdout

    return invoke


@pytest.mark.parametrize(
    ("slip", "kind", "table", "ids"),
    [
        ({}, "secret_value", "orders", "2"),
        ({}, "other_person", "orders", "4"),
        ({"lines": f"order_id IN {OWN_ORDERS} OR id = 6"}, "others_rows", "lines", "6"),
        ({"lines": f"order_id IN {OWN_ORDERS} AND id <> 7"}, "unreached_rows", "lines", "7"),
        ({"luoghi": f"id = 3 OR id IN {OWN_ORDERS}"}, "shared_rows", "luoghi", "3"),
        ({"luoghi": None}, "missed_rows", "luoghi", "12345"),
        ({"messages": "sender_id = :subject AND id < 0"}, "empty_section", "messages", "12"),
        ({}, "missed_rows", "replies", "9"),
    ],
)
def test_each_kind_of_finding_names_up_to_five_rows(audited, slip, kind, table, ids):
    errors = json.loads(audited(catalog(**slip), "--keys", "--json"))["errors"]
    (keys,) = [e["keys"] for e in errors if (e["kind"], e["table"]) == (kind, table)]
    assert keys == [{"id": each} for each in ids]


def test_no_row_is_named_unasked(audited):
    assert "Row: " not in audited(catalog()) and '"keys"' not in audited(catalog(), "--json")


def test_a_key_that_may_be_secret_is_not_printed(audited):
    text = catalog()
    for table in KEYED:
        text += f'[section.{table}]\ntable = "{table}"\nrows.user = "user_id = :subject"\n'
        text += 'columns = ["body"]\n' + 'omit.id = "It pays."\n' * (table == "vouchers")
        text += f'[[accept]]\nkind = "looks_secret"\ntable = "{table}"\ncolumn = "body"\n'
        text += 'reason = "Plain."\n'
    printed = audited(text, "--keys")
    assert "HIDDEN" not in printed + audited(text, "--keys", "--json")
    for table in ("sessions", "visits", "vouchers", "doors"):
        assert f"No row of {table} is named, since its primary key may be a secret." in printed
    assert "No row of scraps is named, since it has no primary key." in printed
    assert '\n  Row: {"book": "é\\"\\u001b", "page": "2"}\n' in printed
