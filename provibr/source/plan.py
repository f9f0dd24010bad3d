"""Plans one export: whose it is, which queries read it, and what the catalog has not decided."""

from dataclasses import dataclass, replace
from functools import partial

from provibr.catalog.fragments import enclose
from provibr.catalog.model import Catalog, Section
from provibr.catalog.names import TableName
from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.source.binding import Key, run
from provibr.source.branches import has_subquery, loose_branches
from provibr.source.drift import Gap, decided_tables, followers, undecided, vanished
from provibr.source.failures import reading
from provibr.source.introspect import Relation, Schema, introspect
from provibr.source.queries import SectionQuery, exported_value
from provibr.source.subject import FoundSubject, require_all_rows, resolve_subject
from provibr.source.subqueries import borrowed_column
from provibr.source.values import load_types


@dataclass(frozen=True)
class Plan:
    catalog: Catalog
    schema: Schema
    kind: str
    subject: FoundSubject
    queries: list[SectionQuery]
    # What is undecided and could hold this kind's data.
    gaps: list[Gap]

    def for_subject(self, connection: Connection, subject_id: str) -> "Plan":
        """The same queries for another subject of the kind, whose row security it applies."""
        subject = resolve_subject(connection, self.catalog, self.schema, self.kind, subject_id)
        return replace(self, subject=subject)


def plan_export(connection: Connection, catalog: Catalog, kind: str, subject_id: str) -> Plan:
    """The plan, or an ExportFailure that names what stands in the way."""
    with reading():
        schema = introspect(connection)
    subject = resolve_subject(connection, catalog, schema, kind, subject_id)
    queries = _queries(connection, catalog, schema, kind, subject.key)
    sections = catalog.sections_of(kind)
    gaps = [
        gap
        for gap in undecided(catalog, schema)
        if not gap.section or gap.subject_kind == kind or (gap.column and gap.section in sections)
    ]
    return Plan(catalog, schema, kind, subject, queries, gaps)


def _source(section: Section, kind: str, relation: Relation, decided: set[TableName]) -> str:
    source = f"{relation.name.sql} WHERE {enclose(section.rows[kind])}"
    read_here = {*followers(relation, decided)}
    # A child with an entry of its own would come twice, or come although it is excluded.
    if elsewhere := [str(child.oid) for child in relation.descendants() if child not in read_here]:
        source += f" AND {relation.name.sql}.tableoid NOT IN ({', '.join(elsewhere)})"
    return source


def _type_oids(
    connection: Connection, section: Section, relation: Relation, key: Key
) -> dict[str, int]:
    oids = {column: relation.columns[column].type_oid for column in section.columns}
    if section.mask:
        masks = ", ".join(exported_value(section, column) for column in section.mask)
        described = run(connection, f"SELECT {masks} FROM {relation.name.sql} LIMIT 0", key)
        for column, result in zip(section.mask, described.description or [], strict=True):
            oids[column] = result.type_code
    return oids


def _subquery_fault(connection: Connection, section: Section, kind: str, key: Key) -> str | None:
    """Asked at each export, since a renamed column can turn a sound condition into a leak."""
    condition, compile_ = section.rows[kind], partial(run, connection, key=key)
    if not has_subquery(condition):
        return None
    if problem := borrowed_column(condition, compile_):
        return problem
    if any(branch.is_broken_join for branch in loose_branches(condition, section.table, compile_)):
        return (
            "A subquery uses no column of the section's table, so it would match everyone's rows. "
            "Run `provibr check` to see which."
        )
    return None


def _queries(
    connection: Connection, catalog: Catalog, schema: Schema, kind: str, key: Key
) -> list[SectionQuery]:
    sections = catalog.sections_of(kind)
    if not sections:
        raise ExportFailure("catalog", f"No section has rows.{kind}. Add one to the catalog.")
    for gap in vanished(catalog, schema):
        section = sections.get(gap.section or "")
        # Nothing is lost when an omitted column is gone.
        if section and gap.column not in section.omit:
            raise ExportFailure(gap.kind, gap.message, section=gap.section)
    oids = {}
    for name, section in sections.items():
        require_all_rows(schema[section.table], catalog.subjects[kind], name)
        with reading(name):
            oids[name] = _type_oids(connection, section, schema[section.table], key)
            if problem := _subquery_fault(connection, section, kind, key):
                raise ExportFailure("catalog", problem, section=name)
    with reading():
        types = load_types(connection, {oid for each in oids.values() for oid in each.values()})
    decided = decided_tables(catalog)
    return [
        SectionQuery(
            name,
            section,
            schema[section.table],
            {column: types[oid] for column, oid in oids[name].items()},
            _source(section, kind, schema[section.table], decided),
        )
        for name, section in sections.items()
    ]
