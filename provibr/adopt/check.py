"""`provibr check`: compares the catalog with the source database. It reads no rows."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import product
from pathlib import Path
from typing import Any

import psycopg
import tomlkit

from provibr.adopt import compiler
from provibr.adopt.compiler import Compiler, Statement
from provibr.adopt.findings import Finding, Report
from provibr.adopt.indexing import Indexing
from provibr.adopt.secrecy import secret_evidence
from provibr.catalog.load import parse_catalog, read_catalog_text
from provibr.catalog.model import Catalog, Section
from provibr.db import Connection, one
from provibr.errors import CatalogError, nearest
from provibr.source import drift
from provibr.source.datatypes import data_types
from provibr.source.guards import Fault, Guards
from provibr.source.introspect import Schema, introspect
from provibr.source.keys import key_type


def read_leniently(path: Path) -> tuple[Catalog | None, list[Finding]]:
    """A missing reason does not stop the check, so that one run names every gap."""
    missing: list[Finding] = []
    try:
        text = read_catalog_text(path)
        try:
            return parse_catalog(text, str(path)), []
        except CatalogError as error:
            try:
                document = tomllib.loads(text)
            except (tomllib.TOMLDecodeError, RecursionError):
                raise error from None
            if not (missing := list(_fill_reasons(document))):
                raise
        return parse_catalog(tomlkit.dumps(document), str(path)), missing
    except CatalogError as error:
        return None, missing + [Finding("invalid_catalog", f"{path}: {p}") for p in error.problems]


def _entries(holder: dict[str, Any], key: str) -> dict[str, dict[str, Any]]:
    entries = holder.get(key)
    pairs = entries.items() if isinstance(entries, dict) else ()
    return {name: entry for name, entry in pairs if isinstance(entry, dict)}


def _fill_reasons(document: dict[str, Any]) -> Iterator[Finding]:
    def fill(holder: dict[str, Any], key: str, place: str, **where: Any) -> Iterator[Finding]:
        reason = holder.get(key, "")
        if isinstance(reason, str) and not reason.strip():
            holder[key] = "missing"
            message = f"{place} has no reason. Write one: the recipient reads it."
            yield Finding("missing_reason", message, **where)

    for table, exclusion in _entries(document, "exclude").items():
        yield from fill(exclusion, "reason", f"exclude.{table}", table=table)
    for name, section in _entries(document, "section").items():
        for column, mask in _entries(section, "mask").items():
            place = f"section.{name}.mask.{column}"
            yield from fill(mask, "reason", place, section=name, column=column)
        for group, detail in (("omit", "column"), ("skip", "subject_kind")):
            for key in list(section[group]) if isinstance(section.get(group), dict) else []:
                place = f"section.{name}.{group}.{key}"
                yield from fill(section[group], key, place, section=name, **{detail: key})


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
    report.errors += _ambiguous_lookups(catalog, schema)
    report.errors += _unknown_schemas(catalog, schema)
    report.warnings += _uncovered(catalog, schema)
    report.warnings += _secrets(connection, catalog, schema)
    report.warnings += _row_security(catalog, schema)
    _SqlCheck(connection, catalog, schema, report).run()
    report.warnings = [found for found in report.warnings if not found.is_accepted(catalog)]
    return report


def _overdue(catalog: Catalog, today: date) -> Iterator[Finding]:
    for table, exclusion in catalog.exclusions.items():
        if exclusion.review_by and exclusion.review_by < today:
            message = (
                f"exclude.{catalog.exclusion_names[table]} was due for review by "
                f"{exclusion.review_by}. Decide again, then set decided and review_by."
            )
            yield Finding("overdue_review", message, str(table))


def _kinds_with_no_section(catalog: Catalog) -> Iterator[Finding]:
    for kind in catalog.subjects:
        if not catalog.sections_of(kind):
            message = f"No section has rows.{kind}, so such an export would fail. Add one."
            yield Finding("no_sections", message, subject_kind=kind)


def _unknown_schemas(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    """A misspelt schema would leave the real one's tables out, in silence."""
    existing = {table.schema for table in schema}
    for name in catalog.schemas or ():
        if name not in existing:
            message = f"Schema {name} has no table. Correct schemas.{nearest(name, existing)}"
            yield Finding("vanished_schema", message)


