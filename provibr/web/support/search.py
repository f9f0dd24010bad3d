"""Support's search of the trail: what was typed or pasted, as a query."""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from email.utils import parseaddr
from typing import Any
from uuid import UUID

from provibr.web.pages import Problem

MAX_CHARACTERS = 500
UUID_IN_TEXT = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

# Each outcome with a condition that an index can serve.
OUTCOMES = {
    "in_progress": "ended_at IS NULL",
    "waiting": "file_deleted_at IS NULL AND outcome = 'waiting'",
    "delivered": "delivered_at IS NOT NULL",
    "broken": "id = ANY (ARRAY(TABLE provibr.broken_transfers)) AND outcome = 'broken'",
    "not_collected": "delivered_at IS NULL AND outcome = 'not_collected'",
    "failed": "state = 'failed'",
    "cancelled": "state = 'cancelled'",
    "incomplete": "open_checks <> '[]'",
}


def checksum_in(text: str) -> str | None:
    """A SHA-256, or its start, in lower-case hex, from any of the ways that tools print one."""
    if found := re.search(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])", text, re.IGNORECASE):
        return found[0].lower()
    digits = re.sub(r"^(sha-?256|0x)|[\s:=\"'`.…-]", "", text.lower())
    if re.fullmatch("[0-9a-f]{8,64}", digits):
        return digits
    if found := re.search(r"([A-Za-z0-9+/]{43})=?:?$", text):
        return base64.b64decode(found[1] + "=").hex()
    return None


def _readings(text: str) -> Iterator[tuple[str, list[Any]]]:
    """Everything that the text could mean."""
    yield "requester = %s", [text]
    for subject in ("subject_id = %s", "subject_key = %s AND subject_key <> subject_id"):
        yield subject, [text]
        if named := re.fullmatch(r"([\w.-]+)\s*[: ]\s*(.+)", text):
            yield f"lower(kind) = lower(%s) AND {subject}", list(named.groups())
    if found := UUID_IN_TEXT.search(text):
        yield "id = %s", [found[0]]
    if checksum := checksum_in(text):
        yield 'sha256 COLLATE "C" BETWEEN %s AND %s', [checksum, checksum + "g"]
    if "@" in text:
        address = parseaddr(text.removeprefix("mailto:").rstrip(".,;"))[1] or text
        yield "lower(requester_email) = lower(%s)", [address]
        yield (
            "requester IN (SELECT sub FROM provibr.contacts WHERE lower(email) = lower(%s))",
            [address],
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


def cursor_of(at: datetime, export_id: UUID) -> str:
    return f"{at.isoformat()}_{export_id}"


def parse_cursor(text: str) -> tuple[datetime, UUID]:
    try:
        at, export_id = text.split("_")
        return datetime.fromisoformat(at), UUID(export_id)
    except ValueError:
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
        text = query.get("q", "")
        if len(text) > MAX_CHARACTERS:
            raise Problem(400, "search_too_long", limit=MAX_CHARACTERS)
        # Mail and chat programs slip invisible characters into what is copied from them.
        text = "".join(c for c in " ".join(text.split()) if c.isprintable()).strip()
        zones = _zone(query, "from"), _zone(query, "to")
        search = cls(text, _day(query, "from"), _day(query, "to"), query.get("outcome", ""), zones)
        if search.outcome and search.outcome not in OUTCOMES:
            raise Problem(400, "invalid", detail=f"outcome: use one of {', '.join(OUTCOMES)}.")
        if search.first_day and search.last_day and search.first_day > search.last_day:
            raise Problem(400, "bad_date")
        return search

    def statement(self, limit: int, before: str | None = None) -> tuple[str, list[Any]]:
        conditions: list[str] = ["true"]
        values: list[Any] = []
        if self.text:
            # A union, so that each reading uses its own index.
            readings = list(_readings(self.text))
            union = " UNION ".join(f"SELECT id FROM provibr.trail WHERE {c}" for c, _ in readings)
            conditions.append(f"id = ANY (ARRAY({union}))")
            values += [value for _, more in readings for value in more]
        if self.first_day:
            conditions.append("requested_at >= %s::timestamptz")
            values.append(datetime.combine(self.first_day, time(), self.zones[0]))
        if self.last_day:
            conditions.append("requested_at < %s::timestamptz")
            values.append(
                datetime.combine(self.last_day + timedelta(days=1), time(), self.zones[1])
            )
        if self.outcome:
            conditions.append(OUTCOMES[self.outcome])
        if before:
            conditions.append("(requested_at, id) < (%s, %s)")
            values += parse_cursor(before)
        return (
            f"SELECT * FROM provibr.trail WHERE {' AND '.join(conditions)}"
            f" ORDER BY requested_at DESC, id DESC LIMIT {limit}",
            values,
        )
