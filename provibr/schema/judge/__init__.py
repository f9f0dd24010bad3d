"""Judges a catalog against one database, for `provibr check` and for every export. Reads no row."""

from collections.abc import Iterator
from dataclasses import dataclass

from provibr.catalog.model import Catalog
from provibr.config.settings import MAIN
from provibr.db import Connection
from provibr.schema import drift
from provibr.schema.failures import reading
from provibr.schema.findings import Finding
from provibr.schema.guards import Precaution
from provibr.schema.introspect import Schema
from provibr.schema.judge.coverage import uncovered
from provibr.schema.judge.crossing import crossings, shareable_keys
from provibr.schema.judge.joins import loose_joins
from provibr.schema.judge.secrets import exported_secrets, fetched_secrets, hidden_elsewhere
from provibr.schema.judge.sql import SqlJudge
from provibr.schema.policies import rows_hidden
from provibr.schema.tenant_row import unreadable_tenants


@dataclass(frozen=True)
class Verdict:
    # Accepted or not. `rules` says what each does to the check and to an export.
    findings: list[Finding]
    # By section and kind of subject.
    precautions: dict[tuple[str, str], list[Precaution]]


def judge(
    connection: Connection, catalog: Catalog, schema: Schema, kind: str | None = None
) -> Verdict:
    """With `kind`, only what bears on an export of that kind."""
    with reading():
        sql = SqlJudge(connection, catalog, schema)
        found = [
            *_kinds_with_no_section(catalog),
            *drift.vanished(catalog, schema),
            *unreadable_tenants(connection, catalog, schema),
            *drift.undecided(connection, catalog, schema),
            *uncovered(connection, catalog, schema),
            *_row_security(catalog, schema),
            *loose_joins(catalog, schema),
            *crossings(connection, catalog, schema),
            *shareable_keys(catalog, schema),
            *exported_secrets(connection, catalog, schema),
            *hidden_elsewhere(catalog),
            *(fetched_secrets(catalog) if catalog.database == MAIN else ()),
            *sql.findings([kind] if kind else list(catalog.subjects)),
        ]
    if kind:
        sections = {None, *catalog.all_sections_of(kind)}
        found = [
            each
            for each in found
            if (each.subject_kind == kind if each.subject_kind else each.section in sections)
        ]
    findings = [each.of_source(catalog.database) for each in dict.fromkeys(found)]
    return Verdict(findings, sql.precautions)


def _kinds_with_no_section(catalog: Catalog) -> Iterator[Finding]:
    for kind in catalog.subjects if catalog.database == MAIN else ():
        if not catalog.all_sections_of(kind):
            message = f"No section has rows.{kind}. Add one to the catalog."
            yield Finding("no_sections", message, subject_kind=kind)


def _row_security(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    for name, section in catalog.sections.items():
        for kind in section.rows if section.table in schema else ():
            if message := rows_hidden(schema[section.table], catalog, kind):
                yield Finding("row_security", message, str(section.table), None, name, kind)
