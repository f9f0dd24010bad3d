"""The catalog's keys and what each may hold. docs/catalog.md describes them."""

import re
from collections.abc import Container
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    model_validator,
)

from provibr.catalog.fragments import check_expression, tokens
from provibr.catalog.names import TableName, quote
from provibr.errors import ExportFailure, nearest


def _text(value: object) -> object:
    versions: dict[str, Any] = value if isinstance(value, dict) else {"en": value}
    if not versions or not all(isinstance(text, str) for text in versions.values()):
        raise ValueError('write text in quotes, or one for each language: { en = "…", it = "…" }')
    if not all(text.strip() for text in versions.values()):
        raise ValueError("this is empty. Write it out: the recipient reads it")
    if any("\x00" in text for text in versions.values()):
        raise ValueError("remove the \\u0000, which Postgres cannot store")
    for language in versions:
        if not re.fullmatch("[a-z]{2,3}", language):
            raise ValueError(f"{language} is not a language code such as en or it")
    return value


def _table(value: object) -> TableName:
    if not isinstance(value, str):
        raise ValueError("write the table's name in quotes")
    name = TableName.parse(value)
    if name.schema == "provibr":
        raise ValueError("schema provibr is Provibr's own, not the host's data. Remove this entry")
    return name


def _condition(fragment: str) -> str:
    if ":subject" not in tokens(check_expression(fragment)):
        raise ValueError(
            "the condition does not use :subject, so it would export everyone's rows. "
            'Write it like "user_id = :subject"'
        )
    return fragment


def _name(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}", value):
        raise ValueError("a name has up to 100 letters (a to z), digits, _, - and dots. Rename it")
    return value


def _order(value: object) -> list[str]:
    terms: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(term, str) for term in terms):
        raise ValueError('write columns or SQL, like "created_at DESC" or ["day", "id"]')
    return terms


Text = Annotated[str | dict[str, str], PlainValidator(_text)]
Table = Annotated[TableName, PlainValidator(_table)]
Expression = Annotated[str, AfterValidator(check_expression)]
Name = Annotated[str, AfterValidator(_name)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class RowSecurity(Entry):
    settings: dict[str, Expression] = Field(min_length=1)


class Subject(Entry):
    table: Table
    key: str
    title: Text | None = None
    label: str | None = None
    row_security: RowSecurity | None = None


class Mask(Entry):
    expression: Expression = Field(alias="as")
    reason: Text


class Section(Entry):
    table: Table
    columns: list[str] = Field(min_length=1)
    rows: dict[str, Annotated[str, AfterValidator(_condition)]] = {}
    omit: dict[str, Text] = {}
    mask: dict[str, Mask] = {}
    skip: dict[str, Text] = {}
    order_by: Annotated[list[str], PlainValidator(_order)] = []
    attachments: str | None = None
    title: Text | None = None
    description: Text | None = None
    origin: Literal["provided", "observed", "derived"] | None = None
    purpose: Text | None = None
    retention: Text | None = None

    @model_validator(mode="after")
    def _decides_once(self) -> Self:
        listed: set[str] = set()
        for column in self.columns:
            if column in listed:
                raise ValueError(f"column {column} is listed twice. Remove one")
            if column in self.omit:
                raise ValueError(f"column {column} is both listed and omitted. Keep one")
            listed.add(column)
        for column in [*self.mask, *filter(None, [self.attachments])]:
            if column not in listed:
                raise ValueError(f"add {column} to columns, as mask or attachments names it")
        for kind in self.rows.keys() & self.skip.keys():
            raise ValueError(f"kind {kind} has both rows and skip. Keep one")
        if not self.rows and not self.skip:
            raise ValueError('say whose rows these are, like rows.user = "user_id = :subject"')
        return self

    def order_terms(self, table_columns: Container[str]) -> list[str]:
        """`order_by` as SQL. The line break ends a trailing -- comment."""
        return [quote(term) if term in table_columns else f"{term}\n" for term in self.order_by]


class Exclusion(Entry):
    reason: Text
    decided: date
    title: Text | None = None
    reconsider_if: Text | None = None
    review_by: date | None = None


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
        "not_compiled", "outside_snapshot", "uncovered_table",
        "others_rows", "shared_rows", "secret_value", "other_person", "missed_rows",
        "empty_section",
    ]  # fmt: skip
    table: Table | None = None
    column: str | None = None
    section: str | None = None
    subject_kind: str | None = None
    reason: Text


class Catalog(Entry):
    subjects: dict[Name, Subject] = Field(alias="subject", min_length=1)
    sections: dict[Name, Section] = Field({}, alias="section")
    exclusions: dict[Table, Exclusion] = Field({}, alias="exclude")
    notice: Notice = Notice()
    acceptances: list[Acceptance] = Field([], alias="accept")
    _sha256: str = PrivateAttr("")

    @property
    def sha256(self) -> str:
        return self._sha256

    @property
    def has_attachments(self) -> bool:
        return any(section.attachments for section in self.sections.values())

    @model_validator(mode="after")
    def _entries_agree(self) -> Self:
        file_names: dict[str, str] = {}
        for name, section in self.sections.items():
            for kind in (section.rows.keys() | section.skip.keys()) - self.subjects.keys():
                raise ValueError(
                    f"section.{name}: there is no [subject.{kind}]."
                    + (nearest(kind, self.subjects) or " Add it")
                )
            if section.table in self.exclusions:
                raise ValueError(f"section.{name}: {section.table} is also excluded. Keep one")
            if (other := file_names.setdefault(name.lower(), name)) != name:
                raise ValueError(f"section.{name} and {other} would share a file. Rename one")
        return self

    def subject(self, kind: str) -> Subject:
        if kind not in self.subjects:
            raise ExportFailure(
                "unknown_kind",
                f"The catalog has no kind {kind!r}. Use one of: {', '.join(self.subjects)}.",
            )
        return self.subjects[kind]

    def sections_of(self, kind: str) -> dict[str, Section]:
        return {name: section for name, section in self.sections.items() if kind in section.rows}
