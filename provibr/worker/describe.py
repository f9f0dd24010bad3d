"""The catalog's decisions and the source's drift, as the envelope tells them."""

from provibr.catalog.model import Catalog
from provibr.proof.datapackage import Field
from provibr.proof.envelope import Json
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
        "columns": section.columns,
        "omitted": [{"column": column, "reason": why} for column, why in section.omit.items()],
        "masked": [{"column": column, "reason": m.reason} for column, m in section.mask.items()],
    }


def describe_fields(query: SectionQuery) -> list[Field]:
    fields = []
    for name, type_ in query.types.items():
        column = query.relation.columns[name]
        type_name = type_.builtin or type_.sql if name in query.section.mask else column.type_name
        fields.append(Field(name, type_.table_schema, type_name, column.comment))
    return fields


def describe_exclusions(catalog: Catalog) -> list[Json]:
    return [
        {
            "table": str(table),
            "title": exclusion.title or _title(table.name),
            "reason": exclusion.reason,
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


def drift_checks(gaps: list[Gap]) -> list[Json]:
    checks = [
        {"kind": gap.kind, "section": gap.section, "table": str(gap.table), "column": gap.column}
        for gap in gaps
    ]
    return [{key: value for key, value in check.items() if value is not None} for check in checks]
