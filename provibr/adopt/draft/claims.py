"""The way from a table to a subject, with the evidence for it and against it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from provibr.schema.introspect import Relation
from provibr.schema.references.reference import Reference


@dataclass(frozen=True, eq=False)
class Step:
    """A reference between a table and the one that is a step nearer to the subject."""

    reference: Reference
    parent: "Claim"
    # The parent's rows refer to the table's, as an order does to its address.
    upward: bool = False
    # No constraint says that the reference is one to one, so the SQL fails where it is not.
    only_one: bool = False
    # A further way counts only in rows where these columns, of the earlier ways, are empty.
    unless: tuple[str, ...] = ()

    @property
    def table(self) -> Relation:
        return self.reference.target if self.upward else self.reference.table

    @property
    def own(self) -> tuple[str, ...]:
        return self.reference.target_columns if self.upward else self.reference.columns

    @property
    def theirs(self) -> tuple[str, ...]:
        return self.reference.columns if self.upward else self.reference.target_columns

    @property
    def holds_the_key(self) -> bool:
        return self.theirs == (self.parent.key,)


@dataclass(eq=False)
class Claim:
    """Rows of `table` that are the subject's, or that may be."""

    table: Relation
    # The subject's own table has a key. Any other has steps, and a row needs only one of them.
    key: str | None = None
    steps: list[Step] = field(default_factory=list)
    # The condition, where the steps do not tell all of it.
    sql: str | None = None
    # The column whose e-mail address alone gives them the rows.
    address: str | None = None
    # The section that has these rows.
    section: str | None = None
    # In another database: the column of the subject's row that :subject stands for.
    holds: str | None = None
    # Accounts that were merged into the subject's may join it.
    may_widen: bool = False

    @property
    def upward(self) -> bool:
        return any(step.upward for step in self.steps)

    @property
    def hops(self) -> int:
        return 1 + self.steps[0].parent.hops if self.steps else 0

    def tables(self) -> Iterator[Relation]:
        """This table, and all that its steps pass through."""
        yield self.table
        for step in self.steps:
            yield from step.parent.tables()
