"""How tables refer to each other: by declared keys, by names, and by polymorphic pairs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from provibr.source.datatypes import DataType, DataTypes
from provibr.source.introspect import Relation, Schema
from provibr.source.links.guesses import Guesser
from provibr.source.links.link import (
    Basis,
    Link,
)
from provibr.source.links.people import holds_people


def single_key(table: Relation) -> str | None:
    for key in (table.primary_key, *sorted(table.unique_keys, key=lambda key: key != ("id",))):
        if len(key) == 1:
            return key[0]
    return None


class Graph:
    """The host's tables and the links between them."""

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
        self.links = {table: list(self._declared(table)) for table in self.tables}
        guesser = Guesser(self)
        self.incoming: dict[Relation, list[Link]] = defaultdict(list)
        for table in self.tables:
            guesser.add_to(table)
            for link in self.links[table]:
                self.incoming[link.target].append(link)

    def replace_links(self, table: Relation, links: list[Link]) -> None:
        for link in self.links[table]:
            self.incoming[link.target].remove(link)
        self.links[table] = links
        for link in links:
            self.incoming[link.target].append(link)

    def type_of(self, table: Relation, column: str) -> DataType:
        return self._types[table.columns[column].type_oid]

    def key_of(self, table: Relation) -> str | None:
        fallback = "id" if "id" in table.columns and not table.primary_key else None
        return self.subjects.get(table) or single_key(table) or fallback

    def _declared(self, table: Relation) -> Iterator[Link]:
        # INHERITS hands down columns but not keys, so the whole family's keys count.
        family = (table, *table.ancestors(), *table.descendants())
        keys = dict.fromkeys(key for member in family for key in member.foreign_keys)
        for key in keys:
            if key.target in self._schema and all(name in table.columns for name in key.columns):
                targets = {other.target for other in keys if other.columns == key.columns}
                is_mixed = len(family) > 1 and len(targets) > 1
                doubt = "its partitions or child tables disagree on it" if is_mixed else None
                target = self._schema[key.target]
                yield Link(table, key.columns, target, key.target_columns, Basis.KEY, doubt)

    def link_to(
        self, table: Relation, column: str, target: Relation, key: str | None
    ) -> Link | None:
        """The link, if the column's type can hold the target's key."""
        if key is None:
            return None
        own, theirs = self.type_of(table, column), self.type_of(target, key)
        link = Link(table, (column,), target, (key,), is_array=own.is_array)
        if own.is_array:
            link = replace(link, doubt="it is a list, so the row is about several")
        if own.family == theirs.family:
            return link
        if own.family == "text" and theirs.family == "uuid":
            return replace(link, as_text=True)
        if "text" in (own.family, theirs.family):
            return replace(link, as_text=True, doubt=f"its type is not that of {key}")
        return None
