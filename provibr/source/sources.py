"""All the sources of one export, and what is done about one that is down."""

import logging
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from datetime import timedelta
from typing import Protocol

from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.errors import ExportFailure, SettingsError
from provibr.schema.judge.rules import enforce
from provibr.schema.judge.secrets import fetched_secrets, without_undecided
from provibr.source.collected import Order, Origin, Reading, Source, SourceDown
from provibr.source.database import MainDatabase, OtherDatabase
from provibr.source.identity import Identity

log = logging.getLogger(__name__)

# Asked to wait longer than this, the export goes ahead without that source.
LONGEST_WAIT = timedelta(minutes=15)


def require_addresses(settings: Settings, catalog: Catalog) -> None:
    for name in catalog.other_databases:
        settings.for_database(name)
    if catalog.fetched:
        settings.require_fetch_secret()


def fetched_sources(order: Order, identity: Identity) -> Iterator[Source]:
    catalog = identity.catalog
    # The main database's plan has the open checks for them.
    secrets = enforce(fetched_secrets(catalog), catalog).gaps
    for name, listed in catalog.fetched.items():
        section = without_undecided(name, listed, secrets)
        if identity.kind in section.kinds and section.columns:
            # Only now, so that a worker with nothing to fetch loads no HTTP client.
            from provibr.source.fetch import Fetch

            yield Fetch(order, name, section, identity)


class AllSources(Protocol):
    """What the archive is made from."""

    down: dict[str, SourceDown]

    def readings(self) -> Generator[tuple[Origin, Reading], None, None]: ...


class Sources:
    """The main one comes last, so that a retry for another's sake costs the host little."""

    def __init__(
        self, order: Order, main: MainDatabase, identity: Identity, *, may_retry: bool
    ) -> None:
        self._order, self._may_retry = order, may_retry
        self.down: dict[str, SourceDown] = {}
        try:
            self._all: list[Source] = [
                *(
                    OtherDatabase(order, n, identity, main.request)
                    for n in identity.catalog.other_databases
                ),
                *fetched_sources(order, identity),
            ]
        except SettingsError as error:
            raise ExportFailure("source_error", str(error)) from None
        if self._all:
            main.close()
        self._all.append(main)

    def readings(self) -> Generator[tuple[Origin, Reading], None, None]:
        """Raises SourceDown for a source that breaks off after it has handed something over."""
        for source in self._all:
            with ExitStack() as stack:
                if reading := self._open(source, stack):
                    yield source.origin, reading
                else:
                    for _ in source.origin.sections:
                        self._order.on_read()

    def _open(self, source: Source, stack: ExitStack) -> Reading | None:
        if source.origin.name in self.down:
            return None
        try:
            return stack.enter_context(source.read())
        except SourceDown as down:
            self.do_without(down)
            return None

    def do_without(self, down: SourceDown) -> None:
        """Raises it instead while another attempt may find the source up."""
        is_hopeless = down.is_final or (down.retry_after or timedelta()) > LONGEST_WAIT
        # Another attempt would call a source again that has asked to be left alone.
        is_asked_to_wait = any(earlier.retry_after for earlier in self.down.values())
        if self._may_retry and not (is_hopeless or is_asked_to_wait):
            raise down
        log.warning("export=%s goes without a source: %s", self._order.export_id, down)
        self.down[down.origin.name] = down
