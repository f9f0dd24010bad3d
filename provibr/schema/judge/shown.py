"""Keeps the SQL of `show` from bringing out what the catalog holds back.

A mask tells the recipient that it stands in for something, so it is kept only from the catalog's
secrets. A shown value claims to hide nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from provibr.catalog.model import Catalog
from provibr.db import Connection, query
from provibr.schema.binding import bind
from provibr.schema.compiler import WHOLE_ROW, Statement, columns_selected
from provibr.schema.datatypes import DataTypes, data_types
from provibr.schema.findings import Finding
from provibr.schema.guards.scopes import scoped
from provibr.schema.guards.tree import query_tree
from provibr.schema.introspect import Relation, Schema
from provibr.schema.secrecy import secret_evidence


class ShownValues:
    def __init__(self, connection: Connection, catalog: Catalog, schema: Schema) -> None:
        self._connection, self._catalog, self._schema = connection, catalog, schema

    @cached_property
    def _types(self) -> DataTypes:
        return data_types(self._connection, self._schema)

    def findings(self, name: str, statement: Statement, kind: str, key: str) -> Iterator[Finding]:
        """For a statement that compiles. `key` is the type of the subject's key."""
        for table, column in self._columns_read(statement, key):
            where = (str(table.name), column, name)
            described = table.columns[column]
            if not self._is_let_out(name, kind, table, column):
                why = "which is omitted, masked or not listed. List it, or use a mask instead"
            elif evidence := secret_evidence(table, described, self._types[described.type_oid]):
                why = f"which looks secret: {evidence}"
                secret = Finding(
                    "looks_secret", f"{statement.place} reads {column}, {why}.", *where
                )
                yield secret
                if secret.of_source(self._catalog.database).is_accepted(self._catalog):
                    continue
            else:
                continue
            message = f"{statement.place} reads {table.name}.{column}, {why}."
            yield Finding("shows_withheld", message, *where, kind)

    def of_mask(self, name: str, statement: Statement, kind: str, key: str) -> Iterator[Finding]:
        """As `to_jsonb(users)`, which takes the password's hash along."""
        sections = self._catalog.sections
        secrets = {(each.table, column) for each in sections.values() for column in each.secret}
        secrets.discard((sections[name].table, statement.column or ""))
        for table, column in self._columns_read(statement, key) if secrets else ():
            if (table.name, column) not in secrets:
                continue
            where = (str(table.name), column, name)
            reads = f"{statement.place} reads {table.name}.{column}, which is listed as secret."
            yield (secret := Finding("looks_secret", f"{reads} Take it out of the mask.", *where))
            if not secret.of_source(self._catalog.database).is_accepted(self._catalog):
                message = f"{reads} Exports fail until it is taken out of the mask, or accepted."
                yield Finding("shows_withheld", message, *where, kind)

    def _columns_read(self, statement: Statement, key: str) -> Iterator[tuple[Relation, str]]:
        """Through views too, and with a whole row as all of its columns."""
        tree = bind(statement.sql, key, lambda sql, _: query_tree(self._connection, sql))
        tables = {str(table.oid): table for table in self._schema.values()}
        read: dict[int, set[int]] = defaultdict(set)
        for node, _ in scoped(tree):
            if "selectedCols" in node.fields and (table := tables.get(node.word("relid"))):
                read[table.oid] |= columns_selected(node)
        for row in self._connection.execute(query("source_columns"), [list(read)]).fetchall():
            if not read[row["relation"]].isdisjoint([row["number"], WHOLE_ROW]):
                yield tables[str(row["relation"])], row["name"]

    def _is_let_out(self, name: str, kind: str, table: Relation, column: str) -> bool:
        """A table with no section is open to it, as it is to a look-up."""
        own = self._catalog.sections[name]
        sections = [
            section
            for section in ([own] if own.table == table.name else self._catalog.sections.values())
            if (other := self._schema.get(section.table))
            and (other is table or table in other.descendants() or other in table.descendants())
        ]
        of_kind = [section for section in sections if kind in section.rows] or sections
        return not sections or any(
            column in section.columns and column not in section.mask for section in of_kind
        )
