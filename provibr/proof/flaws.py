"""What verification can find, and the limits past which it refuses to look."""

from dataclasses import dataclass
from typing import Literal

from provibr.errors import ProvibrError

MIB = 2**20
# docs/reference/verifying.md states these.
MAX_MEMBERS = 1_000_000
MAX_DIRECTORY_BYTES = 256 * MIB
# For the files that grow with the number of members: manifest, README and envelope.
MAX_LISTING_BYTES = 256 * MIB
# Parsed JSON takes memory by the value, however short each one is.
MAX_ENVELOPE_VALUES = 5_000_000
MAX_RECEIPT_BYTES = 64 * MIB
MAX_TAG_BYTES = 1 * MIB
# Unpacked beyond what the signature vouches for, only to say where an archive was altered.
SEARCH_ALLOWANCE_BYTES = 256 * MIB

Kind = Literal[
    "container",
    "damaged",
    "unsafe_name",
    "duplicate",
    "added",
    "missing",
    "changed",
    "signature",
    "other_export",
    "receipt",
]


@dataclass(frozen=True, slots=True)
class Flaw:
    """`where` and `message` read as one sentence."""

    kind: Kind
    where: str
    message: str


class Malformed(Exception):
    """The message completes a sentence that starts with the member's or the file's name."""

    def __init__(self, message: str, member: str | None = None) -> None:
        super().__init__(message)
        self.member = member


class Unchecked(Exception):
    """Nothing shows an alteration, but there is no export to check. Its message is as above."""

    def __init__(self, outcome: Literal["incomplete", "not_an_export", "unopened"], message: str):
        super().__init__(message)
        self.outcome = outcome


class Refused(ProvibrError):
    def __init__(self, what: str, amount: int, limit: int) -> None:
        super().__init__(
            f"Not checked: {printable(what)} is {amount:,}, past the limit of {limit:,}. "
            "Do not unpack this file; ask its sender for a fresh export."
        )


def hold_to_limit(what: str, amount: int, limit: int) -> None:
    if amount > limit:
        raise Refused(what, amount, limit)


def printable(value: object) -> str:
    """Escapes what could move a terminal's cursor or reorder its line."""
    # The two joiners are part of ordinary Persian and Indic spelling.
    return "".join(
        letter if letter.isprintable() or letter in "\u200c\u200d\u00a0" else ascii(letter)[1:-1]
        for letter in str(value)
    )
