"""A plain oid is read as a large object only if the catalog says so."""

import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError
from tests.support.deciding import deciding
from tests.support.drafting import Host

SCHEMA = """
CREATE DOMAIN lo AS oid; CREATE DOMAIN handle AS oid;
CREATE TABLE users (id int PRIMARY KEY, scan oid, scans oid[], photo lo, other handle, name text);
SELECT lo_from_bytea(n, ('CONTENT-' || n)::bytea) FROM generate_series(70001, 70004) n;
INSERT INTO users VALUES (1, 70001, '{70002}', 70003, 70004, 'Owner');
"""
CATALOG = """
subject.user = { table = "users", key = "id" }
[section.users]
table = "users"
columns = ["id", "scan", "scans", "photo", "other", "name"]
rows.user = "id = :subject"
"""
SAID = 'oid = { scan = "number", scans = "large_object", other = "number" }\n'


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(SCHEMA, CATALOG)


@pytest.mark.parametrize(
    ("more", "undecided", "objects"),
    [
        ("", ["scan", "scans", "other"], [70003]),
        (SAID, [], [70002, 70003]),
        (SAID.replace("{", '{ photo = "number", name = "large_object",'), ["name"], [70002]),
        ('mask.scan = { as = "scan", reason = "None." }', ["scans", "other"], [70003]),
        (SAID + 'lookup.id = { to = "users.id", column = "photo" }', ["photo"], [70002]),
    ],
)
def test_it_is_undecided_until_the_catalog_says_what_it_holds(site, more, undecided, objects):
    site.catalog.write_text(CATALOG + more)
    archive = site.export()
    checks = [(check["kind"], check["column"]) for check in archive.envelope["open_checks"]]
    errors = Host(site.database_url).check(CATALOG + more).errors
    expected = [("undecided_column", column) for column in undecided]
    assert checks == [(error.kind, error.column) for error in errors] == expected
    assert {"scan", "scans", "photo", "other", "name"} - {*archive.rows("users")[0]} == {*undecided}
    assert [n for n in range(70001, 70005) if b"CONTENT-%d" % n in archive.everything()] == objects


def test_decide_asks_for_a_new_catalog_and_once_for_an_earlier_one(site):
    host = Host(site.database_url)
    for text in (host.draft("user=users"), CATALOG):
        assert parse_catalog(text).sections["users"].oid == {}
        with deciding(host.url, text) as session:
            done = session.finish(lambda q: "number" if "number" in q.answers else "include")
        assert [*parse_catalog(done).sections["users"].oid] == ["scan", "scans", "other"]
    with deciding(host.url, CATALOG + SAID) as session:
        assert session.questions == []


@pytest.mark.parametrize(
    ("more", "said"),
    [('oid.sacn = "number"', "add sacn to columns"), ("oid.scan = true", "'large_object' or")],
)
def test_a_slip_is_named(more, said):
    with pytest.raises(CatalogError, match=said):
        parse_catalog(CATALOG + more)
