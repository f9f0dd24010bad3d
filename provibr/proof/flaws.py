"""What verification can find, and the limits past which it refuses to look."""

from dataclasses import dataclass
from typing import Literal

from provibr.errors import ProvibrError

MIB = 2**20
# docs/reference/verifying.md states these, and templates/static/verify-findings.js repeats them.
MAX_MEMBERS = 1_000_000
MAX_DIRECTORY_BYTES = 256 * MIB
# For the files that grow with the number of members: manifest, README and envelope.
MAX_LISTING_BYTES = 256 * MIB
# Parsed JSON takes memory by the value, however short each one is.
MAX_ENVELOPE_VALUES = 5_000_000
MAX_RECEIPT_BYTES = 64 * MIB
MAX_TAG_BYTES = 1 * MIB
# Deflate spends at least two bits on 258 bytes, so no real member expands further.
MAX_EXPANSION = 1032
# Deflate64 spends at least 18 bits on 65,538 bytes.
MAX_EXPANSION_64 = 29_128
# Unpacked beyond what the signature vouches for, only to say where an archive was altered.
SEARCH_ALLOWANCE_BYTES = 256 * MIB

Kind = Literal[
    "container",
    "damaged",
    "unopened",
    "unsafe_name",
    "duplicate",
    "collision",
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
