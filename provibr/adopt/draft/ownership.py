"""Walks from a subject's table to every table that holds, or may hold, the subject's rows."""

from collections import defaultdict
from dataclasses import replace

from provibr.adopt.draft.conditions import Claim
from provibr.adopt.draft.doubts import Doubts
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.selves import find_selves, is_organisation
from provibr.source.introspect import Relation
from provibr.source.links.graph import Graph, Link

# Each hop nests a subquery. Beyond this, nobody could review the condition.
MAX_HOPS = 8


class Ownership:
    """`sure` has one way to each table, never a second: a second brings other people's rows."""

    def __init__(self, graph: Graph, kind: str, table: Relation, key: str) -> None:
        self._graph = graph
        self.is_organisation = is_organisation(graph, kind, table)
        root = Claim(table, "the subject's own row", key=key)
        self.selves = find_selves(graph, root, self.is_organisation)
        self.doubts = Doubts(graph, self.selves, self.is_organisation)
        self.sure = dict(self.selves)
        self.unsure: dict[Relation, list[Claim]] = defaultdict(list)
        self._walk_down(self._claim_direct())
        self._claim_parents()

    def _weigh(self, link: Link, parent: Claim, doubt: str | None) -> Claim | None:
        claim = Claim(link.table, link.evidence, links=(link,), parent=parent, doubt=doubt)
        if doubt:
            self.unsure[link.table].append(claim)
            return None
        self.sure[link.table] = claim
        return claim

    def _claim_direct(self) -> list[Claim]:
        links = [link for table in self.selves for link in self._graph.incoming[table]]
        claims = []
        for link in sorted(links, key=lambda link: list(Role).index(role(link))):
            if link.table in self.selves:
                continue
            doubt = self.doubts.direct(link)
            if link.table in self.sure:
                doubt = doubt or "it is a second way to the table"
            if claim := self._weigh(link, self.selves[link.target], doubt):
                claims.append(claim)
        return claims

    def _walk_down(self, claims: list[Claim]) -> None:
        for parent in claims:
            too_far = len(list(parent.path())) > MAX_HOPS
            for link in self._graph.incoming[parent.table]:
                if link.table in self.sure or link.type_column:
                    continue
                doubt = self.doubts.downward(link)
                if too_far:
                    doubt = doubt or f"it is more than {MAX_HOPS} links from the subject"
                if claim := self._weigh(link, parent, doubt):
                    claims.append(claim)

    def _claim_parents(self) -> None:
        """Comes last, so that nothing walks down from a parent, which others may share."""
        for table, child in self.selves.items():
            for link in self._graph.links[table]:
                if link.type_column or link.is_array or link.target not in self._graph.links:
                    continue
                known, doubt = self.sure.get(link.target), self.doubts.upward(link)
                evidence = f"{table.name}.{link.evidence}"
                claim = Claim(link.target, evidence, None, (link,), child, True, doubt=doubt)
                if known is None and doubt:
                    self.unsure[link.target].append(claim)
                elif known is None:
                    is_person = link.target in self.doubts.people and len(link.columns) == 1
                    self.sure[link.target] = replace(claim, only_one=is_person)
                elif known.upward and known.parent is child and not (doubt or known.only_one):
                    # A billing and a shipping address are both the subject's.
                    links = tuple(dict.fromkeys((*known.links, link)))
                    self.sure[link.target] = replace(known, links=links)
