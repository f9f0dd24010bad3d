"""Catches a subquery that names a column which its own tables do not have.

SQL then takes the name from the outer table, with no error, and `a IN (SELECT a FROM b …)` is true
of everyone's rows. A typo or a renamed column is enough.
"""

from collections.abc import Iterator

from provibr.source.guards import scopes
from provibr.source.guards.scopes import Reference, Scope
from provibr.source.guards.tree import Node
from provibr.source.guards.wording import is_bare, written_name

_COMPARISONS = ("OPEXPR", "DISTINCTEXPR", "SCALARARRAYOPEXPR")
_BOOLEAN = "16"
_SUBQUERY_RESULT = "2"


def borrowed_columns(sql: str, tree: Node) -> Iterator[str]:
    """A sentence for each place where a row is compared with itself."""
    nodes = list(scopes.scoped(tree))
    # In `a IN (SELECT …)`, a placeholder stands for what the subquery selects.
    results = {
        placeholder: sublink
        for sublink, _ in nodes
        for test in sublink.nodes("testexpr")
        for placeholder in test.walk()
        if placeholder.word("paramkind") == _SUBQUERY_RESULT
    }
    for node, scope in nodes:
        if node.location < 0:
            continue
        if node.tag == "SUBLINK" and not scopes.is_exists(node):
            for name in _selected_from_outside(sql, (*scope, *node.nodes("subselect"))):
                yield f"A subquery selects {name}, which is not a column of its own tables"
        elif node.tag in _COMPARISONS and node.word("opresulttype") in (_BOOLEAN, ""):
            sides = [list(_references(side, scope, results)) for side in node.nodes("args")]
            for name in _on_both_sides(sql, sides[0], sides[-1]) if len(sides) == 2 else ():
                yield f"A subquery compares {name} of the outer table with itself"


def bare_outer_names(sql: str, tree: Node) -> list[str]:
    """Names that will change their meaning if a subquery's table gains a column of that name."""
    outer = filter(scopes.is_outer, tree.walk())
    return sorted({written_name(sql, variable) for variable in outer if is_bare(sql, variable)})


def _selected_from_outside(sql: str, subquery: Scope) -> Iterator[str]:
    for target, scope in scopes.selected(subquery):
        used = list(_references(target, scope, {}))
        is_all_outer = all(len(reference.scope) < len(subquery) for reference in used)
        if scope[-1].nodes("rtable") and is_all_outer and not _has_subquery_or_key(target):
            yield from (written_name(sql, r.variable) for r in used if is_bare(sql, r.variable))


def _has_subquery_or_key(target: Node) -> bool:
    return any(node.tag == "SUBLINK" or scopes.is_subject(node) for node in target.walk())


def _on_both_sides(sql: str, left: list[Reference], right: list[Reference]) -> Iterator[str]:
    left_columns, right_columns = {r.column for r in left}, {r.column for r in right}
    for reference in (*right, *left):
        variable = reference.variable
        is_shared = reference.column in left_columns & right_columns and scopes.is_outer(variable)
        if is_shared and (left_columns == right_columns or is_bare(sql, variable)):
            yield written_name(sql, variable)


def _references(node: Node, scope: Scope, results: dict[Node, Node]) -> Iterator[Reference]:
    """The columns that an expression's value is made of."""
    if node.tag == "VAR":
        yield (reference := scopes.resolve(node, scope))
        entry, number = reference.column
        inner = scopes.inner_query(entry, reference.scope)
        if inner and entry.word("self_reference") != "true":
            passed_on = _selected_references(inner, number or None, results)
            yield from (found for found in passed_on if len(found.scope) < len(inner))
    elif node in results:
        inner = (*scope, *results[node].nodes("subselect"))
        yield from _selected_references(inner, node.number("paramid"), results)
    elif node.tag == "SUBLINK":
        if not scopes.is_exists(node):
            yield from _selected_references((*scope, *node.nodes("subselect")), None, results)
    else:
        for child in node.children():
            yield from _references(child, scope, results)


def _selected_references(
    subquery: Scope, number: int | None, results: dict[Node, Node]
) -> Iterator[Reference]:
    for target, scope in scopes.selected(subquery, number):
        yield from _references(target, scope, results)
