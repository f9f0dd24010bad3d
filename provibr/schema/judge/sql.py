"""Compiles each piece of the catalog's SQL, and judges what Postgres makes of it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import psycopg

from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.catalog.subjects import AnySubject, SubjectElsewhere
from provibr.db import Connection
from provibr.schema import compiler
from provibr.schema.compiler import Statement
from provibr.schema.failures import reading
from provibr.schema.findings import Finding
from provibr.schema.guards import Guards, Precaution
from provibr.schema.introspect import Schema
from provibr.schema.judge.accounts import Accounts
from provibr.schema.judge.shown import ShownValues
from provibr.schema.keys import has_key, key_type

# These say nothing about the catalog.
_OF_THE_SERVER = (psycopg.OperationalError, psycopg.InternalError, psycopg.InterfaceError)


class SqlJudge:
    def __init__(self, connection: Connection, catalog: Catalog, schema: Schema) -> None:
        self._connection, self._catalog, self._schema = connection, catalog, schema
        self._guards = Guards(connection, catalog, schema)
        self._shown = ShownValues(connection, catalog, schema)
        self._key_types = key_types(connection, catalog, schema)
        self.precautions: dict[tuple[str, str], list[Precaution]] = {}

    @cached_property
    def _accounts(self) -> Accounts:
        return Accounts(self._connection, self._catalog, self._schema)

    def findings(self, kinds: list[str]) -> Iterator[Finding]:
        for kind in kinds:
            if type_ := self._key_types.get((kind, None)):
                for statement in compiler.setting_statements(self._catalog, kind):
                    yield from self._compiled(statement, type_, Finding("", "", subject_kind=kind))
        for name, section in self._catalog.sections.items():
            types = {
                kind: type_
                for kind in section.rows
                if kind in kinds
                and (type_ := self._key_types.get((kind, section.key_column(kind))))
            }
            if section.table in self._schema:
                with reading(name):
                    yield from self._of_section(name, section, types)

    def _of_section(self, name: str, section: Section, types: dict[str, str]) -> Iterator[Finding]:
        values = list(compiler.value_statements(name, section, self._schema[section.table]))
        for number, (kind, type_) in enumerate(types.items()):
            where = Finding("", "", str(section.table), None, name, kind)
            condition = compiler.condition_statement(name, section, kind)
            guard = partial(self._of_condition, name, section, kind, type_)
            yield from _placed(condition, where, guard)
            for value in values:
                # One that is the same for every kind is judged once.
                if number and ":subject" not in value.sql and not value.is_shown_by_sql:
                    continue
                if value.column:
                    expression = section.computed[value.column]
                    guard = partial(self._guards.of_value, section.table, expression, kind, type_)
                    found = list(_placed(value, replace(where, column=value.column), guard))
                    yield from found
                    if any(each.sqlstate for each in found):
                        continue
                    if value.is_shown_by_sql:
                        yield from self._shown.findings(name, value, kind, type_)
                    elif value.column in section.mask:
                        yield from self._shown.of_mask(name, value, kind, type_)
                else:
                    yield from self._compiled(value, type_, where)

    def _of_condition(self, name: str, section: Section, kind: str, type_: str) -> list[Finding]:
        subject = self._catalog.subjects[kind]
        found = self._guards.of_condition(section.table, section.rows[kind], kind, type_)
        self.precautions[name, kind] = [each for each in found if isinstance(each, Precaution)]
        return [
            *(each for each in found if isinstance(each, Finding)),
            *_caseless(section, kind, subject),
            *(self._accounts.reached_by(section, kind) if subject.address else ()),
        ]

    def _compiled(self, statement: Statement, type_: str, where: Finding) -> Iterator[Finding]:
        try:
            compiler.compile_statement(self._connection, statement, type_)
        except psycopg.Error as error:
            yield _refused(statement, error, where)


def key_types(
    connection: Connection, catalog: Catalog, schema: Schema
) -> dict[tuple[str, str | None], str]:
    """By kind and key column, for those that exist."""
    return {
        (kind, column): key_type(connection, schema, subject, column)
        for kind, subject in catalog.subjects.items()
        for column in (None, *catalog.key_columns(kind))
        if has_key(schema, subject, column)
    }


def _placed(
    statement: Statement, where: Finding, guard: Callable[[], list[Finding]]
) -> Iterator[Finding]:
    try:
        for found in guard():
            yield replace(where, kind=found.kind, message=f"{statement.place}: {found.message}")
    except psycopg.Error as error:
        yield _refused(statement, error, where)


def _refused(statement: Statement, error: psycopg.Error, where: Finding) -> Finding:
    if isinstance(error, _OF_THE_SERVER):
        raise error
    # No row was read, so Postgres's message can quote only the catalog.
    said, where = error.diag.message_primary, replace(where, column=None, sqlstate=error.sqlstate)
    if isinstance(error, psycopg.errors.InsufficientPrivilege):
        message = f"{statement.place} was not compiled: {said}. Grant this role USAGE on it."
        return replace(where, kind="not_compiled", message=message)
    remedy = error.diag.message_hint or "Correct its SQL."
    message = f"{statement.place} does not compile: {said}. {remedy}"
    return replace(where, kind="does_not_compile", message=message)


def _caseless(section: Section, kind: str, subject: AnySubject) -> Iterator[Finding]:
    written = (part if isinstance(part, str) else part.where for part in section.conditions[kind])
    own = [sql for sql in written if sql and ":subject" in sql]
    if (
        isinstance(subject, SubjectElsewhere)
        and subject.key_type(section.key_column(kind)).is_caseless
        and any("lower(" not in part.lower() for part in own)
    ):
        message = (
            "The main database ignores letter case in this key, and this one may not, so rows "
            "could be missed. Compare lower(column) with lower(:subject)."
        )
        yield Finding("exact_key", message)
