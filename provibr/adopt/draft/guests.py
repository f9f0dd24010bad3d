"""Suggests what a kind with `address = true` reaches. An address alone never makes a row sure."""

from collections.abc import Callable
from dataclasses import replace

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.conditions import Conditions, fits_via
from provibr.adopt.draft.proposal import Condition, Place, Proposal, Rows
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.ties import account_references, is_open_to_guests


def with_guests(
    proposals: list[Proposal],
    kinds: list[str],
    graph: Graph,
    conditions: Conditions,
    address_columns: Callable[[Relation], list[str]],
) -> list[Proposal]:
    if not kinds:
        return proposals
    found: dict[Relation, Rows] = {}
    # Each table's condition with every column qualified, for use in a subquery.
    nested: dict[Relation, str] = {}
    for proposal in proposals:
        table = proposal.table
        is_open = proposal.place is not Place.BOOKKEEPING and is_open_to_guests(graph, table)
        if is_open and (columns := address_columns(table)):
            unowned = [reference.column for reference in account_references(graph, table)]
            sql = conditions.of_address(columns[0], unowned)
            found[table] = Rows([Condition(sql)], f"{columns[0]} may be their address", False)
            nested[table] = conditions.of_address(columns[0], unowned, table)

    waiting = list(found)
    for parent in waiting:
        for reference in graph.incoming[parent]:
            step = Step(reference, Claim(parent, ""))
            is_new = reference.table not in found and is_open_to_guests(graph, reference.table)
            if is_new and not reference.doubt and fits_via(step):
                sql = nested[reference.table] = conditions.under(step, nested[parent])
                found[reference.table] = Rows([Condition(sql, step)], reference.evidence, False)
                waiting.append(reference.table)

    return [
        replace(
            proposal,
            rows=proposal.rows | dict.fromkeys(kinds, found[proposal.table]),
            place=min(proposal.place, Place.QUESTION),
            notes=proposal.notes if proposal.rows else [],
        )
        if proposal.table in found and not proposal.side
        else proposal
        for proposal in proposals
    ]
