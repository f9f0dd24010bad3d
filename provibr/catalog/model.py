"""The catalog's keys and what each may hold. docs/catalog.md describes them."""

import re
from collections.abc import Container
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    model_validator,
)

from provibr.catalog.fields import (
    Columns,
    Expression,
    Name,
    OneOrMore,
    OrderBy,
    Table,
    TableAndColumn,
    Text,
    subject_condition,
    table_name,
)
from provibr.catalog.fragments import is_constant
from provibr.catalog.names import TableName, quote
from provibr.catalog.via import conditions_as_sql
from provibr.errors import ExportFailure, nearest

# Postgres cuts a longer name.
_LONGEST_COLUMN = 63


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class RowSecurity(Entry):
    settings: dict[str, Expression] = Field(min_length=1)


class Kind(Entry):
    title: Text | None = None
    row_security: RowSecurity | None = None


class Subject(Kind):
    table: Table
    key: str
    label: str | None = None
    address: Literal[False] = False


class AddressSubject(Kind):
    """A kind with no table, whose key is an e-mail address."""

    address: Literal[True]


def _subject(value: object) -> Subject | AddressSubject:
    entry = value if isinstance(value, dict) else {}
    if not isinstance(entry.get("address", False), bool):
        raise ValueError("write address = true, with no quotes")
    if not entry.get("address"):
        return Subject.model_validate(value)
    if extra := sorted(entry.keys() & {"table", "key", "label"}):
        raise ValueError(f"with address = true, the subject is in no table. Remove {extra[0]}")
    return AddressSubject.model_validate(value)


AnySubject = Annotated[Subject | AddressSubject, PlainValidator(_subject, Subject | AddressSubject)]


class Mask(Entry):
    expression: Expression = Field(alias="as")
    reason: Text

    @cached_property
    def hides_all(self) -> bool:
        return is_constant(self.expression)


class Via(Entry):
    """Rows that refer to a row which another section gives the subject."""

    via: OneOrMore
    to: OneOrMore

    @model_validator(mode="after")
    def _columns_pair_up(self) -> Self:
        if len(self.to) not in (1, len(self.via)):
            raise ValueError("give to either one column, or one for each column of via")
        return self


def _conditions(value: object) -> list[str | Via]:
    parts: list[Any] = value if isinstance(value, list) else [value]
    if not parts or not all(isinstance(part, str | dict) for part in parts):
        raise ValueError('write SQL in quotes, or { via = "order_id", to = "orders.id" }')
    return [subject_condition(p) if isinstance(p, str) else Via.model_validate(p) for p in parts]


Conditions = Annotated[list[str | Via], PlainValidator(_conditions, str | Via | list[str | Via])]


class Lookup(Entry):
    """A value from the row that an id refers to, exported beside the id."""

    to: TableAndColumn
    column: str
    name: str | None = Field(None, alias="as")

    def sql(self, table: TableName, id_column: str) -> str:
        target, key = self.to
        return (
            f"SELECT looked_up.{quote(self.column)} FROM {target.sql} looked_up"
            f" WHERE looked_up.{quote(key)} = {table.sql}.{quote(id_column)}"
        )

    def name_beside(self, id_column: str) -> str:
        return self.name or f"{re.sub('(?<=.)(_id|Id|ID)$', '', id_column)}_{self.column}"


