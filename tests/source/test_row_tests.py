"""An export's tests of its own rows: what the archive says of them, and what bounds them."""

import psycopg
import pytest

from provibr.catalog.load import parse_catalog
from tests.support.orders import least_privilege
from tests.support.own_rows import USER, accept, examine, section, verdict

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY);
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users);
CREATE TABLE addresses (id int PRIMARY KEY, user_id int REFERENCES users,
  order_id int REFERENCES orders);
INSERT INTO users VALUES (1), (2), (3);
INSERT INTO orders VALUES (1, 1), (2, 1), (3, 1), (4, 2);
INSERT INTO addresses VALUES (1, 1, NULL), (2, NULL, 1), (3, NULL, 2), (4, NULL, 3), (5, NULL, 4);
"""
OWN = "user_id = :subject"
OMITTED = {
    "users": "",
    "orders": 'omit.user_id = "Yours."\n',
    "addresses": 'omit.user_id = "Yours."\nomit.order_id = "Ours."\n',
}


def catalog(**conditions):
    conditions = {"users": "id = :subject", "orders": OWN, "addresses": OWN} | conditions
    return USER + "".join(section(t, user=each) + OMITTED[t] for t, each in conditions.items())


def outcomes(host, text):
    with host.connect() as connection:
        return examine(connection, parse_catalog(text))["addresses"][1]


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(SCHEMA, catalog(), row_cap=3).start()


def by_name(archive):
    return {each["name"]: each for each in archive.envelope["sections"]}


def test_rows_left_behind_are_an_open_check_and_the_pages_say_which_tests_ran(site):
    site.catalog.write_text(catalog())
    client = site.sign_in()
    export = client.ready()
    archive = site.export()
    check = {"kind": "unreached_rows", "section": "addresses", "count": 3}
    assert (archive.envelope["complete"], archive.envelope["open_checks"]) == (False, [check])
    assert {name: [*each["tests"].values()] for name, each in by_name(archive).items()} == {
        "users": ["proved", "proved"],
        "orders": ["proved", "proved"],
        "addresses": ["proved", "found"],
    }
    assert "Left behind in addresses: 3 rows." in site.run("preview", "user", "1").stdout
    receipt = client.get(f"/exports/{export['id']}/receipt").text
    for page in archive.read("README.html").decode(), receipt:
        assert "Addresses: 3 rows that are linked to you are not included." in page
        assert "Sections tested for other people’s rows: 3 of 3." in page


def test_the_recipient_reads_the_reason_for_rows_that_are_left_on_purpose(site):
    reason = "Typed for one order, and printed on its invoice."
    site.catalog.write_text(catalog() + accept("unreached_rows", "addresses", "order_id", reason))
    archive = site.export()
    assert archive.envelope["complete"]
    assert by_name(archive)["addresses"]["withheld_rows"] == [{"reason": reason}]
    readme = archive.read("README.html").decode()
    assert reason in readme and "Nothing is known to be missing." in readme
    assert by_name(site.export(id=3))["addresses"]["withheld_rows"] == []


def test_a_strangers_row_leaves_no_file_and_a_cut_is_no_row_left_behind(site):
    site.catalog.write_text(catalog(addresses=f"{OWN} OR id > :subject"))
    # The stranger's row is past the cap, and so in the full copy alone.
    assert [check["kind"] for check in site.export().envelope["open_checks"]] == ["truncated"]
    files, row = site.files(), site.build(full=True)
    assert (row["state"], row["reason"]["code"]) == ("failed", "others_rows")
    assert "addresses.order_id" in row["reason"]["message"]
    assert site.files() == files
    assert "belongs to another user" in site.run("preview", "user", "1").stderr


def test_another_database_is_tested_by_the_key_that_it_knows(site, host):
    host.execute(SCHEMA.replace("REFERENCES users", "") + "DROP TABLE users")
    there = USER + section("users", user="id = :subject")
    site.worker.stop()
    site.start_worker(source_url_shop=host.url)
    for condition, expected in ((OWN, "unreached_rows"), ("id > :subject", "others_rows")):
        text = catalog(addresses=condition).removeprefix(there)
        text = text.replace('columns = ["id"]', 'source = "shop"\ncolumns = ["id"]')
        excluded = '[exclude.main]\ntables = ["orders", "addresses"]\nreason = "Old."\n'
        site.catalog.write_text(f"{there}{text}{excluded}decided = 2026-01-01")
        row = site.build(full=True)
        assert (row["open_checks"] or [{"kind": row["reason"]["code"]}])[0]["kind"] == expected


def test_grants_cover_the_keys_and_a_role_without_them_says_what_did_not_run(host):
    host.execute(SCHEMA)
    role, reader = least_privilege(host, catalog())
    assert verdict(reader, catalog()) == {"addresses": 3}
    wrong = catalog(addresses="id > :subject")
    assert verdict(least_privilege(host, wrong)[1], wrong) == "addresses"
    host.execute(f"REVOKE SELECT (order_id) ON addresses FROM {role}")
    assert outcomes(reader, catalog())[:2] == ("proved", "not_run")
    assert outcomes(reader, catalog(addresses="user_id + 0 = :subject"))[:2] == ("partial",) * 2


def test_under_row_security_a_test_claims_only_what_the_policies_show(host):
    host.execute(f"""{SCHEMA} ALTER TABLE addresses ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON addresses USING (user_id = current_setting('app.id')::int)""")
    text = catalog() + '[subject.user.row_security]\nsettings."app.id" = ":subject"'
    assert outcomes(least_privilege(host, text)[1], text)[:2] == ("proved", "partial")


def test_a_large_table_is_searched_by_an_index_or_not_at_all(host):
    host.execute(f"""{SCHEMA} CREATE INDEX ON addresses (user_id);
        ALTER TABLE addresses ADD street text, ALTER street SET STORAGE PLAIN;
        INSERT INTO addresses SELECT n, 3, NULL, repeat('x', 4500) FROM generate_series(9, 1200) n;
        ANALYZE""")
    scans = "SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'addresses'"
    for index, expected in (
        ("SELECT", "not_run"),
        ("CREATE INDEX ON addresses (order_id) WHERE user_id IS NOT NULL", "not_run"),
        ("CREATE INDEX ON addresses (order_id)", "found"),
    ):
        host.execute(index)
        with host.connect() as connection:
            _, tested = examine(connection, parse_catalog(catalog()))["addresses"]
            assert connection.execute(scans).fetchall() == [{"seq_scan": 0}]
        assert tested.unreached_rows == expected


def test_a_search_that_waits_too_long_is_given_up(host, monkeypatch):
    monkeypatch.setattr("provibr.source.row_tests._STATEMENT_SECONDS", 0.05)
    host.execute(SCHEMA)
    text = USER + section("addresses", user=OWN)
    with psycopg.connect(host.url) as migration:
        migration.execute("LOCK orders")
        assert outcomes(host, text)[:2] == ("proved", "not_run")
        accepted = text + accept("unreached_rows", "addresses", "order_id", "On the invoice.")
        assert outcomes(host, accepted).reasons == ("On the invoice.",)
    assert outcomes(host, text).unreached == 3
