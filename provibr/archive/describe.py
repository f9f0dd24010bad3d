"""The catalog's decisions and the source's drift, as the envelope tells them."""

from datetime import datetime

from provibr.archive.datapackage import Field
from provibr.archive.envelope import Json
from provibr.archive.unreadable import unreadable_columns
from provibr.catalog.listing import Listing
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.config.settings import MAIN
from provibr.render import localise
from provibr.source.collected import Collected, Origin, Undecided


def _title(name: str) -> str:
    words = name.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def title_of(name: str, section: Listing) -> str | dict[str, str]:
    return section.title or _title(name)


def _unless_main(source: str) -> Json:
    return {} if source == MAIN else {"source": source}


def describe_section(collected: Collected, source: Json) -> Json:
    name, section = collected.name, collected.section
    masks = section.mask if isinstance(section, Section) else {}
    return {
        "name": name,
        "title": title_of(name, section),
        "description": section.description,
        "origin": section.origin,
        "purpose": section.purpose,
        "retention": section.retention,
        "source": source["name"],
        "as_of": source["as_of"],
        "rows": collected.rows,
        "total": collected.total,
        "truncated": collected.is_cut,
        "columns": section.exported_columns,
        "label": section.label,
        "key": collected.kin.key,
        "references": [
            {"columns": each.columns, "section": each.section, "to": each.to}
            for each in collected.kin.references
        ],
        "omitted": [{"column": name, "reason": why} for name, why in section.left_out.items()],
        "masked": [
            {"column": column, "reason": mask.reason, "entirely": mask.hides_all}
            for column, mask in masks.items()
        ],
        "withheld_rows": [{"reason": reason} for reason in collected.tested.reasons],
        "tests": {
            "others_rows": collected.tested.others_rows,
            "unreached_rows": collected.tested.unreached_rows,
        },
    }


def describe_fields(collected: Collected, language: str) -> list[Field]:
    # A column's comment is written for developers, and the catalog has not let it out.
    descriptions = collected.section.describe
    return [
        Field(name, type_.table_schema, type_.postgres, localise(descriptions.get(name), language))
        for name, type_ in collected.types.items()
    ]


def describe_source(origin: Origin, at: datetime | None) -> Json:
    """`at` is None for a source that was down."""
    as_of = at and at.isoformat()
    return {"name": origin.name, "kind": origin.kind, "title": origin.title, "as_of": as_of}


def describe_unavailable(origin: Origin) -> list[Json]:
    return [
        {"name": name, "title": title_of(name, section), "source": origin.name}
        for name, section in origin.sections.items()
    ]


def describe_exclusions(catalog: Catalog, kind: str) -> list[Json]:
    return [
        {
            "table": str(table),
            "title": exclusion.title or _title(table.name),
            "reason": exclusion.reason_for.get(kind, exclusion.reason),
            "decided": exclusion.decided.isoformat(),
            "reconsider_if": exclusion.reconsider_if,
            **_unless_main(database),
        }
        for database in [MAIN, *catalog.other_databases]
        for table, exclusion in catalog.of_database(database).exclusions.items()
    ]


def describe_skipped(catalog: Catalog, kind: str) -> list[Json]:
    return [
        {"section": name, "title": title_of(name, section), "reason": section.skip[kind]}
        for name, section in catalog.all_sections.items()
        if kind in section.skip
    ]


def tables_elsewhere(undecided: list[Undecided]) -> list[str]:
    """The undecided tables that only support may see by name."""
    return sorted({each.table for each in undecided if not each.may_be_named} - {""})


def drift_checks(origin: Origin, undecided: list[Undecided]) -> list[Json]:
    checks: list[Json] = [
        {"kind": each.kind, "section": each.section, "table": each.table, "column": each.column}
        for each in undecided
        if each.may_be_named
    ]
    if unnamed := {each.table: each.tables for each in undecided if not each.may_be_named}:
        checks.append({"kind": "undecided_elsewhere", "tables": sum(unnamed.values())})
    source = _unless_main(origin.name)
    return [{key: value for key, value in check.items() if value} | source for check in checks]


def section_checks(section: Collected) -> list[Json]:
    cut = {"kind": "truncated", "section": section.name, "exported": section.rows}
    checks = [cut | {"total": section.total}] * section.is_cut
    if rows := section.tested.unreached:
        checks.append({"kind": "unreached_rows", "section": section.name, "count": rows})
    checks += [
        {"kind": "unreadable_values", "section": section.name, "column": column}
        for column in unreadable_columns(section)
    ]
    return checks + [
        {"kind": "oversized_values", "section": section.name, "column": column, "count": count}
        for column, count in section.oversized.items()
    ]


def file_checks(attachments: dict[str, Json]) -> list[Json]:
    return [
        {"kind": f"{fault}_files", "section": section, "files": len(files[fault])}
        for section, files in attachments.items()
        for fault in ("missing", "outside")
        if files[fault]
    ]
