"""What the rows say of whose they are, where the names leave it open or mislead."""

from provibr.adopt import lexicon
from provibr.adopt.draft.cast import Cast
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.doubts.indirect import against_parent
from provibr.adopt.draft.sample.addresses import Addresses
from provibr.adopt.sampling import column_sql
from provibr.schema.introspect import Relation
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference

# With fewer, it may be chance that no two subjects bought the same product.
_ENOUGH_SUBJECTS = 3
_ENOUGH_ROWS = 5


class Rulings:
    def __init__(self, addresses: Addresses, cast: Cast, ways: dict[Relation, Claim]) -> None:
        self._addresses, self._reader = addresses, addresses.reader
        self._cast, self._ways = cast, ways

    def against(self, step: Step) -> str | None:
        if step.unless and any(a and b and a != b for a, b in self._with_the_first(step)):
            return "in some sampled rows the two ways lead to different subjects"
        if step.upward or step.reference.target not in self._cast.selves:
            return None
        step = Step(step.reference, self._cast.selves[step.reference.target])
        for other in self._cast.graph.references[step.table]:
            if other.target is not step.table and self._names_staff(step, other):
                whose = f"many other subjects' rows of {other.target.name}"
                return f"it names a few people, as if staff, on {whose}"
        return None

    def bear_out(self, step: Step) -> bool:
        if step.unless:
            alone = {other for first, other in self._with_the_first(step) if other and not first}
            return len(alone) >= _ENOUGH_SUBJECTS
        return self._is_unshared(step.reference) if step.upward else self._belongs(step)

    def _with_the_first(self, step: Step) -> list[tuple[str | None, ...]]:
        """In each row, the subject by the table's first way, and by this further one."""
        first, row = self._ways.get(step.table, Claim(step.table)), step.table.name.sql
        owners = self._reader.owner(first, row), self._reader.owner_by(step, row)
        return self._reader.recall(step.table, *owners)

    def _compare(self, step: Step, other: Reference) -> list[tuple[str | None, ...]]:
        """The subject that each reference leads to. Neither, in a row where `other` is empty."""
        if not (parent := self._ways.get(other.target)):
            return []
        row, filled = step.table.name.sql, f"{column_sql(step.table, other.column)} IS NOT NULL"
        owners = (self._reader.owner_by(way, row) for way in (step, Step(other, parent)))
        values = (f"CASE WHEN {filled} THEN {owner} END" for owner in owners)
        return self._reader.recall(step.table, *values)

    def _compare_addresses(self, step: Step, other: Reference) -> list[tuple[str | None, ...]]:
        """The address of whom a row names, and that in the row which it hangs on."""
        column_of, row = self._addresses.column_of, step.table.name.sql
        own = other.target in self._cast.graph.references and column_of(self._cast.root.table)
        if not (own and (theirs := column_of(other.target))):
            return []
        steps = ((step, own), (Step(other, Claim(other.target, theirs)), theirs))
        owners = (f"lower({self._reader.owner_by(s, row, column)})" for s, column in steps)
        return self._reader.recall(step.table, *owners)

    def _names_staff(self, step: Step, other: Reference) -> bool:
        """A few people who are on many other people's rows, and have none, work there."""
        if other.target in self._cast.people or other.target in self._cast.selves:
            return False
        pairs = [*filter(all, self._compare(step, other))]
        pairs = pairs or [*filter(all, self._compare_addresses(step, other))]
        apart = [(mine, theirs) for mine, theirs in pairs if mine != theirs]
        few, many = {mine for mine, _ in apart}, {theirs for _, theirs in apart}
        is_common = 3 * len(apart) >= len(pairs)
        return is_common and len(many - few) >= max(_ENOUGH_SUBJECTS, 2 * len(few))

    def _belongs(self, step: Step) -> bool:
        """Whether a row is the subject's whom the step leads to, and nobody else's."""
        table, cast, reader = step.table, self._cast, self._reader
        subjects = {key for (key,) in reader.recall(table, reader.owner_by(step, table.name.sql))}
        if len(subjects := subjects - {None}) < 2 or self._addresses.lists_strangers(cast, step):
            return False
        # The table's other references that could make a row someone's.
        beside = [
            other
            for other in cast.graph.references[table]
            if other.column != step.reference.column and other.target is not table
            if other.target in cast.personal
        ]
        if not all(other.target in cast.people or self._agrees(step, other) for other in beside):
            return False
        if step.parent.table not in cast.selves:
            return reader.filled(table, step.reference.column) == 1
        # Staff are few. Those who are served are many.
        possible = min(len(reader.recall(each, "1")) for each in (table, cast.root.table))
        rivals = [reader.spread(other)[1] for other in beside if other.target in cast.people]
        return len(subjects) >= max([possible / 4, *(2 * rival for rival in rivals)])

    def _agrees(self, step: Step, other: Reference) -> bool:
        rows = [] if other.type_column or other.is_array else self._compare(step, other)
        # No row at all means that the query failed.
        return bool(rows) and all(mine == theirs for mine, theirs in rows if mine is not None)

    def _is_unshared(self, reference: Reference) -> bool:
        """Whether it leads to rows which one subject has alone, by any reference to them."""
        table, reader = reference.target, self._reader
        owners = {
            each: reader.owner(self._ways[each.table], each.table.name.sql)
            for each in self._cast.graph.incoming[table]
            if each.table in self._ways and not (each.doubt or each.type_column or each.is_array)
            if not against_parent(self._cast, each)
        }
        if reference not in owners or not reader.filled(reference.table, reference.column):
            return False
        if any(r.as_text or r.target_columns != reference.target_columns[:1] for r in owners):
            return False
        usage = reader.sampler.usage(owners)
        if usage.shared or usage.is_cut:
            return False
        if noun(table) in lexicon.USED_BY_A_PERSON:
            return usage.owners > 1
        # Most of a list of products is on nobody's order. An address exists for its order.
        is_used_up = usage.used >= max(_ENOUGH_ROWS, 0.8 * usage.rows)
        return is_used_up and usage.owners >= _ENOUGH_SUBJECTS
