"""Whole numbers that mean something else: a time, an amount in cents, or one of a few codes."""

import re

from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.sampling import column_sql
from provibr.catalog.show import PER_SECOND, Show, currencies
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import is_named_as_a_reference
from provibr.schema.references.words import vocabulary, words

_WHOLE_NUMBERS = ("smallint", "integer", "bigint")
# Some applications glue these together, as in timecreated and lastaccess.
_TIME = re.compile(
    r"time|date|stamp|epoch|creat|modif|updat|chang|delet|expir|access|login|seen"
    r"|\b(at|on|ts|since|until|start|end|added|joined|sent)\b"
)
# From 2001 to 2039, in seconds.
_TIMES = range(1_000_000_000, 2_200_000_000)
_MINOR = vocabulary("cent pence pennies subunit minor")
_MONEY = vocabulary("amount total subtotal price cost fee balance")
_NOT_MONEY = vocabulary("count quantity qty item weight point percent rate day page")
_CODED = vocabulary("""
    status state type kind role level priority gender sex visibility mode method stage reason
""")
_MOST_CODES, _CODES = 12, range(-9, 1000)
# Postgres cuts a longer name.
LONGEST_NAME = 63


def shown_as(reader: Reader, table: Relation, column: str, columns: list[str]) -> dict[str, str]:
    """The column's `show`, if it needs one."""
    if not _may_be_shown(reader, table, column):
        return {}
    if currency := _currency(reader, table, column, columns):
        return {"cents": currency}
    return {"unix": unit} if (unit := _unit_of_time(reader, table, column)) else {}


def codes_of(reader: Reader, table: Relation, column: str) -> list[int]:
    """The sampled values, if they are few and the column is named as such codes are."""
    if _CODED.isdisjoint(words(column)[-1:]) or not _may_be_shown(reader, table, column):
        return []
    codes = _sampled(reader, table, column)
    return sorted(codes) if len(codes) <= _MOST_CODES and all(c in _CODES for c in codes) else []


def _may_be_shown(reader: Reader, table: Relation, column: str) -> bool:
    name = Show(unix="seconds").name_beside(column)
    return (
        table.columns[column].type_name in _WHOLE_NUMBERS
        and name not in table.columns
        and len(name.encode()) <= LONGEST_NAME
        and (column,) != table.primary_key
        and not is_named_as_a_reference(column)
        and not any(column in each.columns for each in reader.graph.references[table])
    )


def _sampled(reader: Reader, table: Relation, column: str) -> set[int]:
    readable = reader.sampler.readable(table, [column])
    rows = reader.recall(table, column_sql(table, column)) if readable else []
    return {value for (value,) in rows if value is not None}


def _unit_of_time(reader: Reader, table: Relation, column: str) -> str | None:
    if not _TIME.search(" ".join(words(column))):
        return None
    # Applications write 0 or -1 for never.
    times = _sampled(reader, table, column) - {0, -1}
    fitting = (u for u, per in PER_SECOND.items() if all(t // per in _TIMES for t in times))
    return next(fitting, None) if times else None


def _currency(reader: Reader, table: Relation, column: str, columns: list[str]) -> str | None:
    """Money is kept as a whole number so as to count its smallest unit."""
    parts = words(column)
    is_money = not _MONEY.isdisjoint(parts[-1:]) and _NOT_MONEY.isdisjoint(parts)
    if not (is_money or _MINOR.intersection(parts)):
        return None
    # By what else their names say: price_cents goes with price_currency.
    named = {
        tuple(word for word in words(other) if word not in ("currency", "code", "iso")): other
        for other in columns
        if "currency" in words(other) and reader.graph.type_of(table, other).family != "number"
    }
    own = tuple(word for word in parts if word not in _MINOR and word != "in")
    if not (currency := named.get(own) or named.get(own[:-1]) or named.get(())):
        return None
    seen = {code.strip().upper() for code in reader.profile(table, currency).few}
    return currency if seen <= currencies() else None
