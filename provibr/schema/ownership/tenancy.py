"""Which tenant a row names, where all tenants share the same tables."""

from dataclasses import replace

from provibr.catalog.names import quote
from provibr.schema.introspect import Relation
from provibr.schema.ownership.lookups import Lookups
from provibr.schema.ownership.paths import Goal, Path, Paths, is_plainly_named, is_sure
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import Reference, stem
from provibr.schema.references.tenants import tenant_key

_MOST_PATHS = 6


class Tenancy:
    """`column` is the one in the subjects' table that names their tenant."""

    def __init__(self, subjects: Paths, column: str) -> None:
        self._subjects, self._column = subjects, column
        graph, own = subjects.graph, subjects.goal
        # With no table of tenants, only the column's name ties the others to it.
        stand_in = Relation(0, own.table.name, columns={column: own.table.columns[column]})
        goal = Goal(*(tenant_key(graph, own.table, column) or (stand_in, column)), "")
        self.key = goal.key
        self._paths = Paths(graph, goal, _named_alike(graph, goal, column))
        self.of_subject = (
            f"(SELECT provibr_t.{quote(column)} FROM {own.table.name.sql} provibr_t"
            f" WHERE provibr_t.{quote(own.key)} = (:subject::{own.key_type}))"
        )
        self.lookups = Lookups(self._paths, self.of_subject)

    def paths(self, table: Relation) -> list[Path]:
        """The table's own tenant column comes first, and then the ways that the catalog goes."""
        # That the subject is of this tenant does not make the row so, and staff may serve many.
        people = {self._subjects.goal.table, *self._subjects.graph.people}
        found = [
            path
            for path in self._paths.of(table)
            if self._paths.owns(path) and people.isdisjoint(step.target for step in path[:-1])
        ]
        found.sort(key=lambda p: (not self.is_own(p), self._subjects.chosen.isdisjoint(p), len(p)))
        is_settled = found and self.is_own(first := found[0]) and _is_always_filled(table, first)
        return found[: 1 if is_settled else _MOST_PATHS]

    def is_own(self, path: Path) -> bool:
        """As `shop_id`, which overrules the rest. `issuer_id` may be one party of two."""
        if len(path) != 1:
            return not path
        return path[0].column == self._column or is_plainly_named(path[0])

    def stray(self, table: Relation, paths: list[Path], verdicts: dict[Path, str]) -> str:
        """Null, or the verdict of a path to another tenant, unless a like one leads to this one."""
        cases = []
        for group in self._by_weight(paths):
            leads = {path: self.lookups.leads_here(table, path) for path in group}
            cases += [f"WHEN {' OR '.join(leads.values())} THEN NULL"]
            cases += [f"WHEN NOT {leads[p]} THEN {verdicts[p]}" for p in group if p in verdicts]
        return f"CASE {' '.join(cases)} END" if verdicts else "NULL"

    def is_stray(self, table: Relation, paths: list[Path]) -> str:
        return f"({self.stray(table, paths, dict.fromkeys(paths, 'true'))}) IS TRUE"

    def keys(self, table: Relation, paths: list[Path]) -> str:
        """The tenants that a row names, as text[], for a row that is read for no one subject."""
        groups = (
            " || ".join(self.lookups.keys(table, path) for path in group)
            for group in self._by_weight(paths)
        )
        named = [f"nullif(array_remove({keys}, NULL), '{{}}')" for keys in groups]
        return f"coalesce({', '.join([*named, 'NULL::text[]'])})"

    def _by_weight(self, paths: list[Path]) -> list[list[Path]]:
        own = [path for path in paths if self.is_own(path)]
        return [group for group in (own, [path for path in paths if path not in own]) if group]


def _is_always_filled(table: Relation, path: Path) -> bool:
    return not path or table.columns[path[0].column].not_null


def _named_alike(graph: Graph, goal: Goal, column: str) -> list[Reference]:
    """The columns of that name which no key ties to anything by themselves."""
    found = []
    # A bare `id` means something else in each table.
    for table in graph.tables if stem(column) else ():
        if column in table.columns and table is not goal.table:
            known = [each for each in graph.references[table] if each.columns == (column,)]
            if not any(is_sure(k) and (k.declared or k.target is goal.table) for k in known):
                reference = graph.reference_to(table, column, goal.table, goal.key)
                found += [replace(reference, doubt=None)] if reference else []
    return found
