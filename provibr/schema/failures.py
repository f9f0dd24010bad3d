"""Turns an error of the source into a reason in our own words."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from provibr.errors import ExportFailure

_CHECK = "Run `provibr check` to see what is wrong."
_UNREACHABLE = ("source_unavailable", "The source database went away or is overloaded.", True)

# By SQLSTATE or its class: code, sentence, and whether another attempt may succeed.
_REASONS = {
    "08": _UNREACHABLE,
    "25P03": _UNREACHABLE,
    "25P04": _UNREACHABLE,
    "53": _UNREACHABLE,
    "57": _UNREACHABLE,
    "40": (
        "source_conflict",
        "The source cancelled the query. On a replica, raise max_standby_streaming_delay.",
        True,
    ),
    "72000": (
        "source_conflict",
        "The source gave up the snapshot as too old. Raise old_snapshot_threshold.",
        True,
    ),
    "55P03": (
        "source_locked",
        "A table stayed locked for longer than PROVIBR_LOCK_TIMEOUT. Ask again once it is free.",
        True,
    ),
    "57014": (
        "source_timeout",
        "The query was cancelled or ran past PROVIBR_STATEMENT_TIMEOUT. Give it an index.",
        True,
    ),
    "42501": (
        "source_denied",
        "A missing grant or row security keeps the source role from reading all rows. "
        "Apply `provibr grants`, or opt in with row_security.",
        False,
    ),
    "42": ("catalog", f"The catalog's SQL does not compile. {_CHECK}", False),
    "22": (
        "source_value",
        "A value could not be read, or the catalog's SQL failed on it. "
        "The source's log has the details.",
        False,
    ),
}
_OTHER = ("source_error", "The source refused the query. Its log has the details.", False)


@contextmanager
def reading(section: str | None = None) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise failure_of(error.sqlstate, section) from None


def failure_of(sqlstate: str | None, section: str | None) -> ExportFailure:
    state = sqlstate or ""
    code, message, transient = _REASONS.get(state) or _REASONS.get(state[:2] or "08", _OTHER)
    return ExportFailure(code, message, section=section, sqlstate=sqlstate, transient=transient)
