"""All that the tests know of one kind of subject, in the sections that take one key."""

from collections.abc import Callable, Iterable
from functools import cached_property

from psycopg import postgres

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.schema.findings import Finding
from provibr.schema.introspect import Column, Relation, Schema
from provibr.schema.keys import ADDRESS_TYPE
from provibr.schema.ownership.lookups import Lookups
from provibr.schema.ownership.paths import Goal, Path, Paths
from provibr.schema.ownership.routes import Conditions
from provibr.schema.ownership.tenancy import Tenancy
from provibr.schema.ownership.terms import names_in
from provibr.schema.references.graph import Graph
from provibr.schema.references.holders import Home
from provibr.schema.references.people import address_columns
from provibr.schema.references.reference import Reference
from provibr.schema.references.words import words

MayRead = Callable[[Relation, str], bool]


class Database:
    """Makes each kind's `Owners` once."""

    def __init__(
        self, catalog: Catalog, schema: Schema, graph: Graph, homes: list[Home], may_read: MayRead
    ) -> None:
        self.catalog, self.schema, self.graph, self.may_read = catalog, schema, graph, may_read
        self._homes = homes
        self._owners: dict[tuple[str, str | None, str], Owners] = {}

    def owners(self, kind: str, column: str | None = None, key_type: str = "") -> "Owners | None":
        """None if the kind's key is gone. Without `key_type`, it can only tell whom a row names."""
        if (asked := (kind, column, key_type)) not in self._owners:
            if not (goal := self._goal(*asked)):
                return None
            self._owners[asked] = Owners(self, kind, column, goal)
        return self._owners[asked]

    def _goal(self, kind: str, column: str | None, key_type: str) -> Goal | None:
        if self.catalog.subjects[kind].address:
            text = Column("address", postgres.types["text"].oid, "text", True, None)
            mailbox = Relation(0, TableName("", "mailbox"), columns={text.name: text})
            return Goal(mailbox, text.name, ADDRESS_TYPE, is_address=True)
        for home in self._homes:
            if home.kind == kind and column in (home.column, home.key):
                return Goal(home.table, home.key, key_type)
        subject = self.catalog.table_subjects.get(kind)
        if subject and (table := self.schema.get(subject.table)) in self.graph.subjects and table:
            return Goal(table, subject.key, key_type, tenant=subject.tenant)
        return None


class Owners:
    def __init__(self, database: Database, kind: str, column: str | None, goal: Goal) -> None:
        self.database, self.kind, self.goal = database, kind, goal
        catalog, schema = database.catalog, database.schema
        self.sections = {
            name: section
            for name, section in catalog.sections_of(kind).items()
            if section.table in schema and section.key_column(kind) == column
        }
        self.paths = Paths(database.graph, goal, self._addresses() if goal.is_address else [])
        self.lookups = Lookups(self.paths)
        conditions = Conditions(self.paths, schema, catalog.sections, kind)
        self.conditions = {name: conditions.of(name) for name in self.sections}

    def table_of(self, section: str) -> Relation:
        return self.database.schema[self.sections[section].table]

    def sections_on(self, table: Relation) -> list[str]:
        return [name for name, section in self.sections.items() if section.table == table.name]

    @cached_property
    def names(self) -> dict[str, set[str]]:
        """By section, each name in its condition."""
        return {name: names_in(s.rows[self.kind]) for name, s in self.sections.items()}

    @cached_property
    def tenancy(self) -> Tenancy | None:
        column = self.goal.tenant
        return Tenancy(self.paths, column) if column and column in self.goal.table.columns else None

    def paths_to(self, tenancy: Tenancy, table: Relation) -> list[Path]:
        """Those that the role may follow."""
        may_read, reads = self.database.may_read, tenancy.lookups.reads
        return [p for p in tenancy.paths(table) if all(may_read(*c) for c in reads(table, p))]

    def in_another_tenant(self, table: Relation) -> str:
        """SQL for the rows that no condition should be widened to."""
        if not (tenancy := self.tenancy):
            return "false"
        return tenancy.is_stray(table, self.paths_to(tenancy, table))

    def _addresses(self) -> list[Reference]:
        """Any address can explain a row. Only one that the catalog goes by makes it someone's."""
        found, graph = [], self.database.graph
        for table in graph.tables:
            named = set[str]().union(*(self.names[name] for name in self.sections_on(table)))
            own = named.intersection(address_columns(table))
            for column in table.columns:
                type_ = graph.type_of(table, column)
                if type_.family == "text" and (column in named or is_for_mail(column)):
                    doubt = None if column in own else "it may be anyone's address"
                    reference = Reference(
                        table,
                        (column,),
                        self.goal.table,
                        (self.goal.key,),
                        doubt=doubt,
                        is_array=type_.is_array,
                    )
                    found.append(reference)
        return found

    def readable(self, table: Relation, paths: Iterable[Path]) -> list[Path]:
        may_read = self.database.may_read
        return [p for p in paths if all(may_read(*c) for c in self.lookups.reads(table, p))]

    def column_of(self, path: Path) -> str:
        return path[0].column if path else self.goal.key

    def finding(self, kind: str, section: str, column: str | None, message: str = "") -> Finding:
        table, source = str(self.sections[section].table), self.database.catalog.database
        return Finding(kind, message, table, column, section, self.kind, source)


def is_for_mail(column: str) -> bool:
    return not {"email", "mail"}.isdisjoint(words(column))
