"""Runs one attempt at an export, and records a retry or a failure."""

import logging
from datetime import timedelta
from uuid import UUID

import psycopg
from psycopg.types.json import Jsonb

from provibr.catalog.model import Catalog
from provibr.db import Connection, call
from provibr.errors import (
    BEYOND_ENCODING,
    ExportFailure,
    describe_unexpected,
    is_beyond_encoding,
)
from provibr.source.connections import NoConnection
from provibr.source.giving_way import WAITS, time_waited
from provibr.store import Store
from provibr.worker.attempt import Attempt, HandedBack, Place, ProvedLong, Superseded, backoff
from provibr.worker.export import Exporter

log = logging.getLogger(__name__)

_LONGEST_DELAY = timedelta(minutes=1)
# With a limit, so that the export comes to an end.
_FREE_WAITING = timedelta(days=1)
_LONGEST_PAUSE = timedelta(hours=1)
_DROPPED = "dropped: it was cancelled or given up on, or the database went away"
# These endings are no fault of the export's, and cost it no attempt.
_PUT_BACK = {
    HandedBack: ("handed_back", "The worker was stopped.", "handed back"),
    ProvedLong: ("proved_long", "It moved to the queue of long exports.", "proved long"),
}


def build(
    state: Connection,
    exporter: Exporter,
    catalog: Catalog,
    export_id: UUID,
    number: int,
    place: Place,
) -> None:
    if not call(state, "claim_export", export=export_id, attempt=number):
        return
    log.info("export=%s attempt=%d started", export_id, number)
    attempt = Attempt(state, export_id, number, exporter.settings, place)
    try:
        with attempt:
            outcome = exporter.export(attempt, catalog)
    except Exception as error:
        outcome = _give_up(attempt, exporter, _first_cause(attempt, error))
    level = logging.INFO if outcome in ("ready", "in review", "proved long") else logging.WARNING
    log.log(level, "export=%s attempt=%d %s", export_id, number, outcome)


def _give_up(attempt: Attempt, exporter: Exporter, error: Exception) -> str:
    """Records why the attempt ended, and returns that in words for the log."""
    if isinstance(error, Superseded) or attempt.state.broken:
        return _DROPPED
    if isinstance(error, HandedBack | ProvedLong):
        code, message, outcome = _PUT_BACK[type(error)]
        reason = Jsonb({"code": code, "message": message})
        return (
            outcome if attempt.transition("retry_export", reason=reason, lost=False) else _DROPPED
        )
    failure = _as_failure(error, exporter.stores.current)
    reason = Jsonb(failure.reason)
    if failure.transient:
        # Only failures make the next wait longer; a deploy or a dead worker does not.
        failures = call(attempt.state, "count_failures", export=attempt.export_id)
        delay = backoff(exporter.settings, failures, _LONGEST_DELAY)
        lost = failure.uses_attempt and not _waits_for_connections(attempt, failure)
        if failure.reason["code"] in WAITS:
            waited = time_waited(attempt.state, attempt.export_id)
            if not (lost := waited > _FREE_WAITING):
                # Ever more seldom, so a day of it costs the host and the trail about 50 tries.
                delay = max(delay, min(waited / 5, _LONGEST_PAUSE))
        delay = max(delay, failure.retry_after or delay)
        recorded = attempt.transition("retry_export", reason=reason, delay=delay, lost=lost)
    else:
        recorded = attempt.transition("fail_export", reason=reason)
    return f"failed: {failure}" if recorded else _DROPPED


def _waits_for_connections(attempt: Attempt, failure: ExportFailure) -> bool:
    """For those of another worker's export."""
    return bool(
        isinstance(failure, NoConnection)
        and failure.limit
        and call(attempt.state, "is_another_connected", export=attempt.export_id)
    )


def _first_cause(attempt: Attempt, error: Exception) -> Exception:
    """Whatever ends an attempt interrupts its readers, whose errors then say nothing."""
    is_from_source = isinstance(error, ExportFailure | psycopg.Error)
    return attempt.stop_reason if attempt.stop_reason and is_from_source else error


def _as_failure(error: Exception, store: Store) -> ExportFailure:
    if isinstance(error, ExportFailure):
        return error
    if isinstance(error, OSError):
        return store.failure(error)
    if is_beyond_encoding(error):
        return ExportFailure("state_encoding", BEYOND_ENCODING)
    if isinstance(error, psycopg.OperationalError | psycopg.errors.ReadOnlySqlTransaction):
        message = "The database of PROVIBR_DATABASE_URL broke off a statement. Check its log."
        return ExportFailure("state_interrupted", message, sqlstate=error.sqlstate, transient=True)
    log.error("%s", describe_unexpected(error))
    return ExportFailure(
        "internal",
        "The worker met an error that it did not expect. Its log shows where.",
        sqlstate=error.sqlstate if isinstance(error, psycopg.Error) else None,
        transient=isinstance(error, MemoryError),
    )
