"""The store that is two tables of schema `provibr`."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO
from uuid import UUID

import psycopg
from psycopg_pool import ConnectionPool

from provibr import db
from provibr.errors import APPLY_GRANTS
from provibr.store.interface import Chunks, Entry, StoredFile, Writer
from provibr.store.remote import Pieces, RemoteError, RemoteStore

PIECE_BYTES = 2**20
POOL_SIZE = 3


def _configure(connection: db.Connection) -> None:
    # The commit that calls an export ready, or its file deleted, flushes all that came before.
    connection.execute(f"{db.SESSION}; SET synchronous_commit = off")


class PostgresStore(RemoteStore):
    location = "postgres"
    remedy = f"Check the database of PROVIBR_DATABASE_URL. {APPLY_GRANTS}"

    def __init__(self, url: str) -> None:
        # Taken for one piece at a time, so a slow download holds no connection or snapshot.
        self._pool: ConnectionPool[db.Connection] = ConnectionPool(
            db.conninfo(url),
            kwargs=db.OPTIONS,
            configure=_configure,
            check=ConnectionPool.check_connection,
            min_size=0,
            max_size=POOL_SIZE,
            timeout=10,
            num_workers=1,
            open=False,
            **db.POOL,
        )

    def _run(self, query: str, **values: Any) -> list[db.Row]:
        try:
            # Not before it is needed: a host that mounts web may fork, and threads do not follow.
            self._pool.open()
            with self._pool.connection() as connection:
                cursor = connection.execute(db.query(query), values, binary=True)
                return cursor.fetchall() if cursor.description else []
        except psycopg.Error as error:
            number = errno.ENOSPC if isinstance(error, psycopg.errors.DiskFull) else errno.EIO
            raise RemoteError(number, type(error).__name__) from None

    def address(self, name: str) -> str:
        return f"{name} in provibr.stored_files"

    def identity(self) -> UUID | None:
        deployment: UUID | None = self._run("deployment")[0]["deployment"]
        return deployment

    def claim(self, identity: UUID) -> None:
        """It is part of the deployment's own schema."""

    @contextmanager
    def write(self, name: str) -> Iterator[Writer]:
        def send(number: int, piece: BinaryIO) -> None:
            self._run("store_add_piece", name=name, number=number, content=piece.read())

        self._run("store_begin_file", name=name)
        try:
            with Pieces(PIECE_BYTES, send) as pieces:
                yield pieces
            if not self._run("store_finish_file", name=name, size=pieces.written):
                raise RemoteError(errno.EIO, "pieces were deleted during the write")
        except BaseException:
            with suppress(OSError):
                self.delete(name, unfinished=True)
            raise

    def open(self, name: str) -> StoredFile:
        if not (found := self._run("store_file", name=name)):
            raise FileNotFoundError(errno.ENOENT, "no such file")
        (file,) = found

        def chunks() -> Chunks:
            for number in range(1, file["pieces"] + 1):
                if not (piece := self._run("store_piece", name=name, number=number)):
                    raise FileNotFoundError(errno.ENOENT, "a piece is gone")
                yield piece[0]["content"]

        return StoredFile(file["size"], file["stamp"], chunks)

    def delete(self, name: str, *, unfinished: bool = False) -> None:
        self._run("store_delete_file", name=name, unfinished=unfinished)

    def list(self) -> Iterator[Entry]:
        return (Entry(**row) for row in self._run("store_files"))

    def not_shared(self, workers_location: str | None = None) -> str:
        return "The store in schema provibr is not the worker's. Check PROVIBR_DATABASE_URL."

    def close(self) -> None:
        self._pool.close()
