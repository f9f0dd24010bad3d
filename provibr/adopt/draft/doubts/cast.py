"""The people in a schema, as one kind of subject sees them."""

from collections.abc import Collection
from functools import cached_property

from provibr.adopt.draft.doubts.operators import is_operation
from provibr.adopt.draft.roles import (
    Role,
    role,
)
from provibr.adopt.draft.selves import clientele
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import Reference


class Cast:
    def __init__(self, graph: Graph, selves: Collection[Relation], organisation: bool) -> None:
        self.graph, self.selves, self.is_organisation = graph, selves, organisation
        self.people = (
            graph.people - clientele(graph, selves) if organisation else graph.people | set(selves)
        )

    def person_references(self, table: Relation) -> list[Reference]:
        return [
            reference
            for reference in self.graph.references[table]
            if reference.target in self.people
            and not (reference.type_column and _is_attachment(reference))
        ]

    def others(self, reference: Reference) -> list[Reference]:
        return [
            other
            for other in self.person_references(reference.table)
            if other.column != reference.column
        ]

    @cached_property
    def personal(self) -> set[Relation]:
        """Tables whose rows belong to some person, however far away."""
        found = list(self.people)
        seen = set(found)
        for table in found:
            for reference in self.graph.incoming[table]:
                is_audit = table in self.people and role(reference) is Role.ACTOR
                is_audit |= table in self.people and is_operation(reference.table)
                if not (reference.table in seen or reference.type_column or is_audit):
                    seen.add(reference.table)
                    found.append(reference.table)
        return seen


def _is_attachment(reference: Reference) -> bool:
    """A polymorphic pair that can point at anything, and so says nothing about people."""
    return role(reference) in (Role.THING, Role.TARGET)
