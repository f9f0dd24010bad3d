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
_NAMED = "words @@ provibr.words_query(%s)"


def any_of(column: str, view: str, readings: Iterable[Reading], *, as_: str = "") -> Reading:
    """That `as_`, or else `column`, is that of a row of the view which fits one of the readings."""
    readings = list(readings)
    # A union, so that each reading uses its own index.
    union = " UNION ".join(f"SELECT {column} FROM provibr.{view} WHERE {c}" for c, _ in readings)
    values = [value for _, more in readings for value in more]
    return f"{as_ or column} = ANY (ARRAY({union}))", values


def all_of(readings: Iterable[Reading]) -> Reading:
    readings = [("true", []), *readings]
    return " AND ".join(c for c, _ in readings), [value for _, more in readings for value in more]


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


def request_readings(text: str) -> Iterator[Reading]:
    """What the text could mean for an export and for a case alike."""
    yield "requester = %s", [text]
    yield from _subject_readings(text, "subject_id = %s")
    for address in pasted.addresses(text):
        yield "subject_id = %s", [as_key(address)]
    if ids := pasted.id_range(text):
        yield "id BETWEEN %s AND %s", list(ids)
    if people := list(people_readings(text)):
        yield any_of("sub", "contacts", people, as_="requester")


def export_readings(text: str) -> Iterator[Reading]:
    yield from request_readings(text)
    yield from _subject_readings(text, "subject_key = %s AND subject_key <> subject_id")
    if ids := pasted.id_range(text):
        yield "case_id BETWEEN %s AND %s", list(ids)
    if checksum := pasted.checksum(text):
        yield 'sha256 COLLATE "C" BETWEEN %s AND %s', [checksum, checksum + "g"]
    yield from _address_readings(text, "requester_email")
    if names := pasted.name_query(text):
        yield any_of("id", "export_names", [(_NAMED, [names])])
    if reference := pasted.reference_query(text):
        yield any_of("export_id", "export_reasons", [(_NAMED, [reference])], as_="id")
    yield from _register_readings(text, "case_id")


def _case_readings(text: str) -> list[Reading]:
    return [*request_readings(text), *_register_readings(text, "id")]


def of_cases(text: str) -> Reading:
    by_export = any_of("case_id", "trail", export_readings(text), as_="id")
    return any_of("id", "case_facts", [*_case_readings(text), by_export])


def cases_without_export(text: str, limit: int) -> Reading:
    """A letter that was only recorded is in no export's trail."""
    condition, values = any_of("id", "case_facts", _case_readings(text))
    return (
        f"SELECT * FROM provibr.case_status WHERE {condition} AND export_id IS NULL"
        f" ORDER BY received_at DESC LIMIT {limit}",
        values,
    )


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
        if self.text:
            yield any_of("id", "trail", export_readings(self.text))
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
        condition, values = all_of(self._conditions(before))
        return (
            f"SELECT * FROM provibr.trail WHERE {condition}"
            f" ORDER BY requested_at DESC, id DESC LIMIT {limit}",
            values,
        )
