"""The SQL condition that follows a claim's steps to the subject."""

import re
from typing import Any

from provibr.adopt.draft.claims import Claim, Step
from provibr.catalog.names import quote
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import Reference


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _needs_only(step: Step) -> bool:
    """A declared key refers to the table alone. Its child tables may use the same ids again."""
    has_children = any(not child.is_partition for child in step.reference.target.children)
    return has_children and step.reference.declared


def _lists_own_type(reference: Reference) -> bool:
    """Then it needs no cast, which would keep it from the host's GIN index."""
    listing = reference.table.columns[reference.columns[0]]
    listed = reference.target.columns[reference.target_columns[0]]
    return not reference.as_text and listing.type_name == f"{listed.type_name}[]"


class Conditions:
    def __init__(self, keywords: frozenset[str]) -> None:
        self._keywords = keywords

    def name(self, name: str) -> str:
        is_plain = re.fullmatch("[a-z_][a-z0-9_]*", name) and name not in self._keywords
        return name if is_plain else quote(name)

    def table(self, table: Relation) -> str:
        return f"{self.name(table.name.schema)}.{self.name(table.name.name)}"

    def without(self, condition: str, children: list[Relation]) -> str:
        if not children:
            return condition
        names = ", ".join(f"{_literal(self.table(child))}::regclass" for child in children)
        return f"({condition}) AND tableoid NOT IN ({names})"

    def of(self, claim: Claim, *, nested: bool = False) -> str:
        # In a subquery, a bare column that is later dropped would silently mean the outer one.
        prefix = f"{self.name(claim.table.name.name)}." if nested else ""
        if claim.sql:
            return f"({claim.sql})" if nested else claim.sql
        if claim.key:
            return f"{prefix}{self.name(claim.key)} = :subject"
        return " OR ".join(self.of_step(step, prefix) for step in claim.steps)

    def _columns(self, columns: tuple[str, ...], prefix: str, *, as_text: bool = False) -> str:
        cast = "::text" if as_text else ""
        return ", ".join(f"{prefix}{self.name(column)}{cast}" for column in columns)

    def _select(self, table: Relation, columns: tuple[str, ...], where: str, step: Step) -> str:
        only = "ONLY " if table is step.reference.target and _needs_only(step) else ""
        prefix = f"{self.name(table.name.name)}."
        listed = self._columns(columns, prefix, as_text=step.reference.as_text)
        return f"(SELECT {listed} FROM {only}{self.table(table)} WHERE {where})"

    def of_step(self, step: Step, prefix: str = "") -> str:
        reference, own = step.reference, step.own
        if step.holds_the_key:
            operator, values = "=", "CAST(:subject AS text)" if reference.as_text else ":subject"
        else:
            where = self.of(step.parent, nested=True)
            operator, values = "IN", self._select(step.parent.table, step.theirs, where, step)
        if step.only_one:
            holder = self._columns(reference.columns, f"{self.name(reference.table.name.name)}.")
            where = f"{holder} {operator} {values}"
            operator, values = "=", self._select(reference.table, reference.columns, where, step)

        left = self._columns(own, prefix, as_text=reference.as_text)
        if reference.is_array and not step.upward:
            items = values if operator == "IN" else f"(SELECT {values})"
            cast = "" if _lists_own_type(reference) else "::text[]"
            return f"{prefix}{self.name(own[0])}{cast} && ARRAY{items}{cast}"
        match = f"({left}) {operator} {values}" if len(own) > 1 else f"{left} {operator} {values}"
        return " AND ".join([*self._where(step, prefix), match])

    def _where(self, step: Step, prefix: str = "") -> list[str]:
        terms = [f"{prefix}{self.name(column)} IS NULL" for column in step.unless]
        types = [self.of_type(step.reference, prefix)] if step.reference.type_column else []
        return terms + types

    def written(self, step: Step) -> str | dict[str, Any]:
        """As a catalog has it. A `via` follows its parent through any later change."""
        reference, parent = step.reference, step.parent
        is_plain = not (reference.is_array or reference.as_text or step.only_one)
        is_plain &= parent.may_widen or not step.holds_the_key
        if not (parent.section and is_plain and (step.upward or not _needs_only(step))):
            return self.of_step(step)
        own, to = list(step.own), [f"{parent.section}.{column}" for column in step.theirs]
        via = {"via": own, "to": to} if own[1:] else {"via": own[0], "to": to[0]}
        return via | ({"where": " AND ".join(terms)} if (terms := self._where(step)) else {})

    def of_type(self, reference: Reference, prefix: str) -> str:
        """True of the rows in which a polymorphic reference refers to its target."""
        column = prefix + self.name(reference.type_column or "")
        names = ", ".join(map(_literal, reference.type_values))
        if not reference.type_table:
            return f"{column}::text IN ({names})"
        # A content type's id differs from one installation to the next. Its name does not.
        return (
            f"{column} IN (SELECT ct.id FROM {self.table(reference.type_table)} ct"
            f" WHERE ct.app_label || '_' || ct.model IN ({names}))"
        )
