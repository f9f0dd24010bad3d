"""The ways by which a table's keys lead to a subject, and which of them make a row theirs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from provibr.schema.datatypes import DataType
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.graph import Graph
from provibr.schema.references.histories import merged_into
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference, is_a_deed, stem
from provibr.schema.references.words import table_words, vocabulary

_MOST_HOPS = 4
_MOST_FROM_ONE_PARENT = 4
_CREATES = vocabulary("create created creator")
# A topic is not owned by whoever wrote its `last_post_id`.
_POINTS_OUT = vocabulary("last latest first current next previous best accepted pinned featured")

# The empty one is that of the subject's own row.
Path = tuple[Reference, ...]


@dataclass(frozen=True)
class Goal:
    """Where paths end. For an address, and in another database, `table` only stands in."""

    table: Relation
    key: str
    key_type: str
    is_address: bool = False
    # The column of `table` that the catalog says names a tenant.
    tenant: str | None = None

    @property
    def is_here(self) -> bool:
        return bool(self.table.oid)


def is_sure(reference: Reference) -> bool:
    return not (reference.doubt or reference.type_column or reference.is_array)


def can_be_followed(reference: Reference) -> bool:
    """Whether one look-up in an index gives the row that it refers to."""
    is_keyed = any({*key} <= {*reference.target_columns} for key in reference.target.unique_keys)
    return is_sure(reference) and is_keyed and not reference.as_text


def is_by_its_creator(reference: Reference) -> bool:
    return not (reference.is_editor or _CREATES.isdisjoint(stem(reference.column)))


def is_plainly_named(reference: Reference) -> bool:
    """As `user_id`, which says whose the row is more plainly than `sender_id`."""
    own = {
        *table_words(reference.target.name.name),
        noun(reference.target),
        "owner",
        *nouns.LOGIN,
        *nouns.SERVED,
    }
    return reference.is_original or {*stem(reference.column)} <= own


def names_an_owner(reference: Reference) -> bool:
    """Not someone who acted on the row, serves it, or is aimed at by it."""
    if reference.doubt or reference.is_array or reference.type_table or reference.is_editor:
        return False
    role = {*stem(reference.column)} - {noun(reference.target)}
    return not is_a_deed(reference) and role.isdisjoint(nouns.TARGET | nouns.STAFF | _POINTS_OUT)


class Paths:
    def __init__(self, graph: Graph, goal: Goal, more: list[Reference]) -> None:
        """`more` has references that the graph lacks, or of which it is less sure."""
        self.graph, self.goal = graph, goal
        self._more: dict[Relation, list[Reference]] = {}
        for reference in more:
            self._more.setdefault(reference.table, []).append(reference)
        # The references by which the catalog picks rows.
        self.chosen: set[Reference] = set()
        self._known: dict[tuple[Relation, int], list[Path]] = {}

    def references(self, table: Relation) -> list[Reference]:
        return [*self.graph.references.get(table, []), *self._more.get(table, [])]

    def link(self, new: Reference) -> Reference:
        """A reference that a condition speaks of: as it is known, unless `new` is surer."""
        pair = new.column, new.target_columns[new.columns.index(new.column)]
        for known in self.references(new.table):
            is_same = known.target is new.target and (known.column, pair) in (
                (new.column, each) for each in zip(known.columns, known.target_columns, strict=True)
            )
            if is_same and (new.doubt or not known.doubt or known.type_column or known.is_array):
                return known
        self._more.setdefault(new.table, []).append(new)
        return new

    def type_of(self, table: Relation, column: str) -> DataType:
        is_mailbox = self.goal.is_address and table is self.goal.table
        return DataType("text", False) if is_mailbox else self.graph.type_of(table, column)

    def is_goal(self, table: Relation) -> bool:
        return self.goal.table in (table, *table.ancestors())

    @cached_property
    def merge(self) -> Reference | None:
        return merged_into(self.graph, self.goal.table) if self.goal.is_here else None

    @cached_property
    def tenants(self) -> list[Reference]:
        """From the subject's row to what it shares with many, such as its shop."""
        table = self.goal.table
        references = self.graph.references.get(table, [])
        declared = [each for each in references if each.columns == (self.goal.tenant,)]
        return declared + [
            reference
            for reference in references
            if is_sure(reference)
            and reference.target is not table
            and reference.target not in self.graph.people
            and (
                noun(reference.target) in nouns.ORGANISATION
                or any({*reference.columns} < {*key} for key in table.unique_keys)
            )
        ]

    def of(self, table: Relation) -> list[Path]:
        """Shortest first. Ask only once the catalog's own references are known."""
        if self.is_goal(table):
            return [()]
        return [
            path for path in self._from(table, _MOST_HOPS) if table not in (r.target for r in path)
        ]

    def spelled(self, table: Relation, names: set[str], hops: int = _MOST_HOPS) -> Iterator[Path]:
        """The paths of which SQL with these names may speak."""
        for reference in self.references(table):
            target = reference.target
            if reference.column in names and target is self.goal.table:
                yield (reference,)
            elif (
                hops > 1
                and {reference.column, target.name.name} <= names
                and can_be_followed(reference)
                and target is not table
            ):
                yield from ((reference, *rest) for rest in self.spelled(target, names, hops - 1))

    def _from(self, table: Relation, hops: int) -> list[Path]:
        if (table, hops) not in self._known:
            self._known[table, hops] = sorted(self._walk(table, hops), key=len)
        return self._known[table, hops]

    def _walk(self, table: Relation, hops: int) -> Iterator[Path]:
        for reference in self.references(table):
            if reference.target is self.goal.table:
                yield (reference,)
            elif hops > 1 and can_be_followed(reference) and reference.target is not table:
                onward = self._own_paths(reference.target, hops - 1)
                yield from ((reference, *rest) for rest in onward)

    def _own_paths(self, table: Relation, hops: int) -> list[Path]:
        """What makes a parent somebody's: the catalog's paths, and its nearest owners."""
        paths = self._from(table, hops)
        nearest = min((len(path) for path in paths if self.owns(path)), default=0)
        chosen = [path for path in paths if self.chosen.issuperset(path)]
        near = [path for path in paths if len(path) == nearest and self.owns(path)]
        return list(dict.fromkeys(chosen + near))[: max(len(chosen), _MOST_FROM_ONE_PARENT)]

    def owns(self, path: Path) -> bool:
        """Whether the row is the subject's at the path's end, and not merely linked to them."""
        # That someone made a tag does not make them the owner of all that has it.
        is_chosen = self.chosen.issuperset(path)
        return all(self._hands_down(reference, is_chosen) for reference in path)

    def _hands_down(self, reference: Reference, is_on_chosen_path: bool) -> bool:
        target = reference.target
        if target is self.goal.table:
            is_certain = not (reference.doubt or reference.is_array)
            is_author = is_on_chosen_path and is_certain and is_by_its_creator(reference)
            return names_an_owner(reference) or is_author
        if reference in self.chosen:
            return not is_a_deed(reference)
        # A shop's owner does not own its customers' addresses.
        is_shared = noun(target) in nouns.ORGANISATION or target in self.graph.subjects
        is_shared |= any(target is tenant.target for tenant in self.tenants)
        is_of_a_person = self.goal.is_address or self.goal.table in self.graph.people
        points_out = not (_POINTS_OUT | nouns.STAFF).isdisjoint(stem(reference.column))
        return not (is_a_deed(reference) or points_out or (is_shared and is_of_a_person))
