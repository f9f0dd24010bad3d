"""What every part of the audit knows about one kind of subject."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from provibr.adopt.audit.keys import OtherKeys
from provibr.adopt.sampling import Sampler, column_sql
from provibr.schema.binding import Key
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.holders import Home
from provibr.schema.references.ties import account_references
from provibr.source.plan import Plan
from provibr.source.queries import SectionQuery


@dataclass(frozen=True)
class Scope:
    sampler: Sampler
    graph: Graph
    plan: Plan
    # In another database, for a kind with a table: its keys, and the one that is meant here.
    homes: Sequence[Home] = ()
    keys: OtherKeys | None = None
    column: str | None = None
    # Whether findings name their rows.
    shows_keys: bool = False

    @property
    def kind(self) -> str:
        return self.plan.kind

    @property
    def table(self) -> Relation | None:
        """None for a kind whose subjects are addresses."""
        if self.homes:
            return self._home.table
        subject = self.plan.catalog.table_subjects.get(self.kind)
        return self.plan.schema[subject.table] if subject else None

    @property
    def key_column(self) -> str:
        return self._home.key if self.homes else self.plan.catalog.table_subjects[self.kind].key

    @property
    def _home(self) -> Home:
        return next(home for home in self.homes if self.column in (home.column, home.key))

    def of_section(self, query: SectionQuery) -> "Scope":
        return replace(self, column=query.section.key_column(self.kind))

    def key_in(self, query: SectionQuery, key: Key) -> Key | None:
        """What :subject stands for in that section. None if the subject has no such key."""
        column = query.section.key_column(self.kind)
        return self.keys.key(key.value, column) if self.keys and column else key

    def subject_with(self, value: str) -> str | None:
        """Whom a value of `key_column` names."""
        return self.keys.holder(self.column, value) if self.keys else value

    def open_rows(self, table: Relation) -> str:
        """SQL for the rows that can be this kind's. An account's are never an address's."""
        references = [] if self.table else account_references(self.graph, table)
        return " AND ".join(f"{column_sql(table, r.column)} IS NULL" for r in references) or "true"

    def sections_on(self, table: Relation) -> list[SectionQuery]:
        return [query for query in self.plan.queries if query.relation is table]

    @contextmanager
    def as_subject(self, subject_id: str) -> Iterator[Key]:
        """The subject's row security lasts until the block ends."""
        with self.sampler.connection.transaction(force_rollback=True):
            yield self.plan.for_subject(self.sampler.connection, subject_id).subject.key

    def finding(
        self, kind: str, query: SectionQuery, message: str, column: str | None = None
    ) -> Finding:
        table = str(query.relation.name)
        return Finding(
            kind, f"Section {query.name} {message}", table, column, query.name, self.kind
        )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
