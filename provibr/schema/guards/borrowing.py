"""Catches a comparison of a row with itself, which is true of everyone's rows.

SQL takes a bare name from the nearest table that has it, with no error. In `a IN (SELECT a FROM b)`
that is the outer table if b has no such column. In `EXISTS (SELECT FROM b WHERE b.a = a)` it is b,
although the outer table was meant. A typo or a renamed column is enough.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from provibr.schema.guards import scopes
from provibr.schema.guards.scopes import Reference, Scope
from provibr.schema.guards.tree import Node
from provibr.schema.guards.wording import is_bare, written_name

_COMPARISONS = ("OPEXPR", "DISTINCTEXPR", "SCALARARRAYOPEXPR")
_BOOLEAN = "16"
_SUBQUERY_RESULT = "2"
# The endings of the fields that say where something is written.
_PLACES = ("location", "list_start", "list_end", "stmt_len")


@dataclass(frozen=True)
class _Use:
    reference: Reference
    # How many queries are around the place where it is written.
    depth: int


@dataclass(frozen=True)
class Slip:
    sentence: str
    # False if a subquery's own column was taken where the outer one was meant.
    is_borrowed: bool = True


def self_comparisons(sql: str, tree: Node) -> Iterator[Slip]:
    nodes = list(scopes.scoped(tree))
    stands_for = _placeholders([node for node, _ in nodes])
    for node, scope in nodes:
        if node.tag == "SUBLINK" and node.location >= 0 and not scopes.is_exists(node):
            for name in _selected_from_outside(sql, (*scope, *node.nodes("subselect"))):
                yield Slip(f"A subquery selects {name}, which is not a column of its own tables")
        elif node.tag in _COMPARISONS and node.word("opresulttype") in (_BOOLEAN, ""):
            sides = node.nodes("args")
            if len(sides) == 2:
                left, right = (list(_uses(side, scope, stands_for)) for side in sides)
                if {use.reference.column for use in left}.isdisjoint(
                    use.reference.column for use in right
                ):
                    continue
                is_alike = len(scope) > 1 and _shape(sides[0]) == _shape(sides[1])
                for variable in _on_both_sides(sql, left, right, scope, is_alike=is_alike):
                    sentence = f"A subquery compares {written_name(sql, variable)} with itself"
                    yield Slip(sentence, scopes.is_outer(variable))


def bare_outer_names(sql: str, tree: Node) -> list[str]:
    """Names that will change their meaning if a subquery's table gains a column of that name."""
    outer = filter(scopes.is_outer, tree.walk())
    return sorted({written_name(sql, variable) for variable in outer if is_bare(sql, variable)})


def _placeholders(nodes: list[Node]) -> dict[Node, Node]:
    """Postgres has one for the result in `a IN (SELECT …)`, and one for a in `CASE a WHEN …`."""
    found: dict[Node, Node] = {}
    for node in nodes:
        for test in node.nodes("testexpr"):
            found |= {n: node for n in test.walk() if n.word("paramkind") == _SUBQUERY_RESULT}
        for value in node.nodes("arg") if node.tag in ("CASE", "CASEEXPR") else ():
            tests = [test for branch in node.nodes("args") for test in branch.nodes("expr")]
            found |= {n: value for test in tests for n in test.walk() if n.tag == "CASETESTEXPR"}
    return found


def _selected_from_outside(sql: str, subquery: Scope) -> Iterator[str]:
    for target, scope in scopes.selected(subquery):
        used = [use.reference for use in _uses(target, scope, {})]
        is_all_outer = all(len(reference.scope) < len(subquery) for reference in used)
        # A subquery that is joined to the outer row may well mean that row's columns.
        is_joined = any(map(scopes.is_outer, scope[-1].nodes("jointree")[0].walk()))
        has_more = any(node.tag == "SUBLINK" or scopes.is_subject(node) for node in target.walk())
        if scope[-1].nodes("rtable") and is_all_outer and not (is_joined or has_more):
            yield from (written_name(sql, r.variable) for r in used if is_bare(sql, r.variable))


def _on_both_sides(
    sql: str, left: list[_Use], right: list[_Use], scope: Scope, *, is_alike: bool
) -> Iterator[Node]:
    """A column may rightly be on both sides, as in `sent <= coalesce(m.left_at, sent)`.

    It is a slip if the sides are the same, or if the author spelt the two in ways that show that
    they meant two columns.
    """
    for one, other in [(a, b) for a in left for b in right] + [(b, a) for a in left for b in right]:
        variable, twin = one.reference.variable, other.reference.variable
        if one.reference.column != other.reference.column or variable.location < 0:
            continue
        is_meant_apart = one.depth > other.depth or (twin.location >= 0 and not is_bare(sql, twin))
        is_in_two_places = scopes.is_outer(variable) or _outer_table_has(one.reference, scope)
        if is_alike or (is_bare(sql, variable) and is_meant_apart and is_in_two_places):
            yield variable


def _outer_table_has(reference: Reference, scope: Scope) -> bool:
    outer = [
        other for query in scope[: len(reference.scope) - 1] for other in query.nodes("rtable")
    ]
    name = reference.name
    return bool(name) and any(name in scopes.column_names(other) for other in outer)


def _shape(value: Any) -> Any:
    """An expression without the places where its parts are written."""
    if isinstance(value, Node):
        return value.tag, {k: _shape(v) for k, v in value.fields.items() if not k.endswith(_PLACES)}
    return [_shape(item) for item in value] if isinstance(value, list) else value


def _uses(node: Node, scope: Scope, stands_for: dict[Node, Node]) -> Iterator[_Use]:
    """The columns that an expression's value is made of."""
    if node.tag == "VAR":
        yield _Use(reference := scopes.resolve(node, scope), len(scope))
        entry, number = reference.column
        inner = scopes.inner_query(entry, reference.scope)
        if inner and entry.word("self_reference") != "true":
            passed_on = _selected_uses(inner, number or None, stands_for)
            yield from (use for use in passed_on if len(use.reference.scope) < len(inner))
        for argument in entry.nodes(*scopes.ARGUMENTS):
            passed_on = _uses(argument, reference.scope, stands_for)
            yield from (use for use in passed_on if scopes.is_outer(use.reference.variable))
    elif (meant := stands_for.get(node)) and node.tag == "CASETESTEXPR":
        yield from _uses(meant, scope, stands_for)
    elif meant:
        inner = (*scope, *meant.nodes("subselect"))
        yield from _selected_uses(inner, node.number("paramid"), stands_for)
    elif node.tag == "SUBLINK":
        if not scopes.is_exists(node):
            yield from _selected_uses((*scope, *node.nodes("subselect")), None, stands_for)
    else:
        for child in node.children():
            yield from _uses(child, scope, stands_for)


def _selected_uses(
    subquery: Scope, number: int | None, stands_for: dict[Node, Node]
) -> Iterator[_Use]:
    for target, scope in scopes.selected(subquery, number):
        yield from _uses(target, scope, stands_for)
