"""Runs of a section's rows that can be read alone, so that a reader may skip the others."""

from collections.abc import Sequence
from dataclasses import dataclass

# By a column's place, the oldest and the newest date as JSON. Empty stands for a row with none.
Dates = dict[int, tuple[bytes, bytes]]

# Each costs a little compression.
LEAST_BYTES = 256_000
# Readers want the ends of a section, so beyond this many the middle ones become one.
_MOST = 4096


@dataclass(eq=False)
class Stretch:
    # In the deflated stream.
    start: int
    size: int
    # It has at least so many.
    rows: int
    # Only of the columns for which they are known.
    dates: Dates

    def absorb(self, following: "Stretch") -> None:
        self.size += following.size
        self.rows += following.rows
        self.dates = {
            place: (min(oldest, theirs[0]), max(newest, theirs[1]))
            for place, (oldest, newest) in self.dates.items()
            if (theirs := following.dates.get(place))
        }


def with_another(stretches: Sequence[Stretch], another: Stretch) -> list[Stretch]:
    longer = [*stretches, another]
    if len(longer) > _MOST:
        longer[_MOST // 2].absorb(longer.pop(_MOST // 2 + 1))
    return longer


def date_range(dates: Sequence[bytes]) -> tuple[bytes, bytes]:
    """ISO dates sort as text. What starts with no digit, such as infinity, counts as none."""
    oldest, newest = min(dates), max(dates)
    if not is_dated(newest):
        oldest, newest = b"", max(filter(is_dated, dates), default=b"")
    return oldest if is_dated(oldest) else b"", newest


def is_dated(json_text: bytes) -> bool:
    return b'"0' <= json_text < b'":'
