"""The ways in which a database can hold one address, and what its lower() makes of them."""

import itertools
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import psycopg

from provibr.db import Connection
from provibr.formats.addresses import as_key, domain_spellings, with_ascii_domain
from provibr.schema.addresses import LOWERED, PATTERN
from provibr.schema.binding import storable
from provibr.schema.introspect import Schema

# Each is one look-up in an index. Only many letters that lower() leaves alone come to more.
_MOST_LOWERED = 4096
_DEFAULT = 'pg_catalog."default"'

# For each letter of an address, with its accents, the ways to write it.
Letters = list[list[str]]


@dataclass(frozen=True)
class Spellings:
    settings: tuple[tuple[str, str], ...]
    # False if there are too many to look each one up.
    are_listed: bool


def spellings_of(connection: Connection, schema: Schema, key: str) -> Spellings:
    written = [_letters(address) for address in domain_spellings(key)]
    ways = storable(connection, {way for each in written for letter in each for way in letter})
    written = [[[way for way in letter if way in ways] for letter in each] for each in written]
    written = [each for each in written if all(each)]
    pattern = "|".join("".join(map(_any_of, letters)) for letters in written)
    lowered: set[str] = set()
    are_listed = True
    for lower in _lowerings(connection, schema, sorted(ways)):
        for letters in written:
            choices = [
                sorted({small for way in letter for small in lower[way]}) for letter in letters
            ]
            products = itertools.product(*choices)
            lowered.update(map("".join, itertools.islice(products, _MOST_LOWERED)))
            are_listed &= next(products, None) is None
    listed = json.dumps(sorted(lowered), ensure_ascii=False)
    # An address that this database cannot hold is in none of its rows.
    return Spellings(((PATTERN, pattern or "(?!)"), (LOWERED, listed)), are_listed)


def _letters(address: str) -> Letters:
    letters: list[str] = []
    for character in address:
        if letters and unicodedata.combining(character):
            letters[-1] += character
        else:
            letters.append(character)
    mailbox = with_ascii_domain(address)

    def is_same(place: int, way: str) -> bool:
        """In its place, as Σ is ς only at the end of a word, and never in a domain."""
        other = "".join([*letters[:place], way, *letters[place + 1 :]])
        return as_key(other) == address and (way != "Σ" or _same_domain(other, mailbox))

    return [
        sorted(way for way in {*_ways(letter)} if is_same(place, way))
        for place, letter in enumerate(letters)
    ]


def _same_domain(one: str, other: str) -> bool:
    return with_ascii_domain(one).rpartition("@")[2] == other.rpartition("@")[2]


def _ways(letter: str) -> Iterator[str]:
    for cased in (letter, letter.upper(), letter.title(), letter.replace("ß", "ẞ")):
        base, *marks = list(unicodedata.normalize("NFD", cased))
        # A keyboard may put some of the accents on the letter, and type the others apart.
        for order in itertools.permutations(marks) if len(marks) <= 3 else [tuple(marks)]:
            for count in range(len(order) + 1):
                joined = unicodedata.normalize("NFC", base + "".join(order[:count]))
                yield joined + "".join(order[count:])


def _any_of(ways: list[str]) -> str:
    escaped = (re.sub(r"(?a)[^\w\x80-\U0010ffff]", r"\\\g<0>", way) for way in ways)
    return f"(?:{'|'.join(escaped)})"


def _lowerings(
    connection: Connection, schema: Schema, ways: list[str]
) -> Iterator[dict[str, set[str]]]:
    """For each collation that a column has, as lower() follows the column's."""
    columns = (column for table in schema.values() for column in table.columns.values())
    collations = sorted({_DEFAULT, *filter(None, (column.collation for column in columns))})
    lowers = ", ".join(f'lower(way COLLATE {name}) COLLATE "C"' for name in collations)
    statement = f"SELECT way, ARRAY[{lowers}] AS lowered FROM unnest($1::text[]) way"
    rows = psycopg.RawCursor(connection).execute(statement, [ways]).fetchall()
    for number in range(len(collations)):
        # ICU alone looks at a letter's place in the word.
        yield {row["way"]: {row["lowered"][number], *"ς" * (row["way"] == "Σ")} for row in rows}
