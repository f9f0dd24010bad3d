"""Walks from a subject's table to every table that holds, or may hold, the subject's rows."""

from collections import defaultdict, deque

from provibr.adopt import lexicon
from provibr.adopt.draft.claims import Claim, Rulings, Step
from provibr.adopt.draft.doubts.cast import Cast
from provibr.adopt.draft.doubts.direct import Direct
from provibr.adopt.draft.doubts.downward import Downward
from provibr.adopt.draft.doubts.upward import Upward
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.selves import find_selves, is_organisation
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.people import noun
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
        self.root = Claim(table, "the subject's own row", key=key)
        self.selves = find_selves(graph, self.root, organisation)
        self.cast = Cast(graph, self.selves, organisation)
        self._downward = Downward(self.cast)
        self.sure = dict(self.selves)
        self.unsure: dict[Relation, list[Claim]] = defaultdict(list)
        # Letters to the subject, in a table that is sure by their sender.
        self.received: dict[Relation, Claim] = {}
        # Steps with only a weak doubt against them.
        self.open_steps: list[Step] = []
        # Further ways to a sure table, on which a sample can rule.
        self.further_steps: list[Step] = []
        self._walk_down(self._claim_direct())
        self._claim_further_ways()
        self._claim_parents()
        self._suggest_children()

    def best(self, table: Relation) -> Claim | None:
        return self.sure.get(table) or next(iter(self.unsure.get(table, ())), None)

    def is_ruled(self, reference: Reference) -> bool:
        return (reference, False) in self._rulings

    def _weigh(self, step: Step, firm: str | None, weak: str | None = None) -> Claim:
        claim = Claim(step.table, step.evidence, steps=[step], doubt=firm or weak)
        if firm:
            return claim
        if (ruling := self._rulings.get((step.reference, step.upward))) is None:
            self.open_steps += [step] if weak else []
        elif ruling.is_theirs:
            claim.evidence, claim.doubt = f"{step.evidence}, and {ruling.evidence}", None
        else:
            claim.doubt = ruling.evidence
        return claim

    def _record(self, claim: Claim) -> bool:
        """Whether the claim made its table sure."""
        known = self.sure.get(claim.table)
        if not (known or claim.doubt):
            self.sure[claim.table] = claim
            return True
        if known and not claim.doubt and _is_an_alternative(claim.steps[0], known):
            known.steps += claim.steps
            known.evidence += f"; {claim.evidence}"
        else:
            claim.doubt = claim.doubt or "it is a second way to the table"
            self.unsure[claim.table].append(claim)
        return False

    def _claim_direct(self) -> list[Claim]:
        doubts, claims = Direct(self.cast), []
        references = [
            reference for table in self.selves for reference in self._graph.incoming[table]
        ]
        references.sort(key=lambda reference: (list(Role).index(role(reference)), reference.basis))
        for reference in sorted(references, key=doubts.is_received):
            if reference.table in self.selves:
                continue
            step = Step(reference, self.selves[reference.target])
            claim = self._weigh(step, doubts.firm(reference), doubts.weak(reference))
            is_second = reference.table in self.sure and reference.table not in self.received
            if is_second and not claim.doubt and doubts.is_received(reference):
                self.received[reference.table] = claim
            elif self._record(claim):
                claims.append(claim)
        return claims

    def _walk_down(self, claims: list[Claim]) -> None:
        """Follows a reference only when none of a better basis is left, however long."""
        doubts = self._downward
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
            firm = doubts.firm(step.reference)
            if step.parent.hops >= MAX_HOPS:
                firm = firm or f"it is more than {MAX_HOPS} references from the subject"
            if self._record(claim := self._weigh(step, firm, doubts.weak(step.reference))):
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
                firm = self._downward.firm(reference, beside=first)
                self.further_steps += [] if firm else [step]
                weak = None if reference.is_unique else "such a row may be someone else's"
                if doubt := self._weigh(step, firm, weak).doubt:
                    claim.offers[step] = doubt
                else:
                    claim.steps.append(step)
                    claim.evidence += f"; where that is empty, {step.evidence}"

    def _claim_parents(self) -> None:
        """Comes after the walk, so that it never goes down from a row that others may share."""
        doubts = Upward(self.cast)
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
                if step.table in self.sure and not _is_an_alternative(step, self.sure[step.table]):
                    continue
                claim = self._weigh(step, doubts.firm(reference), doubts.weak(reference))
                # Nobody wants to be asked whether a product is the buyer's.
                is_likely = (
                    table in self.selves or noun(reference.target) in lexicon.USED_BY_A_PERSON
                )
                if is_likely or not claim.doubt:
                    self._record(claim)

    def _unlikeliness(self, reference: Reference) -> tuple[bool, bool, bool]:
        """Last comes a way that rows refute, then a guessed type, then one that rows may lack."""
        return (
            self.is_ruled(reference),
            reference.basis is Basis.NAME and role(reference) is Role.THING,
            _is_optional(reference) and reference.target not in self.selves,
        )

    def _suggest_children(self) -> None:
        """Whoever accepts a suggested table wants to be asked about its parts too."""
        for claims in self.unsure.values():
            claims.sort(key=lambda claim: self._unlikeliness(claim.steps[0].reference))
        parents = [found[0] for table, found in self.unsure.items() if table not in self.sure]
        for parent in parents:
            references = [] if parent.upward else self._graph.incoming[parent.table]
            for reference in sorted(references, key=lambda reference: reference.basis):
                if not self.best(reference.table):
                    doubt = f"{parent.table.name} is itself only suggested"
                    parents.append(self._weigh(Step(reference, parent), doubt))
                    self._record(parents[-1])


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
