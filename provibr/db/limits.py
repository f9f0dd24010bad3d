"""A server's limits on connections, and the share of each that is left to the host."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from provibr.db import Connection, query

_MOST_KEPT = 5


class Login(NamedTuple):
    """A server is known by when it started, as several addresses may lead to it."""

    server: datetime
    database: str
    role: str


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    server: datetime
    database: str | None
    role: str | None
    in_use: int
    used_by_others: int

    @property
    def kept_free(self) -> int:
        return min(self.most // 5, _MOST_KEPT)

    def binds(self, login: Login) -> bool:
        return (
            self.server == login.server
            and self.database in (None, login.database)
            and self.role in (None, login.role)
        )


def limits(connection: Connection, roles: list[str] | None = None) -> list[Limit]:
    """Those of the connection's server, database and role, and of these other roles."""
    rows = connection.execute(query("connection_limits"), [roles or []], prepare=False)
    return [Limit(**row) for row in rows]
