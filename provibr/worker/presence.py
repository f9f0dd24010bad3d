"""What a worker tells web and `doctor`: that it lives, its store, and what it waits for."""

import logging
import math
import time
from contextlib import suppress
from uuid import UUID, uuid4

from provibr.db import Connection, query
from provibr.errors import CatalogError
from provibr.worker.catalog_file import CatalogChanging, settled_catalog
from provibr.worker.export import Exporter

log = logging.getLogger(__name__)

_REPORT_SECONDS = 3.0


class Presence:
    def __init__(self, exporter: Exporter, identity: UUID) -> None:
        self._settings = exporter.settings
        self._store = exporter.stores.current
        self._identity = identity
        self._id = uuid4()
        self._waits_for: str | None = None
        self._reported_at = -math.inf

    def report(self, state: Connection) -> None:
        before, self._waits_for = self._waits_for, self._what_it_waits_for()
        if before != self._waits_for or time.monotonic() - self._reported_at >= _REPORT_SECONDS:
            state.execute(query("report_presence"), [self._id, self._marker(), self._waits_for])
            self._reported_at = time.monotonic()

    def withdraw(self, state: Connection) -> None:
        state.execute("DELETE FROM provibr.workers WHERE id = %s", [self._id])

    def _what_it_waits_for(self) -> str | None:
        try:
            settled_catalog(self._settings.catalog)
        except CatalogError as error:
            is_changing = isinstance(error, CatalogChanging)
            cause = "catalog_changing" if is_changing else "catalog_invalid"
            if cause != self._waits_for:
                # Every save of the file passes through this state.
                level = logging.DEBUG if is_changing else logging.ERROR
                log.log(level, "Exports wait for the catalog. %s", error)
            return cause
        return None

    def _marker(self) -> UUID | None:
        """A mount can change under a worker. A bucket's outage must not make it look dead."""
        if self._settings.store:
            return self._identity
        with suppress(OSError):
            return self._store.identity()
        return None
