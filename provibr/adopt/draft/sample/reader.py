"""The bounded reads that the draft's rules share."""

from functools import cache
from typing import Any

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.conditions import Conditions
from provibr.adopt.draft.sample.profile import Profile, first_unreadable
from provibr.adopt.sampling import Sampler, as_text, bytes_as_text, column_sql, may_hold_text
from provibr.catalog.names import quote
from provibr.formats.unreadable import Unreadable
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import Reference
from provibr.schema.secrecy import opaque_evidence

ROWS = 1_000
_BINARY_ROWS = 20
_ENOUGH = 3
_UNSEEN = Profile()


class Reader:
    def __init__(self, sampler: Sampler, graph: Graph, conditions: Conditions) -> None:
        self.sampler, self.graph, self.conditions = sampler, graph, conditions
        # Each question would repeat these.
        self.recall = cache(lambda table, *expressions: self.scan(table, list(expressions)))
        self.profiles = cache(self._profiles)

    def scan(
        self, table: Relation, expressions: list[str], where: str = "true", limit: int = ROWS
    ) -> list[tuple[Any, ...]]:
        if self.sampler.access[table].is_foreign and not self.sampler.is_blind:
            self.sampler.unread["foreign tables are not read"].add(str(table.name))
            return []
        return self.sampler.scan(table, expressions, limit, where)

    def filled(self, table: Relation, column: str) -> float | None:
        """The share of sampled rows that have a value. None if no row was seen."""
        rows = self.recall(table, f"{column_sql(table, column)} IS NOT NULL")
        return sum(is_filled for (is_filled,) in rows) / len(rows) if rows else None

    def spread(self, reference: Reference) -> tuple[int, int, int]:
        """In the sample: how many rows refer, to how many, and of how many."""
        value = f"hashtext({column_sql(reference.table, reference.column)}::text)"
        values = [each for (each,) in self.recall(reference.table, value) if each is not None]
        rows = self.recall(reference.target, "1") if reference.target in self.sampler.access else []
        return len(values), len({*values}), len(rows)

    def is_one_to_one(self, reference: Reference) -> bool:
        referring, referred, rows = self.spread(reference)
        return referring == referred >= max(_ENOUGH, 0.8 * rows)

    def _profiles(self, table: Relation) -> dict[str, Profile]:
        """For each column that can hold text and that the role may read."""
        types = {column: self.graph.type_of(table, column) for column in table.columns}
        coded = {column for column in types if types[column].family in ("enum", "uuid")}
        texts = [c for c in types if c in coded or may_hold_text(self.graph, table, c)]
        columns = self.sampler.readable(table, texts)
        rows = self.scan(table, [as_text(column_sql(table, c)) for c in columns]) if columns else []
        return {
            c: Profile(cells, is_opaque=bool(opaque_evidence(table, table.columns[c], types[c])))
            for c, *cells in zip(columns, *rows, strict=True)
        }

    def unreadable(self, table: Relation, column: str) -> Unreadable | None:
        is_binary = table.columns[column].type_name == "bytea"
        if not (is_binary and self.sampler.readable(table, [column])):
            return self.profile(table, column).unreadable
        rows = self.scan(table, [bytes_as_text(column_sql(table, column))], limit=_BINARY_ROWS)
        return first_unreadable(text for (text,) in rows if text)

    def profile(self, table: Relation, column: str) -> Profile:
        return self.profiles(table).get(column, _UNSEEN)

    def owner(self, claim: Claim, row: str, column: str | None = None, depth: int = 0) -> str:
        """SQL for the key, or another `column`, of the subject to whom the claim gives `row`."""
        if claim.key:
            return f"{row}.{quote(column or claim.key)}::text"
        ways = [self.owner_by(step, row, column, depth) for step in claim.steps]
        return f"coalesce({', '.join(ways) or 'NULL::text'})"

    def owner_by(self, step: Step, row: str, column: str | None = None, depth: int = 0) -> str:
        hop, cast = f"provibr_hop{depth}", "::text" if step.reference.as_text else ""
        matches = [
            f"{hop}.{quote(theirs)}{cast} = {row}.{quote(own)}{cast}"
            for own, theirs in zip(step.own, step.theirs, strict=True)
        ]
        matches = ["false"] if step.reference.is_array else matches
        if step.reference.type_column:
            matches.append(self.conditions.of_type(step.reference, f"{row}."))
        return (
            f"(SELECT {self.owner(step.parent, hop, column, depth + 1)}"
            f" FROM {step.parent.table.name.sql} {hop} WHERE {' AND '.join(matches)} LIMIT 1)"
        )
