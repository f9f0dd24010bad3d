"""The host's own operations, read from its view and shown by permission module."""

import logging
from collections import defaultdict
from collections.abc import Iterable

import psycopg
from aiohttp import web
from psycopg import sql

from provibr.catalog.names import TableName
from provibr.config.settings import Settings
from provibr.db import TRANSACTION, Row, query
from provibr.state.demand import OPERATIONS_POOL
from provibr.state.roles import operations_view
from provibr.web.context import Person, make_pool

log = logging.getLogger(__name__)

SHOWN = 20


def newest_operations(view: TableName, count: int) -> sql.Composed:
    """Its parameters are a list of scopes, and a list with the module of each."""
    return sql.SQL(query("newest_operations")).format(view=sql.Identifier(*view), count=count)


def _permissions(person: Person) -> set[tuple[str, str]]:
    return {(scope, module) for scope, modules in person.modules.items() for module in modules}


class Operations:
    """The latest reading for each scope and module. A broken view never breaks the drawer."""

    def __init__(self, settings: Settings) -> None:
        self._readings: dict[tuple[str, str], list[Row]] = {}
        self._is_failing = False
        self.pool = None
        if view := operations_view(settings):
            self._statement = newest_operations(view, SHOWN)
            url = settings.operations_url or settings.state_url
            self.pool = make_pool(url, 0, OPERATIONS_POOL, wait_seconds=1, session=None)

    def seen_by(self, person: Person) -> list[Row]:
        rows = [row for key in _permissions(person) for row in self._readings.get(key, [])]
        return sorted(rows, key=lambda row: (row["started_at"], row["id"]), reverse=True)[:SHOWN]

    async def read(self, people: Iterable[Person]) -> None:
        wanted = {key for person in people for key in _permissions(person)}
        if not self.pool or not wanted:
            return
        found = defaultdict(list)
        try:
            scopes_and_modules = [list(column) for column in zip(*wanted, strict=True)]
            async with self.pool.connection() as connection, connection.transaction():
                await connection.execute(f"{TRANSACTION}; SET LOCAL statement_timeout = '2s'")
                async for row in await connection.execute(self._statement, scopes_and_modules):
                    found[row["scope"], row["module"]].append(row)
            self._is_failing = False
        except psycopg.Error as error:
            if not self._is_failing:
                log.error(
                    "PROVIBR_OPERATIONS_VIEW cannot be read (%s). Check its name, columns and "
                    "grant. Drawers show exports only.",
                    type(error).__name__,
                )
            self._is_failing = True
        for key in wanted:
            self._readings.pop(key, None)
        self._readings.update(found)

    def keep_only(self, people: Iterable[Person]) -> None:
        wanted = {key for person in people for key in _permissions(person)}
        self._readings = {key: rows for key, rows in self._readings.items() if key in wanted}


OPERATIONS = web.AppKey("operations", Operations)
