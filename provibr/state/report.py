"""The monthly report. A case counts in the month in which it was received."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Any

from provibr.db import Row
from provibr.formats.spreadsheet import BYTE_ORDER_MARK, csv_line

ENDINGS = ("delivered", "answered", "refused", "withdrawn", "in_error", "lapsed", "open")
CHANNELS = ("self_service", "email", "letter", "phone", "other")
# A refusal is an answer too.
_ANSWERS = ("delivered", "answered", "refused")


@dataclass(frozen=True)
class Report:
    months: list[Row]
    total: Row

    def as_csv(self) -> str:
        lines = [csv_line(month.values()) for month in self.months]
        return "".join([BYTE_ORDER_MARK, csv_line(["month", *self.total]), *lines])


def parse_month(text: str) -> date:
    """Raises ValueError."""
    if not (found := re.fullmatch(r"(2[01]\d\d)-(\d\d?)", text.strip())):
        raise ValueError(text)
    return date(int(found[1]), int(found[2]), 1)


def _figures(tallies: list[Row]) -> Row:
    def count(column: str, value: Any) -> int:
        return sum(tally["cases"] for tally in tallies if tally[column] == value)

    days: Counter[int] = Counter()
    for tally in tallies:
        if tally["ending"] in _ANSWERS:
            days[tally["days"]] += tally["cases"]
    return {
        "received": sum(tally["cases"] for tally in tallies),
        **{ending: count("ending", ending) for ending in ENDINGS},
        "extended": count("is_extended", True),
        "overdue": count("is_overdue", True),
        "median_days": median(days.elements()) if days else None,
        "longest_days": max(days, default=None),
        **{f"by_{channel}": count("channel", channel) for channel in CHANNELS},
    }


def make_report(tallies: list[Row], today: date, first: str | None, last: str | None) -> Report:
    """By default, from the first case until today. Raises ValueError for bad or reversed months."""
    by_month: dict[date, list[Row]] = defaultdict(list)
    for tally in tallies:
        by_month[tally["month"]].append(tally)
    start, end = (parse_month(text) if text else None for text in (first, last))
    end = end or max(today.replace(day=1), start or date.min)
    start = start or min([end, *by_month])
    if start > end:
        raise ValueError(first, last)
    numbers = range(start.year * 12 + start.month - 1, end.year * 12 + end.month)
    months = [date(number // 12, number % 12 + 1, 1) for number in numbers]
    return Report(
        [{"month": f"{month:%Y-%m}", **_figures(by_month[month])} for month in months],
        _figures([tally for month in months for tally in by_month[month]]),
    )
