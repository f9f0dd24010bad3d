"""The paths by which a table's rows can be given to a kind, from what the catalog has so far."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.holdings import Holdings
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.survey import Survey
from provibr.adopt.draft.ties import Ties
from provibr.catalog.model import Catalog
from provibr.schema.introspect import Relation
from provibr.schema.ownership.paths import is_sure
from provibr.schema.references.histories import merged_into
from provibr.schema.references.reference import Basis, Reference
from provibr.schema.references.ties import is_open_to_guests

_BY_ADDRESS = "anyone can give an address that is not theirs"


@dataclass(frozen=True)
class Path:
    kind: str
    column: str
    claim: Claim
    doubt: str | None
    # The doubt is a sign of another person, and not just a lack of evidence.
    is_firm: bool = False
    # It refers to the subject itself.
    is_direct: bool = False
    # Its rows are someone else's too, so they need a section of their own.
    is_side: bool = False

    @property
    def source(self) -> tuple[Relation, str]:
        """Where the reference is kept."""
        if self.claim.upward:
            return self.claim.steps[0].parent.table, self.claim.steps[0].reference.column
        return self.claim.table, self.column


class Paths:
    def __init__(self, survey: Survey, catalog: Catalog, holdings: Holdings) -> None:
        self._survey, self._catalog, self._held = survey, catalog, holdings
        self._graph, self._reader = survey.graph, survey.reader
        self.ties = Ties(survey, catalog)

    def to(self, table: Relation, kind: str) -> list[Path]:
        """Best first: one that is filled, by a key, the subject's own, and in no doubt."""
        is_guest = self._catalog.subjects[kind].address
        if is_guest and not is_open_to_guests(self._graph, table):
            return []
        paths = [*self._by_key(table, kind), *self._by_address(table, kind)]
        # Up to a row that has an owner of its own, as from a refund to its order, is no path.
        if any(not path.claim.upward for path in paths):
            paths = [path for path in paths if not (path.claim.upward and path.is_firm)]
        return sorted(paths, key=self.rank) if paths[1:] else paths

    def rank(self, path: Path) -> tuple[object, ...]:
        table, steps = path.claim.table, path.claim.steps
        filled = self._reader.filled(*path.source)
        is_guess = any(step.reference.doubt for step in steps)
        is_far = not steps or path.claim.upward
        is_optional = not table.columns[path.column].not_null
        return (
            *(path.is_side, is_guess, filled == 0, self.names_staff(path), is_far, path.is_firm),
            *(not path.is_direct, bool(path.doubt), is_optional, -(filled or 0)),
        )

    def names_staff(self, path: Path) -> bool:
        return path.is_direct and self._survey.names_staff(path.claim.steps[0].reference)

    def _by_key(self, table: Relation, kind: str) -> Iterator[Path]:
        """All the types of a polymorphic pair are one path, as are one table's ways up."""
        bundles: dict[tuple[object, ...], list[Step]] = defaultdict(list)
        guesses = [reference for reference in self._survey.by_chance if reference.table is table]
        for reference in (*self._graph.references.get(table, ()), *guesses):
            for number, parent in enumerate(self._held.parents(reference.target, kind)):
                is_guess = reference.type_column and reference.basis is not Basis.ROWS
                if self.may_descend(parent) and (parent.key or not is_guess):
                    alone = reference if reference.doubt else None
                    key = (number, reference.column, parent.holds, alone)
                    bundles[key].append(Step(reference, parent))
        for reference in self._graph.incoming[table]:
            for child in self._held.claims[reference.table, kind][:1] if is_sure(reference) else ():
                step = Step(reference, child, upward=True)
                bundles[0, reference.table, reference.target_columns].append(step)
        for (is_side, *_), steps in bundles.items():
            if steps := [step for step in steps if table not in step.parent.tables()]:
                first = steps[0]
                firm, weak = zip(*map(self._survey.doubts(kind).of, steps), strict=True)
                doubt = next(filter(None, [*firm, *weak, self._unknown(first.parent, kind)]), None)
                yield Path(
                    kind,
                    first.own[-1] if first.upward else first.reference.column,
                    Claim(table, steps=steps, holds=first.parent.holds),
                    doubt,
                    is_firm=any(firm),
                    is_direct=not first.upward and self._is_self(first.parent, kind),
                    is_side=bool(is_side),
                )

    def _is_self(self, claim: Claim, kind: str) -> bool:
        is_guest = self._catalog.subjects[kind].address
        return bool(claim.key) or (claim.table in self._survey.cast(kind).selves and not is_guest)

    def _unknown(self, parent: Claim, kind: str) -> str | None:
        """What names say of a table holds only if its parent has the rows that they suppose."""
        if parent.table in self._graph.homes:
            column = f"{parent.table.name}.{parent.key}"
            return f"no key shows that this is the main database's {column}, and nobody else's"
        is_known = self._survey.doubts(kind).is_sure(parent)
        return None if is_known else f"you chose the rows of {parent.table.name}"

    def may_descend(self, parent: Claim) -> bool:
        """Up and then down leaks, unless no two rows lead up to the same one."""
        return all(
            step.only_one or step.reference.is_unique or self._reader.is_one_to_one(step.reference)
            for step in parent.steps
            if step.upward
        )

    def _by_address(self, table: Relation, kind: str) -> Iterator[Path]:
        held = self._held.claims[table, kind]
        own = [step.reference.column for claim in held[:1] for step in claim.steps]
        for column in self.ties.columns(table, kind):
            if any(claim.sql and self.ties.compared(table, column) in claim.sql for claim in held):
                continue
            if all(not table.columns[name].not_null for name in own if name in table.columns):
                if sql := self.ties.of_unowned(table, column, kind, own):
                    yield Path(kind, column, Claim(table, sql=sql, address=column), _BY_ADDRESS)
            elif sql := self.ties.of_others(held[0], column, kind):
                claim = Claim(table, sql=sql, address=column)
                yield Path(kind, column, claim, "these rows are someone else's", is_side=True)

    def further(self, table: Relation, kind: str) -> Iterator[Path]:
        """Paths to rows that the table's sections lack. Each says where it may be followed."""
        main, *sides = self._held.claims[table, kind]
        if main.key:
            if not main.sql and (merge := merged_into(self._graph, table)):
                claim = Claim(table, steps=[Step(merge, replace(main, may_widen=False))])
                yield Path(kind, merge.column, claim, "a merged account may be someone else's")
            return
        used = {(s.reference, s.parent.section) for c in (main, *sides) for s in c.steps}
        own = tuple(dict.fromkeys(s.reference.column for s in main.steps if not s.upward))
        is_optional = not (main.upward or any(table.columns[name].not_null for name in own))
        for path in self.to(table, kind):
            steps = [s for s in path.claim.steps if (s.reference, s.parent.section) not in used]
            path = replace(path, claim=replace(path.claim, steps=steps))
            if path.claim.address:
                yield from [] if main.upward or self._is_self(main, kind) else [path]
            elif not steps or steps[0].reference.doubt or path.claim.holds != main.holds:
                continue
            elif path.is_side or path.claim.upward:
                is_used = self._reader.filled(*path.source) != 0
                yield from [path] if is_used and path.claim.upward == main.upward else []
            elif path.column in own:
                yield path
            elif path.is_direct:
                # Nobody wants to be asked, table by table, about the rows that they last edited.
                if role(first := steps[0].reference) is not Role.ACTOR and not first.type_column:
                    yield replace(path, is_side=True)
            elif is_optional:
                steps = [replace(step, unless=own) for step in steps]
                firm, weak = self._survey.doubts(kind).of(steps[0])
                yield replace(path, claim=replace(path.claim, steps=steps), doubt=firm or weak)

    def surely_further(self, table: Relation, kind: str) -> Iterator[Path]:
        """Such as a billing beside a shipping address, or another type of a polymorphic pair."""
        doubts = self._survey.doubts(kind)
        for path in self.further(table, kind):
            steps = [s for s in path.claim.steps if doubts.is_sure(Claim(table, steps=[s]))]
            if steps and not path.is_side and _is_exclusive(steps[0]):
                yield replace(path, claim=replace(path.claim, steps=steps))

    def parts(self, table: Relation, kind: str) -> Iterator[Reference]:
        """References whose rows go with the table's, as an invoice's lines do."""
        for reference in self._graph.incoming[table]:
            if reference.table is not table and not reference.type_column:
                firm, weak = self._survey.doubts(kind).of(Step(reference, Claim(table)))
                if not (firm or (weak and not self._is_only_tie(reference, kind))):
                    yield reference

    def _is_only_tie(self, reference: Reference, kind: str) -> bool:
        """By the keys alone: each row needs this reference, and no other leads to a person."""
        table, cast = reference.table, self._survey.cast(kind)
        above = {up.target for up in self._graph.references[reference.target]} - cast.people
        others = {r.target for r in self._graph.references[table] if r is not reference}
        is_required = reference.declared and table.columns[reference.column].not_null
        return is_required and (others - above - {table}).isdisjoint(cast.personal)


def _is_exclusive(step: Step) -> bool:
    """Whether a second step can bring in nobody else's rows."""
    if step.unless:
        is_optional = not step.table.columns[step.reference.column].not_null
        return is_optional and not step.reference.type_column
    return step.upward or bool(step.reference.type_column)
