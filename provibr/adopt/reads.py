"""Exactly which columns an export reads, those of its conditions, masks and order included."""

from collections import defaultdict
from collections.abc import Iterator

import psycopg

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.db import Connection, query
from provibr.errors import ProvibrError
from provibr.schema import compiler
from provibr.schema.compiler import WHOLE_ROW, Compiler, Statement
from provibr.schema.drift import vanished
from provibr.schema.introspect import Relation, Schema
from provibr.schema.keys import has_key, key_type
from provibr.schema.oids import holds_large_objects
from provibr.schema.ownership import columns_tested
from provibr.schema.tenant_row import tenant_rows
from provibr.schema.value_types import load_types

# A query that names no column of a table needs a grant on any one. This one tells nothing.
_TABLEOID = -6

Reads = dict[Relation, set[str]]


def columns_read(connection: Connection, catalog: Catalog, schema: Schema) -> Reads:
    for gap in vanished(catalog, schema):
        if gap.section or gap.subject_kind:
            raise ProvibrError(f"{gap.message} `provibr check` lists every gap.")
    reads: Reads = defaultdict(set)
    for kind, subject in catalog.table_subjects.items():
        own = [subject.key, subject.label, subject.tenant, *catalog.key_columns(kind)]
        reads[schema[subject.table]] |= {*filter(None, own)}
    for tenant in filter(None, tenant_rows(connection, catalog, schema).values()):
        reads[tenant.table] |= {tenant.key, *tenant.columns}
    for section in filter(lambda section: section.rows, catalog.sections.values()):
        table = schema[section.table]
        reads[table] |= {*section.columns} - section.mask.keys() | {*table.primary_key}
        if table.children:
            reads[table].add("tableoid")

    numbered = _compile_all(connection, catalog, schema)
    for kind in catalog.subjects:
        for table, column in columns_tested(connection, catalog, schema, kind):
            # The tests do without a table whose row security the export knows nothing of.
            if table in reads or not table.has_row_security:
                reads[table].add(column)
    if any(subject.row_security for subject in catalog.subjects.values()):
        oids = [*numbered, *(table.oid for table in reads)]
        for row in connection.execute(query("adoption_policy_reads"), [oids]):
            numbered[row["relation"]].add(row["number"])
    tables = {table.oid: table for table in schema.values()}
    for row in connection.execute(query("adoption_column_names"), [list(numbered)]):
        wanted = numbered[row["relation"]]
        if row["relation"] in tables and (
            row["number"] in (wanted or {_TABLEOID}) or (WHOLE_ROW in wanted and row["number"] > 0)
        ):
            reads[tables[row["relation"]]].add(row["name"])
    return reads


def _statements(
    catalog: Catalog, schema: Schema, kind: str, key_column: str | None
) -> Iterator[Statement]:
    yield from () if key_column else compiler.setting_statements(catalog, kind)
    for name, section in catalog.sections_of(kind).items():
        if section.key_column(kind) == key_column:
            yield compiler.condition_statement(name, section, kind)
            yield from compiler.value_statements(name, section, schema[section.table])


def _compile_all(connection: Connection, catalog: Catalog, schema: Schema) -> dict[int, set[int]]:
    """Column numbers by table."""
    numbered: dict[int, set[int]] = defaultdict(set)
    sql = Compiler(connection)
    keys = [(kind, c) for kind in catalog.subjects for c in (None, *catalog.key_columns(kind))]
    for kind, column in keys:
        if not has_key(schema, subject := catalog.subjects[kind], column):
            raise ProvibrError(f"A key of subject.{kind} is gone. `provibr check` names it.")
        type_name = key_type(connection, schema, subject, column)
        for statement in _statements(catalog, schema, kind, column):
            try:
                tree = sql.tree(statement, type_name)
            except (psycopg.ProgrammingError, psycopg.DataError, psycopg.NotSupportedError) as e:
                raise ProvibrError(
                    f"{statement.place} does not compile: {e.diag.message_primary}. Run "
                    "`provibr check`, and run `provibr grants` as the database's owner."
                ) from None
            for table, columns in compiler.columns_checked(tree):
                numbered[table] |= columns
    return numbered


def schemas_used(connection: Connection, reads: Reads) -> set[str]:
    """The schemas of the tables, and of their columns' operators, shapes and loose collations."""
    columns = [c for table, names in reads.items() for c in map(table.columns.get, names) if c]
    types = {column.type_oid for column in columns}
    parts = [part for each in load_types(connection, types).values() for part in each.parts]
    operators = connection.execute(query("source_operator_schemas"))
    return (
        {table.name.schema for table in reads}
        | {TableName.parse(part.sql).schema for part in parts if part.spatial}
        | {row["schema"] for row in operators if row["oid"] in types}
        | {TableName.parse(c.loose_collation).schema for c in columns if c.loose_collation}
    )


def large_object_columns(
    connection: Connection, catalog: Catalog, schema: Schema
) -> list[tuple[Relation, str]]:
    """The exported columns that hold the numbers of large objects."""
    exported = [
        (section, schema[section.table], column)
        for section in catalog.sections.values()
        for column in section.columns
        if section.rows and column not in section.mask
    ]
    types = load_types(connection, {table.columns[name].type_oid for _, table, name in exported})
    return list(
        dict.fromkeys(
            (table, name)
            for section, table, name in exported
            if holds_large_objects(section, table, name, types[table.columns[name].type_oid])
        )
    )
