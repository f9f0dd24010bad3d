"""The two tests by keys that an export makes of its own rows. `provibr audit` makes them too.

Only SQL is made here, from definitions alone, so it is kept with the plan.
"""

from dataclasses import dataclass, field

import psycopg

from provibr.catalog.fragments import enclose
from provibr.catalog.model import Catalog
from provibr.db import Connection, query
from provibr.schema.binding import Key, run
from provibr.schema.introspect import Relation, Schema
from provibr.schema.ownership.lookups import has_index
from provibr.schema.ownership.outcome import Outcome
from provibr.schema.ownership.owners import Database, MayRead, Owners
from provibr.schema.ownership.strangers import Reads, StrangerTest, stranger_test, with_tenants
from provibr.schema.ownership.unreached import Search, search_of
from provibr.schema.references.ties import graph_and_homes


@dataclass(frozen=True)
class Merges:
    """For a kind whose accounts can be merged."""

    table: Relation
    # Selects the key of each account that was merged into the subject's.
    accounts: str
    has_index: bool
    searches: dict[str, Search]


@dataclass
class RowTests:
    """Each by section. The sections of one table share a search."""

    owners: dict[str, Owners] = field(default_factory=dict)
    conditions: dict[str, str] = field(default_factory=dict)
    strangers: dict[str, StrangerTest] = field(default_factory=dict)
    searches: dict[str, Search] = field(default_factory=dict)
    merges: Merges | None = None
    # The oids of all that a search could read, through views and functions too.
    table_oids: list[int] = field(default_factory=list)

    @property
    def all_searches(self) -> list[Search]:
        return [*self.searches.values(), *(self.merges.searches.values() if self.merges else ())]


def plan_tests(
    connection: Connection,
    catalog: Catalog,
    schema: Schema,
    kind: str,
    conditions: dict[str, str],
    keys: dict[str, Key],
) -> RowTests:
    """`conditions` are the sections' as they are run. Both they and `keys` are by section."""
    types = {name: key.sql_type for name, key in keys.items()}
    may_read = _granted(connection, catalog, schema, kind)
    tests = _tests(connection, catalog, schema, kind, conditions, types, may_read)
    for name, test in tests.strangers.items():
        source = f"{catalog.sections[name].table.sql} WHERE {enclose(conditions[name])}"
        try:
            if test.sql:
                run(connection, f"SELECT {test.sql} FROM {source} LIMIT 0", keys[name])
        # It is part of the section's own query, which a wrong guess at a key must not break.
        except psycopg.ProgrammingError:
            tests.strangers[name] = StrangerTest(Outcome.NOT_RUN)
    return tests


def columns_tested(connection: Connection, catalog: Catalog, schema: Schema, kind: str) -> Reads:
    """What the tests read beyond the conditions, if the role may."""
    conditions = {name: section.rows[kind] for name, section in catalog.sections_of(kind).items()}
    types = dict.fromkeys(conditions, "text")
    tests = _tests(connection, catalog, schema, kind, conditions, types, lambda *_: True)
    each: list[StrangerTest | Search] = [*tests.strangers.values(), *tests.all_searches]
    return {column for test in each for column in test.reads}


def _tests(
    connection: Connection,
    catalog: Catalog,
    schema: Schema,
    kind: str,
    conditions: dict[str, str],
    key_types: dict[str, str],
    may_read: MayRead,
) -> RowTests:
    graph, homes = graph_and_homes(connection, catalog, schema)
    database, tests = Database(catalog, schema, graph, homes, may_read), RowTests({}, conditions)
    tests.table_oids = [table.oid for table in schema.values()]
    for name, section in catalog.sections_of(kind).items():
        owners = database.owners(kind, section.key_column(kind), key_types[name])
        # A subject who lacks the section's key gets no row, and no row can refer to them.
        if not owners or conditions[name] == "false":
            tests.strangers[name] = StrangerTest(Outcome.PROVED)
            tests.searches[name] = Search(schema[section.table], Outcome.NO_KEYS)
            continue
        tests.owners[name] = owners
        tests.strangers[name] = with_tenants(stranger_test(owners, name, conditions), owners, name)
        _add_search(tests.searches, owners, name, conditions, merged=False)
        if merge := owners.paths.merge:
            accounts = owners.lookups.accounts()
            tests.merges = tests.merges or Merges(merge.table, accounts, has_index(merge), {})
            _add_search(tests.merges.searches, owners, name, conditions, merged=True)
    return tests


def _add_search(
    searches: dict[str, Search], owners: Owners, name: str, sql: dict[str, str], *, merged: bool
) -> None:
    table = owners.table_of(name)
    first = owners.sections_on(table)[0]
    searches[name] = searches.get(first) or search_of(owners, table, sql, merged)


def _granted(connection: Connection, catalog: Catalog, schema: Schema, kind: str) -> MayRead:
    """A test does without a column that the role may not read, and says so."""
    oids = [table.oid for table in schema.values()]
    rows = connection.execute(query("source_readable_columns"), [oids])
    granted = {row["oid"]: {*row["columns"]} for row in rows}
    # Only these are known to have the settings that their policies need.
    exported = {section.table for section in catalog.sections_of(kind).values()}
    exported |= {s.table for each, s in catalog.table_subjects.items() if each == kind}

    def may_read(table: Relation, column: str) -> bool:
        is_open = table.name in exported or not table.row_security_applies
        return is_open and table.schema_usable and column in granted.get(table.oid, ())

    return may_read
