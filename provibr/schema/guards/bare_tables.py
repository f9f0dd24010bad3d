"""Catches a table that is written without its schema, and so is found in another tenant's."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import psycopg

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName, quote, spell
from provibr.db import Connection, query
from provibr.schema.findings import Finding
from provibr.schema.guards.tree import Node, query_tree
from provibr.schema.introspect import Schema


class BareTables:
    def __init__(self, connection: Connection, catalog: Catalog, schema: Schema) -> None:
        self._connection, self._schema = connection, schema
        self._covered = sorted(catalog.named_schemas)
        self._subjects = {subject.table for subject in catalog.table_subjects.values()}
        self._names = {str(table.oid): name for name, table in schema.items()}

    def of(self, own: TableName, sql: str, tree: Node) -> Iterator[Finding]:
        """The tree does not say how a name was written, so it is read again from another place."""
        read, doubtful = self._tables(tree), defaultdict(list)
        for table in sorted(read):
            if rival := self._rival(table, own):
                doubtful[rival].append(table)
        for rival, tables in doubtful.items():
            read_there = self._tables_from(rival, sql)
            for table in tables:
                if read_there[table] < read[table]:
                    name = spell(table.name)
                    message = (
                        f"By the search path, {name} is {spell(table.schema)}.{name} and not "
                        f"{spell(rival)}.{name}, so it could match other people's rows. Write the "
                        "table with its schema."
                    )
                    yield Finding("bare_table", message)

    def _rival(self, table: TableName, own: TableName) -> str | None:
        """A schema of the catalog's whose table of that name may have been meant."""
        if table.schema == own.schema:
            return None
        rivals = [own.schema, *([] if table in self._subjects else self._covered)]
        others = (name for name in rivals if name != table.schema)
        return next((name for name in others if (name, table.name) in self._schema), None)

    def _tables(self, tree: Node) -> Counter[TableName]:
        return Counter(filter(None, (self._names.get(node.word("relid")) for node in tree.walk())))

    def _tables_from(self, first_schema: str, sql: str) -> Counter[TableName]:
        try:
            with self._connection.transaction(force_rollback=True):
                self._connection.execute(query("source_search_first"), [quote(first_schema)])
                return self._tables(query_tree(self._connection, sql))
        except psycopg.ProgrammingError:
            # It compiled before, so a name now leads to a table with other columns.
            return Counter()
