"""How README.html is laid out: a menu of the sections in groups, and the account."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from provibr.archive.bag import Member
from provibr.archive.columns import Column
from provibr.archive.envelope import Json
from provibr.archive.json_values import values_of
from provibr.archive.pages.page import Page
from provibr.catalog.fields import Text
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.config.settings import MAIN
from provibr.source.collected import Collected

# README.html asks to be unpacked, unless it finds this beside it.
_UNPACKED = ("data/pages/unpacked.css", "#unpack { display: none; }\n")
_VALUE_CHARACTERS = 300
# Years that every time zone can show.
_ISO_DAY = re.compile(r"[1-8]\d{3}-\d\d-\d\d(T[\d:.+]+)?")


class Fact(NamedTuple):
    heading: str
    value: str | bool | date | datetime
    is_shortened: bool
    is_masked: bool = False


class Group(NamedTuple):
    # None for the sections that are in no group.
    title: Text | None
    sections: list[Json]


class Readme:
    def __init__(self, catalog: Catalog, kind: str, key: str, logo: Path | None) -> None:
        self._catalog, self._key, self._logo = catalog, key, logo
        self._logo_path: str | None = None
        self._subject = catalog.table_subjects.get(kind)
        self._account: Json | None = None
        self._facts: list[Fact] = []

    def consider(self, collected: Collected, page: Page) -> None:
        """The account is the first section that holds the subject's own row and no other."""
        section, subject = collected.section, self._subject
        if self._account or not subject or not isinstance(section, Section):
            return
        if (section.source, section.table, collected.total) != (MAIN, subject.table, 1):
            return
        values = [value.decode() for value in values_of(page.rows.lines)]
        key = dict(zip(collected.types, values, strict=True)).get(subject.key)
        if key is None or subject.key in section.mask or _text(key) == self._key:
            self._account = page.section
            facts = (_fact(column, values) for column in page.columns)
            self._facts = [fact for fact in facts if fact.value != ""]

    def members(self) -> Iterator[Member]:
        """The files that README.html loads."""
        yield Member.of(*_UNPACKED)
        content = b""
        # A logo that has been moved since the worker started is no reason to fail an export.
        with suppress(OSError):
            content = self._logo.read_bytes() if self._logo else b""
        if self._logo and content:
            self._logo_path = f"data/logo{self._logo.suffix.lower()}"
            yield Member(self._logo_path, len(content), [content])

    def values(self, sections: list[Json]) -> Json:
        """For the template."""
        rest = {each["name"]: each for each in sections if each["rows"]}
        if self._account:
            del rest[self._account["name"]]
        groups = [
            Group(group.title, [rest.pop(name) for name in group.sections if name in rest])
            for group in self._catalog.groups.values()
        ]
        # Where the catalog gives no order, orders come before their lines.
        others = sorted(rest.values(), key=lambda each: _has_parent_in(each, rest))
        return {
            "logo": self._logo_path,
            "account": self._account,
            "facts": self._facts,
            "groups": [each for each in (*groups, Group(None, others)) if each.sections],
        }


def _has_parent_in(section: Json, sections: dict[str, Json]) -> bool:
    parents = {each["section"] for each in section["references"]} - {section["name"]}
    return not parents.isdisjoint(sections)


def _text(value: str) -> str:
    text: str = json.loads(value) if value.startswith('"') else "" if value == "null" else value
    # A json column may hold half a surrogate pair, which UTF-8 cannot.
    return text.encode(errors="replace").decode()


def _fact(column: Column, values: list[str]) -> Fact:
    text = _text(values[column["place"]])
    if not text and "stored_place" in column:
        return Fact(column["heading"], _text(values[column["stored_place"]]), False)
    value: str | bool | date | datetime = text[:_VALUE_CHARACTERS]
    if column["type"] == "boolean" and text in ("true", "false"):
        value = text == "true"
    elif column["type"] in ("date", "datetime") and _ISO_DAY.fullmatch(text):
        value = (date if column["type"] == "date" else datetime).fromisoformat(text)
    return Fact(column["heading"], value, len(text) > _VALUE_CHARACTERS, "is_masked" in column)
