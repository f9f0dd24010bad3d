"""Errors that are shown to people: each says what is wrong and how to mend it."""

import traceback
from collections.abc import Iterable
from datetime import datetime, timedelta
from difflib import get_close_matches

APPLY_GRANTS = "Apply the SQL that `provibr grants` prints."
USE_UTF_8 = (
    "Give Provibr's state a database made with ENCODING 'UTF8'. "
    "The host's can stay as it is, in PROVIBR_SOURCE_URL."
)
BEYOND_ENCODING = (
    "The database of PROVIBR_DATABASE_URL cannot hold a character of a name or of the catalog's "
    f"text. {USE_UTF_8}"
)


class ProvibrError(Exception):
    """The message is safe to show and to log, and needs no traceback."""


class SettingsError(ProvibrError):
    pass


class DatabaseUnavailable(ProvibrError):
    pass


class UnfitDatabase(ProvibrError):
    """It answers, but Provibr cannot work with it. Waiting would not help."""


class CatalogError(ProvibrError):
    def __init__(self, file: str, problems: list[str]) -> None:
        super().__init__("\n".join(f"{file}: {problem}" for problem in problems))
        self.problems = problems


class RequestRefused(ProvibrError):
    pass


class DailyLimitReached(RequestRefused):
    def __init__(self, lifts_at: datetime) -> None:
        super().__init__(
            "The daily limit of exports for this requester and subject is reached. "
            f"Ask again after {lifts_at:%Y-%m-%d %H:%M:%S} UTC, or raise PROVIBR_DAILY_LIMIT."
        )
        self.lifts_at = lifts_at


class OnHold(RequestRefused):
    pass


class ExportFailure(ProvibrError):
    """Why an export cannot be built. Never holds Postgres's message, which can quote data."""

    def __init__(
        self,
        code: str,
        message: str,
        *,
        section: str | None = None,
        sqlstate: str | None = None,
        transient: bool = False,
    ) -> None:
        self.reason = {"code": code, "section": section, "sqlstate": sqlstate, "message": message}
        self.transient = transient
        self.uses_attempt = True
        self.retry_after: timedelta | None = None
        super().__init__(describe_failure(self.reason))


def describe_failure(reason: dict[str, str | None]) -> str:
    section = f"Section {reason['section']}: " if reason.get("section") else ""
    sqlstate = f" (SQLSTATE {reason['sqlstate']})" if reason.get("sqlstate") else ""
    return f"{section}{reason['message']}{sqlstate}"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that suggests the closest choice, with a leading space; or nothing."""
    matches = get_close_matches(word, list(choices), n=1, cutoff=cutoff)
    return f" Did you mean {matches[0]}?" if matches else ""


def describe_unexpected(error: Exception) -> str:
    """Its type and place, for the log. Not its message, which may quote a value."""
    return f"{type(error).__name__} in\n{''.join(traceback.format_tb(error.__traceback__))}"


def is_beyond_encoding(error: Exception) -> bool:
    """Before PostgreSQL 16, a database in SQL_ASCII calls it an unsupported feature."""
    sqlstate = getattr(error, "sqlstate", None)
    return sqlstate == "22P05" or (sqlstate == "0A000" and "SQL_ASCII" in str(error))
