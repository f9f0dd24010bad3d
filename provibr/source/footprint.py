"""How many locks an export takes.

Postgres locks each table and partition that a statement may read, and all their indexes. Only it
knows what views and policies add and which partitions it can skip, so each statement is planned
once and its locks are counted.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import psycopg

from provibr.db import Connection, Row, query
from provibr.schema.binding import Key, run
from provibr.schema.failures import reading
from provibr.schema.introspect import Relation
from provibr.schema.ownership.unreached import Search
from provibr.source.lock_table import LockTable
from provibr.source.plan import Plan

# Beyond this many, it pays the guard to let go of a section's indexes.
_MANY_INDEXES = 32
# A TOAST table and its index are locked only while one value is read. A transaction locks its own
# id, and its notices.
_BESIDE_TABLES = 10


class Footprint(NamedTuple):
    table: LockTable
    # The objects that the guard and one reader lock. Each has room for two holders.
    locks: int
    # By section, what a reader locks while it reads and searches.
    of_section: dict[str, int]
    # The sections of which the guard locks the tables alone.
    wide: frozenset[str]
    # By section, the SQL names of its tables, where no subject's key can lead to others.
    fixed: dict[str, list[str]]


def partition_locks(tables: Iterable[Relation]) -> int:
    """An estimate for the time before there is a plan to measure."""
    members = {member for table in tables for member in table.descendants()}
    return sum(1 + len(member.indexes) for member in members)


def own_locks(connection: Connection) -> list[Row]:
    return connection.execute(query("source_own_locks")).fetchall()


def can_spare_indexes(locks: list[Row]) -> bool:
    """A view may read tables in a schema where the role can name none."""
    return all(lock["is_index"] or lock["may_be_named"] for lock in locks)


def measure(connection: Connection, plan: Plan) -> Footprint:
    guarded: set[int] = set()
    statements: dict[str, list[set[int]]] = {}
    wide, fixed = set(), {}
    childless = {table.oid for table in plan.schema.values() if not table.children}
    for section in plan.queries:
        name, key = section.name, plan.key_of(section.name)
        with reading(name):
            locks = _locks_of(connection, section.rows(0, tested=True), key)
        if sum(lock["is_index"] for lock in locks) > _MANY_INDEXES and can_spare_indexes(locks):
            wide.add(name)
        tables = [lock for lock in locks if not lock["is_index"]]
        if can_spare_indexes(locks) and all(lock["oid"] in childless for lock in tables):
            fixed[name] = [lock["name"] for lock in tables]
        guarded |= {lock["oid"] for lock in (tables if name in wide or name in fixed else locks)}
        searches = (_search_locks(connection, search, key) for search in _searches(plan, name))
        statements[name] = [{lock["oid"] for lock in each} for each in (locks, *searches)]
    beyond = (len(oids - guarded) for each in statements.values() for oids in each)
    with reading():
        table = LockTable.of(connection)
    return Footprint(
        table,
        len(guarded) + max(beyond, default=0) + _BESIDE_TABLES,
        {name: max(map(len, each)) + _BESIDE_TABLES for name, each in statements.items()},
        frozenset(wide),
        fixed,
    )


def _searches(plan: Plan, section: str) -> list[Search]:
    """Those that can take many locks. They are slow to plan."""
    tests = plan.tests
    both = tests.searches.get(section), tests.merges and tests.merges.searches.get(section)
    return [
        search
        for search in both
        if search and search.reaches and any(t.children or t.is_view for t in search.tables)
    ]


def _search_locks(connection: Connection, search: Search, key: Key) -> list[Row]:
    # A search that cannot run fails no export.
    with suppress(psycopg.Error):
        return _locks_of(connection, f"{search.rows(search.reaches)} LIMIT 0", key)
    return []


def _locks_of(connection: Connection, statement: str, key: Key) -> list[Row]:
    with connection.transaction(force_rollback=True):
        run(connection, statement, key, keep=True)
        return own_locks(connection)
