"""Finds where an address would reach an account, and a mailbox would so bypass the sign-in."""

from collections import defaultdict
from collections.abc import Iterator

from provibr.catalog.fragments import enclose, names_in
from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName, quote, spell
from provibr.catalog.sections import Section
from provibr.db import Connection
from provibr.schema.binding import bind
from provibr.schema.findings import Finding
from provibr.schema.guards import scopes
from provibr.schema.guards.tree import Node, query_tree
from provibr.schema.introspect import Relation, Schema
from provibr.schema.keys import ADDRESS_TYPE
from provibr.schema.references.reference import Reference, is_a_deed
from provibr.schema.references.ties import account_references, graph_of, is_account

_IS_NULL = "0"

# The references from a section's table to an account.
Path = tuple[Reference, ...]


class Accounts:
    def __init__(self, connection: Connection, catalog: Catalog, schema: Schema) -> None:
        self._connection, self._schema = connection, schema
        self._graph = graph_of(connection, catalog, schema)
        self._by_oid = {str(table.oid): table for table in schema.values()}
        # By table, the names by which the catalog finds its rows for an account.
        self._followed: dict[TableName, set[str]] = defaultdict(set)
        for section in catalog.sections.values():
            for kind, parts in section.conditions.items():
                for part in () if catalog.subjects[kind].address else parts:
                    names = names_in(part) if isinstance(part, str) else map(quote, part.via)
                    self._followed[section.table].update(names)

    def reached_by(self, section: Section, kind: str) -> Iterator[Finding]:
        """What a section takes through a `via` is judged where that leads."""
        if not (own := [part for part in section.conditions[kind] if isinstance(part, str)]):
            return
        sql = f"SELECT FROM {section.table.sql} WHERE {' OR '.join(map(enclose, own))}"
        tree = bind(sql, ADDRESS_TYPE, lambda bound, _: query_tree(self._connection, bound))
        if remedy := self._remedy(self._schema[section.table], tree):
            message = (
                "It may give an active account's data to whoever reads its mailbox, with no "
                f"sign-in: {remedy}."
            )
            yield Finding("reaches_account", message)

    def ruling_out(self, table: Relation) -> list[str]:
        """The conditions that keep out the rows which a parent gives to an account."""
        return [_ruling_out(path) for path in self._paths(table) if path[1:]]

    def _remedy(self, table: Relation, tree: Node) -> str | None:
        negated = {
            inside for node in tree.walk() if node.word("boolop") == "not" for inside in node.walk()
        }
        for node, account in self._accounts_in(tree):
            if node not in negated:
                return f"it reads {account.name}. If it takes only closed accounts, accept this"
        (condition,) = tree.nodes("jointree")[0].nodes("quals")
        for path in self._paths(table):
            if not self._minds(path, condition, tree):
                return f"its rows can belong to one. Add AND {_ruling_out(path)}"
        return None

    def _accounts_in(self, tree: Node) -> list[tuple[Node, Relation]]:
        found = [(node, self._by_oid.get(node.word("relid"))) for node in tree.walk()]
        return [(node, table) for node, table in found if table and is_account(self._graph, table)]

    def _paths(self, start: Relation) -> Iterator[Path]:
        """Goes on only along the references by which the catalog gives rows to accounts.

        A pass in an account's order is that account's. A reader of its newsletter is not.
        """
        waiting: list[tuple[Relation, Path]] = [(start, ())]
        seen = {start}
        for table, path in waiting:
            ends = account_references(self._graph, table)
            yield from ((*path, end) for end in ends if not (path and is_a_deed(end)))
            # A row that names its own account, or none, is not ruled by its parents.
            for step in () if ends else self._graph.references.get(table, []):
                if quote(step.column) in self._followed[table.name] and step.target not in seen:
                    seen.add(step.target)
                    waiting.append((step.target, (*path, step)))

    def _minds(self, path: Path, node: Node, tree: Node) -> bool:
        """Whether each side of an OR looks at the account, or asks that the way to it be empty."""
        if (operator := node.word("boolop")) in ("and", "or"):
            terms = (self._minds(path, term, tree) for term in node.nodes("args"))
            return any(terms) if operator == "and" else all(terms)
        if self._accounts_in(node):
            return True
        nodes = list(scopes.scoped(node, (tree,)))
        used = {
            inside: self._column(scopes.resolve(inside, scope), path[0].table, tree)
            for inside, scope in nodes
            if inside.tag == "VAR"
        }
        empty = {
            used.get(argument)
            for inside, _ in nodes
            if inside.word("nulltesttype") == _IS_NULL
            for argument in inside.nodes("arg")
        }
        steps = [(step.table, step.column) for step in path]
        is_demanded = node.tag == "NULLTEST" and not empty
        return not is_demanded and (steps[-1] in used.values() or not empty.isdisjoint(steps))

    def _column(
        self, used: scopes.Reference, own: Relation, tree: Node
    ) -> tuple[Relation | None, str]:
        is_own = used.entry is tree.nodes("rtable")[0]
        return own if is_own else self._by_oid.get(used.entry.word("relid")), used.name


def _ruling_out(path: Path) -> str:
    """SQL for the rows that do not lead to an account this way."""

    def leads_on(step: Reference, rest: Path, owner: str) -> str:
        if not rest:
            return f"{owner}.{spell(step.column)} IS NOT NULL"
        alias = f"t{len(path) - len(rest)}"
        pairs = zip(step.columns, step.target_columns, strict=True)
        joins = [f"{alias}.{spell(theirs)} = {owner}.{spell(own)}" for own, theirs in pairs]
        terms = " AND ".join([*joins, leads_on(rest[0], rest[1:], alias)])
        return f"EXISTS (SELECT FROM {step.target.name} {alias} WHERE {terms})"

    first = path[0]
    if len(path) == 1:
        return f"{spell(first.column)} IS NULL"
    return f"NOT {leads_on(first, path[1:], spell(first.table.name.name))}"
