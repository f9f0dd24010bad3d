"""What every section says of its columns, wherever its rows come from."""

from collections.abc import Collection, Set
from functools import cached_property
from typing import Any, Literal, Self, cast

from pydantic import (
    Field,
    PrivateAttr,
)

from provibr.catalog.fields import (
    Columns,
    Entry,
    KeyColumns,
    Text,
)
from provibr.catalog.reasons import Reason, Word, stock
from provibr.errors import nearest


class Listing(Entry):
    columns: list[str] = Field(min_length=1)
    omit_as_written: dict[str, Text] = Field({}, alias="omit")
    secret: Columns = []
    about_others: Columns = []
    internal: Columns = []
    skip: dict[str, Reason] = {}
    describe: dict[str, Text] = {}
    heading: dict[str, Text] = {}
    review: Columns = []
    label: str | None = None
    key: KeyColumns = {}
    title: Text | None = None
    description: Text | None = None
    origin: Literal["provided", "observed", "derived"] | None = None
    purpose: Text | None = None
    retention: Text | None = None
    _inherited_keys: dict[str, str] = PrivateAttr({})
    _withheld: frozenset[str] = PrivateAttr(frozenset())
    _inherited_omissions: dict[str, Text] = PrivateAttr({})

    @cached_property
    def omit(self) -> dict[str, Text]:
        """Each column that this section omits, with the reason."""
        stocked = {column: stock(word) for word, column in self._stock_omissions()}
        return {**stocked, **self.omit_as_written}

    @property
    def left_out(self) -> dict[str, Text]:
        """`omit`, and the columns that only other sections of the table decide."""
        return self.omit | self._inherited_omissions

    def _stock_omissions(self) -> list[tuple[Word, str]]:
        words: tuple[Word, ...] = ("secret", "about_others", "internal")
        return [(word, column) for word in words for column in getattr(self, word)]

    @cached_property
    def exported_columns(self) -> list[str]:
        return self.columns

    @property
    def withheld(self) -> frozenset[str]:
        """The columns that the catalog lists and `without` has taken out."""
        return self._withheld

    def without(self, exported: Set[str]) -> Self:
        copy = self._with(self._fields_without(exported))
        copy._withheld = frozenset(exported)
        return copy

    def _with(self, changes: dict[str, Any]) -> Self:
        """Unlike model_copy, it leaves the cached properties behind."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        copy = self.model_construct(**fields | changes)
        for name in self.__private_attributes__:
            setattr(copy, name, getattr(self, name))
        return cast(Self, copy)

    def _fields_without(self, exported: Set[str]) -> dict[str, Any]:
        return {
            "columns": [column for column in self.columns if column not in exported],
            "label": None if self.label in exported else self.label,
        }

    def key_column(self, kind: str) -> str | None:
        """The column of the subject's row that stands in for the subject's key, if any."""
        own = self.key if isinstance(self.key, str) else self.key.get(kind)
        return own or self._inherited_keys.get(kind)

    def _check_listing(self, kinds: Collection[str]) -> None:
        places = dict.fromkeys(self.omit_as_written, "omit")
        for word, column in self._stock_omissions():
            if places.setdefault(column, word) != word:
                raise ValueError(f"column {column} is in {places[column]} and in {word}. Keep one")
        listed: set[str] = set()
        for column in self.columns:
            if column in listed:
                raise ValueError(f"column {column} is listed twice. Remove one")
            if column in self.omit:
                raise ValueError(f"column {column} is both listed and omitted. Keep one")
            listed.add(column)
        for key, texts in (("describe", self.describe), ("heading", self.heading)):
            for column in texts.keys() - {*self.exported_columns}:
                raise ValueError(f"add {column} to columns, as {key} names it")
        for column in set(self.review) - {*self.exported_columns}:
            hint = nearest(column, self.exported_columns)
            raise ValueError(f"review names {column}, which is not in columns.{hint}".rstrip("."))
        if self.label is not None and self.label not in self.exported_columns:
            hint = nearest(self.label, self.exported_columns)
            raise ValueError(
                f"label names {self.label}, which is not in columns.{hint}".rstrip(".")
            )
        for kind in self.skip.keys() & {*kinds}:
            raise ValueError(f"kind {kind} has both rows and skip. Keep one")
        for kind in self.key.keys() - {*kinds} if isinstance(self.key, dict) else ():
            raise ValueError(f"key.{kind} is for a kind that has no rows here. Remove it")
