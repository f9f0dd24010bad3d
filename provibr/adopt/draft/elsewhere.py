"""Drafts another database. No key leads from it to a subject, so its rows are only suggested."""

from dataclasses import replace

from provibr.adopt.draft.conditions import Conditions
from provibr.adopt.draft.guests import with_guests
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.proposal import Condition, Proposal, Rows
from provibr.adopt.draft.proposer import Proposer
from provibr.adopt.draft.sample import sampling
from provibr.catalog.model import Catalog
from provibr.db import Connection
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.graph import Graph
from provibr.schema.references.holders import Home
from provibr.schema.references.people import address_columns
from provibr.schema.references.ties import graph_and_homes


def propose_elsewhere(
    connection: Connection, view: Catalog, schema: Schema, conditions: Conditions, *, sample: bool
) -> tuple[list[Proposal], list[str]]:
    """Also gives what a sample could not read."""
    graph, homes = graph_and_homes(connection, view, schema)
    guests = [kind for kind, subject in view.subjects.items() if subject.address]
    proposals = _by_every_key(graph, homes, conditions)
    if not sample:
        return with_guests(proposals, guests, graph, conditions, address_columns), []
    with sampling(connection, schema, graph, conditions) as rows:
        proposals = list(map(rows.revise_alone, proposals))
        proposals = with_guests(proposals, guests, graph, conditions, rows.address_columns)
        return proposals, rows.unread()


def _by_every_key(graph: Graph, homes: list[Home], conditions: Conditions) -> list[Proposal]:
    """For each table and kind, the first key that leads to it."""
    merged: dict[tuple[Relation, str | None], Proposal] = {}
    for home in homes:
        owner = Ownership(graph, home.kind, home.table, home.key)
        for proposal in Proposer(graph, {home.kind: owner}, conditions).proposals():
            rows = {kind: _suggested(found, home) for kind, found in proposal.rows.items()}
            known = merged.setdefault((proposal.table, proposal.side), replace(proposal, rows={}))
            if rows:
                base = known if known.rows else proposal
                merged[proposal.table, proposal.side] = replace(
                    base,
                    rows=known.rows
                    | {kind: found for kind, found in rows.items() if kind not in known.rows},
                )
    return list(merged.values())


def _suggested(rows: Rows, home: Home) -> Rows:
    evidence = f"{rows.evidence}. Confirm that this is the main database's {home.table.name}"
    evidence += f".{home.key}"
    if not home.column:
        return replace(rows, evidence=evidence, is_sure=False)
    # A via would lead to whichever section its parent has, and that may use another key.
    return replace(
        rows,
        conditions=[Condition(condition.sql) for condition in rows.conditions],
        evidence=f"{evidence}, and that nobody can set theirs to another person's",
        is_sure=False,
        key=home.column,
    )
