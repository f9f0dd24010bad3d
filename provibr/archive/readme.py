"""How the archive's README.html is laid out: the account first, then the sections in groups."""

import json
import re
from datetime import date, datetime
from typing import NamedTuple

from provibr.archive.envelope import Json
from provibr.archive.json_values import values_of
from provibr.archive.pages import Page
from provibr.archive.pages.columns import Column
from provibr.catalog.fields import Text
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.config.settings import MAIN
from provibr.source.collected import Collected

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
    def __init__(self, catalog: Catalog, kind: str, key: str) -> None:
        self._catalog, self._key = catalog, key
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

    def values(self, sections: list[Json]) -> Json:
        """For the template."""
        rest = {each["name"]: each for each in sections if each["rows"]}
        if self._account:
            del rest[self._account["name"]]
        groups = [
            Group(group.title, [rest.pop(name) for name in group.sections if name in rest])
            for group in self._catalog.groups.values()
        ]
        return {
            "account": self._account,
            "facts": self._facts,
            "groups": [each for each in (*groups, Group(None, [*rest.values()])) if each.sections],
        }


def _text(value: str) -> str:
    text: str = json.loads(value) if value.startswith('"') else "" if value == "null" else value
    # A json column may hold half a surrogate pair, which UTF-8 cannot.
    return text.encode(errors="replace").decode()


def _fact(column: Column, values: list[str]) -> Fact:
    text = _text(values[column["place"]])
    if not text and "id_place" in column:
        return Fact(column["heading"], _text(values[column["id_place"]]), False)
    value: str | bool | date | datetime = text[:_VALUE_CHARACTERS]
    if column["type"] == "boolean" and text in ("true", "false"):
        value = text == "true"
    elif column["type"] in ("date", "datetime") and _ISO_DAY.fullmatch(text):
        value = (date if column["type"] == "date" else datetime).fromisoformat(text)
    return Fact(column["heading"], value, len(text) > _VALUE_CHARACTERS, "is_masked" in column)
