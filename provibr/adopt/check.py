"""`provibr check`: compares the catalog with one database. It reads no rows."""

from collections.abc import Iterator
from datetime import date

from provibr.adopt.crossing import crossing_warnings
from provibr.adopt.secrecy import secret_evidence
from provibr.adopt.sql_check import SqlCheck
from provibr.catalog.model import Catalog
from provibr.config.settings import MAIN
from provibr.db import Connection, one
from provibr.errors import nearest
from provibr.schema import drift
from provibr.schema.datatypes import data_types
from provibr.schema.findings import Finding, Report
from provibr.schema.introspect import Schema, introspect
from provibr.schema.joins import loose_joins


def check(connection: Connection, catalog: Catalog) -> Report:
    schema = introspect(connection)
    gaps = [*drift.vanished(catalog, schema), *drift.undecided(connection, catalog, schema)]
    report = Report(
        [
            Finding(g.kind, g.message, str(g.table), g.column, g.section, g.subject_kind)
            for g in gaps
        ]
    )
    today = one(connection.execute("SELECT current_date AS today"))["today"]
    report.errors += _overdue(catalog, today)
    report.errors += _kinds_with_no_section(catalog)
    for join in loose_joins(catalog, schema):
        place = (str(join.table.name), join.column, join.section, join.subject_kind)
        found = report.errors if join.is_certain else report.warnings
        found.append(Finding(join.kind, join.message, *place))
    report.errors += _unknown_schemas(catalog, schema)
    report.warnings += _uncovered(catalog, schema)
    if catalog.database != MAIN:
        report.warnings += crossing_warnings(connection, catalog, schema)
    report.warnings += _shareable_keys(catalog, schema)
    report.warnings += _secrets(connection, catalog, schema)
    report.warnings += _row_security(catalog, schema)
    SqlCheck(connection, catalog, schema, report).run()
    errors, warnings = (
        [found.of_source(catalog.database) for found in findings]
        for findings in (report.errors, report.warnings)
    )
    return Report(errors, [found for found in warnings if not found.is_accepted(catalog)])


def _overdue(catalog: Catalog, today: date) -> Iterator[Finding]:
    for table, exclusion in catalog.exclusions.items():
        if exclusion.review_by and exclusion.review_by < today:
            message = (
                f"exclude.{catalog.exclusion_names[table]} was due for review by "
                f"{exclusion.review_by}. Decide again, then set decided and review_by."
            )
            yield Finding("overdue_review", message, str(table))


def _kinds_with_no_section(catalog: Catalog) -> Iterator[Finding]:
    for kind in catalog.subjects if catalog.database == MAIN else ():
        if not catalog.all_sections_of(kind):
            message = f"No section has rows.{kind}, so such an export would fail. Add one."
            yield Finding("no_sections", message, subject_kind=kind)


def _unknown_schemas(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    """A misspelt schema would leave the real one's tables out, in silence."""
    existing = {table.schema for table in schema}
    for name in catalog.schemas or ():
        if name not in existing:
            message = f"Schema {name} has no table. Correct schemas.{nearest(name, existing)}"
            yield Finding("vanished_schema", message)


def _uncovered(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    subject_tables = {subject.table for subject in catalog.table_subjects.values()}
    for table, relation in schema.items() if catalog.schemas else ():
        refers = any(key.target in subject_tables for key in relation.foreign_keys)
        if refers and table.schema not in catalog.named_schemas:
            message = (
                f"Table {table} refers to a subject, but the catalog does not cover its schema. "
                f"Add {table.schema} to schemas."
            )
            yield Finding("uncovered_table", message, str(table))


def _shareable_keys(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    for kind, subject in catalog.table_subjects.items():
        for column in catalog.key_columns(kind) if (table := schema.get(subject.table)) else ():
            if table and column in table.columns and (column,) not in table.unique_keys:
                message = (
                    f"Column {table.name}.{column} is a section's key, but is not unique. The "
                    f"export of a {kind} who shares a value fails. Give it a unique index."
                )
                yield Finding("loose_key", message, str(table.name), column, None, kind)


def _secrets(connection: Connection, catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    types = data_types(connection, schema)
    for name, section in catalog.sections.items():
        exported = [(section.table, c) for c in section.columns if c not in section.mask]
        exported += [(lookup.to[0], lookup.column) for lookup in section.lookup.values()]
        for table_name, column_name in exported if section.rows else ():
            table = schema.get(table_name)
            if not (table and (column := table.columns.get(column_name))):
                continue
            if evidence := secret_evidence(table, column, types[column.type_oid]):
                message = (
                    f"Column {table.name}.{column.name} is exported and looks secret: {evidence}. "
                    f"If it is, omit or mask it in section.{name}."
                )
                yield Finding("looks_secret", message, str(table.name), column.name, name)


def _row_security(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    """Only a warning: the role that checks is often not the role that exports."""
    for name, section in catalog.sections.items():
        if section.table in schema and schema[section.table].row_security_applies:
            for kind in [kind for kind in section.rows if not catalog.subjects[kind].row_security]:
                message = (
                    f"Row security on {section.table} would fail an export under this role. Use "
                    f"a role with BYPASSRLS, or set {catalog.row_security_place(kind)}.settings."
                )
                yield Finding("row_security", message, str(section.table), None, name, kind)
