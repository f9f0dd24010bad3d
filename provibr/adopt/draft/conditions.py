"""The SQL condition that follows a claim's steps to the subject."""

import re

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


def fits_via(step: Step, *, to_the_key: bool = False) -> bool:
    """`to_the_key` prefers it even to a plain comparison with :subject."""
    reference = step.reference
    is_plain = not (reference.type_column or reference.is_array or reference.as_text)
    is_plain &= not (step.only_one or step.unless)
    is_plain &= to_the_key or not step.holds_the_key
    return is_plain and (step.upward or not _needs_only(step))


class Conditions:
    def __init__(self, keywords: frozenset[str]) -> None:
        self._keywords = keywords

    def name(self, name: str) -> str:
        is_plain = re.fullmatch("[a-z_][a-z0-9_]*", name) and name not in self._keywords
        return name if is_plain else quote(name)

    def _table(self, table: Relation) -> str:
        return f"{self.name(table.name.schema)}.{self.name(table.name.name)}"

    def without(self, condition: str, children: list[Relation]) -> str:
        if not children:
            return condition
        names = ", ".join(f"{_literal(self._table(child))}::regclass" for child in children)
        return f"({condition}) AND tableoid NOT IN ({names})"

    def of(self, claim: Claim, *, nested: bool = False) -> str:
        # In a subquery, a bare column that is later dropped would silently mean the outer one.
        prefix = f"{self.name(claim.table.name.name)}." if nested else ""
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
        return f"(SELECT {listed} FROM {only}{self._table(table)} WHERE {where})"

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
            return f"{prefix}{self.name(own[0])}::text[] && ARRAY{items}::text[]"
        match = f"({left}) {operator} {values}" if len(own) > 1 else f"{left} {operator} {values}"
        terms = [f"{prefix}{self.name(column)} IS NULL" for column in step.unless]
        terms += [self.of_type(reference, prefix)] if reference.type_column else []
        return " AND ".join([*terms, match])

    def of_type(self, reference: Reference, prefix: str) -> str:
        """True of the rows in which a polymorphic reference refers to its target."""
        column = prefix + self.name(reference.type_column or "")
        names = ", ".join(map(_literal, reference.type_values))
        if not reference.type_table:
            return f"{column}::text IN ({names})"
        # A content type's id differs from one installation to the next. Its name does not.
        return (
            f"{column} IN (SELECT ct.id FROM {self._table(reference.type_table)} ct"
            f" WHERE ct.app_label || '_' || ct.model IN ({names}))"
        )

    def same_address(self, column: str, holder: Claim, address: str) -> str:
        """An empty address would match every row that has none."""
        own = f"{self.name(holder.table.name.name)}.{self.name(address)}"
        return (
            f"lower({self.name(column)}) IN (SELECT lower({own}) FROM {self._table(holder.table)}"
            f" WHERE {self.of(holder, nested=True)} AND {own} <> '')"
        )

    def of_address(self, column: str, unowned: list[str], table: Relation | None = None) -> str:
        """The rows with the subject's address in which the columns `unowned` name no account."""
        prefix = f"{self.name(table.name.name)}." if table else ""
        terms = [f"{prefix}{self.name(each)} IS NULL" for each in unowned]
        return " AND ".join([f"lower({prefix}{self.name(column)}) = :subject", *terms])

    def under(self, step: Step, parent_condition: str) -> str:
        own = self._columns(step.own, f"{self.name(step.table.name.name)}.")
        parents = self._select(step.parent.table, step.theirs, parent_condition, step)
        return f"({own}) IN {parents}"
