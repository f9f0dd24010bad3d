"""Long lists, a page at a time. A cursor is the last row's place in the order."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from yarl import URL

from provibr.db import Row
from provibr.web.pages import Problem

ROWS = 50


def parse_cursor(text: str) -> tuple[datetime, UUID]:
    try:
        at, row_id = text.split("_")
        return datetime.fromisoformat(at), UUID(row_id)
    except ValueError:
        raise Problem(400, "unreadable") from None


def query_string(values: Mapping[str, str]) -> str:
    return URL().with_query({k: v for k, v in values.items() if v}).raw_query_string


def next_page(rows: list[Row], order: str, parameter: str, kept: Mapping[str, str]) -> str | None:
    """Its query, if there is one. `rows` were fetched with a limit of one more than a page."""
    if not rows[ROWS:]:
        return None
    last = rows[ROWS - 1]
    return query_string({**kept, parameter: f"{last[order].isoformat()}_{last['id']}"})
