"""A section's columns as a person reads them: headings in words, and look-ups in place of ids."""

import re
from functools import lru_cache
from typing import NotRequired, TypedDict

from provibr.catalog.sections import Section
from provibr.render import localise
from provibr.source.collected import Collected

_ACRONYMS = {"api", "dns", "gtin", "iban", "id", "ip", "sku", "ssh", "upc", "url", "uuid", "vat"}


class Column(TypedDict):
    heading: str
    # Where its value is in a row.
    place: int
    # Table Schema's name for its type.
    type: str
    description: NotRequired[str]
    # For a look-up, where the id is that it stands for.
    id_place: NotRequired[int]
    is_masked: NotRequired[bool]


def columns_of(collected: Collected, language: str) -> list[Column]:
    section, places = collected.section, {name: n for n, name in enumerate(collected.types)}
    lookups = section.lookup if isinstance(section, Section) else {}
    masks = section.mask if isinstance(section, Section) else {}
    beside = section.beside if isinstance(section, Section) else {}
    columns = []
    for name in section.columns:
        lookup = lookups.get(name)
        shown = beside.get(name, name)
        column = Column(
            heading=in_words(shown if lookup else name),
            place=places[shown],
            type=collected.types[shown].table_schema,
        )
        if shown != name:
            column["id_place"] = places[name]
        if lookup:
            thing = in_words(name).removesuffix(" ID")
            if not lookup.name and thing not in {in_words(c) for c in section.columns if c != name}:
                column["heading"] = thing
        if name in masks:
            column["is_masked"] = True
        if heading := section.heading.get(shown) or section.heading.get(name):
            column["heading"] = localise(heading, language) or shown
        if description := section.describe.get(shown) or section.describe.get(name):
            column["description"] = localise(description, language) or ""
        columns.append(column)
    return columns


@lru_cache(maxsize=4096)
def in_words(name: str) -> str:
    """`placed_at` and `placedAt` are both "Placed at"."""
    words = re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name).lower().split()
    text = " ".join(word.upper() if word in _ACRONYMS else word for word in words)
    return text[:1].upper() + text[1:] or name
