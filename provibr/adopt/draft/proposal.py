"""What the draft proposes for each table, before it is written down."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from provibr.adopt.draft.columns import Verdict, judge_columns
from provibr.adopt.draft.conditions import Claim, Conditions
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.roles import Role, role
from provibr.source.introspect import Relation
from provibr.source.links.graph import Graph


@dataclass(frozen=True)
class Rows:
    condition: str
    evidence: str
    is_sure: bool
    # The tables that the condition passes through, with their own conditions.
    through: dict[Relation, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Proposal:
    """With no `rows`, nothing links the table to a subject."""

    table: Relation
    rows: dict[str, Rows] = field(default_factory=dict)
    columns: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Set on a further section for the same table: the link that it follows.
    side: str | None = None

    @property
    def is_sure(self) -> bool:
        has_column = any(not verdict.doubt for verdict in self.columns)
        return has_column and any(rows.is_sure for rows in self.rows.values())


class Proposer:
    def __init__(self, graph: Graph, kinds: dict[str, Ownership], conditions: Conditions) -> None:
        self._graph, self._kinds, self._conditions = graph, kinds, conditions

    def proposals(self) -> Iterator[Proposal]:
        for table in self._graph.tables:
            if not self._follows_its_parent(table):
                yield self._propose(table)
                yield from self._other_sides(table)

    def _follows_its_parent(self, table: Relation) -> bool:
        """An heir that adds nothing is a partition in all but name."""
        is_subject = any(next(iter(owner.selves)) is table for owner in self._kinds.values())
        return not is_subject and any(
            table.columns.keys() == parent.columns.keys()
            and all((table in o.sure) == (parent in o.sure) for o in self._kinds.values())
            for parent in table.parents
        )

    def _claims(self, table: Relation) -> dict[str, Claim]:
        claims = {}
        for kind, owner in self._kinds.items():
            if table in owner.sure:
                claims[kind] = owner.sure[table]
            elif owner.unsure.get(table):
                claims[kind] = owner.unsure[table][0]
        return claims

    def _rows(self, kind: str, claim: Claim) -> Rows:
        condition = self._conditions.of(claim)
        if claim.doubt:
            return Rows(condition, f"{claim.evidence}, but {claim.doubt}", False)
        # An heir with no entry is read through its parent, so a doubtful one has to be kept out.
        doubtful_heirs = [
            heir
            for heir in claim.table.descendants()
            if not heir.is_partition and heir not in self._kinds[kind].sure and not claim.upward
        ]
        through = {step.table: self._conditions.of(step) for step in list(claim.path())[1:-1]}
        condition = self._conditions.without(condition, doubtful_heirs)
        return Rows(condition, claim.evidence, True, through)

    def _propose(self, table: Relation) -> Proposal:
        claims = self._claims(table)
        if not claims:
            return Proposal(table, notes=[self._why_unlinked(table)])
        sure = {kind: claim for kind, claim in claims.items() if not claim.doubt}
        judged = [(self._kinds[kind], claim) for kind, claim in (sure or claims).items()]
        notes = [
            f"Also for {kind}: {other.evidence}, but {other.doubt}."
            for kind in claims.keys() - sure.keys()
            for other in self._kinds[kind].unsure[table][1:4]
        ]
        if any(link.type_column for claim in sure.values() for link in claim.links):
            notes.append(
                "Check the type's spelling. Rows attached to the subject's rows are not in."
            )
        if table.has_row_security:
            notes.append(
                "It has row security. An export fails unless the source role bypasses it, "
                "or the subject has row_security.settings."
            )
        rows = {kind: self._rows(kind, claim) for kind, claim in claims.items()}
        return Proposal(table, rows, judge_columns(self._graph, judged), sorted(notes))

    def _other_sides(self, table: Relation) -> Iterator[Proposal]:
        """For a table that is in by one link, the rows that name the subject by another."""
        for kind, owner in self._kinds.items():
            if table not in owner.sure:
                continue
            for claim in owner.unsure.get(table, []):
                link = claim.links[0]
                is_direct = link.target in owner.selves and not claim.upward
                if is_direct and role(link) is not Role.ACTOR and not link.type_column:
                    columns = judge_columns(self._graph, [(owner, claim)])
                    yield Proposal(table, {kind: self._rows(kind, claim)}, columns, [], link.column)

    def _why_unlinked(self, table: Relation) -> str:
        targets = dict.fromkeys(
            str(link.target.name) for link in self._graph.links[table] if not link.type_column
        )
        refers = f" It refers to {', '.join(list(targets)[:5])}." if targets else ""
        return f"No link to rows that are surely a subject's.{refers}"
