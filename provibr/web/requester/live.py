"""The live channel: one listening connection a process, fanned out as server-sent events.

Each event is the whole drawer, so a stream that reconnects has caught up with its first.
"""

import asyncio
import dataclasses
import hashlib
import itertools
import logging
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

import psycopg
from aiohttp import web
from aiohttp_sse import EventSourceResponse

from provibr import db
from provibr.db.cancelling import cancel_all
from provibr.state import demand
from provibr.web import pages
from provibr.web.context import CONTEXT, Context, Person
from provibr.web.identity import identify
from provibr.web.pages import Problem
from provibr.web.requester import contents
from provibr.web.requester.operations import OPERATIONS, Operations

log = logging.getLogger(__name__)
routes = web.RouteTableDef()

STREAMS_PER_PERSON = 20
_POLL_SECONDS = 2
# Deadlines and sessions run out without any notification.
_POLLS_PER_REFRESH = 10
# drawer.js takes a longer silence for a lost connection.
_PING_SECONDS = 5
_BATCH = 250


@dataclass(eq=False)
class Stream:
    request: web.Request
    person: Person
    # Read while the handler runs: under a mounting host, `request.app` is ours only then.
    base: str
    language: str
    view: contents.View
    html: str = ""
    is_over: bool = False
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self) -> None:
        self.is_over = True
        self.changed.set()


def _channel_key(sub: str) -> str:
    """What the SQL function `wake` sends."""
    return hashlib.sha256(sub.encode()).hexdigest()


class Hub:
    def __init__(self, context: Context, operations: Operations) -> None:
        self._context = context
        self._operations = operations
        self._streams: set[Stream] = set()
        self._by_person: dict[str, set[Stream]] = defaultdict(set)
        self._stale: set[Stream] = set()
        self._has_work = asyncio.Event()

    def add(self, stream: Stream) -> None:
        key = _channel_key(stream.person.sub)
        self._drop_closed(self._by_person.get(key, set()))
        if len(self._by_person.get(key, ())) >= STREAMS_PER_PERSON:
            raise Problem(429, "too_many_streams")
        if len(self._streams) >= self._context.settings.max_streams:
            raise Problem(503, "too_many_streams")
        self._streams.add(stream)
        self._by_person[key].add(stream)
        self._refresh({stream})

    def remove(self, stream: Stream) -> None:
        stream.end()
        key = _channel_key(stream.person.sub)
        self._streams.discard(stream)
        self._by_person[key].discard(stream)
        if not self._by_person[key]:
            del self._by_person[key]

    async def running(self, app: web.Application) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(work) for work in (self._listen(), self._pump(), self._poll())]
        yield
        await cancel_all(tasks)

    async def end_streams(self, app: web.Application) -> None:
        for stream in self._streams:
            stream.end()

    def _refresh(self, streams: set[Stream]) -> None:
        self._stale |= streams
        self._has_work.set()

    def _drop_closed(self, streams: set[Stream]) -> None:
        for stream in [stream for stream in streams if stream.request.transport is None]:
            self.remove(stream)

    async def _listen(self) -> None:
        conninfo = db.conninfo(self._context.settings.state_url)
        announcement = demand.announcement(demand.of_web(self._context.settings))
        while True:
            with suppress(psycopg.Error):
                connection = await psycopg.AsyncConnection.connect(conninfo, autocommit=True)
                async with connection:
                    await connection.execute(announcement)
                    await connection.execute("LISTEN provibr_drawer")
                    # Whatever happened while nobody listened.
                    await self._context.pool.check()
                    self._refresh(self._streams)
                    async for notification in connection.notifies():
                        self._refresh(self._by_person.get(notification.payload, set()))
            await asyncio.sleep(1)

    async def _poll(self) -> None:
        for turn in itertools.count(1):
            await asyncio.sleep(_POLL_SECONDS)
            self._drop_closed(self._streams)
            if self._operations.pool:
                seen_by = self._operations.seen_by
                before = {stream: seen_by(stream.person) for stream in self._streams}
                await self._operations.read(stream.person for stream in before)
                self._refresh({s for s, rows in before.items() if rows != seen_by(s.person)})
            if turn % _POLLS_PER_REFRESH == 0:
                self._operations.keep_only(stream.person for stream in self._streams)
                self._refresh(self._streams)

    async def _pump(self) -> None:
        while await self._has_work.wait():
            self._has_work.clear()
            # Taken all at once, so that a busy drawer cannot keep a quiet one waiting.
            waiting, self._stale = list(self._stale), set()
            try:
                for start in range(0, len(waiting), _BATCH):
                    await self._update(waiting[start : start + _BATCH])
            except Exception as error:
                if not isinstance(error, psycopg.OperationalError):
                    log.error("Drawers could not be updated (%s).", type(error).__name__)
                await asyncio.sleep(1)
                self._refresh(self._streams.intersection(waiting))

    async def _update(self, streams: list[Stream]) -> None:
        sessions = await self._context.rows("signed_in", [s.person.cookie_hash for s in streams])
        people = {session["cookie_hash"]: Person(**session) for session in sessions}
        for stream in streams:
            if person := people.get(stream.person.cookie_hash):
                stream.person = person
            else:
                stream.end()
        streams = [stream for stream in streams if not stream.is_over]
        drawers = await contents.load(self._context, [(s.person, s.view) for s in streams])
        for stream, drawer in zip(streams, drawers, strict=True):
            html = self._context.renderer.render(
                "drawer/body.html",
                stream.language,
                base=stream.base,
                operations=self._operations.seen_by(stream.person),
                **drawer,
            )
            if html != stream.html:
                stream.html = html
                stream.changed.set()


HUB = web.AppKey("hub", Hub)


@routes.get("/events", allow_head=False)
async def events(request: web.Request) -> web.StreamResponse:
    person, hub = await identify(request, is_use=False), request.app[HUB]
    view = contents.View.of(request)
    if not person.cookie_hash:
        # Under a mounting host the stream gets a session of its own, and so ends like any other.
        person = dataclasses.replace(person, cookie_hash=secrets.token_bytes(32))
        await request.app[CONTEXT].call(
            "open_session", cookie_hash=person.cookie_hash, sub=person.sub
        )
    await request.app[OPERATIONS].read([person])
    # aiohttp-sse fails an assertion if the browser has gone meanwhile.
    if request.transport is None:
        return web.Response(status=204)
    stream = Stream(request, person, pages.base(request), pages.language(request), view)
    response = EventSourceResponse(ping_interval=_PING_SECONDS, send_timeout=30)
    hub.add(stream)
    try:
        with suppress(ConnectionError, TimeoutError):
            await response.prepare(request)
            async with response:
                while await stream.changed.wait() and not stream.is_over:
                    stream.changed.clear()
                    await response.send(stream.html, retry=1000)
    finally:
        hub.remove(stream)
    return response
