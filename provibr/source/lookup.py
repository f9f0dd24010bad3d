"""Finds the subjects whose address or label is exactly a given text, at no cost to the host."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import psycopg

from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.catalog.subjects import Subject
from provibr.db import Connection, Row, one
from provibr.formats.addresses import typed_address

MOST_FOUND = 10
# In the planner's units, which make this a scan of at most 40 MB.
_MOST_COST = 5000
# Parallel workers would hide the cost of a scan, and multiply it.
_LIMITS = (
    "SET LOCAL statement_timeout = '2s'; SET LOCAL lock_timeout = '1s';"
    " SET LOCAL max_parallel_workers_per_gather = 0"
)
_ADDRESS_COLUMN = re.compile(r"mail(_?address)?$", re.IGNORECASE)
# The first that is cheap is used. Hosts index an address in each of these ways.
_TESTS = (
    "lower({0}::text) IN (lower($1), lower($2))",
    "upper({0}::text) IN (upper($1), upper($2))",
    "{0} IN ($1, $2)",
)


@dataclass
class Answer:
    found: list[Row] = field(default_factory=list)
    has_more: bool = False
    # By column: searched, exact_case, no_index or unreadable.
    columns: dict[str, str] = field(default_factory=dict)


def look_up(connection: Connection, catalog: Catalog, text: str) -> Answer:
    connection.execute(_LIMITS)
    address = typed_address(text)
    # Without the name that a mail program puts before it, but with its capitals.
    written = re.search(re.escape(address), text, re.IGNORECASE) if address else None
    spellings = [written[0] if written else text, address or text]
    answer, found = Answer(), dict[tuple[str, str], Row]()
    for kind, subject in catalog.table_subjects.items():
        for column in dict.fromkeys(_columns(catalog, kind, is_address=bool(address))):
            place = f"{subject.table}.{column}"
            answer.columns[place], rows = _search(connection, subject, column, spellings)
            for row in rows:
                found.setdefault((kind, row["id"]), row | {"kind": kind, "column": place})
    answer.found, answer.has_more = list(found.values())[:MOST_FOUND], len(found) > MOST_FOUND
    return answer


def _columns(catalog: Catalog, kind: str, *, is_address: bool) -> Iterator[str]:
    """Only what the catalog hands out of the subject's own row. Another row's may be a friend's."""
    subject = catalog.table_subjects[kind]
    if subject.label:
        yield subject.label
    for section in catalog.sections_of(kind).values():
        if is_address and section.table == subject.table:
            plain = (name for name in section.columns if name not in section.mask)
            yield from filter(_ADDRESS_COLUMN.search, plain)


def _search(
    connection: Connection, subject: Subject, column: str, spellings: list[str]
) -> tuple[str, list[Row]]:
    key, label = quote(subject.key), quote(subject.label) if subject.label else "NULL"
    select = f"SELECT {key}::text AS id, left({label}::text, 200) AS label FROM {subject.table.sql}"
    try:
        with connection.transaction(), psycopg.RawCursor(connection) as cursor:
            for test in _TESTS:
                statement = (
                    f"{select} WHERE {test.format(quote(column))}"
                    f" AND octet_length({key}::text) <= 1000"
                )
                # With its LIMIT, the planner would count on an early end.
                plan = one(cursor.execute(f"EXPLAIN (FORMAT JSON) {statement}", spellings))
                if plan["QUERY PLAN"][0]["Plan"]["Total Cost"] <= _MOST_COST:
                    # The limit is outside a fence, so that the plan stays the one that was judged.
                    rows = cursor.execute(
                        f"WITH hits AS MATERIALIZED ({statement})"
                        f" SELECT * FROM hits LIMIT {MOST_FOUND + 1}",
                        spellings,
                    ).fetchall()
                    return "exact_case" if test == _TESTS[-1] else "searched", rows
    except psycopg.DataError:
        # The column's type or encoding cannot hold the text.
        return "searched", []
    except psycopg.Error:
        if connection.broken:
            raise
        return "unreadable", []
    return "no_index", []
