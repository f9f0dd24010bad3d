"""Asking for an export, and what an export looks like from outside."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

import psycopg
from psycopg.rows import scalar_row

from provibr.db import Row, invocation
from provibr.errors import DailyLimitReached, OnHold, RequestRefused

_NO_TEXT = re.compile(r"[\0\ud800-\udfff]")


@contextmanager
def refusals() -> Iterator[None]:
    """Turns the refusals of the SQL function request_export into exceptions of ours."""
    try:
        yield
    except psycopg.Error as error:
        if error.sqlstate == "PV429":
            lifts_at = datetime.fromisoformat(error.diag.message_detail or "")
            raise DailyLimitReached(lifts_at) from None
        if error.sqlstate == "PV423":
            raise OnHold(error.diag.message_primary) from None
        if error.sqlstate == "PV400":
            raise RequestRefused(error.diag.message_primary) from None
        raise


def request_export(
    connection: psycopg.Connection[Any],
    kind: str,
    id: str | int | UUID,
    requester: str | int | UUID,
    *,
    full_copy: bool = False,
    daily_limit: int | None = None,
) -> UUID:
    """Queues an export in the connection's transaction, and returns its id.

    It neither commits nor, when it raises RequestRefused, spoils that transaction.
    """
    if not isinstance(connection, psycopg.Connection):
        raise TypeError(
            "request_export needs a psycopg 3 Connection, such as Django's connection.connection "
            "inside transaction.atomic. From any other driver, call the SQL function of that name."
        )
    return _request("request_export", connection, kind, id, requester, full_copy, daily_limit)


def request_for_operator(
    connection: psycopg.Connection[Any],
    kind: str,
    id: str,
    requester: str,
    *,
    full_copy: bool,
    daily_limit: int | None,
) -> UUID:
    """The same, but it opens no case."""
    return _request("request_for_operator", connection, kind, id, requester, full_copy, daily_limit)


def _request(
    function: str,
    connection: psycopg.Connection[Any],
    kind: str,
    id: object,
    requester: object,
    full_copy: bool,
    daily_limit: int | None,
) -> UUID:
    # An anonymous or unsaved user's key is None, which must not be queued as "None".
    if any(value is None or _NO_TEXT.search(str(value)) for value in (kind, id, requester)):
        raise RequestRefused(
            "An export needs a kind, an id and a requester, each valid UTF-8 and without a NUL."
        )
    arguments = {
        "kind": kind,
        "id": str(id),
        "requester": str(requester),
        "full_copy": full_copy,
        "daily_limit": daily_limit,
    }
    with refusals(), connection.cursor(row_factory=scalar_row) as cursor:
        if not connection.autocommit:
            # Opens the caller's transaction; otherwise the block below would commit on its own.
            cursor.execute("SELECT 1")
        with connection.transaction():
            cursor.execute(invocation(function, arguments), arguments)
            return UUID(str(cursor.fetchone()))


def as_json(export: Row) -> dict[str, Any]:
    """The public form of a row of the view `drawer`."""

    def instant(name: str) -> str | None:
        return export[name].isoformat() if export[name] else None

    return {
        "id": str(export["id"]),
        "resource_type": export["resource_type"],
        "subject": {"kind": export["kind"], "id": export["subject_id"]},
        "state": export["state"],
        "progress": {"done": export["sections_done"], "total": export["sections_total"]},
        "reason": export["reason"],
        "full": export["is_full"],
        "full_copy_of": str(export["full_copy_of"]) if export["full_copy_of"] else None,
        "size": export["size"],
        "sha256": export["sha256"],
        "open_checks": export["open_checks"],
        "link": export["link"],
        "requested_at": instant("requested_at"),
        "snapshot_at": instant("snapshot_at"),
        "ended_at": instant("ended_at"),
        "link_expires_at": instant("link_expires_at"),
        "file_expires_at": instant("file_expires_at"),
        "file_deleted_at": instant("file_deleted_at"),
    }
