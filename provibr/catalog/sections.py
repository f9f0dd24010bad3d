"""What is exported: [section.NAME], from a table or fetched by the host."""

import re
from collections.abc import Callable, Container, Set
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PlainValidator,
    PrivateAttr,
    model_validator,
)

from provibr.catalog.attachments import Attachments, file_key
from provibr.catalog.fields import (
    Entry,
    Expression,
    OneOrMore,
    OrderBy,
    SourceName,
    Table,
    TableAndColumn,
    Text,
    subject_condition,
)
from provibr.catalog.fragments import enclose, is_constant
from provibr.catalog.listing import Listing
from provibr.catalog.names import TableName, quote
from provibr.catalog.show import Show, Shows, currencies
from provibr.config.forms import HttpUrl
from provibr.config.settings import MAIN, MAX_VALUE_MB
from provibr.errors import nearest

# Postgres cuts a longer name.
_LONGEST_COLUMN = 63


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
    where: Expression | None = None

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


class FetchedSection(Listing):
    """Rows that the host fetches from a provider, when the worker asks."""

    fetch: HttpUrl = Field(repr=False)
    kinds: OneOrMore
    provider: Text | None = None

    @model_validator(mode="after")
    def _decides_once(self) -> Self:
        self._check_listing(self.kinds)
        return self


