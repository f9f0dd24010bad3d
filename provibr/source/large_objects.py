"""The content of the large objects that a section's rows hold by number."""

from collections.abc import Iterator

import psycopg

from provibr.db import Connection, one, query
from provibr.schema.binding import Key, run
from provibr.schema.failures import reading
from provibr.source.queries import SectionQuery

_CHUNK_BYTES = 2**20


class LargeObjects:
    """`reader` is in the export's snapshot, so the content is of the same instant as the rows."""

    def __init__(self, reader: Connection, section: SectionQuery) -> None:
        self._reader, self._section = reader, section

    def numbers(self, key: Key, row_cap: int | None) -> list[int]:
        if not (statement := self._section.large_objects(row_cap)):
            return []
        with reading(self._section.name):
            return [number for (number,) in run(self._reader, statement, key)]

    def size(self, number: int) -> int | None:
        """None if there is no such object, or the role may not read it."""
        with reading(self._section.name):
            try:
                # Rolling back closes the object.
                with self._reader.transaction(force_rollback=True):
                    found = self._reader.execute(query("source_large_object_size"), [number])
                    return int(one(found)["size"])
            except (psycopg.errors.UndefinedObject, psycopg.errors.InsufficientPrivilege):
                return None

    def chunks(self, number: int, size: int) -> Iterator[bytes]:
        for start in range(0, size, _CHUNK_BYTES):
            with reading(self._section.name):
                values = [number, start, _CHUNK_BYTES]
                read = self._reader.execute(query("source_large_object_chunk"), values, binary=True)
            yield one(read)["chunk"]
