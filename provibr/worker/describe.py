"""The catalog's decisions and the source's drift, as the envelope tells them."""

from provibr.catalog.model import Catalog
from provibr.proof.datapackage import Field
from provibr.proof.envelope import Json
from provibr.render import localise
from provibr.source.drift import Gap
from provibr.source.queries import SectionQuery
from provibr.source.rows import Collected


def _title(name: str) -> str:
    words = name.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def describe_section(collected: Collected) -> Json:
    name, section = collected.query.name, collected.query.section
    return {
        "name": name,
        "title": section.title or _title(name),
        "description": section.description,
        "origin": section.origin,
        "purpose": section.purpose,
        "retention": section.retention,
        "rows": collected.rows,
        "total": collected.total,
        "truncated": collected.is_cut,
        "columns": section.exported_columns,
        "omitted": [{"column": column, "reason": why} for column, why in section.omit.items()],
        "masked": [
            {"column": column, "reason": mask.reason, "entirely": mask.hides_all}
            for column, mask in section.mask.items()
        ],
    }


def describe_fields(query: SectionQuery, language: str) -> list[Field]:
    fields = []
    for name, type_ in query.types.items():
        if name in query.section.computed:
            type_name = type_.builtin or type_.sql
        else:
            type_name = query.relation.columns[name].type_name
        # A column's comment is written for developers, and the catalog has not let it out.
        description = localise(query.section.describe.get(name), language)
        fields.append(Field(name, type_.table_schema, type_name, description))
    return fields


def describe_exclusions(catalog: Catalog, kind: str) -> list[Json]:
    return [
        {
            "table": str(table),
            "title": exclusion.title or _title(table.name),
            "reason": exclusion.reason_for.get(kind, exclusion.reason),
            "decided": exclusion.decided.isoformat(),
            "reconsider_if": exclusion.reconsider_if,
        }
        for table, exclusion in catalog.exclusions.items()
    ]


def describe_skipped(catalog: Catalog, kind: str) -> list[Json]:
    return [
        {"section": name, "title": section.title or _title(name), "reason": section.skip[kind]}
        for name, section in catalog.sections.items()
        if kind in section.skip
    ]


def tables_elsewhere(catalog: Catalog, gaps: list[Gap]) -> list[str]:
    """The undecided tables that only support may see by name."""
    return sorted({str(gap.table) for gap in gaps if gap.table.schema not in catalog.named_schemas})


def drift_checks(catalog: Catalog, gaps: list[Gap]) -> list[Json]:
    named = [
        {"kind": gap.kind, "section": gap.section, "table": str(gap.table), "column": gap.column}
        for gap in gaps
        if gap.table.schema in catalog.named_schemas
    ]
    checks: list[Json] = [{key: value for key, value in check.items() if value} for check in named]
    if unnamed := tables_elsewhere(catalog, gaps):
        checks.append({"kind": "undecided_elsewhere", "tables": len(unnamed)})
    return checks


def file_checks(attachments: dict[str, Json]) -> list[Json]:
    return [
        {"kind": f"{fault}_files", "section": section, "files": len(files[fault])}
        for section, files in attachments.items()
        for fault in ("missing", "outside")
        if files[fault]
    ]
