"""Finds the branches of a condition that do not tell one subject from another.

A branch tells subjects apart only if a chain of comparisons leads from the section's row to
`:subject`. In `EXISTS (SELECT FROM m WHERE m.org_id = org_id AND m.user_id = :subject)` none does:
SQL takes the bare org_id from m, with no error.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from provibr.schema.guards import scopes
from provibr.schema.guards.scopes import Scope
from provibr.schema.guards.tree import Node

_SUBJECT = Node("the subject")
_UNION = "1"


@dataclass(frozen=True)
class LooseBranch:
    node: Node
    # Shared rows, such as a price list, can be meant. A subquery on the subject that ignores the
    # row is a join gone wrong.
    is_broken_join: bool


def loose_branches(tree: Node) -> list[LooseBranch]:
    """`tree` is that of `SELECT FROM table WHERE condition`."""

    def loose(node: Node) -> list[LooseBranch]:
        if node.word("boolop") == "or":
            return [found for branch in node.nodes("args") for found in loose(branch)]
        if not _has_subject(node):
            return [LooseBranch(node, is_broken_join=False)]
        if node.word("boolop") == "and":
            of_terms = [loose(term) for term in node.nodes("args") if _has_subject(term)]
            return [found for each in of_terms for found in each] if all(of_terms) else []
        if _leads_to_the_row(node, tree):
            return []
        return [LooseBranch(node, any(inside.tag == "SUBLINK" for inside in node.walk()))]

    return loose(tree.nodes("jointree")[0].nodes("quals")[0])


def has_direct_term(tree: Node) -> bool:
    """Whether the condition is an AND, of which one term ties the row without any subquery."""
    (condition,) = tree.nodes("jointree")[0].nodes("quals")
    return condition.word("boolop") == "and" and any(
        all(node.tag != "SUBLINK" and node.word("boolop") != "or" for node in term.walk())
        and _leads_to_the_row(term, tree)
        for term in condition.nodes("args")
    )


def _has_subject(node: Node) -> bool:
    return any(map(scopes.is_subject, node.walk()))


def _leads_to_the_row(term: Node, tree: Node) -> bool:
    ties = [*_predicate_ties(term, (tree,)), *_subquery_ties(term, (tree,))]
    reached = {_SUBJECT}
    while more := [tie for tie in ties if tie & reached and not tie <= reached]:
        reached = reached.union(*more)
    return tree.nodes("rtable")[0] in reached


def _predicate_ties(node: Node, scope: Scope) -> Iterator[set[Node]]:
    """Each comparison ties together all that it uses."""
    if node.tag == "BOOLEXPR":
        for argument in node.nodes("args"):
            yield from _predicate_ties(argument, scope)
    elif not scopes.is_exists(node):
        yield _sources(node, scope)


def _subquery_ties(term: Node, outer: Scope) -> Iterator[set[Node]]:
    for node, scope in scopes.scoped(term, outer):
        for predicate in node.nodes("quals", "havingQual", "targetList"):
            yield from _predicate_ties(predicate, scope)
        for limit in node.nodes("limitCount", "limitOffset"):
            yield _sources(limit, scope) | {*node.nodes("rtable")}
        # INTERSECT and EXCEPT compare what their two sides select.
        if any(operation.word("op") != _UNION for operation in node.nodes("setOperations")):
            yield _selected_sources(scope)
        if node.tag in ("RTE", "RANGETBLENTRY"):
            yield {node}.union(*(_sources(part, scope) for part in node.nodes(*scopes.ARGUMENTS)))
            if inner := scopes.inner_query(node, scope):
                yield {node, *inner[-1].nodes("rtable"), *_selected_sources(inner)}


def _sources(node: Node, scope: Scope) -> set[Node]:
    """The FROM entries that an expression's value depends on, and the subject if it does."""
    if scopes.is_subject(node):
        return {_SUBJECT}
    if node.tag == "VAR":
        reference = scopes.resolve(node, scope)
        behind = [_sources(part, reference.scope) for part in scopes.stands_for(reference)]
        return {reference.entry}.union(*behind)
    if node.tag == "SUBLINK":
        tested = [_sources(test, scope) for test in node.nodes("testexpr")]
        return _selected_sources((*scope, *node.nodes("subselect"))).union(*tested)
    return set[Node]().union(*(_sources(child, scope) for child in node.children()))


def _selected_sources(subquery: Scope) -> set[Node]:
    found: set[Node] = set()
    for target, scope in scopes.selected(subquery):
        # count(*) uses no column, and still depends on the rows.
        found |= _sources(target, scope) or {*scope[-1].nodes("rtable")}
    return found or {*subquery[-1].nodes("rtable")}
