"""Reads a catalog that may still lack reasons, as a draft does."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from provibr.catalog.load import parse_catalog, read_catalog_text
from provibr.catalog.model import Catalog
from provibr.errors import CatalogError
from provibr.schema.findings import Finding


def read_leniently(path: Path) -> tuple[Catalog | None, list[Finding]]:
    """A missing reason does not stop the check, so that one run names every gap."""
    missing: list[Finding] = []
    try:
        text = read_catalog_text(path)
        try:
            return parse_catalog(text, str(path)), []
        except CatalogError as error:
            try:
                document = tomllib.loads(text)
            except (ValueError, RecursionError):
                raise error from None
            if not (missing := list(_fill_reasons(document))):
                raise
        return parse_catalog(tomlkit.dumps(document), str(path)), missing
    except CatalogError as error:
        return None, missing + [Finding("invalid_catalog", f"{path}: {p}") for p in error.problems]


def _entries(holder: dict[str, Any], key: str) -> dict[str, dict[str, Any]]:
    entries = holder.get(key)
    pairs = entries.items() if isinstance(entries, dict) else ()
    return {name: entry for name, entry in pairs if isinstance(entry, dict)}


def _fill_reasons(document: dict[str, Any]) -> Iterator[Finding]:
    def fill(holder: dict[str, Any], key: str, place: str, **where: Any) -> Iterator[Finding]:
        reason = holder.get(key, "")
        if isinstance(reason, str) and not reason.strip():
            holder[key] = "missing"
            message = f"{place} has no reason. Write one: the recipient reads it."
            yield Finding("missing_reason", message, **where)

    for table, exclusion in _entries(document, "exclude").items():
        if "because" not in exclusion:
            yield from fill(exclusion, "reason", f"exclude.{table}", table=table)
    for name, section in _entries(document, "section").items():
        for column, mask in _entries(section, "mask").items():
            place = f"section.{name}.mask.{column}"
            yield from fill(mask, "reason", place, section=name, column=column)
        for group, detail in (("omit", "column"), ("skip", "subject_kind")):
            for key in list(section[group]) if isinstance(section.get(group), dict) else []:
                place = f"section.{name}.{group}.{key}"
                yield from fill(section[group], key, place, section=name, **{detail: key})
