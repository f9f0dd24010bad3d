"""`provibr check`: compares the catalog with the source database. It reads no rows."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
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
from provibr.errors import CatalogError
from provibr.source import drift
from provibr.source.branches import loose_branches
from provibr.source.datatypes import data_types
from provibr.source.introspect import Schema, introspect
from provibr.source.subject import key_type
from provibr.source.subqueries import borrowed_column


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
    gaps = [*drift.vanished(catalog, schema), *drift.undecided(catalog, schema)]
    report = Report(
        [
            Finding(g.kind, g.message, str(g.table), g.column, g.section, g.subject_kind)
            for g in gaps
        ]
    )
    today = one(connection.execute("SELECT current_date AS today"))["today"]
    report.errors += _overdue(catalog, today)
    report.errors += _kinds_with_no_section(catalog)
    report.warnings += _secrets(connection, catalog, schema)
    report.warnings += _row_security(catalog, schema)
    _SqlCheck(connection, catalog, schema, report).run()
    report.warnings = [found for found in report.warnings if not found.is_accepted(catalog)]
    return report


def _overdue(catalog: Catalog, today: date) -> Iterator[Finding]:
    for table, exclusion in catalog.exclusions.items():
        if exclusion.review_by and exclusion.review_by < today:
            message = (
                f"exclude.{table} was due for review by {exclusion.review_by}. "
                "Decide again, then set decided and review_by."
            )
            yield Finding("overdue_review", message, str(table))


def _kinds_with_no_section(catalog: Catalog) -> Iterator[Finding]:
    for kind in catalog.subjects:
        if not catalog.sections_of(kind):
            message = f"No section has rows.{kind}, so such an export would fail. Add one."
            yield Finding("no_sections", message, subject_kind=kind)


def _secrets(connection: Connection, catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    types = data_types(connection, schema)
    for name, section in catalog.sections.items():
        if not (section.rows and (table := schema.get(section.table))):
            continue
        for column in filter(None, map(table.columns.get, section.columns)):
            evidence = secret_evidence(table, column, types[column.type_oid])
            if evidence and column.name not in section.mask:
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
            self._reach(statement.place, section, kind, where)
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

    def _reach(self, place: str, section: Section, kind: str, where: Finding) -> None:
        """Whether the condition could match other people's rows."""

        def compile_(sql: str) -> None:
            self._compiler.compile(Statement(place, sql), self._key_types[kind])

        def finding(name: str, problem: str) -> Finding:
            return replace(where, kind=name, message=f"{place}: {problem}")

        if problem := borrowed_column(section.rows[kind], compile_):
            self._report.errors.append(finding("borrowed_column", problem))
        for branch in loose_branches(section.rows[kind], section.table, compile_):
            if branch.is_broken_join:
                self._report.errors.append(finding("broken_join", branch.message))
            # Under row security, it is the policies that tell subjects apart.
            elif not self._catalog.subjects[kind].row_security:
                self._report.warnings.append(finding("same_rows", branch.message))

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
