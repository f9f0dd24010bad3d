"""Runs one attempt at an export, and records a retry or a failure."""

import logging
from dataclasses import dataclass
from datetime import timedelta

import psycopg
from psycopg.types.json import Jsonb

from provibr.config.settings import Settings
from provibr.db import call
from provibr.errors import (
    BEYOND_ENCODING,
    CatalogError,
    ExportFailure,
    describe_unexpected,
    is_beyond_encoding,
)
from provibr.source.connections import NoConnection
from provibr.store import Store
from provibr.worker.attempt import Attempt, HandedBack, SetAside, Superseded, backoff
from provibr.worker.export import Exporter
from provibr.worker.outage import SourceOutage

log = logging.getLogger(__name__)

_LONGEST_DELAY = timedelta(minutes=1)
_DROPPED = "dropped: it was cancelled or given up on, or the database went away"


@dataclass
class Builder:
    settings: Settings
    exporter: Exporter
    outage: SourceOutage

    def build(self, attempt: Attempt) -> None:
        export_id, number = attempt.export_id, attempt.number
        log.info("export=%s attempt=%d started", export_id, number)
        try:
            with attempt:
                self.exporter.export(attempt)
            outcome = "ready"
        except Exception as error:
            outcome = self._give_up(attempt, _first_cause(attempt, error))
        level = logging.INFO if outcome in ("ready", "set aside") else logging.WARNING
        log.log(level, "export=%s attempt=%d %s", export_id, number, outcome)

    def _give_up(self, attempt: Attempt, error: Exception) -> str:
        """Records why the attempt ended, and returns that in words for the log."""
        if isinstance(error, HandedBack):
            reason = Jsonb({"code": "handed_back", "message": "The worker was stopped."})
            attempt.transition("retry_export", reason=reason, lost=False)
            return "handed back"
        if isinstance(error, SetAside):
            return "set aside" if attempt.transition("set_export_aside") else _DROPPED
        if isinstance(error, Superseded) or attempt.state.broken:
            return _DROPPED
        failure = _as_failure(error, self.exporter.stores.current)
        reason = Jsonb(failure.reason)
        if failure.transient:
            # Only failures make the next wait longer; a deploy or a dead worker does not.
            failures = call(attempt.state, "count_failures", export=attempt.export_id)
            delay = backoff(self.settings, failures, _LONGEST_DELAY)
            lost = failure.uses_attempt and not _is_only_waiting(attempt, failure)
            delay = max(delay, failure.retry_after or delay)
            recorded = attempt.transition("retry_export", reason=reason, delay=delay, lost=lost)
            if isinstance(failure, NoConnection):
                self.outage.watch(failure)
        else:
            recorded = attempt.transition("fail_export", reason=reason)
        return f"failed: {failure}" if recorded else _DROPPED


def _is_only_waiting(attempt: Attempt, failure: ExportFailure) -> bool:
    """For the host's migration, or for the connections of another worker's export."""
    if isinstance(failure, NoConnection) and failure.limit:
        return bool(call(attempt.state, "is_another_connected", export=attempt.export_id))
    return failure.reason["code"] == "source_changing" and attempt.may_give_way


def _first_cause(attempt: Attempt, error: Exception) -> Exception:
    """Whatever ends an attempt interrupts its readers, whose errors then say nothing."""
    is_from_source = isinstance(error, ExportFailure | psycopg.Error)
    return attempt.stop_reason if attempt.stop_reason and is_from_source else error


def _as_failure(error: Exception, store: Store) -> ExportFailure:
    if isinstance(error, ExportFailure):
        return error
    if isinstance(error, OSError):
        return store.failure(error)
    if isinstance(error, CatalogError):
        log.error("%s", error)
        return ExportFailure("catalog", "The catalog is broken. Run `provibr check` and mend it.")
    if is_beyond_encoding(error):
        return ExportFailure("state_encoding", BEYOND_ENCODING)
    if isinstance(error, psycopg.OperationalError):
        message = "The database of PROVIBR_DATABASE_URL broke off a statement. Check its log."
        return ExportFailure("state_interrupted", message, sqlstate=error.sqlstate, transient=True)
    log.error("%s", describe_unexpected(error))
    return ExportFailure(
        "internal",
        "The worker met an error that it did not expect. Its log shows where.",
        sqlstate=error.sqlstate if isinstance(error, psycopg.Error) else None,
        transient=isinstance(error, MemoryError),
    )
