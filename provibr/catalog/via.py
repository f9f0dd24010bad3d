"""Writes each section's conditions as one piece of SQL, following `via` to other sections."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from provibr.catalog.fragments import enclose
from provibr.catalog.names import TableName, quote
from provibr.errors import nearest

if TYPE_CHECKING:
    from provibr.catalog.sections import Section, Via

MAX_CHARACTERS = 1_000_000


def conditions_as_sql(
    sections: Mapping[str, "Section"], narrowing: Mapping[str, str] | None = None
) -> dict[str, dict[str, str]]:
    """By section and kind. Raises ValueError for a `via` that leads nowhere or in a circle.

    `narrowing` has, by section, SQL that its rows must also meet. It carries through a `via`.
    """
    path: list[str] = []

    @cache
    def of_section(name: str, kind: str) -> str:
        place = f"section.{name}.rows.{kind}"
        if name in path:
            circle = " to ".join([*path[path.index(name) :], name])
            raise ValueError(f"{place}: via leads in a circle, from {circle}. Write one as SQL")
        path.append(name)
        parts = [
            part if isinstance(part, str) else of_via(place, sections[name], kind, part)
            for part in sections[name].conditions[kind]
        ]
        path.pop()
        sql = parts[0] if len(parts) == 1 else " OR ".join(map(enclose, parts))
        if narrowing and name in narrowing:
            sql = f"{enclose(sql)} AND {narrowing[name]}"
        if len(sql) > MAX_CHARACTERS:
            raise ValueError(f"{place}: this comes to over 1 MB of SQL. Use fewer steps of via")
        return sql

    def of_via(place: str, section: "Section", kind: str, via: "Via") -> str:
        targets = [target_of(target, sections, place) for target in via.to]
        name, parent = targets[0][0], sections[targets[0][0]]
        if any(other != name for other, _ in targets):
            raise ValueError(f"{place}: name columns of one section in to")
        if kind not in parent.conditions:
            raise ValueError(f"{place}: section.{name} has no rows.{kind}. Give it one")
        return via_as_sql(section.table, via, sections, of_section(name, kind))

    return {
        name: {kind: of_section(name, kind) for kind in section.conditions}
        for name, section in sections.items()
    }


def via_as_sql(
    table: TableName, via: "Via", sections: Mapping[str, "Section"], parents_rows: str
) -> str:
    targets = [target_of(target, sections) for target in via.to]
    parent = sections[targets[0][0]].table.sql
    theirs = ", ".join(f"{parent}.{quote(column)}" for _, column in targets)
    rows = f"SELECT {theirs} FROM {parent} WHERE {enclose(parents_rows)}"
    own = [f"{table.sql}.{quote(column)}" for column in via.via]
    keys = own if len(targets) == 1 else [f"({', '.join(own)})"]
    sql = " OR ".join(f"{key} IN ({rows})" for key in keys)
    return f"{enclose(sql)} AND {enclose(via.where)}" if via.where else sql


def target_of(target: str, sections: Mapping[str, "Section"], place: str = "") -> tuple[str, str]:
    """Both a section's name and a column's may have dots, so the longest section wins."""
    name = target
    while name := name.rpartition(".")[0]:
        if name in sections:
            return name, target[len(name) + 1 :]
    hint = nearest(target.partition(".")[0], sections) or ' Write it like "orders.id"'
    raise ValueError(f"{place}: {target} is not a section followed by a column.{hint}")
