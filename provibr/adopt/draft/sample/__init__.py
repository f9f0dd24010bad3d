"""`provibr draft --sample`: what a bounded sample of rows adds to the names, types and keys.

Only names and counts leave this package. No value does, except one that spells a table's name.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from provibr.adopt.draft.claims import Rulings
from provibr.adopt.draft.conditions import Conditions
from provibr.adopt.draft.ownership import MAX_HOPS, Ownership
from provibr.adopt.draft.proposal import Place, Proposal
from provibr.adopt.draft.sample.addresses import Addresses
from provibr.adopt.draft.sample.columns import revise_columns
from provibr.adopt.draft.sample.extras import find_attachments, find_lookups
from provibr.adopt.draft.sample.polymorphic import resolve_types
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.draft.sample.references import may_refer_to_a_subject, revise_references
from provibr.adopt.draft.sample.rulings import rule
from provibr.adopt.sampling import Sampler
from provibr.db import Connection, query
from provibr.schema.failures import reading
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.graph import Graph


class Sample:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._addresses = Addresses(reader)

    def revise_graph(self) -> None:
        revise_references(self._reader)
        resolve_types(self._reader)
        self._reader.graph.people |= self._addresses.tables_of_people()

    def ownership(self, kind: str, table: Relation, key: str) -> Ownership:
        """A ruling can open the way to further tables, so the walk is repeated until none does."""
        rulings: Rulings = {}
        owner = Ownership(self._reader.graph, kind, table, key)
        for _ in range(MAX_HOPS + 1):
            if not (new := dict(rule(self._reader, self._addresses, owner))):
                break
            rulings |= new
            owner = Ownership(self._reader.graph, kind, table, key, rulings)
        return owner

    def revise(self, proposals: list[Proposal], kinds: dict[str, Ownership]) -> list[Proposal]:
        reader, revised = self._reader, []
        for proposal in proposals:
            proposal = self._addresses.with_ties(proposal, kinds)
            if proposal.is_section:
                proposal = replace(proposal, columns=revise_columns(reader, proposal))
            revised.append(self._addresses.without_strangers(proposal, kinds))
        # Chance may explain a question that numbers raise, so it does not stop a look-up.
        places = {proposal.table: proposal.place for proposal in revised}
        return [
            replace(
                proposal,
                lookups=list(find_lookups(reader, proposal, kinds, places)),
                attachments=find_attachments(reader, proposal),
            )
            if proposal.rows
            else self._questioned(proposal)
            for proposal in revised
        ]

    def revise_alone(self, proposal: Proposal) -> Proposal:
        """By its own values, in a database that has no subject to compare them with."""
        if proposal.is_section:
            proposal = replace(proposal, columns=revise_columns(self._reader, proposal))
        files = find_attachments(self._reader, proposal) if proposal.rows else ()
        return replace(proposal, attachments=files)

    def _questioned(self, proposal: Proposal) -> Proposal:
        is_unrelated = proposal.place is Place.UNRELATED
        if is_unrelated and (why := may_refer_to_a_subject(self._reader, proposal.table)):
            note = f"No path leads to a subject, but {why}. Write rows or skip."
            columns = revise_columns(self._reader, proposal)
            return replace(proposal, place=Place.QUESTION, columns=columns, notes=[note])
        return proposal

    def address_column(self, table: Relation) -> str | None:
        return self._addresses.column_of(table)

    def address_columns(self, table: Relation) -> list[str]:
        return self._addresses.columns(table)

    def unread(self) -> list[str]:
        return [
            f"Judged by names alone, because {cause}: {', '.join(sorted(places))}."
            for cause, places in self._reader.sampler.unread.items()
        ]


@contextmanager
def sampling(
    connection: Connection, schema: Schema, graph: Graph, conditions: Conditions
) -> Iterator[Sample]:
    """One snapshot, with the audit's time-outs."""
    with reading(), connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        connection.execute(query("audit_begin"))
        yield Sample(Reader(Sampler(connection, schema), graph, conditions))
