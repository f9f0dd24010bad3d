"""Where the catalog and the database disagree."""

from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.db import Connection
from provibr.errors import nearest
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation, Schema
from provibr.schema.oids import undecided_oids
from provibr.schema.reach import other_tables
from provibr.schema.references.ties import tied_tables


def decided_tables(catalog: Catalog) -> set[TableName]:
    return {section.table for section in catalog.sections.values()} | catalog.exclusions.keys()


def followers(relation: Relation, decided: set[TableName]) -> Iterator[Relation]:
    """The partitions and child tables that have no entry, and so are read through `relation`."""
    for child in relation.children:
        if child.name not in decided:
            yield child
            yield from followers(child, decided)


def without_children_read_elsewhere(relation: Relation, decided: set[TableName]) -> str | None:
    """A condition on `tableoid` that leaves out the descendants that are not its followers."""
    read_here = {*followers(relation, decided)}
    elsewhere = [str(child.oid) for child in relation.descendants() if child not in read_here]
    return f"tableoid NOT IN ({', '.join(elsewhere)})" if elsewhere else None


def undecided(connection: Connection, catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    decided = decided_tables(catalog)
    yield from _undecided_tables(connection, catalog, schema, decided)
    for name, section in catalog.sections.items():
        if section.table not in schema:
            continue
        relation = schema[section.table]
        for kind, columns in section.undecided.items():
            message = (
                f"Further rows of {section.table} may be a {kind}'s, by {', '.join(columns)}. "
                f"Run `provibr decide`, or remove section.{name}.undecided.{kind}."
            )
            if columns:
                yield Finding("undecided_rows", message, str(section.table), None, name, kind)
        known = {*section.columns, *section.left_out}
        for holder in (relation, *followers(relation, decided)):
            for column in [column for column in holder.columns if column not in known]:
                known.add(column)
                remedy = (
                    f"List it in section.{name}, or omit it with a reason."
                    if holder is relation
                    else f"Give {holder.name} an entry of its own."
                )
                message = f"Column {holder.name}.{column} is undecided. {remedy}"
                yield Finding("undecided_column", message, str(holder.name), column, name)

    yield from undecided_oids(connection, catalog, schema)
    yield from _undecided_kinds(connection, catalog, schema)


def _undecided_tables(
    connection: Connection, catalog: Catalog, schema: Schema, decided: set[TableName]
) -> Iterator[Finding]:
    tables, more = ([], 0) if catalog.schemas else other_tables(connection, schema)
    for table, relation in schema.items():
        if catalog.schemas and table.schema not in catalog.named_schemas:
            continue
        follows = relation.is_partition or any(up.name in decided for up in relation.ancestors())
        if not (table in decided or follows or relation.is_view or relation.from_extension):
            tables.append(table)
    for table in sorted(tables):
        message = f"Table {table} is undecided. Give it a [section] or an [exclude] entry."
        yield Finding("undecided_table", message, str(table))
    if more:
        message = (
            f"{more:,} more of the tables in schemas that the catalog never mentions are "
            "undecided. If those are other tenants', list only this one's in schemas."
        )
        yield Finding("undecided_table", message, tables=more)


def _undecided_kinds(connection: Connection, catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    """Tables that can be tied to a kind, while none of their sections speaks of that kind."""
    settled = {
        (section.table, kind)
        for section in catalog.sections.values()
        for kind in (*section.rows, *section.skip)
    }
    unsettled = [
        (name, section.table, kind)
        for name, section in catalog.sections.items()
        for kind in catalog.subjects
        if section.table in schema and (section.table, kind) not in settled
    ]
    tied = tied_tables(connection, catalog, schema) if unsettled else {}
    for name, table, kind in unsettled:
        if table in tied[kind]:
            message = (
                f"Table {table} has rows that lead to a {kind}, directly or through other tables. "
                f"Give section.{name} a rows.{kind}, or say why not in skip.{kind}."
            )
            yield Finding("undecided_rows", message, str(table), None, name, kind)


def vanished(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    """What the catalog names and the database does not have."""

    def gaps(
        place: str,
        table: TableName,
        columns: list[str],
        section: str | None = None,
        subject_kind: str | None = None,
    ) -> Iterator[Finding]:
        if table not in schema:
            hint = nearest(str(table), map(str, schema), 0.8)
            message = f"Table {table} does not exist. Correct or remove {place}.{hint}"
            yield Finding("vanished_table", message, str(table), None, section, subject_kind)
            return
        existing = schema[table].columns
        for column in columns:
            if column not in existing:
                hint = nearest(column, existing, 0.8)
                message = f"Column {table}.{column} does not exist. Correct {place}.{hint}"
                yield Finding("vanished_column", message, str(table), column, section, subject_kind)

    for kind, subject in catalog.table_subjects.items():
        columns = [subject.key, *filter(None, [subject.label, subject.tenant])]
        yield from gaps(f"subject.{kind}", subject.table, columns, subject_kind=kind)
        for name, each in catalog.all_sections_of(kind).items():
            if subject.table in schema and (column := each.key_column(kind)):
                yield from gaps(f"section.{name}.key", subject.table, [column], subject_kind=kind)
    for name, section in catalog.sections.items():
        columns = [*section.columns, *section.omit]
        yield from gaps(f"section.{name}", section.table, columns, section=name)
    for table, name in catalog.exclusion_names.items():
        yield from gaps(f"exclude.{name}", table, [])
