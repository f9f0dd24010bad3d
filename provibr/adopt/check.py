"""`provibr check`: compares the catalog with one database. It reads no rows."""

from collections.abc import Iterator

from provibr.adopt.indexing import Indexing, remedy
from provibr.catalog.model import Acceptance, Catalog
from provibr.db import Connection, one
from provibr.schema.compiler import Compiler, search_statement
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
    found, has_every_plan = dict[object, Finding](), not unjudged
    # A section's SQL holds that of the sections which it follows, so those come first.
    for name, section in sorted(catalog.sections.items(), key=lambda s: len(str(s[1].rows))):
        for kind in section.rows if section.table in schema else ():
            if (name, kind) in refused or not (
                type_ := types.get((kind, section.key_column(kind)))
            ):
                continue
            table, is_address = schema[section.table], bool(catalog.subjects[kind].address)
            statement = search_statement(name, section, kind, table, is_address=is_address)
            plan = compiler.plan(statement, type_)
            has_every_plan &= bool(plan)
            for whole, index in indexing.missing(table, section.rows[kind], plan):
                message = (
                    f"{statement.place} has no index to use on {whole.name}, so every export reads "
                    f"rows that it does not need. {remedy(whole, index)}"
                )
                finding = Finding("no_index", message, str(whole.name), None, name, kind)
                # Each section that follows this one lacks the index too. It is named once.
                key = finding if finding.is_accepted(catalog) else (whole, index)
                found.setdefault(key, finding)
    return [*found.values()], has_every_plan
