"""How tables refer to each other. It starts with the declared keys, and `guesses` adds to them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from provibr.schema.datatypes import DataType, DataTypes
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.people import holds_people
from provibr.schema.references.reference import (
    Basis,
    Reference,
)


def single_key(table: Relation) -> str | None:
    for key in (table.primary_key, *sorted(table.unique_keys, key=lambda key: key != ("id",))):
        if len(key) == 1:
            return key[0]
    return None


class Graph:
    """The host's tables and the references between them."""

    def __init__(
        self,
        schema: Schema,
        types: DataTypes,
        subjects: dict[Relation, str],
        also: frozenset[Relation] = frozenset(),
    ) -> None:
        """`also` names views and partitions that are to count as tables."""
        self._schema, self._types = schema, types
        self.tables = [
            table
            for table in schema.values()
            if table in subjects
            or table in also
            or not (table.is_view or table.is_partition or table.from_extension)
        ]
        self.people = {table for table in self.tables if holds_people(table)}
        self.subjects = subjects
        # What stands in here for the subjects' tables that are in the main database.
        self.homes: set[Relation] = set()
        self.references = {table: list(self._declared(table)) for table in self.tables}

    @cached_property
    def incoming(self) -> dict[Relation, list[Reference]]:
        incoming = defaultdict(list)
        for references in self.references.values():
            for reference in references:
                incoming[reference.target].append(reference)
        return incoming

    def replace_references(self, table: Relation, references: list[Reference]) -> None:
        for reference in self.references[table]:
            self.incoming[reference.target].remove(reference)
        self.references[table] = references
        for reference in references:
            self.incoming[reference.target].append(reference)

    def type_of(self, table: Relation, column: str) -> DataType:
        return self._types[table.columns[column].type_oid]

    def key_of(self, table: Relation) -> str | None:
        fallback = "id" if "id" in table.columns and not table.primary_key else None
        return self.subjects.get(table) or single_key(table) or fallback

    def _declared(self, table: Relation) -> Iterator[Reference]:
        # INHERITS hands down columns but not keys, so the whole family's keys count.
        family = (table, *table.ancestors(), *table.descendants())
        keys = dict.fromkeys(key for member in family for key in member.foreign_keys)
        for key in keys:
            if key.target in self._schema and all(name in table.columns for name in key.columns):
                targets = {other.target for other in keys if other.columns == key.columns}
                is_mixed = len(family) > 1 and len(targets) > 1
                doubt = "its partitions or child tables disagree on it" if is_mixed else None
                target = self._schema[key.target]
                yield Reference(table, key.columns, target, key.target_columns, Basis.KEY, doubt)

    def reference_to(
        self, table: Relation, column: str, target: Relation, key: str | None
    ) -> Reference | None:
        """The reference, if the column's type can hold the target's key."""
        if key is None:
            return None
        own, theirs = self.type_of(table, column), self.type_of(target, key)
        reference = Reference(table, (column,), target, (key,), is_array=own.is_array)
        if own.is_array:
            reference = replace(reference, doubt="it is a list, so the row is about several")
        if own.family == theirs.family:
            return reference
        if own.family == "text" and theirs.family == "uuid":
            return replace(reference, as_text=True)
        if "text" in (own.family, theirs.family):
            return replace(reference, as_text=True, doubt=f"its type is not that of {key}")
        return None
