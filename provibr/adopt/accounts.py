"""Warns where an address would reach an account, and a mailbox would so bypass the sign-in."""

from collections.abc import Iterator
from dataclasses import replace

from provibr.adopt import compiler
from provibr.adopt.compiler import Compiler
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.db import Connection, query
from provibr.schema.findings import Finding
from provibr.schema.guards.tree import Node
from provibr.schema.introspect import Relation, Schema
from provibr.schema.keys import ADDRESS_TYPE
from provibr.schema.references.ties import account_references, graph_of, is_account


class AccountCheck:
    def __init__(
        self, connection: Connection, catalog: Catalog, schema: Schema, sql: Compiler
    ) -> None:
        self._connection, self._schema, self._sql = connection, schema, sql
        self._graph = graph_of(connection, catalog, schema)
        self._by_oid = {str(table.oid): table for table in schema.values()}

    def of(self, name: str, section: Section, kind: str, where: Finding) -> Iterator[Finding]:
        """A section that only follows another is judged there."""
        if not any(isinstance(part, str) for part in section.conditions[kind]):
            return
        statement = compiler.condition_statement(name, section, kind)
        tree = self._sql.tree(statement, ADDRESS_TYPE)
        negated = {
            inside for node in tree.walk() if node.word("boolop") == "not" for inside in node.walk()
        }
        accounts = {n: t for n, t in self._tables(tree).items() if is_account(self._graph, t)}
        remedy = None
        if reached := [table for node, table in accounts.items() if node not in negated]:
            remedy = f"it reads {reached[0].name}. If it takes only closed accounts, accept this"
        elif not accounts:
            table, used = self._schema[section.table], self._columns_used(tree, section)
            for reference in account_references(self._graph, table):
                if reference.column not in used:
                    remedy = f"its rows can belong to one. Add AND {reference.column} IS NULL"
        if remedy:
            message = (
                f"{statement.place} may give an active account's data to whoever reads its "
                f"mailbox, with no sign-in: {remedy}."
            )
            yield replace(where, kind="reaches_account", message=message)

    def _tables(self, tree: Node) -> dict[Node, Relation]:
        found = {node: self._by_oid.get(node.word("relid")) for node in tree.walk()}
        return {node: table for node, table in found.items() if table}

    def _columns_used(self, tree: Node, section: Section) -> set[str]:
        oid = self._schema[section.table].oid
        numbers = {
            n for table, used in compiler.columns_checked(tree) if table == oid for n in used
        }
        rows = self._connection.execute(query("adoption_column_names"), [[oid]])
        return {row["name"] for row in rows if row["number"] in numbers}
