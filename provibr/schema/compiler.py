"""Has Postgres compile the catalog's SQL without running it, which needs no grant on any table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import psycopg

from provibr.catalog.fragments import enclose
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.db import Connection, one, query
from provibr.schema.addresses import LOWERED, PATTERN
from provibr.schema.addresses.rewriting import exactly
from provibr.schema.binding import bind, prepare
from provibr.schema.branching import by_branches
from provibr.schema.guards.tree import Node, query_tree
from provibr.schema.introspect import Relation

_SELECT = "2"
# The tree shifts column numbers, so that those of system columns are not negative.
_SHIFT = 7
WHOLE_ROW = 0


@dataclass(frozen=True)
class Statement:
    """One piece of the catalog's SQL, in a query of its own so that an error names its place."""

    place: str
    sql: str
    # The exported column that it gives.
    column: str | None = None
    is_shown_by_sql: bool = False


def condition_statement(name: str, section: Section, kind: str) -> Statement:
    sql = f"SELECT FROM {section.table.sql} WHERE {enclose(section.rows[kind])}"
    return Statement(f"section.{name}.rows.{kind}", sql)


def search_statement(
    name: str, section: Section, kind: str, table: Relation, *, is_address: bool
) -> Statement:
    """The condition as an export runs it."""
    condition = by_branches(table, section.rows[kind])
    condition = exactly(condition, are_listed=True) if is_address else condition
    return Statement(
        f"section.{name}.rows.{kind}", f"SELECT FROM {table.name.sql} WHERE {enclose(condition)}"
    )


def value_statements(name: str, section: Section, relation: Relation) -> Iterator[Statement]:
    table = section.table.sql
    for column, mask in section.mask.items():
        # In WHERE, an aggregate or a function that returns several rows is an error.
        sql = f"SELECT FROM {table} WHERE {enclose(mask.expression)} IS NULL"
        yield Statement(f"section.{name}.mask.{column}", sql, column)
    for column, lookup in section.lookup.items():
        sql = f"SELECT ({lookup.sql(section.table, column)}) FROM {table}"
        yield Statement(f"section.{name}.lookup.{column}", sql, lookup.name_beside(column))
    for column, show in section.show.items():
        shown = show.name_beside(column)
        sql = f"SELECT FROM {table} WHERE {enclose(section.computed[shown])} IS NULL"
        yield Statement(f"section.{name}.show.{column}", sql, shown, is_shown_by_sql=bool(show.sql))
    for column in section.contents:
        sql = f"SELECT {section.computed[column]} FROM {table}"
        yield Statement(f"section.{name}.attachments: content {column}, a bytea,", sql)
    if section.order_by:
        sql = f"SELECT FROM {table} ORDER BY {', '.join(section.order_terms(relation.columns))}"
        yield Statement(f"section.{name}.order_by", sql)


def setting_statements(catalog: Catalog, kind: str) -> Iterator[Statement]:
    subject = catalog.subjects[kind]
    for name, value in (subject.row_security.settings if subject.row_security else {}).items():
        place = f"{catalog.row_security_place(kind)}.settings.{name}"
        yield Statement(place, f"SELECT {enclose(value)}::text")


def columns_checked(tree: Node) -> Iterator[tuple[int, set[int]]]:
    """Each table's oid and the numbers of the columns that the reader needs a grant on.

    Inside a view, Postgres checks the owner's grants instead. A temporary view and pg_depend would
    say the same, but the source may be a replica.
    """
    for node in tree.walk():
        if node.word("requiredPerms") == _SELECT and node.word("checkAsUser") == "0":
            yield node.number("relid"), columns_selected(node)


def columns_selected(node: Node) -> set[int]:
    _, *columns = node.fields["selectedCols"][0]
    return {int(number) - _SHIFT for number in columns}


def compile_statement(connection: Connection, statement: Statement, key_type: str) -> None:
    """Raises Postgres's error. Binds as an export does."""

    def attempt(sql: str, _parameters: int) -> None:
        # A savepoint: an error must not spoil the connection's one transaction.
        with connection.transaction(force_rollback=True):
            prepare(connection, sql)

    bind(statement.sql, key_type, attempt)


class Compiler:
    """Changes the session's planner settings, so the connection is of no use for an export."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        connection.execute(query("adoption_compile_session"))
        # The planner reads them, and any address will do.
        for name in (PATTERN, LOWERED):
            connection.execute("SELECT set_config(%s, '[1]', false)", [name])

    def tree(self, statement: Statement, key_type: str) -> Node:
        return bind(statement.sql, key_type, lambda sql, _: query_tree(self._connection, sql))

    def plan(self, statement: Statement, key_type: str) -> dict[str, Any] | None:
        """Compiles, and gives the plan for any key; or None if the role may not see one."""
        return bind(statement.sql, key_type, self._plan)

    def _plan(self, sql: str, parameters: int) -> dict[str, Any] | None:
        nulls, is_prepared = ", ".join(["NULL"] * parameters), False
        try:
            with self._connection.transaction(force_rollback=True):
                prepare(self._connection, sql, "condition")
                is_prepared = True
                explain = f"EXPLAIN (FORMAT JSON, VERBOSE, COSTS OFF) EXECUTE condition({nulls})"
                return dict(one(self._connection.execute(explain))["QUERY PLAN"][0]["Plan"])
        except (psycopg.errors.InsufficientPrivilege, psycopg.errors.UndefinedObject):
            if not is_prepared:
                raise
            # The second is a policy that reads a setting which only an export gives.
            return None
        finally:
            if is_prepared:
                self._connection.execute("DEALLOCATE condition")
