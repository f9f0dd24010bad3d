"""The way from a table to a subject, and the SQL condition that follows it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from provibr.catalog.names import quote
from provibr.source.introspect import Relation
from provibr.source.links.graph import Link
from provibr.source.links.words import table_words


@dataclass(frozen=True, eq=False)
class Claim:
    """Rows of `table` that are the subject's; or that may be, if there is a `doubt`."""

    table: Relation
    evidence: str
    # The subject's own table has a key. Any other has links, to or from the parent's table.
    key: str | None = None
    links: tuple[Link, ...] = ()
    parent: "Claim | None" = None
    upward: bool = False
    # No constraint says that the link is one to one, so the SQL fails where it is not.
    only_one: bool = False
    doubt: str | None = None

    def path(self) -> Iterator["Claim"]:
        yield self
        if self.parent:
            yield from self.parent.path()


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _type_names(table: Relation) -> list[str]:
    """What frameworks write in a polymorphic type column for rows of this table."""
    parts = table_words(table.name.name)
    model = "".join(word.capitalize() for word in parts)
    spellings = [model, "_".join(parts), "_".join(parts).upper(), table.name.name]
    spellings.append(table.name.name.replace("_", "."))
    return list(dict.fromkeys([*spellings, f"App\\Models\\{model}", f"App\\{model}"]))


class Conditions:
    def __init__(self, keywords: frozenset[str]) -> None:
        self._keywords = keywords

    def _name(self, name: str) -> str:
        is_plain = re.fullmatch("[a-z_][a-z0-9_]*", name) and name not in self._keywords
        return name if is_plain else quote(name)

    def _table(self, table: Relation) -> str:
        return f"{self._name(table.name.schema)}.{self._name(table.name.name)}"

    def without(self, condition: str, heirs: list[Relation]) -> str:
        if not heirs:
            return condition
        names = ", ".join(f"{_literal(self._table(heir))}::regclass" for heir in heirs)
        return f"({condition}) AND tableoid NOT IN ({names})"

    def of(self, claim: Claim, *, nested: bool = False) -> str:
        # In a subquery, a bare column that is later dropped would silently mean the outer one.
        prefix = f"{self._name(claim.table.name.name)}." if nested else ""
        if claim.parent is None:
            return f"{prefix}{self._name(claim.key or '')} = :subject"
        return " OR ".join(self._follow(claim, claim.parent, link, prefix) for link in claim.links)

    def _columns(self, columns: tuple[str, ...], prefix: str, *, as_text: bool = False) -> str:
        cast = "::text" if as_text else ""
        return ", ".join(f"{prefix}{self._name(column)}{cast}" for column in columns)

    def _select(self, table: Relation, columns: tuple[str, ...], where: str, link: Link) -> str:
        # A declared key refers to the table alone. Its heirs may use the same ids for other rows.
        has_heirs = any(not child.is_partition for child in table.children)
        only = "ONLY " if has_heirs and link.declared and table is link.target else ""
        listed = self._columns(columns, f"{self._name(table.name.name)}.", as_text=link.as_text)
        return f"(SELECT {listed} FROM {only}{self._table(table)} WHERE {where})"

    def _follow(self, claim: Claim, parent: Claim, link: Link, prefix: str) -> str:
        own, theirs = link.columns, link.target_columns
        if claim.upward:
            own, theirs = theirs, own
        if theirs == (parent.key,):
            operator, values = "=", "CAST(:subject AS text)" if link.as_text else ":subject"
        else:
            operator = "IN"
            values = self._select(parent.table, theirs, self.of(parent, nested=True), link)
        if claim.only_one:
            holder = self._columns(link.columns, f"{self._name(link.table.name.name)}.")
            where = f"{holder} {operator} {values}"
            operator, values = "=", self._select(link.table, link.columns, where, link)

        left = self._columns(own, prefix, as_text=link.as_text)
        if link.is_array and not claim.upward:
            items = values if operator == "IN" else f"(SELECT {values})"
            return f"{prefix}{self._name(own[0])}::text[] && ARRAY{items}::text[]"
        match = f"({left}) {operator} {values}" if len(own) > 1 else f"{left} {operator} {values}"
        if not link.type_column:
            return match
        names = ", ".join(map(_literal, _type_names(link.target)))
        return f"{prefix}{self._name(link.type_column)}::text IN ({names}) AND {match}"
