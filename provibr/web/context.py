"""What every handler works with: the settings, the database and the person asking."""

import hmac
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from psycopg import sql
from psycopg_pool import AsyncConnectionPool

from provibr import db
from provibr.config.settings import Settings, origin_of
from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.render import Renderer
from provibr.state.demand import WEB_POOL
from provibr.state.serving import ReadOnly, judge_state
from provibr.store import Stores

Identify = Callable[[web.Request], Awaitable[Mapping[str, Any] | None]]
Values = Sequence[Any] | Mapping[str, Any]
Pool = AsyncConnectionPool[db.AsyncConnection]


@dataclass(frozen=True)
class Person:
    sub: str
    name: str | None
    email: str | None
    locale: str | None
    is_support: bool
    subjects: list[str]
    modules: dict[str, list[str]]
    labels: dict[str, str]
    cookie_hash: bytes = b""
    is_renewal_due: bool = False
    is_auditor: bool = False
    is_reviewer: bool = False
    tenant: str | None = None

    @property
    def reads_trail(self) -> bool:
        return self.is_support or self.is_auditor

    @property
    def is_guest(self) -> bool:
        return self.sub.startswith(REQUESTER_PREFIX)

    def may_export(self, kind: str, subject_id: str) -> bool:
        return has_right(self.subjects, kind, subject_id)


def has_right(subjects: list[str], kind: str, subject_id: str) -> bool:
    """Whether a hand-off's subjects include this one. Only an id may have a colon in it."""
    return ":" not in kind and f"{kind}:{subject_id}" in subjects


def make_pool(url: str, idle: int, most: int, wait_seconds: float, session: str | None) -> Pool:
    """Without `session`, the statements that set one up, it leaves nothing in its sessions."""

    async def configure(connection: db.AsyncConnection) -> None:
        if session:
            await connection.execute(session)
        else:
            connection.prepare_threshold = None

    return AsyncConnectionPool(
        db.conninfo(url),
        kwargs=db.OPTIONS,
        configure=configure,
        check=AsyncConnectionPool.check_connection,
        min_size=idle,
        max_size=most,
        timeout=wait_seconds,
        open=False,
        **db.POOL,
    )


class Context:
    def __init__(self, settings: Settings, secret: str, identify: Identify | None) -> None:
        self.settings = settings
        self.secret = secret
        self.identify = identify
        self.stores = Stores(settings)
        # The sooner a copy is noticed, the fewer new assertions seem to predate it.
        session = f"{db.SESSION}; SELECT provibr.notice_copy(); SET statement_timeout = '15s'"
        self.pool = make_pool(settings.state_url, 1, WEB_POOL, wait_seconds=5, session=session)
        self.renderer = Renderer(
            settings,
            has_logo=bool(settings.logo),
            full_copy=settings.full_copy,
            sign_in_url=settings.sign_in_url,
        )
        self.host_origin = settings.host_origin or (
            origin_of(settings.sign_in_url) if settings.sign_in_url else None
        )

    def mac(self, purpose: str, message: bytes) -> bytes:
        """An HMAC under a key that is derived for this purpose alone."""
        key = hmac.digest(self.secret.encode(), f"provibr {purpose}".encode(), "sha256")
        return hmac.digest(key, message, "sha256")

    def viewer(self, sub: str) -> str:
        """What a page remembers of whom it was made for. It may appear in an address."""
        return self.mac("viewer", sub.encode()).hex()[:24]

    async def rows(self, query: str, *values: Any) -> list[db.Row]:
        return await self.fetch(db.query(query), values)

    async def row(self, query: str, *values: Any) -> db.Row | None:
        return next(iter(await self.rows(query, *values)), None)

    async def call(self, function: str, **arguments: Any) -> Any:
        (row,) = await self.fetch(db.invocation(function, arguments), arguments)
        return row["result"]

    async def fetch(self, statement: str | sql.Composed, values: Values) -> list[db.Row]:
        try:
            return await self._fetch(statement, values)
        except ReadOnly:
            # After a failover, new connections may lead to the new primary.
            await self.pool.drain()
            return await self._fetch(statement, values)

    async def _fetch(self, statement: str | sql.Composed, values: Values) -> list[db.Row]:
        async with self.pool.connection() as connection:
            judge_state(await (await connection.execute(db.query("state_fitness"))).fetchall())
            return await (await connection.execute(statement, values)).fetchall()


CONTEXT = web.AppKey("context", Context)
PERSON = web.RequestKey("provibr_person", Person)
