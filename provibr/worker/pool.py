"""The worker's connections to its own database. Opening one costs more than most tasks do."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg_pool import ConnectionPool, PoolTimeout

from provibr import db
from provibr.errors import DatabaseUnavailable, describe_unexpected

log = logging.getLogger(__name__)


@contextmanager
def logged(work: str) -> Iterator[None]:
    """For work that our own rows remember, so that it is taken up again."""
    try:
        yield
    except (psycopg.OperationalError, DatabaseUnavailable):
        log.warning("%s lost the database, and is taken up again.", work)
    except Exception as error:
        log.error("%s met %s", work, describe_unexpected(error))


def _configure(connection: db.Connection) -> None:
    connection.execute(db.SESSION)


class StatePool:
    def __init__(self, url: str, size: int) -> None:
        self._is_short = False
        self._pool: ConnectionPool[db.Connection] = ConnectionPool(
            db.conninfo(url),
            kwargs=db.OPTIONS,
            configure=_configure,
            min_size=1,
            max_size=size,
            max_idle=10,
            timeout=0.5,
            # Its own pauses double. This way, each `take` makes a new try.
            reconnect_timeout=0,
            open=True,
        )

    def close(self) -> None:
        self._pool.close(timeout=1)

    def take(self) -> db.Connection | None:
        """A live connection, or None if none can be had just now."""
        try:
            while not _is_alive(connection := self._pool.getconn()):
                self._pool.putconn(connection)
        except PoolTimeout:
            if not self._is_short:
                log.warning("The database has no connection to give. Work waits for one.")
            self._is_short = True
            return None
        self._is_short = False
        return connection

    def give_back(self, connection: db.Connection, *, may_hold_locks: bool = True) -> None:
        if may_hold_locks:
            try:
                connection.execute("SELECT pg_advisory_unlock_all()")
            except psycopg.Error:
                connection.close()
        self._pool.putconn(connection)

    @contextmanager
    def connection(
        self, is_stopping: Callable[[], bool] = lambda: False
    ) -> Iterator[db.Connection]:
        """Waits for one, so that jobs keep their order through a shortage."""
        while not (connection := self.take()):
            if is_stopping():
                raise DatabaseUnavailable
        try:
            yield connection
        finally:
            self.give_back(connection)


def _is_alive(connection: db.Connection) -> bool:
    """A pool's own check would pause for longer after each dead connection of a restart."""
    with suppress(psycopg.Error):
        connection.execute("")
        return True
    connection.close()
    return False
