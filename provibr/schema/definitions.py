"""The one cache of plans: what follows from a database's definitions, until one of them changes.

Reading the schema and judging the catalog against it cost more than a small export's rows, and
Postgres writes each query tree to its log. Nothing that depends on any row may be kept here.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from provibr.catalog.model import Catalog
from provibr.db import Connection
from provibr.schema.introspect import introspect
from provibr.schema.reach import Reach, reach_of, session_of, wanted_by

T = TypeVar("T")

_MOST_ANSWERS = 16
# For one database. A subject's row security can change the role or the search path.
_MOST_SESSIONS = 4


class Definitions:
    def __init__(self, connection: Connection, reach: Reach) -> None:
        self.reach, self._version = reach, reach.version(connection)
        self.schema = introspect(connection, reach.relations)
        # The last transaction that they held for. One of a source's has a single snapshot.
        self.seen_by = ""
        self._answers: dict[Hashable, tuple[object, Any]] = {}

    def hold_for(self, connection: Connection) -> bool:
        """Whether the connection's snapshot has these very definitions."""
        return self.reach.version(connection) == self._version

    def answer(self, about: object, question: Hashable, work_out: Callable[[], T]) -> T:
        """`about` counts by identity, as a catalog is costly to compare. No error is kept."""
        if not (kept := self._answers.get((id(about), question))):
            if len(self._answers) >= _MOST_ANSWERS:
                self._answers.clear()
            # Holding `about` keeps its id from being used again.
            kept = self._answers[id(about), question] = about, work_out()
        answer: T = kept[1]
        return answer


# By database and session, the one that was last used at the end.
_latest: dict[tuple[str, ...], dict[Hashable, Definitions]] = {}


def definitions_of(
    connection: Connection, catalog: Catalog, *, is_whole: bool = False
) -> Definitions:
    """What the catalog touches, as the connection's snapshot, role and search path have it."""
    info, session = connection.info, session_of(connection)
    place = info.host, str(info.port), info.dbname, info.user
    key = session.reader, session.path, (wanted := wanted_by(catalog, is_whole=is_whole))
    known = _latest.get(place, {}).get(key)
    if not (known and (known.seen_by == session.transaction or known.hold_for(connection))):
        known = Definitions(connection, reach_of(connection, wanted, session.path))
    known.seen_by = session.transaction
    # Replaced and never changed, as other threads read it.
    others = [each for each in _latest.get(place, {}).items() if each[0] != key]
    _latest[place] = dict([*others, (key, known)][-_MOST_SESSIONS:])
    return known
