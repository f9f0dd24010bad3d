"""What the envelope says of each test. docs/archive.md explains the words."""

from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    PASSED = "passed"
    PROVED = "proved"
    FOUND = "found"
    ACCEPTED = "accepted"
    PARTIAL = "partial"
    NO_KEYS = "no_keys"
    NOT_RUN = "not_run"


class Tested(NamedTuple):
    """One section of one export."""

    others_rows: Outcome = Outcome.NO_KEYS
    unreached_rows: Outcome = Outcome.NO_KEYS
    # How many rows are left behind, although nobody chose that.
    unreached: int = 0
    # The catalog's reasons for those that it leaves behind on purpose.
    reasons: tuple[str | dict[str, str], ...] = ()
