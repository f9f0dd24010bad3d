"""Walks from a subject's table to every table that surely holds the subject's rows."""

from collections import deque

from provibr.adopt.draft.claims import Claim, Rulings, Step
from provibr.adopt.draft.doubts.cast import Cast
from provibr.adopt.draft.doubts.direct import Direct
from provibr.adopt.draft.doubts.downward import Downward
from provibr.adopt.draft.doubts.upward import Upward
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.selves import find_selves, is_organisation
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import Basis, Reference

# Beyond this, nobody could review the way to a table.
MAX_HOPS = 8


class Ownership:
    """`sure` has one way to each row, never a second: a second brings other people's rows."""

    def __init__(
        self, graph: Graph, kind: str, table: Relation, key: str, rulings: Rulings | None = None
    ) -> None:
        self._graph, self._rulings = graph, rulings or {}
        organisation = is_organisation(graph, kind, table)
        self.root = Claim(table, key)
        self.selves = find_selves(graph, self.root, organisation)
        self.cast = Cast(graph, self.selves, organisation)
        self._direct, self._downward = Direct(self.cast), Downward(self.cast)
        self._upward = Upward(self.cast)
        self.sure = dict(self.selves)
        self._doubted: dict[Relation, Claim] = {}
        # Steps with only a weak doubt against them.
        self.open_steps: list[Step] = []
        # Further ways to a sure table, on which a sample can rule.
        self.further_steps: list[Step] = []
        self._walk_down(self._claim_direct())
        self._claim_further_ways()
        self._claim_parents()

    def best(self, table: Relation) -> Claim | None:
        return self.sure.get(table) or self._doubted.get(table)

    def is_ruled(self, reference: Reference) -> bool:
        return (reference, False) in self._rulings

    def refutation(self, reference: Reference) -> str | None:
        return self._rulings.get((reference, False))

    def doubts(self, step: Step) -> tuple[str | None, str | None]:
        """The firm and the weak doubt about a step. A ruling settles the weak one."""
        reference, known = step.reference, self.sure.get(step.table)
        if known and any((s.reference, s.upward) == (reference, step.upward) for s in known.steps):
            return None, None
        is_direct = reference.target in self.selves
        rules = self._upward if step.upward else self._direct if is_direct else self._downward
        if (reference, step.upward) in self._rulings:
            return rules.firm(reference) or self._rulings[reference, step.upward], None
        return rules.firm(reference), rules.weak(reference)

    def is_only_tie(self, reference: Reference) -> bool:
        """By the keys alone: each row needs this reference, and no other leads to a person."""
        table, parent = reference.table, reference.target
        above = {up.target for up in self._graph.references[parent]} - self.cast.people
        others = {r.target for r in self._graph.references[table] if r is not reference}
        is_required = reference.declared and table.columns[reference.column].not_null
        return is_required and (others - above - {table}).isdisjoint(self.cast.personal)

    def _record(self, step: Step, firm: str | None, weak: str | None) -> Claim | None:
        """The claim, if the step makes its table sure."""
        claim, known = Claim(step.table, steps=[step]), self.sure.get(step.table)
        if firm or weak:
            self.open_steps += [] if firm else [step]
            self._doubted.setdefault(step.table, claim)
        elif not known:
            return self.sure.setdefault(step.table, claim)
        elif _is_an_alternative(step, known):
            known.steps.append(step)
        return None

    def _claim_direct(self) -> list[Claim]:
        references = [r for table in self.selves for r in self._graph.incoming[table]]
        references.sort(key=lambda reference: (list(Role).index(role(reference)), reference.basis))
        steps = [Step(r, self.selves[r.target]) for r in references if r.table not in self.selves]
        return [claim for step in steps if (claim := self._record(step, *self.doubts(step)))]

    def _walk_down(self, claims: list[Claim]) -> None:
        """Follows a reference only when none of a better basis is left, however long."""
        waiting: dict[Basis, deque[Step]] = {basis: deque() for basis in Basis}

        def enqueue(parent: Claim) -> None:
            for reference in self._graph.incoming[parent.table]:
                if not reference.type_column or reference.basis is Basis.ROWS:
                    waiting[reference.basis].append(Step(reference, parent))

        for parent in claims:
            enqueue(parent)
        while queue := next(filter(None, waiting.values()), None):
            step = queue.popleft()
            if step.table in self.sure and not _is_an_alternative(step, self.sure[step.table]):
                continue
            if step.parent.hops < MAX_HOPS and (claim := self._record(step, *self.doubts(step))):
                enqueue(claim)

    def _claim_further_ways(self) -> None:
        """An address may be an account's or an order's, and have a column for each."""
        for table, claim in self.sure.items():
            if table in self.selves or not _is_optional(first := claim.steps[0].reference):
                continue
            for reference in filter(_is_optional, self._graph.references[table]):
                parent = self.sure.get(reference.target)
                taken = tuple(step.reference.column for step in claim.steps)
                if not parent or parent.table in self.selves or reference.column in taken:
                    continue
                if table in parent.tables():
                    continue
                step = Step(reference, parent, unless=taken)
                if not self._downward.firm(reference, beside=first):
                    self.further_steps.append(step)
                    is_shown = reference.is_unique or self.is_ruled(reference)
                    if is_shown and not self.refutation(reference):
                        claim.steps.append(step)

    def _claim_parents(self) -> None:
        """Comes after the walk, so that it never goes down from a row that others may share."""
        for table, child in list(self.sure.items()):
            for reference in self._graph.references[table]:
                if (
                    reference.type_column
                    or reference.is_array
                    or reference.target not in self._graph.references
                ):
                    continue
                is_person = reference.target in self.cast.people and len(reference.columns) == 1
                step = Step(
                    reference, child, upward=True, only_one=is_person and table in self.selves
                )
                if step.table not in self.sure or _is_an_alternative(step, self.sure[step.table]):
                    self._record(step, *self.doubts(step))


def _is_optional(reference: Reference) -> bool:
    is_plain = not (reference.type_column or reference.doubt)
    return is_plain and not reference.table.columns[reference.column].not_null


def _is_an_alternative(step: Step, known: Claim) -> bool:
    """A second step that can bring in nobody else's rows."""
    if not known.steps or step.table in step.parent.tables():
        return False
    first = known.steps[0]
    if step.upward:
        # A billing and a shipping address are both the subject's.
        return first.upward and not first.only_one and not step.only_one
    # Each row of a polymorphic pair has only one of the types.
    return (
        bool(step.reference.type_column and first.reference.type_column) and step.own == first.own
    )
