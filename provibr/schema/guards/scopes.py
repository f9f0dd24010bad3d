"""Follows a column of a query tree to the table that it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from provibr.schema.guards.tree import Node

# The queries around an expression, the outermost first.
Scope = tuple[Node, ...]

_EXISTS = "0"
# What makes the rows of a FROM entry that is a function, XMLTABLE or VALUES.
ARGUMENTS = ("functions", "tablefunc", "values_lists")


@dataclass(frozen=True)
class Reference:
    variable: Node
    # An entry of a FROM clause. A table that is named twice has two.
    entry: Node
    # Ends with the query that has the entry.
    scope: Scope

    @property
    def column(self) -> tuple[Node, int]:
        return self.entry, self.variable.number("varattno")

    @property
    def name(self) -> str:
        """Empty for a whole row or a system column."""
        entry, number = self.column
        return column_names(entry)[number - 1] if number > 0 else ""


def column_names(entry: Node) -> list[str]:
    names = entry.nodes("eref")[0].fields["colnames"][0]
    listed = names if isinstance(names, list) else []
    return [re.sub(r"(?s)\\(.)", r"\1", name[1:-1]) for name in listed]


def is_subject(node: Node) -> bool:
    return node.tag == "PARAM" and node.word("paramkind") == "0"


def is_exists(node: Node) -> bool:
    return node.tag == "SUBLINK" and node.word("subLinkType") == _EXISTS


def is_outer(variable: Node) -> bool:
    """Whether the catalog's SQL uses, inside a subquery, a column from outside it."""
    return variable.tag == "VAR" and variable.number("varlevelsup") > 0 and variable.location >= 0


def resolve(variable: Node, scope: Scope) -> Reference:
    home = scope[: len(scope) - variable.number("varlevelsup")]
    return Reference(variable, home[-1].nodes("rtable")[variable.number("varno") - 1], home)


def inner_query(entry: Node, scope: Scope) -> Scope | None:
    """The scope inside a FROM entry that is a subquery, a view or a WITH query."""
    for subquery in entry.nodes("subquery"):
        return (*scope, subquery)
    if entry.word("ctename"):
        home = scope[: len(scope) - entry.number("ctelevelsup")]
        for named in home[-1].nodes("cteList"):
            if named.fields["ctename"] == entry.fields["ctename"]:
                return (*home, *named.nodes("ctequery"))
    return None


def selected(scope: Scope, number: int | None = None) -> Iterator[tuple[Node, Scope]]:
    """What a query selects in one column, or in all. For a UNION, in each of its parts."""
    query = scope[-1]
    if query.nodes("setOperations"):
        for entry in query.nodes("rtable"):
            for part in entry.nodes("subquery"):
                yield from selected((*scope, part), number)
        return
    for target in query.nodes("targetList"):
        if target.word("resjunk") != "true" and number in (None, target.number("resno")):
            yield target, scope


def scoped(node: Node, scope: Scope = ()) -> Iterator[tuple[Node, Scope]]:
    """Every node with its scope, apart from those of row-security policies."""
    waiting = [(node, scope)]
    while waiting:
        node, scope = waiting.pop()
        scope = (*scope, node) if node.tag == "QUERY" else scope
        yield node, scope
        inside = node.nodes(*(name for name in node.inside if name != "securityQuals"))
        waiting += [(child, scope) for child in reversed(inside)]


def stands_for(reference: Reference) -> list[Node]:
    """The expression behind a column of JOIN … USING."""
    entry, number = reference.column
    expressions = entry.nodes("joinaliasvars")
    return expressions[number - 1 : number] if number > 0 else expressions
