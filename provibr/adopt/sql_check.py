"""The part of `provibr check` that compiles and judges the catalog's SQL."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import psycopg

from provibr.adopt import compiler
from provibr.adopt.accounts import AccountCheck
from provibr.adopt.compiler import Compiler, Statement
from provibr.adopt.indexing import Indexing
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.catalog.subjects import AnySubject, SubjectElsewhere
from provibr.db import Connection
from provibr.schema.findings import Finding, Report
from provibr.schema.guards import Fault, Guards
from provibr.schema.introspect import Schema
from provibr.schema.keys import has_key, key_type


class SqlCheck:
    def __init__(
        self, connection: Connection, catalog: Catalog, schema: Schema, report: Report
    ) -> None:
        self._catalog, self._schema, self._report = catalog, schema, report
        self._compiler, self._indexing = Compiler(connection), Indexing(connection, schema)
        self._guards = Guards(connection, schema)
        # By kind and key column. One that is gone has been reported.
        self._key_types = {
            (kind, column): key_type(connection, schema, subject, column)
            for kind, subject in catalog.subjects.items()
            for column in (None, *catalog.key_columns(kind))
            if has_key(schema, subject, column)
        }
        has_addresses = any(subject.address for subject in catalog.subjects.values())
        self._accounts = has_addresses and AccountCheck(connection, catalog, schema, self._compiler)

    def run(self) -> None:
        for kind in (kind for kind, column in self._key_types if not column):
            for statement in compiler.setting_statements(self._catalog, kind):
                where = Finding("", "", subject_kind=kind)
                self._compile(statement, self._key_types[kind, None], where)
        for name, section in self._catalog.sections.items():
            if section.table in self._schema:
                self._section(name, section)

    def _section(self, name: str, section: Section) -> None:
        table = self._schema[section.table]
        types = {
            kind: self._key_types.get((kind, section.key_column(kind))) for kind in section.rows
        }
        key_types = {kind: name for kind, name in types.items() if name}
        kinds = list(key_types)
        for kind in kinds:
            where = Finding("", "", str(table.name), section=name, subject_kind=kind)
            statement = compiler.condition_statement(name, section, kind)
            try:
                plan = self._compiler.plan(statement, key_types[kind])
            except psycopg.Error as error:
                self._refused(statement, error, where)
                continue
            subject = self._catalog.subjects[kind]
            faults = self._guards.of_condition(
                table.name, section.rows[kind], subject, key_types[kind]
            )
            faults += _caseless(section, kind, subject)
            if subject.address and self._accounts:
                self._report.warnings += self._accounts.of(name, section, kind, where)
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
                where = Finding("", "", str(table.name), None, name, kind)
                self._compile(statement, key_types[kind], where)
        for (column, value), kind in product(section.computed.items(), kinds[:1]):
            # SQL that does not compile has been reported.
            with suppress(psycopg.ProgrammingError, psycopg.DataError, psycopg.NotSupportedError):
                faults = self._guards.of_value(
                    table.name, value, self._catalog.subjects[kind], key_types[kind]
                )
                where = Finding("", "", str(table.name), column, name, kind)
                self._report_faults(f"section.{name}, column {column}", faults, where)

    def _report_faults(self, place: str, faults: list[Fault], where: Finding) -> None:
        opts_in = self._catalog.subjects[where.subject_kind or ""].row_security
        for fault in dict.fromkeys(faults):
            if not fault.kind:
                continue
            finding = replace(where, kind=fault.kind, message=f"{place}: {fault.message}")
            if fault.failure == "catalog":
                self._report.errors.append(finding)
            # With the opt-in, policies tell subjects apart. Without it, they are reported already.
            elif fault.kind != ("same_rows" if opts_in else "row_security"):
                self._report.warnings.append(finding)

    def _compile(self, statement: Statement, key_type: str, where: Finding) -> None:
        try:
            self._compiler.compile(statement, key_type)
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


def _caseless(section: Section, kind: str, subject: AnySubject) -> list[Fault]:
    own = [part for part in section.conditions[kind] if isinstance(part, str)]
    if not (
        isinstance(subject, SubjectElsewhere)
        and subject.key_type(section.key_column(kind)).is_caseless
        and any("lower(" not in part.lower() for part in own)
    ):
        return []
    message = (
        "The main database ignores letter case in this key, and this one may not, so rows could "
        "be missed. Compare lower(column) with lower(:subject)."
    )
    return [Fault("exact_key", message)]
