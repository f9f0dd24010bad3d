"""A section's columns as a person reads them, on the pages and in the workbook.

Headings are in words, a look-up or a shown value stands in place of the stored one, the label
comes first and internal ids come last.
"""

import re
from functools import lru_cache
from typing import NotRequired, TypedDict

from provibr.catalog.sections import Section
from provibr.render import localise
from provibr.source.collected import Collected, SectionReference

_ACRONYMS = {"api", "dns", "gtin", "iban", "id", "ip", "sku", "ssh", "upc", "url", "uuid", "vat"}


class Reference(TypedDict):
    section: str
    to: list[str]
    # Where the row has the values of the parent's columns.
    places: list[int]


class Column(TypedDict):
    # The column that the catalog lists.
    name: str
    heading: str
    # Where the value to show is in a row.
    place: int
    # Table Schema's name for that value's type.
    type: str
    # Where the value is that the shown one stands for, such as a look-up's id.
    stored_place: NotRequired[int]
    description: NotRequired[str]
    is_lookup: NotRequired[bool]
    is_masked: NotRequired[bool]
    is_label: NotRequired[bool]
    # An id that means nothing outside the database.
    is_internal: NotRequired[bool]
    # The sections in which its parent may be.
    references: NotRequired[list[Reference]]


def columns_of(collected: Collected, language: str) -> list[Column]:
    section, places = collected.section, {name: n for n, name in enumerate(collected.types)}
    lookups = section.lookup if isinstance(section, Section) else {}
    masks = section.mask if isinstance(section, Section) else {}
    beside = section.beside if isinstance(section, Section) else {}
    columns = []
    for name in section.columns:
        lookup = lookups.get(name)
        shown = beside.get(name, name)
        type_ = collected.types[shown].table_schema
        words = in_words(shown if lookup else name)
        column = Column(name=name, heading=words, place=places[shown], type=type_)
        parents = [each for each in collected.kin.references if _naming(each) == name]
        is_named = any(each.labelled for each in parents)
        if shown != name:
            column["stored_place"] = places[name]
        if lookup:
            column["is_lookup"] = True
        if parents:
            column["references"] = [
                Reference(
                    section=each.section,
                    to=each.to,
                    places=[places[own] for own in each.columns],
                )
                for each in parents
            ]
        if not lookup.name if lookup else is_named:
            thing = in_words(name).removesuffix(" ID")
            if thing not in {in_words(other) for other in section.columns if other != name}:
                column["heading"] = thing
        if name in masks:
            column["is_masked"] = True
        if section.label in (name, shown):
            column["is_label"] = True
        elif shown == name and not is_named and _is_an_id(collected, name, bool(parents)):
            column["is_internal"] = True
        if heading := section.heading.get(shown) or section.heading.get(name):
            column["heading"] = localise(heading, language) or shown
        if description := section.describe.get(shown) or section.describe.get(name):
            column["description"] = localise(description, language) or ""
        columns.append(column)
    return sorted(columns, key=lambda each: ("is_label" not in each, "is_internal" in each))


def _naming(reference: SectionReference) -> str:
    """In a composite key, the columns that have the same name on both sides are mostly a tenant."""
    pairs = zip(reference.columns[::-1], reference.to[::-1], strict=True)
    return next((own for own, theirs in pairs if own != theirs), reference.columns[-1])


def _is_an_id(collected: Collected, name: str, refers: bool) -> bool:
    """A text such as `tax_id` is one that people know."""
    type_, words = collected.types[name], in_words(name).split()
    if type_.postgres == "uuid" or words == ["ID"]:
        return True
    is_key = name in collected.kin.key and name.lower().endswith("id")
    return type_.table_schema == "integer" and (refers or is_key or words[-1:] == ["ID"])


@lru_cache(maxsize=4096)
def in_words(name: str) -> str:
    """`placed_at` and `placedAt` are both "Placed at"."""
    words = re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name).lower().split()
    text = " ".join(word.upper() if word in _ACRONYMS else word for word in words)
    return text[:1].upper() + text[1:] or name