class Section(Listing):
    table: Table
    source: SourceName = MAIN
    conditions: dict[str, Conditions] = Field({}, alias="rows")
    # By kind, the columns by which further rows may be theirs. `provibr decide` asks about each.
    undecided: dict[str, list[str]] = {}
    mask: dict[str, Mask] = {}
    lookup: dict[str, Lookup] = {}
    show: Shows = {}
    order_by: OrderBy = []
    attachments: Attachments = []
    oid: dict[str, Literal["large_object", "number"]] = {}
    _rows: dict[str, str] = PrivateAttr({})
    _language: str = PrivateAttr("en")
    _most_bytes: int = PrivateAttr(MAX_VALUE_MB * 1_000_000)

    @property
    def kinds(self) -> list[str]:
        return list(self.conditions)

    @property
    def rows(self) -> dict[str, str]:
        """Each kind's conditions as one piece of SQL. The catalog sets it, as via needs others."""
        return self._rows

    @cached_property
    def beside(self) -> dict[str, str]:
        """For a column with a look-up or a shown value, the column that holds it."""
        entries: dict[str, Lookup | Show] = {**self.lookup, **self.show}
        return {column: entry.name_beside(column) for column, entry in entries.items()}

    @cached_property
    def exported_columns(self) -> list[str]:
        """`columns`, each followed by what stands beside it."""
        beside = {column: [name] for column, name in self.beside.items()}
        return [name for column in self.columns for name in (column, *beside.get(column, ()))]

    @property
    def explained(self) -> set[str]:
        """The columns that `show` gives a meaning, and those that hold it."""
        return {name for column in self.show for name in (column, self.beside[column])}

    @property
    def paths(self) -> list[str]:
        """The exported columns that name files."""
        return [each.path for each in self.attachments if each.path]

    @cached_property
    def contents(self) -> dict[str, str]:
        """For each exported column that holds files, the SQL of their content."""
        return {
            column: enclose(self._derived.get(column, f"{self.table.sql}.{quote(column)}"))
            for each in self.attachments
            if (column := each.content)
        }

    @cached_property
    def computed(self) -> dict[str, str]:
        """The SQL of each exported column that does not leave as it is stored."""
        keys = {column: file_key(sql, self._most_bytes) for column, sql in self.contents.items()}
        return self._derived | keys

    @cached_property
    def _derived(self) -> dict[str, str]:
        """The SQL of the masks, look-ups and shown values."""
        stored = {column: f"{self.table.sql}.{quote(column)}" for column in self.columns}
        values = {column: mask.expression for column, mask in self.mask.items()}
        for column, lookup in self.lookup.items():
            values[self.beside[column]] = f"({lookup.sql(self.table, column)})"
        exported = stored | {column: enclose(value) for column, value in values.items()}
        for column, show in self.show.items():
            currency = exported.get(show.cents or "")
            values[self.beside[column]] = show.expression(stored[column], currency, self._language)
        return values

    def for_export(self, language: str, most_bytes: int) -> Self:
        """The same, with its labels in that language and that limit on the size of a file."""
        copy = self._with({})
        copy._language, copy._most_bytes = language, most_bytes
        return copy

    @property
    def read_as_they_are(self) -> dict[str, tuple[TableName, str]]:
        """Where each exported column comes from, if no mask stands between."""
        return {name: (self.table, name) for name in self.columns if name not in self.mask} | {
            lookup.name_beside(name): (lookup.to[0], lookup.column)
            for name, lookup in self.lookup.items()
        }

    @model_validator(mode="after")
    def _decides_once(self) -> Self:
        self._check_listing(self.kinds)
        for column in self.oid.keys() - {*self.exported_columns}:
            raise ValueError(f"add {column} to columns, as oid names it")
        listed = {*self.columns}
        if self.key and self.source == MAIN:
            raise ValueError(
                "key is for a section in another database. Add its source, or write the "
                "condition with a subquery on the subject's table"
            )
        of_files = {column for a in self.attachments for column in (a.column, a.name) if column}
        for column in [*self.mask, *self.beside, *of_files - {*self.beside.values()}]:
            if column not in listed:
                raise ValueError(
                    f"add {column} to columns, as mask, lookup, show or attachments names it"
                )
        for column in self.lookup.keys() & self.show.keys():
            raise ValueError(f"{column} has both a look-up and show. Keep one")
        for column, name in self.beside.items():
            key, what = ("show", "show") if column in self.show else ("lookup", "a look-up")
            if column in self.mask:
                raise ValueError(f"{what} would reveal what mask.{column} hides. Keep one")
            if name in listed or name in self.omit or len(name.encode()) > _LONGEST_COLUMN:
                raise ValueError(f'{key}.{column} cannot be called {name}. Add as = "a_name"')
            listed.add(name)
        known = listed - {self.beside[column] for column in self.show}
        for column, show in self.show.items():
            if show.cents is not None and show.cents not in known | currencies():
                raise ValueError(
                    f"show.{column}.cents must be a listed column or a look-up that has the "
                    'currency, or a code such as "EUR"'
                )
        if not self.conditions and not self.skip:
            raise ValueError('say whose rows these are, like rows.user = "user_id = :subject"')
        return self

    def _fields_without(self, exported: Set[str]) -> dict[str, Any]:
        gone = {*exported, *(name for column, name in self.beside.items() if column in exported)}
        gone |= {self.beside[column] for column, show in self.show.items() if show.cents in gone}
        return super()._fields_without(exported) | {
            "show": {c: show for c, show in self.show.items() if self.beside[c] not in gone},
            "attachments": [
                each.model_copy(update={"name": None}) if each.name in gone else each
                for each in self.attachments
                if each.column not in gone
            ],
            "lookup": {
                column: lookup
                for column, lookup in self.lookup.items()
                if exported.isdisjoint([column, lookup.name_beside(column)])
            },
        }

    def with_masks_as(self, rewrite: Callable[[str], str]) -> Self:
        masks = {
            column: Mask.model_construct(expression=rewrite(mask.expression), reason=mask.reason)
            for column, mask in self.mask.items()
        }
        return self._with({"mask": masks})

    def order_terms(self, table_columns: Container[str]) -> list[str]:
        """`order_by` as SQL. The line break ends a trailing -- comment."""
        return [quote(term) if term in table_columns else f"{term}\n" for term in self.order_by]


def _section(value: object) -> Section | FetchedSection:
    entry = value if isinstance(value, dict) else {}
    if "fetch" not in entry:
        return Section.model_validate(value)
    keys = [field.alias or name for name, field in FetchedSection.model_fields.items()]
    for key in entry.keys() - {*keys}:
        raise ValueError(
            f"a section with fetch takes no {key}.{nearest(key, keys)} "
            f"Valid here: {', '.join(keys)}"
        )
    return FetchedSection.model_validate(value)


AnySection = Annotated[Section | FetchedSection, PlainValidator(_section, Section | FetchedSection)]
