"""Decides by the rows whose they are, where the names leave it open or mislead."""

from collections import defaultdict
from collections.abc import Iterator

from provibr.adopt import lexicon
from provibr.adopt.audit.scope import SECTION_ROWS, TABLE_ROWS
from provibr.adopt.draft.claims import Claim, Rulings, Step
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.sample.addresses import Addresses
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.sampling import column_sql
from provibr.catalog.names import quote
from provibr.schema.introspect import Relation
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference

# With fewer, it may be chance that no two subjects bought the same product.
_ENOUGH_SUBJECTS = 3
_ENOUGH_ROWS = 5


def rule(reader: Reader, addresses: Addresses, owner: Ownership) -> Rulings:
    judge = _Judge(reader, addresses, owner)
    rulings: Rulings = {(reference, False): why for reference, why in judge.staff_references()}
    if rulings:
        # Nothing is built on a table until it is known to be the subject's.
        return rulings
    for step in owner.further_steps:
        if not owner.is_ruled(step.reference):
            rulings |= judge.further(step)
    parents: dict[Relation, list[Step]] = defaultdict(list)
    for step in owner.open_steps:
        if step.upward:
            parents[step.table].append(step)
        elif step.table not in owner.sure and judge.belongs(step):
            rulings[step.reference, False] = None
    for steps in parents.values():
        rulings |= {(step.reference, True): None for step in judge.unshared(steps)}
    return rulings


