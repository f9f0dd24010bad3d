import json
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner
from psycopg.conninfo import make_conninfo

from provibr.adopt.audit import audit
from provibr.adopt.grants import source_grants
from provibr.catalog.load import parse_catalog
from provibr.cli import main
from provibr.config.settings import Settings
from provibr.source.connecting import connect_source
from tests.support import shop
from tests.support.drafting import Host

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, posta text, tel text, password text);
CREATE TABLE products (id int PRIMARY KEY, title text);
CREATE TABLE luoghi (id int PRIMARY KEY, via text);
CREATE TABLE orders (
  id int PRIMARY KEY, user_id int REFERENCES users, luogo int REFERENCES luoghi, data jsonb);
CREATE TABLE lines (
  id int PRIMARY KEY, order_id int REFERENCES orders, product_id int REFERENCES products);
CREATE TABLE messages (
  id int PRIMARY KEY, sender_id int REFERENCES users, recipient_id int REFERENCES users);
CREATE TABLE letters (address text);
INSERT INTO users SELECT n, 'value' || n || '@example.com', '+39 333 555 01' || n + 10, 'x'
FROM generate_series(1, 8) n;
INSERT INTO products VALUES (1, 'Tea'), (2, 'Cup');
INSERT INTO luoghi SELECT n, 'VALUE' FROM generate_series(1, 8) n;
INSERT INTO orders SELECT n, 9 - n, n, '{}' FROM generate_series(1, 8) n;
INSERT INTO lines SELECT n, 9 - n, n % 2 + 1 FROM generate_series(1, 8) n;
INSERT INTO messages VALUES (1, 1, 2);
INSERT INTO letters VALUES ('value1@example.com'), ('VALUE2@example.com');
"""
OWN_ORDERS = "(SELECT orders.id FROM orders WHERE orders.user_id = :subject)"
WRONG_LINES = [("others_rows", "lines", "order_id"), ("unreached_rows", "lines", "order_id")]
SECTIONS = {
    "users": (["id", "posta", "tel"], "id = :subject"),
    "orders": (["id", "user_id", "luogo", "data"], "user_id = :subject"),
    "lines": (["id", "order_id", "product_id"], f"order_id IN {OWN_ORDERS}"),
    "luoghi": (["id", "via"], "id IN (SELECT o.luogo FROM orders o WHERE o.user_id = :subject)"),
    "messages": (["id", "sender_id", "recipient_id"], ":subject IN (sender_id, recipient_id)"),
    "letters": (
        ["address"],
        "lower(address) IN (SELECT users.posta FROM users WHERE users.id = :subject)",
    ),
}


def catalog(**conditions):
    """A sound catalog, but for the given conditions. None drops a section."""
    text = '[subject.user]\ntable = "users"\nkey = "id"\n'
    for table, (columns, sound) in SECTIONS.items():
        if condition := conditions.get(table, sound):
            text += f'[section.{table}]\ntable = "{table}"\ncolumns = {json.dumps(columns)}\n'
            text += f'rows.user = "{condition}"\n'
    return text


def run(host, text, *arguments, **options):
    with host.connect() as connection:
        report = audit(connection, parse_catalog(text), *arguments, **options).report
    assert "value" not in repr(report).lower().replace("secret_value", "").replace("each value", "")
    return report


def found(report):
    return [(finding.kind, finding.table, finding.column) for finding in report.errors]


@pytest.fixture(scope="module")
def store(new_database):
    """For tests that change no row."""
    host = Host(new_database())
    host.execute(SCHEMA)
    return host


def test_a_sound_catalog_gives_no_finding_and_no_warning(store):
    report = run(store, catalog())
    assert (report.errors, report.warnings) == ([], [])


def test_the_sample_shop_gives_no_finding(host):
    host.execute(shop.SCHEMA)
    assert run(host, shop.CATALOG).errors == []


def test_the_shop_of_the_tutorial_gives_no_finding(host):
    host.execute((EXAMPLES / "shop.sql").read_text())
    assert run(host, (EXAMPLES / "shop.toml").read_text()).errors == []


@pytest.mark.parametrize(
    ("slip", "expected"),
    [
        ({"messages": "id + 2 = :subject"}, [("others_rows", "messages", "sender_id")]),
        ({"lines": f"id IN {OWN_ORDERS}"}, WRONG_LINES),
        ({"users": "id >= :subject"}, [("others_rows", "users", "id")]),
        ({"luoghi": f"id = 1 OR id IN {OWN_ORDERS}"}, [("shared_rows", "luoghi", None)]),
        ({"luoghi": None}, [("missed_rows", "luoghi", None)]),
        ({"letters": None}, [("missed_rows", "letters", "address")]),
        (
            {"letters": "address IN (SELECT u.posta FROM users u WHERE u.id = :subject)"},
            [("missed_rows", "letters", "address")],
        ),
        (
            {"messages": "sender_id = :subject AND id < 0"},
            [("empty_section", "messages", None), ("unreached_rows", "messages", "sender_id")],
        ),
    ],
)
def test_a_slip_in_a_condition_is_found(store, slip, expected):
    assert found(run(store, catalog(**slip))) == expected


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("https://example.com/reset?token=VALUE0123456789abcdef", ["secret_value"]),
        ("Gift for Value3@Example.com.", ["other_person"]),
        ("Call 333-555-0113", ["other_person"]),
        ("My address is value8@example.com", []),
    ],
)
def test_a_value_inside_json_is_found_by_its_form(host, text, kinds):
    host.execute(SCHEMA + f"UPDATE orders SET data = json_build_object('a', '{text}') WHERE id = 1")
    assert found(run(host, catalog())) == [(kind, "orders", "data") for kind in kinds]


def test_a_looked_up_value_is_audited_like_a_column(host):
    host.execute(SCHEMA + "UPDATE products SET title = 'Ask value3@example.com' WHERE id = 1")
    text = catalog() + '[section.lines.lookup]\nproduct_id = {to = "products.id", column = "title"}'
    assert ("other_person", "lines", "product_title") in found(run(host, text))


@pytest.mark.long
def test_a_slow_section_is_given_up_once(store):
    slow = catalog(messages="sender_id = :subject AND (SELECT pg_sleep(60)) IS NOT NULL")
    settings = Settings(source_url=store.url, statement_timeout="1s")
    with connect_source(settings) as connection:
        report = audit(connection, parse_catalog(slow)).report
    assert report.errors == []
    assert [w.message for w in report.warnings] == [
        "For user, could not check section.messages: the query took too long.",
        "For user, could not check section.messages: the search for rows that are left behind "
        "lacks an index, a grant or time.",
    ]


@pytest.mark.parametrize(
    ("columns", "values", "sound"),
    [
        ("created_by int REFERENCES users", "9 - n", "created_by = :subject"),
        ("user_id text", "9 - n", "user_id = :subject"),
        (
            "owner_id int, owner_type text",
            "9 - n, 'User'",
            "owner_type = 'User' AND owner_id = :subject",
        ),
    ],
)
def test_a_wrong_join_is_found_however_the_owner_is_kept(host, columns, values, sound):
    host.execute(f"""{SCHEMA} CREATE TABLE files (id int PRIMARY KEY, {columns});
        INSERT INTO files SELECT n, {values} FROM generate_series(1, 8) n""")
    text = catalog() + '[section.files]\ntable = "files"\ncolumns = ["id"]\nrows.user = "{}"'
    assert found(run(host, text.format(sound))) == []
    first, *_ = found(run(host, text.format("id = :subject")))
    assert first == ("others_rows", "files", columns.split()[0])


def test_a_section_that_cannot_be_read_does_not_pass(store):
    broken = catalog(letters="address::int = :subject")
    assert found(run(store, broken)) == [("not_checked", "letters", None)]


def test_a_referrers_address_is_not_the_subjects_own(host):
    host.execute(f"""{SCHEMA} ALTER TABLE users ADD a_friend text;
        UPDATE users SET a_friend = 'value' || id - 1 || '@example.com' WHERE id > 1""")
    assert found(run(host, catalog())) == []
    exported = catalog().replace('"tel"]', '"tel", "a_friend"]')
    assert found(run(host, exported)) == [("other_person", "users", "a_friend")]


def test_an_address_book_is_told_from_a_price_list_by_who_refers_to_it(host):
    host.execute(f"""{SCHEMA} INSERT INTO products SELECT generate_series(3, 50);
        UPDATE lines SET product_id = id; UPDATE orders SET luogo = 1 WHERE id = 2""")
    for subjects in ([], ["1"]):
        report = run(host, catalog(luoghi=None), "user", subjects)
        assert found(report) == [("missed_rows", "luoghi", None)]


def test_a_rare_section_is_tried_on_the_subjects_that_its_rows_name(store):
    assert run(store, catalog(), "user", ["5"]).errors == []
    broken = catalog(messages="sender_id = :subject AND id < 0")
    assert found(run(store, broken, "user", ["5"])) == [("empty_section", "messages", None)]


def test_an_accepted_finding_is_silent(store):
    accept = '[[accept]]\nkind = "missed_rows"\ntable = "luoghi"\nreason = "Pick-up points."'
    report = run(store, catalog(luoghi=None) + accept)
    assert report.errors + report.warnings == []
    assert [found.kind for found in run(store, catalog() + accept).warnings] == ["unused_accept"]
    assert run(store, catalog() + accept, "user", ["1"]).warnings == []


def test_it_says_what_it_only_sampled(host):
    host.execute(
        SCHEMA + "INSERT INTO letters SELECT 'value1@example.com' FROM generate_series(1, 30000);"
        "ANALYZE letters"
    )
    assert [w.message for w in run(host, catalog(), sample=7).warnings] == [
        "For user, audited a sample of 7. --subjects sets its size.",
        "For user, read only up to 10,000 rows: letters.",
        "For user, read only 200 rows for each subject: section.letters.",
    ]


def test_a_locked_table_is_passed_over(store):
    with psycopg.connect(store.url) as migration:
        migration.execute("LOCK products")
        report = run(store, catalog())
    assert report.errors == []
    assert [w.message for w in report.warnings] == [
        "For user, could not check lines.product_id, products: a table was locked."
    ]


def test_the_least_privilege_role_finds_slips_and_says_what_it_could_not_read(host):
    host.execute(SCHEMA)
    text = catalog(lines=f"id IN {OWN_ORDERS}")
    with host.connect() as connection:
        host.execute("\n".join(source_grants(connection, "auditing", parse_catalog(text))))
    report = run(Host(make_conninfo(host.url, options="-c role=auditing")), text)
    assert found(report) == WRONG_LINES
    assert "could not check products, users.password" in report.warnings[0].message


def test_each_subject_is_read_under_their_own_row_security(host):
    host.execute(
        SCHEMA + "CREATE ROLE audit_policed; GRANT SELECT ON ALL TABLES IN SCHEMA public"
        " TO audit_policed; ALTER TABLE orders ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY own ON orders USING (user_id = current_setting('app.id')::int);"
        """UPDATE orders SET data = '{"api_key": "VALUE0123456789abcdef"}'"""
    )
    text = catalog() + '[subject.user.row_security]\nsettings."app.id" = ":subject"'
    report = run(Host(make_conninfo(host.url, options="-c role=audit_policed")), text)
    assert found(report) == [("secret_value", "orders", "data")]
    assert "(8 of 8 rows read)" in report.errors[0].message
    assert "could not check orders" in report.warnings[0].message


def test_an_empty_database_does_not_pass(host):
    host.execute(SCHEMA + "TRUNCATE users CASCADE")
    assert found(run(host, catalog())) == [("not_checked", None, None)]


def test_the_command_exits_1_on_a_finding(store, tmp_path):
    def invoke(text, *arguments):
        (path := tmp_path / "catalog.toml").write_text(text)
        environment = {"PROVIBR_SOURCE_URL": store.url, "PROVIBR_CATALOG": str(path)}
        result = CliRunner().invoke(main, ["audit", *arguments], env=environment)
        return result.exit_code, result.stdout

    assert invoke(catalog()) == (0, "Audited 8 subjects: 0 findings.\n")
    wrong = [kind for kind, *_ in WRONG_LINES]
    for arguments, kinds in ((["user", "1"], wrong), (["nobody"], ["not_checked"])):
        status, output = invoke(catalog(lines=f"id IN {OWN_ORDERS}"), *arguments, "--json")
        assert (status, [error["kind"] for error in json.loads(output)["errors"]]) == (1, kinds)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_gets_a_progress_bar_apart_from_the_findings(store, tmp_path, is_terminal):
    (path := tmp_path / "catalog.toml").write_text(catalog())
    environment = {"PROVIBR_SOURCE_URL": store.url, "PROVIBR_CATALOG": str(path)}
    environment |= {"TTY_COMPATIBLE": str(int(is_terminal)), "TERM": "xterm"}
    result = CliRunner().invoke(main, ["audit"], env=environment)
    assert result.stdout == "Audited 8 subjects: 0 findings.\n"
    assert ("Reading each user's rows" in result.stderr) == is_terminal
    assert ("100%" in result.stderr) == is_terminal
