"""Support's search of the trail: what was typed or pasted, as a query."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from typing import Any

from provibr.formats.addresses import as_key
from provibr.web.pages import Problem
from provibr.web.support import pasted
from provibr.web.support.paging import parse_cursor

# SQL and the values of its placeholders.
Reading = tuple[str, list[Any]]

# Each outcome with a condition that an index can serve.
OUTCOMES = {
    "in_progress": "ended_at IS NULL AND state <> 'in_review'",
    "in_review": "state = 'in_review'",
    "waiting": "file_deleted_at IS NULL AND outcome = 'waiting'",
    "delivered": "delivered_at IS NOT NULL",
    "broken": "id = ANY (ARRAY(TABLE provibr.broken_transfers)) AND outcome = 'broken'",
    "not_collected": "delivered_at IS NULL AND outcome = 'not_collected'",
    "failed": "state = 'failed'",
    "cancelled": "state = 'cancelled'",
    "incomplete": "open_checks <> '[]'",
}
# Hidden in a subquery: for a common word the planner would skip the index and split every name.
_NAMED = "words @@ (SELECT provibr.words_query(%s))"


def _union(columns: str, view: str, readings: Iterable[Reading]) -> Reading:
    """So that each reading uses its own index."""
    selects = [(f"SELECT {columns} FROM provibr.{view} WHERE {c}", more) for c, more in readings]
    return " UNION ALL ".join(s for s, _ in selects), [v for _, more in selects for v in more]


def any_of(column: str, view: str, readings: Iterable[Reading], *, as_: str = "") -> Reading:
    """That `as_`, or else `column`, is that of a row of the view which fits one of the readings."""
    union, values = _union(column, view, readings)
    return f"{as_ or column} = ANY (ARRAY({union}))", values


def all_of(readings: Iterable[Reading]) -> Reading:
    readings = [("true", []), *readings]
    return " AND ".join(c for c, _ in readings), [value for _, more in readings for value in more]


def first_rows(
    view: str,
    order: tuple[str, str],
    limit: int,
    conditions: Iterable[Reading],
    found: Reading | None = None,
) -> Reading:
    """`order` is a column and a direction. `found` selects that column and the ids to list."""
    condition, values = all_of(conditions)
    (column, direction), rows = order, f"SELECT * FROM provibr.{view} WHERE {condition}"
    if not found:
        return f"{rows} ORDER BY {column} {direction}, id {direction} LIMIT {limit}", values
    # A name may match every row. Sorted first, only those that are shown are read in full.
    in_order = f"ORDER BY found.{column} {direction}, found.id {direction}"
    return (
        f"SELECT shown.* FROM (SELECT DISTINCT * FROM ({found[0]}) found {in_order}) found,"
        f" LATERAL ({rows} AND id = found.id OFFSET 0) shown {in_order} LIMIT {limit}",
        [*found[1], *values],
    )


def _address_readings(text: str, column: str) -> Iterator[Reading]:
    for address in pasted.addresses(text):
        yield f"lower({column}) IN (lower(%s), %s)", [address, as_key(address)]
    if domain := pasted.domain(text):
        yield f"lower(split_part({column}, '@', 2)) IN (lower(%s), %s)", [domain, as_key(domain)]


def people_readings(text: str) -> Iterator[Reading]:
    yield from _address_readings(text, "email")
    if names := pasted.name_query(text):
        yield _NAMED, [names]


def _register_readings(text: str, as_: str) -> Iterator[Reading]:
    """That the column is the id of a case with this number, or with these words in a reason."""
    if number := pasted.case_number(text):
        yield any_of("id", "case_facts", [("number = %s", [number])], as_=as_)
    if reference := pasted.reference_query(text):
        yield any_of("case_id", "case_reasons", [(_NAMED, [reference])], as_=as_)


def _subject_readings(text: str, condition: str) -> Iterator[Reading]:
    yield condition, [text]
    if named := re.fullmatch(r"([\w.-]+)\s*[: ]\s*(.+)", text):
        yield f"lower(kind) = lower(%s) AND {condition}", list(named.groups())


def _request_readings(text: str) -> Iterator[Reading]:
    """What the text could mean for an export and for a case alike."""
    yield "requester = %s", [text]
    yield from _subject_readings(text, "subject_id = %s")
    for address in pasted.addresses(text):
        yield "subject_id = %s", [as_key(address)]
    if people := list(people_readings(text)):
        yield any_of("sub", "contacts", people, as_="requester")


def _export_readings(text: str) -> Iterator[Reading]:
    """What an export has, and its case has not."""
    yield from _subject_readings(text, "subject_key = %s AND subject_key <> subject_id")
    if ids := pasted.id_range(text):
        yield "id BETWEEN %s AND %s OR case_id BETWEEN %s AND %s", [*ids, *ids]
    if checksum := pasted.checksum(text):
        yield 'sha256 COLLATE "C" BETWEEN %s AND %s', [checksum, checksum + "g"]
    yield from _address_readings(text, "requester_email")
    if names := pasted.name_query(text):
        yield _NAMED, [names]
    if reference := pasted.reference_query(text):
        yield any_of("export_id", "export_reasons", [(_NAMED, [reference])], as_="id")


def _case_readings(text: str) -> Iterator[Reading]:
    yield from _request_readings(text)
    yield from _register_readings(text, "id")
    if ids := pasted.id_range(text):
        yield "id BETWEEN %s AND %s", list(ids)


def _exports_found(text: str) -> Reading:
    of_case = *_request_readings(text), *_register_readings(text, "case_id")
    return _union("requested_at, id", "export_names", [*of_case, *_export_readings(text)])


def cases_found(text: str, order: str) -> Reading:
    by_export = any_of("case_id", "export_names", _export_readings(text), as_="id")
    return _union(f"{order}, id", "case_facts", [*_case_readings(text), by_export])


def cases_without_export(text: str, limit: int) -> Reading:
    """A letter that was only recorded is in no export's trail."""
    union, values = _union("received_at, id", "case_facts", _case_readings(text))
    found = (
        f"SELECT * FROM ({union}) c"
        " WHERE NOT EXISTS (SELECT FROM provibr.export_names WHERE case_id = c.id)"
    )
    return first_rows("case_status", ("received_at", "DESC"), limit, [], (found, values))


