"""Plans one export: whose it is, which queries read it, and what the catalog has not decided."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

from provibr.catalog.fragments import cast_subjects, enclose
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.catalog.subjects import Subject, SubjectElsewhere
from provibr.catalog.via import conditions_as_sql
from provibr.db import Connection, query
from provibr.errors import ExportFailure
from provibr.schema.addresses.rewriting import exactly
from provibr.schema.binding import Key, run
from provibr.schema.branching import by_branches
from provibr.schema.definitions import Definitions, definitions_of
from provibr.schema.drift import decided_tables, without_children_read_elsewhere
from provibr.schema.failures import reading
from provibr.schema.findings import Finding
from provibr.schema.guards import Precaution
from provibr.schema.introspect import Relation, Schema
from provibr.schema.judge import judge
from provibr.schema.judge.rules import enforce
from provibr.schema.judge.secrets import without_undecided
from provibr.schema.keys import has_twin, key_type
from provibr.schema.ownership import RowTests, plan_tests
from provibr.schema.tenant_row import TenantRow, tenant_rows
from provibr.schema.value_types import load_types
from provibr.source.identity import Identity
from provibr.source.kin import kin_of
from provibr.source.queries import SectionQuery, exported_value
from provibr.source.subject import FoundSubject, resolve_subject

# Told the sections' tables before statements on them are tried out, which locks their partitions.
MakeRoom = Callable[[list[Relation]], None]


@dataclass(frozen=True)
class Plan:
    catalog: Catalog
    schema: Schema
    kind: str
    subject: FoundSubject
    queries: list[SectionQuery]
    # Where this kind's data is left out, or could be.
    gaps: list[Finding]
    # The sections that read a foreign table or a materialised view.
    outside_snapshot: list[str]
    # By section, where a column of the subject's row stands in for the subject's key.
    other_keys: dict[str, Key]
    tests: RowTests
    definitions: Definitions

    def key_of(self, section: str) -> Key:
        return self.other_keys.get(section, self.subject.key)

    def for_subject(self, connection: Connection, subject_id: str) -> "Plan":
        """The same queries for another subject of the kind, whose row security it applies."""
        subject = resolve_subject(connection, self.catalog, self.schema, self.kind, subject_id)
        return replace(self, subject=subject)


def plan_export(
    connection: Connection,
    catalog: Catalog,
    kind: str,
    subject_id: str,
    identity: Identity | None = None,
    *,
    take_risks: bool = False,
    make_room: MakeRoom | None = None,
) -> Plan:
    """The plan, or an ExportFailure that names what stands in the way.

    Any database but the main one needs the `identity` that the main one gave. With `take_risks`, it
    goes on as if all were accepted that can be, so that an audit can show what that would let out.
    Its schema is then the whole database's, as an audit searches every table.
    """
    with reading():
        _require_sound_server(connection)
        known = definitions_of(connection, catalog, is_whole=take_risks)
    listed = catalog.subject(kind)
    subject = resolve_subject(
        connection,
        catalog,
        known.schema,
        kind,
        subject_id,
        lambda *asked: known.answer(catalog, (kind, "key"), lambda: key_type(*asked)),
    )
    sections = catalog.sections_of(kind)
    other_keys = _other_keys(catalog, kind, identity) if identity else {}
    keys = dict.fromkeys(sections, subject.key) | other_keys
    keyless = frozenset(
        name
        for name, section in sections.items()
        if identity and identity.value(section.key_column(kind)) is None
    )
    if listed.row_security:
        with reading():
            # The subject's settings may have changed the role or the search path.
            known = definitions_of(connection, catalog, is_whole=take_risks)
    schema = known.schema
    # Another database's view of the catalog is made anew for each export, from these.
    whole, view = (identity.catalog, repr(identity.types)) if identity else (catalog, None)
    types = tuple(key.sql_type for key in keys.values())
    variant = _Variant(keyless, subject.can_use_index, take_risks)

    def lay_out() -> _Layout:
        if make_room:
            make_room([schema[each.table] for each in sections.values() if each.table in schema])
        return _lay_out(connection, catalog, schema, kind, keys, variant)

    layout = known.answer(whole, (catalog.database, view, kind, types, variant), lay_out)
    _require_no_twin(connection, catalog, kind, layout.twin_tests, keys, identity)
    queries, gaps, outside_snapshot, _, tests, tenant_row = layout
    if tenant_row:
        with reading():
            subject = replace(subject, tenant=tenant_row.read(connection, subject.key))
    return Plan(
        catalog, schema, kind, subject, queries, gaps, outside_snapshot, other_keys, tests, known
    )


class _Variant(NamedTuple):
    # The sections whose key the subject lacks.
    keyless: frozenset[str]
    can_use_index: bool
    take_risks: bool


class _Layout(NamedTuple):
    """The part of a plan that is the same for every subject of the kind."""

    queries: list[SectionQuery]
    gaps: list[Finding]
    outside_snapshot: list[str]
    # With their sections. They matter only if another subject has a like key.
    twin_tests: list[tuple[str, Precaution]]
    tests: RowTests
    tenant_row: TenantRow | None


def _lay_out(
    connection: Connection,
    catalog: Catalog,
    schema: Schema,
    kind: str,
    keys: dict[str, Key],
    variant: _Variant,
) -> _Layout:
    verdict = judge(connection, catalog, schema, kind)
    ruled = enforce(verdict.findings, catalog, take_risks=variant.take_risks)
    conditions, sections, twin_tests = _conditions(catalog, schema, kind), {}, []
    for name, listed in catalog.sections_of(kind).items():
        if not (section := without_undecided(name, listed, ruled.gaps)).columns:
            continue
        sections[name] = section
        if name in variant.keyless:
            # Bound as null, the key could still match the rows that have none.
            conditions[name] = "false"
            continue
        precautions = verdict.precautions[name, kind]
        twin_tests += [(name, each) for each in precautions]
        if casts := dict(each.cast for each in precautions if each.cast):
            conditions[name] = cast_subjects(conditions[name], casts)
        conditions[name] = by_branches(schema[section.table], conditions[name])
    if catalog.subjects[kind].address:
        rewrite = partial(exactly, are_listed=variant.can_use_index)
        conditions = {name: rewrite(sql) for name, sql in conditions.items()}
        sections = {name: section.with_masks_as(rewrite) for name, section in sections.items()}
    with reading():
        tests = plan_tests(connection, catalog, schema, kind, conditions, keys)
        tenant_row = tenant_rows(connection, catalog, schema).get(kind)
    queries = _queries(connection, sections, conditions, schema, keys, tests)
    kin = kin_of(sections, catalog, schema, kind)
    queries = [replace(each, kin=kin[each.name]) for each in queries]
    return _Layout(queries, ruled.gaps, ruled.outside_snapshot, twin_tests, tests, tenant_row)


def _other_keys(catalog: Catalog, kind: str, identity: Identity) -> dict[str, Key]:
    return {
        name: Key(value, identity.types[kind][column].sql)
        for name, section in catalog.sections_of(kind).items()
        if (column := section.key_column(kind)) and (value := identity.value(column)) is not None
    }


def _require_sound_server(connection: Connection) -> None:
    for setting in connection.execute(query("source_skips_damage")):
        raise ExportFailure(
            "source_error",
            f"With {setting['name']} on, the source would give wrong rows for a damaged page and "
            "no error. Turn that setting off.",
        )


def _conditions(catalog: Catalog, schema: Schema, kind: str) -> dict[str, str]:
    """A child table with an entry of its own would come twice, or although it is excluded."""
    sections, decided, narrowing = catalog.sections_of(kind), decided_tables(catalog), {}
    for name, section in sections.items():
        table = schema[section.table]
        if condition := without_children_read_elsewhere(table, decided):
            narrowing[name] = f"{table.name.sql}.{condition}"
    if not narrowing:
        return {name: section.rows[kind] for name, section in sections.items()}
    narrowed = conditions_as_sql(catalog.sections, narrowing)
    return {name: narrowed[name][kind] for name in sections}


def _type_oids(
    connection: Connection, section: Section, relation: Relation, key: Key
) -> dict[str, int]:
    oids = {column: relation.columns[column].type_oid for column in section.columns}
    if section.computed:
        values = ", ".join(exported_value(section, column) for column in section.computed)
        described = run(connection, f"SELECT {values} FROM {relation.name.sql} LIMIT 0", key)
        for column, result in zip(section.computed, described.description or [], strict=True):
            oids[column] = result.type_code
    return {column: oids[column] for column in section.exported_columns}


def _require_no_twin(
    connection: Connection,
    catalog: Catalog,
    kind: str,
    twin_tests: list[tuple[str, Precaution]],
    keys: dict[str, Key],
    identity: Identity | None,
) -> None:
    """It depends on the rows, so it is asked for every plan."""
    subject, sections = catalog.subjects[kind], catalog.sections_of(kind)

    @cache
    def is_shared(column: str | None, key: Key, test: str, is_local: bool) -> bool:
        if isinstance(subject, SubjectElsewhere) and identity:
            local = connection if is_local else None
            return identity.has_twin(column or subject.home.key, key, test, local)
        return isinstance(subject, Subject) and has_twin(connection, subject, key, test)

    for name, each in twin_tests:
        with reading(name):
            column = sections[name].key_column(kind)
            if is_shared(column, keys[name], each.twin_test, each.is_test_local):
                message = f"The condition matches another subject too. {each.message}"
                raise ExportFailure("ambiguous_subject", message, section=name)


def _queries(
    connection: Connection,
    sections: dict[str, Section],
    conditions: dict[str, str],
    schema: Schema,
    keys: dict[str, Key],
    tests: RowTests,
) -> list[SectionQuery]:
    oids = {}
    for name, section in sections.items():
        with reading(name):
            oids[name] = _type_oids(connection, section, schema[section.table], keys[name])
    with reading():
        types = load_types(connection, {oid for each in oids.values() for oid in each.values()})
    return [
        SectionQuery(
            name,
            section,
            schema[section.table],
            {column: types[oid] for column, oid in oids[name].items()},
            f"{section.table.sql} WHERE {enclose(conditions[name])}",
            tests.strangers[name],
        )
        for name, section in sections.items()
    ]
