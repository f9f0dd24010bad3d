"""Waits for a source that is a replica to have all that was written before the request."""

import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import psycopg

from provibr.db import Connection, Row, one, query
from provibr.schema.failures import reading
from provibr.source.connections import Connections

_LOOK_SECONDS = 0.2


class Request(NamedTuple):
    at: datetime
    # To the database in which the request was committed.
    state: Connection


class Behind(NamedTuple):
    # None if the replica has replayed no commit since it started.
    last_commit: datetime | None


def open_current(connections: Connections, request: Request) -> tuple[Connection, Behind | None]:
    """The first connection, whose snapshot is from after the wait."""
    first, longest = connections.open_first(), connections.settings.replica_wait
    with reading():
        if not one(first.execute("SELECT pg_catalog.pg_is_in_recovery() AS it_is"))["it_is"]:
            return first, None
    waited = max(datetime.now(UTC) - request.at, timedelta())
    deadline, earlier = time.monotonic() + (longest - waited).total_seconds(), None
    while (now := _look(connections, first)) and not _has_caught_up(now, earlier, request):
        if earlier and time.monotonic() > deadline:
            return first, Behind(now["last_commit"])
        earlier = now
        time.sleep(_LOOK_SECONDS)
        connections.work.check()
    return first, None


def _look(connections: Connections, replica: Connection) -> Row | None:
    """None once it is promoted, and on Aurora, which does not tell."""
    with reading():
        try:
            progress = replica.execute(query("source_replica_progress")).fetchone()
        except psycopg.errors.FeatureNotSupported:
            progress = None
    connections.renew(replica)
    return progress


def _has_caught_up(now: Row, earlier: Row | None, request: Request) -> bool:
    if now["last_commit"] and now["last_commit"] >= request.at:
        return True
    # An idle primary sends no later commit. One that took the request itself is not idle.
    return bool(
        earlier
        and earlier["is_connected"]
        and now["is_connected"]
        and now["last_commit"] == earlier["last_commit"]
        and now["replayed"] >= earlier["received"]
        and now["cluster"] != one(request.state.execute(query("source_cluster")))["cluster"]
    )