def _day(query: Mapping[str, str], name: str) -> date | None:
    try:
        day = date.fromisoformat(query[name].strip()) if query.get(name, "").strip() else None
    except ValueError:
        raise Problem(400, "bad_date") from None
    return day and min(day, date.max - timedelta(days=1))


def _zone(query: Mapping[str, str], name: str) -> timezone:
    """The reader's on that day, in minutes east of UTC."""
    try:
        return timezone(timedelta(minutes=float(query.get(f"{name}_offset") or 0)))
    except (ValueError, OverflowError):
        raise Problem(400, "unreadable") from None


@dataclass(frozen=True)
class Search:
    text: str
    first_day: date | None
    last_day: date | None
    outcome: str
    zones: tuple[timezone, timezone]

    @classmethod
    def parse(cls, query: Mapping[str, str]) -> "Search":
        text = pasted.plain(query.get("q", ""))
        zones = _zone(query, "from"), _zone(query, "to")
        search = cls(text, _day(query, "from"), _day(query, "to"), query.get("outcome", ""), zones)
        if search.outcome and search.outcome not in OUTCOMES:
            raise Problem(400, "invalid", detail=f"outcome: use one of {', '.join(OUTCOMES)}.")
        if search.first_day and search.last_day and search.first_day > search.last_day:
            raise Problem(400, "bad_date")
        return search

    def _conditions(self, before: str | None) -> Iterator[Reading]:
        if self.first_day:
            yield "requested_at >= %s", [datetime.combine(self.first_day, time(), self.zones[0])]
        if self.last_day:
            day_after = self.last_day + timedelta(days=1)
            yield "requested_at < %s", [datetime.combine(day_after, time(), self.zones[1])]
        if self.outcome:
            yield OUTCOMES[self.outcome], []
        if before:
            yield "(requested_at, id) < (%s, %s)", list(parse_cursor(before))

    def statement(self, limit: int, before: str | None = None) -> Reading:
        found = _exports_found(self.text) if self.text else None
        return first_rows("trail", ("requested_at", "DESC"), limit, self._conditions(before), found)
