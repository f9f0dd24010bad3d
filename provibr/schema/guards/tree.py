"""Postgres's own reading of a statement, with every name resolved and every view expanded."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from psycopg.errors import Diagnostic

from provibr.db import Connection, query
from provibr.errors import ExportFailure
from provibr.schema.binding import prepare

_TOKEN = re.compile(r"[(){}]|(?:[^\s(){}\\]++|\\.)++", re.DOTALL | re.ASCII)


@dataclass(eq=False, slots=True)
class Node:
    """A node of the query tree. Its tags and fields are those of Postgres's parsenodes.h."""

    tag: str
    # A field holds words, nodes and lists, as Postgres printed them.
    fields: dict[str, list[Any]] = field(default_factory=dict)
    # The nodes alone, for the few fields that have any.
    inside: dict[str, list["Node"]] = field(default_factory=dict)

    def word(self, name: str) -> str:
        values = self.fields.get(name)
        return str(values[0]) if values else ""

    def number(self, name: str) -> int:
        return int(self.word(name))

    def nodes(self, *names: str) -> list["Node"]:
        """The nodes directly in these fields."""
        return [node for name in names for node in self.inside.get(name, ())]

    def children(self) -> list["Node"]:
        return [node for nodes in self.inside.values() for node in nodes]

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            for nodes in node.inside.values():
                waiting += nodes

    @property
    def location(self) -> int:
        """The byte offset in the statement, or -1 for what comes from a view or a policy."""
        return int(self.word("location") or -1)


def parse(text: str) -> list[Node]:
    top = Node("")
    values: list[Any] = []
    # `holder` is the innermost node, and `name` its current field. `node` is None inside a list.
    node, holder, name = None, top, ""
    enclosing: list[tuple[list[Any], Node | None, Node, str]] = []
    # Postgres breaks its lines in the place of a space, even one inside a name.
    tokens = iter(_TOKEN.findall(text.replace("\n", " ")))
    for token in tokens:
        # A name that starts with a colon is printed as it is, but no field is ever empty.
        if token[0] == ":" and node and (values or not node.fields):
            values = node.fields.setdefault(name := token[1:], [])
        elif token[0] not in "(){}":
            values.append(token)
        elif token in "{(":
            enclosing.append((values, node, holder, name))
            node, inside = Node(next(tokens)) if token == "{" else None, list[Any]()
            values.append(node or inside)
            values = inside
            if node:
                holder.inside.setdefault(name, []).append(node)
                holder = node
        else:
            values, node, holder, name = enclosing.pop()
    return top.children()


def query_tree(connection: Connection, sql: str) -> Node:
    """Raises Postgres's error. Runs nothing, and so needs no grant on any table."""
    printed: list[str] = []

    def note(notice: Diagnostic) -> None:
        if notice.message_primary == "rewritten parse tree:":
            printed.append(notice.message_detail or "")

    connection.add_notice_handler(note)
    try:
        with connection.transaction(force_rollback=True):
            connection.execute(query("source_report_query_trees"))
            printed.clear()
            prepare(connection, sql)
            trees = [tree for text in printed for tree in parse(text)]
    finally:
        connection.remove_notice_handler(note)
    if not trees:
        raise ExportFailure(
            "source_error",
            "The source did not show how it reads the catalog's SQL, so that SQL cannot be "
            "checked. Connect to PostgreSQL itself, not through a proxy that drops notices.",
        )
    _ungroup(trees[-1])
    return trees[-1]


def _ungroup(tree: Node) -> None:
    """Puts each grouped expression back where it was written, as it is before PostgreSQL 18.

    From 18 on, a column of one more FROM entry, the last, stands in for it.
    """
    waiting: list[tuple[Node, tuple[list[Node], ...]]] = [(tree, ())]
    while waiting:
        node, entries = waiting.pop()
        while node.tag == "VAR":
            levels = node.number("varlevelsup")
            if not (grouped := entries[-1 - levels][node.number("varno") - 1].nodes("groupexprs")):
                break
            meant, place = deepcopy(grouped[node.number("varattno") - 1]), node.fields["location"]
            _move_inwards(meant, levels)
            node.tag, node.fields, node.inside = meant.tag, meant.fields, meant.inside
            if node.tag == "VAR" and place != ["-1"]:
                node.fields["location"] = place
        if node.tag == "QUERY":
            entries = (*entries, listed := node.nodes("rtable"))
            if listed and listed[-1].nodes("groupexprs"):
                node.inside["rtable"] = listed[:-1]
        waiting += [(child, entries) for child in node.children()]


def _move_inwards(node: Node, levels: int, depth: int = 0) -> None:
    """What it takes from outside is now so many more queries away."""
    for name in ("varlevelsup", "ctelevelsup"):
        if node.word(name) and node.number(name) >= depth:
            node.fields[name] = [str(node.number(name) + levels)]
    for child in node.children():
        _move_inwards(child, levels, depth + (node.tag == "QUERY"))
