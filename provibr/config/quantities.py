"""Numbers and durations as people type them. One that can be read in two ways is refused."""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator, Field

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
    **dict.fromkeys(("w", "week", "weeks"), 7 * 86400),
}
_LONGEST_SECONDS = 36500 * 86400


def _whole_number(value: object) -> object:
    if not isinstance(value, str):
        return value
    if doubt := re.fullmatch(r"(\d{1,3})[.,](\d{3})", value):
        raise ValueError(
            f"in {value}, the mark could be a decimal point or set off thousands: "
            f"write {doubt[1]} or {doubt[1]}{doubt[2]}"
        )
    if re.fullmatch(r"\d{1,3}([.,'’\s])\d{3}(\1\d{3}){0,6}", value):
        return int(re.sub(r"\D", "", value))
    if plain := re.fullmatch(r"([+-]?\d(?:_?\d){0,30})(?:[.,]00?)?", value):
        return int(plain[1])
    raise ValueError("write a whole number in digits alone, with no unit and no quotes")


def _duration(*could_be_months: str) -> Callable[[object], object]:
    def read(value: object) -> object:
        if not isinstance(value, str):
            return value
        match = re.fullmatch(r"(\d{1,9})\s*([A-Za-z]+)", value)
        count, unit = (int(match[1]), match[2]) if match else (0, "")
        if count and unit in could_be_months:
            raise ValueError(
                f"{value} could be minutes or months: write {count}min or {count * 30}d"
            )
        if re.fullmatch(r"mos?|months?|y|yrs?|years?", unit.lower()):
            raise ValueError("months and years differ in length: write it in days, such as 90d")
        if not 0 < (seconds := count * _UNITS.get(unit.lower(), 0)) <= _LONGEST_SECONDS:
            raise ValueError(
                "write a duration as a whole number above zero and one unit: 30s, 15min, 24h or 7d"
            )
        return timedelta(seconds=seconds)

    return read


Whole = Annotated[int, BeforeValidator(_whole_number)]
Duration = Annotated[timedelta, BeforeValidator(_duration())]
# Postgres keeps its time-outs as 32-bit milliseconds.
Timeout = Annotated[Duration, Field(le=timedelta(days=24))]
Lifetime = Annotated[timedelta, BeforeValidator(_duration("M"))]
# Of what is kept for days or more, even a small m is as likely to mean months.
Term = Annotated[timedelta, BeforeValidator(_duration("M", "m"))]