def _ambiguous_lookups(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    """With a key that repeats, as an id per tenant does, the row found could be anyone's."""
    for name, section in catalog.sections.items():
        for column, lookup in section.lookup.items():
            table, key = lookup.to
            target = schema.get(table)
            if target and not target.is_view and (key,) not in target.unique_keys:
                message = f"section.{name}.lookup.{column}: {table}.{key} is not a unique key."
                yield Finding(
                    "ambiguous_lookup", f"{message} Name one in to.", str(table), key, name
                )


def _uncovered(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    subject_tables = {subject.table for subject in catalog.subjects.values()}
    for table, relation in schema.items() if catalog.schemas else ():
        refers = any(key.target in subject_tables for key in relation.foreign_keys)
        if refers and table.schema not in catalog.named_schemas:
            message = (
                f"Table {table} refers to a subject, but the catalog does not cover its schema. "
                f"Add {table.schema} to schemas."
            )
            yield Finding("uncovered_table", message, str(table))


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
                    f"a role with BYPASSRLS, or give subject.{kind} its row_security.settings."
                )
                yield Finding("row_security", message, str(section.table), None, name, kind)


class _SqlCheck:
    def __init__(
        self, connection: Connection, catalog: Catalog, schema: Schema, report: Report
    ) -> None:
        self._catalog, self._schema, self._report = catalog, schema, report
        self._compiler, self._indexing = Compiler(connection), Indexing(connection, schema)
        self._guards = Guards(connection, schema)
        self._key_types = {
            kind: key_type(connection, schema, subject)
            for kind, subject in catalog.subjects.items()
            if subject.table in schema and subject.key in schema[subject.table].columns
        }

    def run(self) -> None:
        for kind in self._key_types:
            for statement in compiler.setting_statements(kind, self._catalog.subjects[kind]):
                self._compile(statement, Finding("", "", subject_kind=kind))
        for name, section in self._catalog.sections.items():
            if section.table in self._schema:
                self._section(name, section)

    def _section(self, name: str, section: Section) -> None:
        table = self._schema[section.table]
        kinds = [kind for kind in section.rows if kind in self._key_types]
        for kind in kinds:
            where = Finding("", "", str(table.name), section=name, subject_kind=kind)
            statement = compiler.condition_statement(name, section, kind)
            try:
                plan = self._compiler.plan(statement, self._key_types[kind])
            except psycopg.Error as error:
                self._refused(statement, error, where)
                continue
            faults = self._guards.of_condition(
                table.name, section.rows[kind], self._key_types[kind]
            )
            self._report_faults(statement.place, faults, where)
            for whole in self._indexing.read_whole(table, section.rows[kind], plan):
                message = (
                    f"{statement.place} has no index to use on {whole}, so every export reads the "
                    "whole table. Index the column that it is searched by."
                )
                finding = replace(where, kind="no_index", message=message, table=str(whole))
                self._report.warnings.append(finding)
        for statement in compiler.value_statements(name, section, table):
            for kind in kinds if ":subject" in statement.sql else kinds[:1]:
                self._compile(statement, Finding("", "", str(table.name), None, name, kind))
        for (column, value), kind in product(section.computed.items(), kinds[:1]):
            # SQL that does not compile has been reported.
            with suppress(psycopg.ProgrammingError, psycopg.DataError, psycopg.NotSupportedError):
                faults = self._guards.of_value(table.name, value, self._key_types[kind])
                where = Finding("", "", str(table.name), column, name, kind)
                self._report_faults(f"section.{name}, column {column}", faults, where)

    def _report_faults(self, place: str, faults: list[Fault], where: Finding) -> None:
        opts_in = self._catalog.subjects[where.subject_kind or ""].row_security
        for fault in dict.fromkeys(faults):
            finding = replace(where, kind=fault.kind, message=f"{place}: {fault.message}")
            if fault.failure == "catalog":
                self._report.errors.append(finding)
            # With the opt-in, policies tell subjects apart. Without it, they are reported already.
            elif fault.kind != ("same_rows" if opts_in else "row_security"):
                self._report.warnings.append(finding)

    def _compile(self, statement: Statement, where: Finding) -> None:
        try:
            self._compiler.compile(statement, self._key_types[where.subject_kind or ""])
        except psycopg.Error as error:
            self._refused(statement, error, where)

    def _refused(self, statement: Statement, error: psycopg.Error, where: Finding) -> None:
        if isinstance(error, psycopg.OperationalError):
            raise error
        # No row was read, so Postgres's message can quote only the catalog.
        said = error.diag.message_primary
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            message = f"{statement.place} was not compiled: {said}. Grant this role USAGE on it."
            self._report.warnings.append(replace(where, kind="not_compiled", message=message))
        else:
            remedy = error.diag.message_hint or "Correct its SQL."
            message = f"{statement.place} does not compile: {said}. {remedy}"
            self._report.errors.append(replace(where, kind="does_not_compile", message=message))
