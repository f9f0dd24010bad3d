"""Why a notice was not sent, in words that are safe for the trail and the log."""

from typing import Self

TIMEOUT_SECONDS = 15


class Skipped(Exception):
    """There is nobody to send it to."""


class Undelivered(Exception):
    def __init__(self, why: str, *, is_final: bool = False) -> None:
        super().__init__(why)
        self.is_final = is_final

    @classmethod
    def because_of(cls, error: BaseException) -> Self:
        """Names the first cause by its class alone, as its text may hold an address."""
        while error.__cause__:
            error = error.__cause__
        return cls(type(error).__name__)
