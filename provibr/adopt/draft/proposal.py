"""What the draft proposes for each table, before it is written down."""

from dataclasses import dataclass, field
from enum import IntEnum

from provibr.adopt.draft.claims import Step
from provibr.adopt.draft.columns import Verdict
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import Reference


class Place(IntEnum):
    """Where a table goes in the draft, in this order."""

    SUBJECT = 0
    LINKED = 1
    # No path leads to it, but it may hold personal data.
    QUESTION = 2
    UNRELATED = 3
    BOOKKEEPING = 4


@dataclass(frozen=True)
class Condition:
    sql: str
    # Set if the condition may be written as `via` instead.
    step: Step | None = None


@dataclass(frozen=True)
class Rows:
    conditions: list[Condition]
    evidence: str
    is_sure: bool
    # The tables between this one and the subject's.
    through: frozenset[Relation] = frozenset()
    # Further conditions that are only suggested, with the reason why.
    optional: dict[str, str] = field(default_factory=dict)
    # The column of the subject's row that :subject stands for, in another database.
    key: str | None = None


@dataclass(frozen=True)
class Lookup:
    reference: Reference
    column: str
    doubt: str | None = None

    @property
    def to(self) -> str:
        return f"{self.reference.target.name}.{self.reference.target_columns[0]}"


@dataclass(frozen=True)
class Proposal:
    table: Relation
    place: Place = Place.LINKED
    title: str = ""
    rows: dict[str, Rows] = field(default_factory=dict)
    columns: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Set on a further section for the same table: the reference that it follows.
    side: str | None = None
    lookups: list[Lookup] = field(default_factory=list)
    attachments: tuple[str, ...] = ()

    @property
    def is_sure(self) -> bool:
        has_column = any(not verdict.doubt for verdict in self.columns)
        return has_column and any(rows.is_sure for rows in self.rows.values())

    @property
    def is_section(self) -> bool:
        """A section must list a column, so a table of nothing but secrets cannot be one."""
        return self.place <= Place.QUESTION and not all(v.is_secret for v in self.columns)
