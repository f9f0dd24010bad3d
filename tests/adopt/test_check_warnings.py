"""Findings that would be false."""

import pytest

from tests.support.drafting import Host

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY);
CREATE TABLE plans (id int PRIMARY KEY, title text);
CREATE TABLE servers (id int PRIMARY KEY, user_id int, plan_id int, rack int);
CREATE INDEX ON servers (user_id);
CREATE VIEW listed AS
  SELECT s.user_id, s.rack, p.title FROM servers s JOIN plans p ON p.id = s.plan_id;
INSERT INTO plans VALUES (1, 'small');
INSERT INTO servers SELECT n, n % 5, 1, n FROM generate_series(1, 5) n;
CREATE TABLE bucket_grant (user_id int PRIMARY KEY, permission text, material text);
CREATE TABLE sessions (userid text PRIMARY KEY);
ANALYZE
"""


def findings(database, table, columns, condition):
    host = Host(database)
    host.execute(SCHEMA)
    report = host.check(f"""
        [subject.user]
        table = "users"
        key = "id"
        [section.one]
        table = "{table}"
        columns = {columns}
        rows.user = "{condition}"
    """)
    found = [each for each in report.errors if not each.kind.startswith("undecided")]
    return {(each.kind, each.table, each.column) for each in found + report.warnings}


@pytest.mark.parametrize(
    ("condition", "unindexed"),
    [
        ("user_id = :subject", None),
        ("rack = :subject", "servers"),
        ("title = :subject::text", "servers"),
    ],
)
def test_a_tiny_table_that_is_joined_on_its_key_needs_no_index(database, condition, unindexed):
    found = findings(database, "listed", ["title"], condition)
    assert ("no_index", unindexed, None) in found if unindexed else found == set()


def test_a_permission_is_no_secret(database):
    found = findings(database, "bucket_grant", ["permission", "material"], "user_id = :subject")
    assert found == {("looks_secret", "bucket_grant", "material")}


def test_the_owners_id_is_no_secret(database):
    assert findings(database, "sessions", ["userid"], "userid = :subject::text") == set()