class Section(Entry):
    table: Table
    columns: list[str] = Field(min_length=1)
    conditions: dict[str, Conditions] = Field({}, alias="rows")
    omit: dict[str, Text] = {}
    mask: dict[str, Mask] = {}
    skip: dict[str, Text] = {}
    lookup: dict[str, Lookup] = {}
    describe: dict[str, Text] = {}
    heading: dict[str, Text] = {}
    order_by: OrderBy = []
    attachments: Columns = []
    title: Text | None = None
    description: Text | None = None
    origin: Literal["provided", "observed", "derived"] | None = None
    purpose: Text | None = None
    retention: Text | None = None
    _rows: dict[str, str] = PrivateAttr({})

    @property
    def rows(self) -> dict[str, str]:
        """Each kind's conditions as one piece of SQL. The catalog sets it, as via needs others."""
        return self._rows

    @cached_property
    def exported_columns(self) -> list[str]:
        """`columns`, with each look-up after its id."""
        beside = {column: [lookup.name_beside(column)] for column, lookup in self.lookup.items()}
        return [name for column in self.columns for name in (column, *beside.get(column, ()))]

    @cached_property
    def computed(self) -> dict[str, str]:
        """The SQL of each exported column that is a mask or a look-up."""
        return {column: mask.expression for column, mask in self.mask.items()} | {
            lookup.name_beside(column): f"({lookup.sql(self.table, column)})"
            for column, lookup in self.lookup.items()
        }

    @model_validator(mode="after")
    def _decides_once(self) -> Self:
        listed: set[str] = set()
        for column in self.columns:
            if column in listed:
                raise ValueError(f"column {column} is listed twice. Remove one")
            if column in self.omit:
                raise ValueError(f"column {column} is both listed and omitted. Keep one")
            listed.add(column)
        for column in [*self.mask, *self.lookup, *self.attachments]:
            if column not in listed:
                raise ValueError(
                    f"add {column} to columns, as mask, lookup or attachments names it"
                )
        for key, texts in (("describe", self.describe), ("heading", self.heading)):
            for column in texts.keys() - {*self.exported_columns}:
                raise ValueError(f"add {column} to columns, as {key} names it")
        for column, lookup in self.lookup.items():
            if column in self.mask:
                raise ValueError(f"a look-up would reveal what mask.{column} hides. Keep one")
            name = lookup.name_beside(column)
            if name in listed or name in self.omit or len(name.encode()) > _LONGEST_COLUMN:
                raise ValueError(f'lookup.{column} cannot be called {name}. Add as = "a_name"')
            listed.add(name)
        for kind in self.conditions.keys() & self.skip.keys():
            raise ValueError(f"kind {kind} has both rows and skip. Keep one")
        if not self.conditions and not self.skip:
            raise ValueError('say whose rows these are, like rows.user = "user_id = :subject"')
        return self

    def order_terms(self, table_columns: Container[str]) -> list[str]:
        """`order_by` as SQL. The line break ends a trailing -- comment."""
        return [quote(term) if term in table_columns else f"{term}\n" for term in self.order_by]


class Exclusion(Entry):
    tables: Annotated[list[Table], Field(min_length=1)] | None = None
    reason: Text
    reason_for: dict[str, Text] = {}
    decided: date
    title: Text | None = None
    reconsider_if: Text | None = None
    review_by: date | None = None


class Group(Entry):
    """Sections that the archive's README lists under one heading."""

    title: Text
    sections: list[str] = Field(min_length=1)


class Notice(Entry):
    controller: Text | None = None
    contact: Text | None = None
    purposes: Text | None = None
    recipients: Text | None = None
    retention: Text | None = None
    rights: Text | None = None
    sources: Text | None = None
    automated_decisions: Text | None = None
    held_elsewhere: Text | None = None


class Acceptance(Entry):
    """A warning of `provibr check` or a finding of `provibr audit` that someone has judged."""

    kind: Literal[
        "looks_secret", "same_rows", "unqualified_column", "no_index", "row_security",
        "not_compiled", "outside_snapshot", "uncovered_table", "loose_key",
        "exact_key", "ambiguous_via", "reaches_account",
        "others_rows", "shared_rows", "secret_value", "other_person", "missed_rows",
        "empty_section",
    ]  # fmt: skip
    table: Table | None = None
    column: str | None = None
    section: str | None = None
    subject_kind: str | None = None
    reason: Text


