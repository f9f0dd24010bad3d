"""The people in a schema, as one kind of subject sees them."""

from collections.abc import Collection
from functools import cached_property

from provibr.adopt.draft.doubts.operators import is_operation
from provibr.adopt.draft.roles import (
    Role,
    role,
)
from provibr.adopt.draft.selves import clientele
from provibr.source.introspect import Relation
from provibr.source.links.graph import Graph
from provibr.source.links.link import Link


class Cast:
    def __init__(self, graph: Graph, selves: Collection[Relation], organisation: bool) -> None:
        self.graph, self.selves, self.is_organisation = graph, selves, organisation
        self.people = (
            graph.people - clientele(graph, selves) if organisation else graph.people | set(selves)
        )

    def person_links(self, table: Relation) -> list[Link]:
        return [
            link
            for link in self.graph.links[table]
            if link.target in self.people and not (link.type_column and _is_attachment(link))
        ]

    def others(self, link: Link) -> list[Link]:
        return [other for other in self.person_links(link.table) if other.column != link.column]

    @cached_property
    def personal(self) -> set[Relation]:
        """Tables whose rows belong to some person, however far away."""
        found = list(self.people)
        seen = set(found)
        for table in found:
            for link in self.graph.incoming[table]:
                is_audit = table in self.people and role(link) is Role.ACTOR
                is_audit |= table in self.people and is_operation(link.table)
                if not (link.table in seen or link.type_column or is_audit):
                    seen.add(link.table)
                    found.append(link.table)
        return seen


def _is_attachment(link: Link) -> bool:
    """A polymorphic pair that can point at anything, and so says nothing about people."""
    return role(link) in (Role.THING, Role.TARGET)
