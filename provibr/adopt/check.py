"""`provibr check`: compares the catalog with one database. It reads no rows."""

from collections.abc import Iterator

from provibr.adopt.indexing import Indexing
from provibr.catalog.model import Acceptance, Catalog
from provibr.db import Connection, one
from provibr.schema.compiler import Compiler, condition_statement
from provibr.schema.findings import Finding, Report, unused
from provibr.schema.introspect import Schema
from provibr.schema.judge import judge
from provibr.schema.judge.rules import ADVICE, RISKS, WARNINGS
from provibr.schema.judge.sql import key_types
from provibr.schema.reach import touched_schema

# Nothing more is known of a table that has one of these.
_UNJUDGED = ("not_compiled", "does_not_compile")


def check(connection: Connection, catalog: Catalog) -> Report:
    """The judge's findings, and those that change no export."""
    schema, compiler = touched_schema(connection, catalog), Compiler(connection)
    found = judge(connection, catalog, schema).findings
    unjudged = [each for each in found if each.kind in _UNJUDGED]
    slow, has_every_plan = _unindexed(connection, compiler, catalog, schema, unjudged)
    found += [each.of_source(catalog.database) for each in [*_overdue(connection, catalog), *slow]]
    report = Report()
    for each in found:
        if not each.is_accepted(catalog):
            (report.warnings if each.kind in WARNINGS else report.errors).append(each)
    # The other kinds depend on the role or on the rows.
    kinds = {*RISKS, *ADVICE} - (set() if has_every_plan else {"no_index"})
    tables = {each.table for each in unjudged}
    entries = [
        entry
        for entry in catalog.acceptances
        if entry.source == catalog.database
        and (
            (entry.kind in kinds and str(entry.table) not in tables)
            or _names_what_is_gone(entry, catalog, schema)
        )
    ]
    report.warnings += unused(entries, found)
    return report


def _names_what_is_gone(entry: Acceptance, catalog: Catalog, schema: Schema) -> bool:
    return bool(
        (entry.table and entry.table not in schema)
        or (entry.section and entry.section not in catalog.all_sections)
        or (entry.subject_kind and entry.subject_kind not in catalog.subjects)
    )


def _overdue(connection: Connection, catalog: Catalog) -> Iterator[Finding]:
    today = one(connection.execute("SELECT current_date AS today"))["today"]
    for table, exclusion in catalog.exclusions.items():
        if exclusion.review_by and exclusion.review_by < today:
            message = (
                f"exclude.{catalog.exclusion_names[table]} was due for review by "
                f"{exclusion.review_by}. Decide again, then set decided and review_by."
            )
            yield Finding("overdue_review", message, str(table))


def _unindexed(
    connection: Connection,
    compiler: Compiler,
    catalog: Catalog,
    schema: Schema,
    unjudged: list[Finding],
) -> tuple[list[Finding], bool]:
    """Also whether this role was shown the plan of every condition."""
    indexing, types = Indexing(connection, schema), key_types(connection, catalog, schema)
    refused = {(each.section, each.subject_kind) for each in unjudged}
    found, has_every_plan = [], not unjudged
    for name, section in catalog.sections.items():
        for kind in section.rows if section.table in schema else ():
            if (name, kind) in refused or not (
                type_ := types.get((kind, section.key_column(kind)))
            ):
                continue
            statement = condition_statement(name, section, kind)
            plan = compiler.plan(statement, type_)
            has_every_plan &= bool(plan)
            for whole in indexing.read_whole(schema[section.table], section.rows[kind], plan):
                message = (
                    f"{statement.place} has no index to use on {whole}, so every export reads the "
                    "whole table. Index the column that it is searched by."
                )
                found.append(Finding("no_index", message, str(whole), None, name, kind))
    return found, has_every_plan