class _Judge:
    def __init__(self, reader: Reader, addresses: Addresses, owner: Ownership) -> None:
        self._reader, self._addresses, self._owner = reader, addresses, owner

    def _beside(self, step: Step) -> list[Reference]:
        """The table's other references that could make a row someone's."""
        return [
            reference
            for reference in self._reader.graph.references[step.table]
            if reference.column != step.reference.column and reference.target is not step.table
            if reference.target in self._owner.cast.personal
        ]

    def _compare(self, step: Step, other: Reference, parent: Claim) -> list[tuple[str | None, ...]]:
        """The subject that each reference leads to. Neither, in a row where `other` is empty."""
        row = step.table.name.sql
        filled = f"{column_sql(step.table, other.column)} IS NOT NULL"
        owners = [self._reader.owner_by(way, row) for way in (step, Step(other, parent))]
        return self._reader.scan(step.table, [f"CASE WHEN {filled} THEN {o} END" for o in owners])

    def staff_references(self) -> Iterator[tuple[Reference, str]]:
        """A few people who are on many other people's rows, and have none, work there."""
        owner = self._owner
        for table, claim in owner.sure.items():
            if table in owner.selves or claim.upward:
                continue
            step = claim.steps[0]
            is_direct = step.parent.table in owner.selves
            for other in self._reader.graph.references[table] if is_direct else ():
                pairs = [pair for pair in self._owners(step, other) if all(pair)]
                apart = [(mine, theirs) for mine, theirs in pairs if mine != theirs]
                few, many = {mine for mine, _ in apart}, {theirs for _, theirs in apart}
                is_common = 3 * len(apart) >= len(pairs)
                if is_common and len(many - few) >= max(_ENOUGH_SUBJECTS, 2 * len(few)):
                    whose = f"many other subjects' rows of {other.target.name}"
                    yield step.reference, f"it names a few people, as if staff, on {whose}"
                    break

    def _owners(self, step: Step, other: Reference) -> list[tuple[str | None, ...]]:
        """Whom a row names, and whose the row is that it hangs on: by a key, or else by address."""
        owner, row, column_of = self._owner, step.table.name.sql, self._addresses.column_of
        if other.target in (step.table, *owner.selves):
            return []
        if parent := owner.sure.get(other.target):
            return [] if parent.upward else self._compare(step, other, parent)
        own = other.target in self._reader.graph.references and column_of(owner.root.table)
        if not (own and (theirs := column_of(other.target))) or other.target in owner.cast.people:
            return []
        steps = ((step, own), (Step(other, Claim(other.target, theirs)), theirs))
        return self._reader.scan(
            step.table, [f"lower({self._reader.owner_by(s, row, column)})" for s, column in steps]
        )

    def further(self, step: Step) -> Rulings:
        """On a further way to a table. Where a row has both ways, they must agree."""
        row, first = step.table.name.sql, self._owner.sure[step.table].steps[0]
        pairs = self._reader.scan(
            step.table, [self._reader.owner_by(s, row) for s in (first, step)]
        )
        if any(one and other and one != other for one, other in pairs):
            why = "in some sampled rows the two ways lead to different subjects"
            return {(step.reference, False): why}
        alone = {other for one, other in pairs if other and not one}
        return {(step.reference, False): None} if len(alone) >= _ENOUGH_SUBJECTS else {}

    def belongs(self, step: Step) -> bool:
        """Whether a row is the subject's whom the step leads to, and nobody else's."""
        table, owner = step.table, self._owner
        is_direct = step.parent.table in owner.selves
        people = [
            reference for reference in self._beside(step) if reference.target in owner.cast.people
        ]
        columns = [
            column_sql(table, reference.column) + "::text"
            for reference in (step.reference, *people)
        ]
        rows = self._reader.scan(table, [self._reader.owner_by(step, table.name.sql), *columns])
        subjects = {row[0] for row in rows} - {None}
        if len(subjects) < 2 or self._addresses.lists_strangers(owner, step):
            return False
        if not all(
            self._agrees(step, reference)
            for reference in self._beside(step)
            if reference not in people
        ):
            return False
        if not is_direct:
            return all(row[1] is not None for row in rows)
        # Staff are few. Those who are served are many.
        root = owner.root.table
        possible = min(len(rows), len(self._reader.scan(root, ["true"])))
        rivals = [len({row[2 + number] for row in rows} - {None}) for number in range(len(people))]
        return len(subjects) >= max([possible / 4, *(2 * rival for rival in rivals)])

    def _agrees(self, step: Step, other: Reference) -> bool:
        parent = self._owner.best(other.target)
        if parent is None or other.type_column or other.is_array:
            return False
        if parent.upward and parent.table not in self._owner.selves:
            return parent.steps[0].parent.table is step.table
        rows = self._compare(step, other, parent)
        # No row at all means that the query failed.
        return bool(rows) and all(mine == theirs for mine, theirs in rows if mine is not None)

    def unshared(self, steps: list[Step]) -> list[Step]:
        """Those of the steps to one table that lead to rows which one subject has alone."""
        table, key = steps[0].table, steps[0].own
        if len(key) > 1 or any(step.own != key or step.reference.as_text for step in steps):
            return []
        # The oldest rows have had the most time to be shared.
        column = quote(key[0])
        oldest = f"SELECT {column} FROM {table.name.sql} ORDER BY {column} LIMIT {SECTION_ROWS}"
        keys = self._reader.sampler.rows(str(table.name), oldest)
        users: dict[str, set[str]] = defaultdict(set)
        used = []
        for step in steps:
            child = step.parent.table
            refers = column_sql(child, step.theirs[0])
            statement = (
                f"SELECT {refers}::text, {self._reader.owner(step.parent, child.name.sql)}"
                f" FROM {child.name.sql} WHERE {refers} IN ({oldest}) LIMIT {TABLE_ROWS}"
            )
            rows = self._reader.sampler.rows(str(child.name), statement)
            if rows is None or len(rows) == TABLE_ROWS:
                return []
            used += [step] if rows else []
            for value, subject in rows:
                users[value] |= {subject} - {None}
        if not keys or any(len(subjects) > 1 for subjects in users.values()):
            return []
        subjects = len(set().union(*users.values()))
        if noun(table) in lexicon.USED_BY_A_PERSON:
            return used if subjects > 1 else []
        # Most of a list of products is on nobody's order. An address exists for its order.
        is_used_up = len(users) >= max(_ENOUGH_ROWS, 0.8 * len(keys))
        return used if is_used_up and subjects >= _ENOUGH_SUBJECTS else []
