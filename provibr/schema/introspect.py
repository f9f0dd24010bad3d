"""What the source database holds: tables, columns, keys and indexes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from provibr.catalog.names import TableName
from provibr.db import Connection, query


@dataclass(frozen=True)
class Column:
    name: str
    type_oid: int
    type_name: str
    not_null: bool
    comment: str | None
    # The SQL name of its collation, if that can take two different texts for equal.
    loose_collation: str | None = None
    # The SQL name of any collation but the default one, if this role may use it.
    collation: str | None = None


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    target: TableName
    target_columns: tuple[str, ...]


@dataclass(eq=False)
class Relation:
    oid: int
    name: TableName
    is_view: bool = False
    # Its rows are on another server, or are copied from one.
    is_foreign: bool = False
    is_partition: bool = False
    has_row_security: bool = False
    row_security_applies: bool = False
    schema_usable: bool = False
    from_extension: bool = False
    comment: str | None = None
    columns: dict[str, Column] = field(default_factory=dict)
    primary_key: tuple[str, ...] = ()
    unique_keys: list[tuple[str, ...]] = field(default_factory=list)
    # Each index's leading plain columns.
    indexes: list[tuple[str, ...]] = field(default_factory=list)
    # Includes keys that are declared only on partitions.
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    parents: list["Relation"] = field(default_factory=list, repr=False)
    children: list["Relation"] = field(default_factory=list, repr=False)

    def descendants(self) -> Iterator["Relation"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def ancestors(self) -> Iterator["Relation"]:
        for parent in self.parents:
            yield parent
            yield from parent.ancestors()

    @property
    def partition_root(self) -> "Relation":
        return self.parents[0].partition_root if self.is_partition and self.parents else self


Schema = dict[TableName, Relation]


def _distributed_tables(connection: Connection) -> set[int]:
    """Citus has no snapshot that spans its nodes."""
    if not connection.execute(query("source_has_citus")).rowcount:
        return set()
    return {row["oid"] for row in connection.execute(query("source_citus_tables"))}


def introspect(connection: Connection, only: list[int] | None = None) -> Schema:
    """The relations with these oids, or all."""
    rows = connection.execute(query("source_relations"), {"only": only}).fetchall()
    distributed = _distributed_tables(connection)
    relations = {
        row["oid"]: Relation(
            oid=row["oid"],
            name=TableName(row["schema"], row["name"]),
            is_view=row["kind"] in "vm",
            is_foreign=row["kind"] == "f" or row["is_subscribed"] or row["oid"] in distributed,
            is_partition=row["is_partition"],
            has_row_security=row["has_row_security"],
            row_security_applies=row["row_security_applies"],
            schema_usable=row["schema_usable"],
            from_extension=row["from_extension"],
            comment=row["comment"],
        )
        for row in rows
    }
    for row in rows:
        for parent in filter(None, map(relations.get, row["parents"])):
            relations[row["oid"]].parents.append(parent)
            parent.children.append(relations[row["oid"]])

    oids = [list(relations)]
    names: dict[int, dict[int, str]] = defaultdict(dict)
    # Thousands of partitions have the same columns.
    column_of = cache(Column)
    for row in connection.execute(query("source_columns"), oids):
        oid, number = row.pop("relation"), row.pop("number")
        column = column_of(**row)
        names[oid][number], relations[oid].columns[column.name] = column.name, column

    def named(oid: int, numbers: list[int]) -> tuple[str, ...]:
        found = [names[oid].get(number, "") for number in numbers]
        return tuple(found[: [*found, ""].index("")])

    for row in connection.execute(query("source_indexes"), oids):
        relation, columns = relations[row["relation"]], named(row["relation"], row["columns"])
        if columns:
            relation.indexes.append(columns)
        if row["is_unique"] and len(columns) == len(row["columns"]):
            relation.unique_keys.append(columns)
        if row["is_primary"]:
            relation.primary_key = columns

    for row in connection.execute(query("source_foreign_keys"), oids):
        if target := relations.get(row["target"]):
            key = ForeignKey(
                named(row["relation"], row["columns"]),
                target.partition_root.name,
                named(row["target"], row["target_columns"]),
            )
            holder = relations[row["relation"]].partition_root
            if key not in holder.foreign_keys:
                holder.foreign_keys.append(key)
    return {relation.name: relation for relation in relations.values()}
