"""Why rows that lead to the subject may still not be theirs. Each rule gives its evidence.

A firm doubt is a sign of another person. A weak one only says that the names are not enough, so a
sample of rows can lift it.
"""

from functools import cache, cached_property
from heapq import heappop, heappush
from itertools import count

from provibr.adopt.draft.cast import Cast
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.doubts import direct, indirect
from provibr.adopt.draft.doubts.rows import Rulings
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.sample.addresses import Addresses
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import Basis, Reference

# Beyond this, nobody could review the way to a table.
_MOST_HOPS = 8

# The firm one and the weak one.
Doubt = tuple[str | None, str | None]


class Doubts:
    def __init__(self, cast: Cast, addresses: Addresses) -> None:
        self._cast, self._addresses = cast, addresses
        self._by_name = cache(self._named)

    def of(self, step: Step) -> Doubt:
        reference, known = step.reference, self._cast.selves.get(step.table)
        if known and any(each.reference is reference for each in known.steps):
            return None, None
        firm, weak = self._by_name(reference, step.upward, step.unless[:1])
        # In another database, no row leads to the subjects' table.
        if firm or not self._cast.root.table.oid:
            return firm, weak
        if firm := self._rulings.against(step):
            return firm, None
        is_lifted = weak and self.is_sure(step.parent) and self._rulings.bear_out(step)
        return None, None if is_lifted else weak

    def is_sure(self, claim: Claim) -> bool:
        """Whether some way from these rows to the subject is in no doubt at any step."""
        return bool(claim.key) or any(
            not any(self.of(step)) and self.is_sure(step.parent) for step in claim.steps
        )

    def _named(self, reference: Reference, upward: bool, unless: tuple[str, ...]) -> Doubt:
        cast = self._cast
        if reference.doubt:
            return reference.doubt, None
        if upward:
            return indirect.against_parent(cast, reference), indirect.sharing(cast, reference)
        if reference.target in cast.selves:
            return direct.firm(cast, reference), direct.weak(cast, reference)
        if unless:
            weak = None if reference.is_unique else f"a row with no {unless[0]} may be anyone's"
            return indirect.firm(cast, reference, *unless), weak
        return indirect.firm(cast, reference), indirect.weak(cast, reference)

    @cached_property
    def _rulings(self) -> Rulings:
        return Rulings(self._addresses, self._cast, self.ways)

    @cached_property
    def ways(self) -> dict[Relation, Claim]:
        """The best way down to each table that no name speaks firmly against, parents first.

        One only, as a second brings other people's rows. A better basis beats a shorter way.
        """
        selves, found, turn = self._cast.selves, dict(self._cast.selves), count()
        waiting: list[tuple[tuple[int, ...], Step]] = []

        def enqueue(parent: Claim) -> None:
            is_far = parent.table not in selves
            for each in self._cast.graph.incoming[parent.table]:
                firm, weak = self._by_name(each, False, ())
                if not (firm or (is_far and each.type_column and each.basis is not Basis.ROWS)):
                    part = 0 if is_far else list(Role).index(role(each))
                    rank = (bool(weak), is_far, part, each.basis, next(turn))
                    heappush(waiting, (rank, Step(each, parent)))

        for claim in selves.values():
            enqueue(claim)
        while waiting:
            _, step = heappop(waiting)
            if step.table not in found and step.parent.hops < _MOST_HOPS:
                enqueue(found.setdefault(step.table, Claim(step.table, steps=[step])))
        return found
