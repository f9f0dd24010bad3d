"""Answers support's look-up of a customer, as web may not read the source."""

import logging
from dataclasses import asdict
from uuid import UUID

import psycopg
from psycopg.types.json import Jsonb

from provibr.config.settings import Settings
from provibr.db import Connection, query
from provibr.errors import CatalogError, DatabaseUnavailable, UnfitDatabase
from provibr.source.connecting import connect_source
from provibr.source.lookup import look_up
from provibr.worker.catalog_file import settled_catalog

log = logging.getLogger(__name__)


def answer_lookup(state: Connection, settings: Settings, lookup_id: UUID) -> None:
    if not (lookup := state.execute(query("lookup_to_answer"), [lookup_id]).fetchone()):
        return
    try:
        catalog = settled_catalog(settings.catalog)
        with connect_source(settings) as source:
            answer = asdict(look_up(source, catalog, lookup["text"]))
    except (CatalogError, DatabaseUnavailable, UnfitDatabase, psycopg.OperationalError) as error:
        # Its text may quote what was looked for.
        log.warning("A look-up failed with %s. Run `provibr doctor`.", type(error).__name__)
        answer = {"has_failed": True}
    state.execute(query("answer_lookup"), [Jsonb(answer), lookup_id])
