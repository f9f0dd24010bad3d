"""Finds a `via` or a look-up that joins on less than a key, and so can reach anyone's rows."""

from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section, Via
from provibr.catalog.via import target_of
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation, Schema


def loose_joins(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    for name, section in catalog.sections.items():
        for column, lookup in section.lookup.items():
            table, key = lookup.to
            target = schema.get(table)
            if target and key in target.columns and not (target.is_view or _is_key(target, [key])):
                message = (
                    f"section.{name}.lookup.{column}: {table}.{key} is not a unique key. "
                    "Name one in to."
                )
                yield Finding("ambiguous_lookup", message, str(table), key, name)
        for kind, conditions in section.conditions.items():
            for via in (part for part in conditions if isinstance(part, Via)):
                yield from _of_via(catalog, schema, name, section, kind, via)


def _is_key(table: Relation, columns: list[str]) -> bool:
    return any({*key} <= {*columns} for key in table.unique_keys)


def _of_via(
    catalog: Catalog, schema: Schema, name: str, section: Section, kind: str, via: Via
) -> Iterator[Finding]:
    targets = [target_of(target, catalog.sections) for target in via.to]
    own, parent = schema.get(section.table), schema.get(catalog.sections[targets[0][0]].table)
    theirs = [column for _, column in targets]
    if not (own and parent) or own.is_view or parent.is_view or _is_key(parent, theirs):
        return
    for columns in [via.via] if len(theirs) > 1 else [[column] for column in via.via]:
        wider = [*_wider_keys(own, columns, parent), *_wider_keys(parent, theirs, own)]
        is_partitioned = bool(parent.children or own.children)
        if _is_key(own, columns) or (is_partitioned and not wider):
            continue
        remedy = f"Name the whole key: {', '.join(wider[0])}" if wider else "Join on a unique key"
        message = (
            f"section.{name}.rows.{kind}: neither {', '.join(columns)} nor {', '.join(via.to)} is "
            f"unique, so other people's rows can match. {remedy}."
        )
        place = (str(own.name), columns[0], name, kind)
        yield Finding("ambiguous_via", message, *place, is_certain=bool(wider))


def _wider_keys(table: Relation, columns: list[str], target: Relation) -> list[tuple[str, ...]]:
    """The foreign keys to `target` of which the columns are only a part."""
    keys = [key.columns for key in table.foreign_keys if key.target == target.name]
    return [key for key in keys if {*columns} < {*key}]
