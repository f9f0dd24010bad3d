"""The catalog as a whole, and its smaller entries. docs/reference/catalog.md describes the keys."""

from collections.abc import Collection, Mapping
from datetime import date
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    PrivateAttr,
    model_validator,
)

from provibr.catalog.fields import (
    Entry,
    Name,
    SourceName,
    Table,
    Text,
    table_name,
)
from provibr.catalog.names import TableName
from provibr.catalog.notice import Notice
from provibr.catalog.reasons import Because, Reason, stock
from provibr.catalog.sections import AnySection, FetchedSection, Section
from provibr.catalog.siblings import share_decisions
from provibr.catalog.sources import inherit_keys
from provibr.catalog.subjects import AnySubject, KeyType, RowSecurity, Subject, SubjectElsewhere
from provibr.catalog.via import conditions_as_sql
from provibr.config.settings import MAIN
from provibr.errors import ExportFailure, nearest


class Source(Entry):
    """What is said of another database as a whole. It needs no such entry."""

    title: Text | None = None
    schemas: Annotated[list[str], Field(min_length=1)] | None = None
    row_security: dict[str, RowSecurity] = {}


class Exclusion(Entry):
    source: SourceName = MAIN
    tables: Annotated[list[Table], Field(min_length=1)] | None = None
    reason_as_written: Text | None = Field(None, alias="reason")
    because: Because | None = None
    reason_for: dict[str, Reason] = {}
    decided: date
    title: Text | None = None
    reconsider_if: Text | None = None
    review_by: date | None = None

    @property
    def reason(self) -> Text:
        return stock(self.because) if self.because else self.reason_as_written or ""

    @model_validator(mode="after")
    def _has_one_reason(self) -> Self:
        if self.because and self.reason_as_written:
            raise ValueError("this has both reason and because. Keep one")
        if not self.reason:
            raise ValueError('say why. Add reason = "…", or because = "not_personal" or the like')
        return self


class Group(Entry):
    """Sections that the archive's README lists under one heading."""

    title: Text
    sections: list[str] = Field(min_length=1)


class Acceptance(Entry):
    """A warning of `provibr check` or a finding of `provibr audit` that someone has judged."""

    kind: Literal[
        "looks_secret", "same_rows", "unqualified_column", "no_index", "row_security",
        "not_compiled", "outside_snapshot", "uncovered_table", "loose_key",
        "exact_key", "ambiguous_via", "reaches_account", "local_key", "shared_folder",
        "hidden_elsewhere", "other_tenant",
        "others_rows", "shared_rows", "secret_value", "other_person", "missed_rows",
        "empty_section", "unreached_rows",
    ]  # fmt: skip
    table: Table | None = None
    column: str | None = None
    section: str | None = None
    subject_kind: str | None = None
    source: SourceName = MAIN
    reason: Text


