"""The one cache of plans: what follows from a database's definitions, until one of them changes.

Reading the schema and judging the catalog against it cost more than a small export's rows, and
Postgres writes each query tree to its log. Nothing that depends on any row may be kept here.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from provibr.db import Connection, one, query
from provibr.schema.introspect import introspect

T = TypeVar("T")

_MOST_ANSWERS = 16


class Definitions:
    def __init__(self, connection: Connection, version: str) -> None:
        self.version = version
        self.schema = introspect(connection)
        self._answers: dict[Hashable, tuple[object, Any]] = {}

    def answer(self, about: object, question: Hashable, work_out: Callable[[], T]) -> T:
        """`about` counts by identity, as a catalog is costly to compare. No error is kept."""
        if not (kept := self._answers.get((id(about), question))):
            if len(self._answers) >= _MOST_ANSWERS:
                self._answers.clear()
            # Holding `about` keeps its id from being used again.
            kept = self._answers[id(about), question] = about, work_out()
        answer: T = kept[1]
        return answer


_latest: dict[tuple[str, ...], Definitions] = {}


def definitions_of(connection: Connection) -> Definitions:
    """As the connection's snapshot has them, and as its role and search path see them."""
    info, version = connection.info, version_of(connection)
    place = info.host, str(info.port), info.dbname, info.user
    if not (known := _latest.get(place)) or known.version != version:
        known = _latest[place] = Definitions(connection, version)
    return known


def version_of(connection: Connection) -> str:
    return " ".join(one(connection.execute(query("source_definitions"))).values())
