"""What a section's columns mean to a review."""

import base64
import codecs
from collections.abc import Iterator
from itertools import chain

from provibr.archive.pages.files import file_columns
from provibr.archive.review.lines import RawValue, chunks_of
from provibr.catalog.sections import Section
from provibr.schema.value_types import Form
from provibr.source.collected import Collected, ColumnType
from provibr.source.encoding import unescaped


def families(section: Collected) -> list[list[str]]:
    """Each listed column, with what is looked up or shown beside it."""
    found: list[list[str]] = []
    for name in section.types:
        if name in section.section.columns:
            found.append([])
        found[-1].append(name)
    return found


def marked_columns(section: Collected) -> list[str]:
    listed, marked = section.section, set(section.section.review)
    # A file's own name is read with it.
    for each in listed.attachments if isinstance(listed, Section) else ():
        marked |= {each.name} if each.name and each.column in marked else set()
    return [name for family in families(section) if marked & {*family} for name in family]


def naming_files(section: Collected) -> dict[str, bool]:
    """The columns that name files, and whether those are in the database."""
    names = list(section.types)
    contents = section.section.contents if isinstance(section.section, Section) else {}
    return {
        names[place]: is_numbered or names[place] in contents
        for place, is_numbered in file_columns(section).items()
    }


def is_binary(type_: ColumnType) -> bool:
    return type_.form is Form.BASE64


def texts_of(value: RawValue) -> Iterator[str]:
    return codecs.iterdecode(chunks_of(value), "utf-8")


def content_of(value: RawValue, type_: ColumnType) -> Iterator[bytes]:
    """A binary or a long value as the file that it could be."""
    texts = texts_of(value)
    first = next(texts)
    texts = unescaped(chain([first[1:]], texts)) if first[0] == '"' else chain([first], texts)
    rest = b""
    for chunk in (text.encode(errors="replace") for text in texts):
        if is_binary(type_):
            whole = len(chunk := rest + chunk) // 4 * 4
            chunk, rest = base64.b64decode(chunk[:whole]), chunk[whole:]
        yield chunk
