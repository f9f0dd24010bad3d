"""Exactly which columns an export reads, those of its conditions, masks and order included."""

import re
from collections import defaultdict
from collections.abc import Iterator

import psycopg

from provibr.adopt import compiler
from provibr.adopt.compiler import Compiler, Statement
from provibr.catalog.model import Catalog
from provibr.db import Connection, query
from provibr.errors import ProvibrError
from provibr.source.drift import vanished
from provibr.source.introspect import Relation, Schema
from provibr.source.subject import key_type

# Postgres's own list of what it checks a query's privileges against, in its query tree. A view's
# tables are checked as the view's owner. A temporary view and pg_depend would say the same, but
# need to write, and the source may be a replica.
_CHECKED = re.compile(
    r":relid\s+(\d+)(?:(?!:relid).)*?:requiredPerms\s+2\s+:checkAsUser\s+0\s+"
    r":selectedCols\s+\(b([\d\s]*)\)",
    re.DOTALL,
)
# The tree shifts column numbers, so that those of system columns are not negative.
_SHIFT = 7
_WHOLE_ROW = 0
# A query that names no column of a table needs a grant on any one. This one tells nothing.
_TABLEOID = -6

Reads = dict[Relation, set[str]]


def columns_read(connection: Connection, catalog: Catalog, schema: Schema) -> Reads:
    for gap in vanished(catalog, schema):
        if gap.section or gap.subject_kind:
            raise ProvibrError(f"{gap.message} `provibr check` lists every gap.")
    reads: Reads = defaultdict(set)
    for subject in catalog.subjects.values():
        reads[schema[subject.table]] |= {subject.key, *filter(None, [subject.label])}
    for section in filter(lambda section: section.rows, catalog.sections.values()):
        table = schema[section.table]
        reads[table] |= {*section.columns} - section.mask.keys() | {*table.primary_key}
        if table.children:
            reads[table].add("tableoid")

    numbered = _compile_all(connection, catalog, schema)
    if any(subject.row_security for subject in catalog.subjects.values()):
        oids = [*numbered, *(table.oid for table in reads)]
        for row in connection.execute(query("adoption_policy_reads"), [oids]):
            numbered[row["relation"]].add(row["number"])
    tables = {table.oid: table for table in schema.values()}
    for row in connection.execute(query("adoption_column_names"), [list(numbered)]):
        wanted = numbered[row["relation"]]
        if row["relation"] in tables and (
            row["number"] in (wanted or {_TABLEOID}) or (_WHOLE_ROW in wanted and row["number"] > 0)
        ):
            reads[tables[row["relation"]]].add(row["name"])
    return reads


def _statements(catalog: Catalog, schema: Schema, kind: str) -> Iterator[Statement]:
    yield from compiler.setting_statements(kind, catalog.subjects[kind])
    for name, section in catalog.sections_of(kind).items():
        yield compiler.condition_statement(name, section, kind)
        yield from compiler.value_statements(name, section, schema[section.table])


def _compile_all(connection: Connection, catalog: Catalog, schema: Schema) -> dict[int, set[int]]:
    """Column numbers by table."""
    numbered: dict[int, set[int]] = defaultdict(set)

    def note(notice: psycopg.errors.Diagnostic) -> None:
        for oid, columns in _CHECKED.findall(notice.message_detail or ""):
            numbered[int(oid)] |= {int(number) - _SHIFT for number in columns.split()}

    types = {kind: key_type(connection, schema, s) for kind, s in catalog.subjects.items()}
    sql = Compiler(connection)
    connection.execute(query("adoption_report_query_trees"), {"enabled": "on"})
    connection.add_notice_handler(note)
    try:
        for kind in catalog.subjects:
            for statement in _statements(catalog, schema, kind):
                try:
                    sql.compile(statement, types[kind])
                except (
                    psycopg.ProgrammingError,
                    psycopg.DataError,
                    psycopg.NotSupportedError,
                ) as e:
                    raise ProvibrError(
                        f"{statement.place} does not compile: {e.diag.message_primary}. Run "
                        "`provibr check`, and run `provibr grants` as the database's owner."
                    ) from None
    finally:
        connection.remove_notice_handler(note)
    connection.execute(query("adoption_report_query_trees"), {"enabled": "off"})
    return numbered


def schemas_used(connection: Connection, reads: Reads) -> set[str]:
    """The schemas of the tables, and those that hold the operators of their columns' types."""
    types = {
        column.type_oid
        for table, names in reads.items()
        for column in table.columns.values()
        if column.name in names
    }
    operators = connection.execute(query("source_operator_schemas"))
    return {table.name.schema for table in reads} | {
        row["schema"] for row in operators if row["oid"] in types
    }