class Catalog(Entry):
    """`sections` and `exclusions` are one database's: the main one's, or see `of_database`."""

    schemas: Annotated[list[str], Field(min_length=1)] | None = None
    subjects: dict[Name, AnySubject] = Field(alias="subject", min_length=1)
    sources: dict[SourceName, Source] = Field({}, alias="source")
    all_sections: dict[Name, AnySection] = Field({}, alias="section")
    all_exclusions: dict[str, Exclusion] = Field({}, alias="exclude")
    groups: dict[Name, Group] = Field({}, alias="group")
    notice: Notice = Notice()
    acceptances: list[Acceptance] = Field([], alias="accept")
    _text: str = PrivateAttr("")
    _sha256: str = PrivateAttr("")
    _database: str = PrivateAttr(MAIN)

    @property
    def text(self) -> str:
        return self._text

    @property
    def sha256(self) -> str:
        return self._sha256

    @property
    def database(self) -> str:
        return self._database

    @cached_property
    def _table_sections(self) -> dict[str, Section]:
        return {name: s for name, s in self.all_sections.items() if isinstance(s, Section)}

    @cached_property
    def sections(self) -> dict[str, Section]:
        return {name: s for name, s in self._table_sections.items() if s.source == self.database}

    @cached_property
    def fetched(self) -> dict[str, FetchedSection]:
        return {name: s for name, s in self.all_sections.items() if isinstance(s, FetchedSection)}

    @cached_property
    def exclusion_entries(self) -> dict[str, Exclusion]:
        return {name: e for name, e in self.all_exclusions.items() if e.source == self.database}

    @cached_property
    def other_databases(self) -> list[str]:
        entries: list[Section | Exclusion] = [
            *self._table_sections.values(),
            *self.all_exclusions.values(),
        ]
        names = [*(entry.source for entry in entries), *self.sources]
        return [name for name in dict.fromkeys(names) if name != MAIN]

    def of_database(
        self, name: str, key_types: Mapping[str, dict[str, KeyType]] | None = None
    ) -> "Catalog":
        """The catalog as that database sees it. `key_types` come from the main one, by kind."""
        if name == MAIN:
            return self
        source, subjects = self.sources.get(name, Source()), dict[str, AnySubject]()
        for kind, subject in self.subjects.items():
            security = source.row_security.get(kind)
            if isinstance(subject, Subject):
                types = (key_types or {}).get(kind, {})
                subjects[kind] = SubjectElsewhere.model_construct(
                    title=subject.title, row_security=security, home=subject, key_types=types
                )
            else:
                subjects[kind] = subject.model_copy(update={"row_security": security})
        fields = {field: getattr(self, field) for field in Catalog.model_fields}
        fields |= {"subjects": subjects, "schemas": source.schemas}
        view = Catalog.model_construct(**fields)
        view._sha256, view._database = self.sha256, name
        return view

    def row_security_place(self, kind: str) -> str:
        if self.database == MAIN:
            return f"subject.{kind}.row_security"
        return f"source.{self.database}.row_security.{kind}"

    def key_columns(self, kind: str) -> list[str]:
        """The columns of the subject's row that sections take their key from."""
        columns = (section.key_column(kind) for section in self.all_sections_of(kind).values())
        return list(dict.fromkeys(filter(None, columns)))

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
        return any(section.paths for section in self._table_sections.values())

    def _require_kinds(self, place: str, kinds: Collection[str]) -> None:
        for kind in {*kinds} - self.subjects.keys():
            hint = nearest(kind, self.subjects) or " Add it"
            raise ValueError(f"{place}: there is no [subject.{kind}].{hint}")

    @model_validator(mode="after")
    def _entries_agree(self) -> Self:
        if MAIN in self.sources:
            raise ValueError(f"source.{MAIN}: the main database needs no entry. Remove it")
        for name, source in self.sources.items():
            self._require_kinds(f"source.{name}.row_security", source.row_security)
        for database in map(self.of_database, [MAIN, *self.other_databases]):
            excluded = database.exclusions
            for name, table in ((name, s.table) for name, s in database.sections.items()):
                if table in excluded:
                    raise ValueError(f"section.{name}: {table} is also excluded. Keep one")
        file_names: dict[str, str] = {}
        for name, section in self.all_sections.items():
            self._require_kinds(
                f"section.{name}",
                [*section.kinds, *section.skip, *getattr(section, "undecided", ())],
            )
            for kind in section.kinds:
                if section.key_column(kind) and self.subjects[kind].address:
                    raise ValueError(
                        f"section.{name}: a {kind} has no row to take a key from. "
                        "Write key.KIND for each of the other kinds"
                    )
            if (other := file_names.setdefault(name.lower(), name)) != name:
                raise ValueError(f"section.{name} and {other} would share a file. Rename one")
        for name, rows in conditions_as_sql(self._table_sections).items():
            self._table_sections[name]._rows = rows
        inherit_keys(self._table_sections)
        share_decisions(self._table_sections.values())
        return self

    @model_validator(mode="after")
    def _texts_have_readers(self) -> Self:
        for name, exclusion in self.all_exclusions.items():
            self._require_kinds(f"exclude.{name}", exclusion.reason_for)
        if self.notice.tenant_columns and not any(s.tenant for s in self.table_subjects.values()):
            raise ValueError('notice: no kind has a tenant. Give one, like tenant = "shop_id"')
        grouped: dict[str, str] = {}
        for name, group in self.groups.items():
            for section in group.sections:
                if section not in self.all_sections:
                    raise ValueError(
                        f"group.{name}: there is no [section.{section}]."
                        + (nearest(section, self.all_sections) or " Remove it here")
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

    def all_sections_of(self, kind: str) -> dict[str, Section | FetchedSection]:
        return {name: s for name, s in self.all_sections.items() if kind in s.kinds}
