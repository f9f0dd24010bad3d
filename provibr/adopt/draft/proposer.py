"""Turns each kind's claims into one proposal for each table."""

from collections.abc import Iterator

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.columns import judge_columns
from provibr.adopt.draft.conditions import Conditions, fits_via
from provibr.adopt.draft.frameworks import is_bookkeeping
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.proposal import Condition, Place, Proposal, Rows
from provibr.adopt.draft.questions import questions
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.titles import Titles
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.histories import merged_into
from provibr.schema.references.reference import Basis, stem


class Proposer:
    def __init__(self, graph: Graph, kinds: dict[str, Ownership], conditions: Conditions) -> None:
        self._graph, self._kinds, self._conditions = graph, kinds, conditions
        self._merges = {kind: merged_into(graph, owner.root.table) for kind, owner in kinds.items()}
        self._titles = Titles(graph)
        self._questions = questions(graph, filter(self._claims, graph.tables))

    def proposals(self) -> Iterator[Proposal]:
        for table in self._graph.tables:
            if self._follows_its_parent(table):
                continue
            if claims := self._claims(table):
                yield self._linked(table, claims)
                yield from self._other_sides(table)
            else:
                yield self._unlinked(table)

    def _follows_its_parent(self, table: Relation) -> bool:
        """A child table that adds nothing is a partition in all but name."""
        return table not in self._graph.subjects and any(
            table.columns.keys() == parent.columns.keys()
            and all((table in o.sure) == (parent in o.sure) for o in self._kinds.values())
            for parent in table.parents
        )

    def _claims(self, table: Relation) -> dict[str, Claim]:
        claims = {kind: c for kind, owner in self._kinds.items() if (c := owner.best(table))}
        # A queue's `locked_by` is a process, whatever its name suggests.
        is_guessed = all(c.doubt and not c.steps[0].reference.declared for c in claims.values())
        return {} if is_guessed and is_bookkeeping(table) else claims

    def _condition(self, kind: str, step: Step) -> Condition:
        owner = self._kinds[kind]
        # Through the account's section, so that one answer about merged accounts holds for all.
        is_via = fits_via(step, to_the_key=bool(self._merges[kind]))
        is_via &= owner.best(step.parent.table) is step.parent
        return Condition(self._conditions.of_step(step), step if is_via else None)

    def _rows(self, kind: str, claim: Claim) -> Rows:
        owner = self._kinds[kind]
        conditions = [self._condition(kind, step) for step in claim.steps]
        conditions = conditions or [Condition(self._conditions.of(claim))]
        if claim.doubt:
            return Rows(conditions, f"{claim.evidence}, but {claim.doubt}", False)
        # A child table with no entry is read through its parent, so a doubtful one is kept out.
        doubtful = [
            child
            for child in claim.table.descendants()
            if not child.is_partition and child not in owner.sure and not claim.upward
        ]
        if doubtful:
            conditions = [Condition(self._conditions.without(self._conditions.of(claim), doubtful))]
        through = frozenset(claim.tables()) - {claim.table, owner.root.table}
        optional = {
            self._conditions.without(self._conditions.of_step(step), doubtful): (
                f"{step.evidence}, but {doubt}"
            )
            for step, doubt in claim.offers.items()
        }
        if claim is owner.root and (merge := self._merges[kind]):
            question = "Are accounts that were merged into theirs the same person's?"
            optional[self._conditions.of_step(Step(merge, claim))] = question
        return Rows(conditions, claim.evidence, True, through, optional)

    def _linked(self, table: Relation, claims: dict[str, Claim]) -> Proposal:
        sure = {kind: claim for kind, claim in claims.items() if not claim.doubt}
        judged = [(self._kinds[kind], claim) for kind, claim in (sure or claims).items()]
        notes = [
            f"Also for {kind}: {other.evidence}, but {other.doubt}."
            for kind in claims.keys() - sure.keys()
            for other in self._kinds[kind].unsure[table][1:4]
        ]
        references = [step.reference for claim in sure.values() for step in claim.steps]
        if any(
            reference.type_column and reference.basis is not Basis.ROWS for reference in references
        ):
            notes.append(
                "Check the type's spelling. Rows attached to the subject's rows are not in."
            )
        if table.has_row_security:
            notes.append(
                "It has row security. An export fails unless the source role bypasses it, "
                "or the subject has row_security.settings."
            )
        return Proposal(
            table,
            Place.SUBJECT if table in self._graph.subjects else Place.LINKED,
            self._title(table),
            {kind: self._rows(kind, claim) for kind, claim in claims.items()},
            judge_columns(self._graph, judged),
            sorted(notes),
        )

    def _title(self, table: Relation) -> str:
        owners = self._kinds.values()
        if any(o.root.table is table and not o.cast.is_organisation for o in owners):
            return self._titles.of_account(table)
        return self._titles.of(table, is_one=any(table in owner.selves for owner in owners))

    def _other_sides(self, table: Relation) -> Iterator[Proposal]:
        """For a table that is in by one reference, the rows that name the subject by another."""
        title = self._title(table)
        for kind, owner in self._kinds.items():
            if claim := owner.received.get(table):
                yield self._side(kind, claim, f"{title} received")
            for claim in owner.unsure.get(table, []) if table in owner.sure else []:
                reference = claim.steps[0].reference
                is_direct = reference.target in owner.selves and not claim.upward
                if is_direct and role(reference) is not Role.ACTOR and not reference.type_column:
                    yield self._side(kind, claim, f"{title} ({' '.join(stem(reference.column))})")

    def _side(self, kind: str, claim: Claim, title: str) -> Proposal:
        columns = judge_columns(self._graph, [(self._kinds[kind], claim)])
        rows, side = {kind: self._rows(kind, claim)}, claim.steps[0].reference.column
        return Proposal(claim.table, Place.LINKED, title, rows, columns, side=side)

    def _unlinked(self, table: Relation) -> Proposal:
        if is_bookkeeping(table):
            return Proposal(table, Place.BOOKKEEPING)
        owner = next(iter(self._kinds.values()))
        columns = judge_columns(self._graph, [(owner, Claim(table, ""))])
        if evidence := self._questions.get(table):
            note = f"No path leads to a subject, but {evidence}. Write rows or skip."
            return Proposal(table, Place.QUESTION, self._title(table), {}, columns, [note])
        return Proposal(table, Place.UNRELATED, self._title(table), {}, columns)