class Catalog(Entry):
    schemas: Annotated[list[str], Field(min_length=1)] | None = None
    subjects: dict[Name, AnySubject] = Field(alias="subject", min_length=1)
    sections: dict[Name, Section] = Field({}, alias="section")
    exclusion_entries: dict[str, Exclusion] = Field({}, alias="exclude")
    groups: dict[Name, Group] = Field({}, alias="group")
    notice: Notice = Notice()
    acceptances: list[Acceptance] = Field([], alias="accept")
    _sha256: str = PrivateAttr("")

    @property
    def sha256(self) -> str:
        return self._sha256

    @cached_property
    def table_subjects(self) -> dict[str, Subject]:
        """The kinds whose subjects are rows."""
        return {kind: s for kind, s in self.subjects.items() if isinstance(s, Subject)}

    @cached_property
    def exclusion_names(self) -> dict[TableName, str]:
        """For each excluded table, the NAME of its [exclude.NAME]."""
        names: dict[TableName, str] = {}
        for name, exclusion in self.exclusion_entries.items():
            try:
                tables = exclusion.tables or [table_name(name)]
            except ValueError as error:
                raise ValueError(f"exclude.{name}: {error}") from None
            for table in tables:
                if table in names and (
                    exclusion.tables or self.exclusion_entries[names[table]].tables
                ):
                    raise ValueError(
                        f"exclude.{name}: {table} is already in exclude.{names[table]}. Keep one"
                    )
                names[table] = name
        return names

    @cached_property
    def exclusions(self) -> dict[TableName, Exclusion]:
        return {table: self.exclusion_entries[name] for table, name in self.exclusion_names.items()}

    @cached_property
    def named_schemas(self) -> set[str]:
        """Any other schema's name could be another tenant's, and stays out of an export."""
        entries: list[Subject | Section] = [*self.table_subjects.values(), *self.sections.values()]
        tables = [*(entry.table for entry in entries), *self.exclusions]
        return {table.schema for table in tables} | {*(self.schemas or ())}

    @property
    def has_attachments(self) -> bool:
        return any(section.attachments for section in self.sections.values())

    @model_validator(mode="after")
    def _entries_agree(self) -> Self:
        file_names: dict[str, str] = {}
        excluded = self.exclusions
        for name, section in self.sections.items():
            for kind in (section.conditions.keys() | section.skip.keys()) - self.subjects.keys():
                raise ValueError(
                    f"section.{name}: there is no [subject.{kind}]."
                    + (nearest(kind, self.subjects) or " Add it")
                )
            if section.table in excluded:
                raise ValueError(f"section.{name}: {section.table} is also excluded. Keep one")
            if (other := file_names.setdefault(name.lower(), name)) != name:
                raise ValueError(f"section.{name} and {other} would share a file. Rename one")
        for name, rows in conditions_as_sql(self.sections).items():
            self.sections[name]._rows = rows
        return self

    @model_validator(mode="after")
    def _texts_have_readers(self) -> Self:
        for name, exclusion in self.exclusion_entries.items():
            for kind in exclusion.reason_for.keys() - self.subjects.keys():
                raise ValueError(
                    f"exclude.{name}: there is no [subject.{kind}]."
                    + (nearest(kind, self.subjects) or " Add it")
                )
        grouped: dict[str, str] = {}
        for name, group in self.groups.items():
            for section in group.sections:
                if section not in self.sections:
                    raise ValueError(
                        f"group.{name}: there is no [section.{section}]."
                        + (nearest(section, self.sections) or " Remove it here")
                    )
                if section in grouped:
                    raise ValueError(
                        f"group.{name}: {section} is already in group.{grouped[section]}. Keep one"
                    )
                grouped[section] = name
        return self

    def subject(self, kind: str) -> AnySubject:
        if kind not in self.subjects:
            raise ExportFailure(
                "unknown_kind",
                f"The catalog has no kind {kind!r}. Use one of: {', '.join(self.subjects)}.",
            )
        return self.subjects[kind]

    def sections_of(self, kind: str) -> dict[str, Section]:
        return {name: section for name, section in self.sections.items() if kind in section.rows}
