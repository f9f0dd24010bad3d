"""Drafts a catalog for a schema, and reads what its sections would export."""

import json
import re

import psycopg

from provibr.adopt.check import check
from provibr.adopt.decide.question import Turn
from provibr.adopt.draft import draft
from provibr.catalog.load import parse_catalog
from provibr.config.settings import Settings
from provibr.source.connecting import connect_source
from provibr.source.plan import plan_export
from tests.support.deciding import deciding, including_paths
from tests.support.own_rows import tested_rows

USERS = """
CREATE TABLE users (id int PRIMARY KEY, name text, email text, password_digest text);
INSERT INTO users VALUES (1, 'Owner', 'o@example.com', 'SECRET'), (2, 'STRANGER', NULL, 'SECRET');
"""


def counts(host, schema):
    """The rows by table that a draft for USERS and `schema` exports, beside the user's own."""
    host.execute(USERS + schema)
    found = host.counts(host.draft("user=users"))
    assert found.pop("users") == 1
    return found


def bodies(rows):
    """The column `body` of each table that has rows with one."""
    found = {table: [row["body"] for row in each if "body" in row] for table, each in rows.items()}
    return {table: each for table, each in found.items() if each}


class Host:
    def __init__(self, url):
        self.url = url

    def execute(self, statements):
        with psycopg.connect(self.url) as connection:
            connection.execute(statements)

    def connect(self):
        return connect_source(Settings(source_url=self.url))

    def check(self, text):
        with self.connect() as connection:
            return check(connection, parse_catalog(text))

    def draft(self, *arguments, existing=None, sample=False):
        """Every draft must compile, and lack nothing but decisions."""
        with self.connect() as connection:
            text, _ = draft(connection, list(arguments), existing, sample=sample)
        # All that an address reaches waits for an answer.
        expected = ("undecided", *["no_sections"] * any(a.endswith("=@") for a in arguments))
        assert [e for e in self.check(text).errors if not e.kind.startswith(expected)] == []
        return text

    def about(self, text, table, column=None, *, sample=False):
        """The question about a table or a column, as --json prints it."""
        with deciding(self.url, text, sample=sample) as session:
            return session.about(table, column)

    def impersonal(self, text, *, sample=False):
        """The tables that the recommended answers leave out as being about no person."""
        with deciding(self.url, text, sample=sample) as session:
            done = session.finish(lambda q: q.turn < Turn.COLUMNS and q.recommended)
        exclusions = parse_catalog(done).exclusions.items()
        return {str(table) for table, entry in exclusions if entry.because == "not_personal"}

    def include_all(self, text, *, sample=False):
        with deciding(self.url, text, sample=sample) as session:
            return session.finish(including_paths)

    def rows(self, text, kind="user", id="1"):
        """The exported rows by table."""
        catalog, found = parse_catalog(text), {}
        with self.connect() as connection:
            plan = plan_export(connection, catalog, kind, id)
            key = plan.subject.key
            for section in plan.queries:
                rows = tested_rows(connection, section, key)
                found.setdefault(section.relation.name.name, []).extend(rows)
        return found

    def counts(self, text, kind="user", id="1"):
        """Row counts by table, of an export that must hold no STRANGER and no SECRET."""
        rows = self.rows(text, kind, id)
        assert not re.search("STRANGER|SECRET", json.dumps(rows)), rows
        return {table: len(found) for table, found in rows.items()}
