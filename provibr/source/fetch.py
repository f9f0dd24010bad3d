"""A section that the host fetches from a provider, and streams to the worker as JSON Lines."""

import asyncio
import re
import time
import uuid
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import aiohttp

from provibr.catalog.sections import FetchedSection
from provibr.db.cancelling import cancel_all
from provibr.formats.webhooks import post_signed
from provibr.source.answer import Answer, NotWhole
from provibr.source.collected import (
    Collected,
    ColumnType,
    LargeObject,
    Order,
    Origin,
    Reading,
    SourceDown,
    Undecided,
)
from provibr.source.identity import Identity
from provibr.source.spool import Spools

_CONNECT_SECONDS = 10
_CHECK_SECONDS = 0.2
_CHUNK_BYTES = 64 * 1024
_YEAR = timedelta(days=365)
# The headers with which APIs commonly mark one page of several.
_NEXT_PAGE = re.compile(
    r"""(?im)^link:.*;\s*rel\s*=\s*["']?([\w-]+ +)*next\b|^(x-)?next-(page|cursor): \S"""
)
_TOTAL = re.compile(r"(?im)^(?:x-total(?:-count)?: |content-range: (?!bytes).*/)(\d{1,18})$")


@dataclass
class Fetched:
    at: datetime
    section: Collected
    undecided: list[Undecided]
    is_behind: bool = False
    outside_snapshot: list[str] = field(default_factory=list)

    def sections(self) -> Generator[Collected, None, None]:
        yield self.section

    def large_objects(self) -> Iterator[LargeObject]:
        return iter(())


class Fetch:
    def __init__(self, order: Order, name: str, section: FetchedSection, who: Identity) -> None:
        self._order, self._name, self._section, self._who = order, name, section, who
        self._secret = order.settings.require_fetch_secret()
        self._key = who.value(section.key_column(who.kind))
        self.origin = Origin(f"fetch:{name}", "fetch", section.provider, {name: section})

    @contextmanager
    def read(self) -> Iterator[Reading]:
        """Yields only once the whole answer is in."""
        order, name, at = self._order, self._name, datetime.now(UTC)
        types = dict.fromkeys(self._section.columns, ColumnType("any"))
        with closing(Spools(order.scratch)) as spools:
            taken = [spools.take() for _ in range(1 + order.settings.csv)]
            section = Collected(name, self._section, types, taken)
            answer = Answer(section, order.row_cap)
            if self._key is None:
                answer.end()
            else:
                asyncio.run(self._unless_stopped(section, answer, at))
            order.on_read()
            new = [Undecided("undecided_column", name, name, key) for key in answer.undecided]
            yield Fetched(at, section, new)

    async def _unless_stopped(self, section: Collected, answer: Answer, at: datetime) -> None:
        asking, cut_at = asyncio.create_task(self._ask(answer, at)), None
        counting = self._order.settings.count_timeout.total_seconds()
        try:
            while not asking.done():
                await asyncio.wait([asking], timeout=_CHECK_SECONDS)
                self._order.work.check()
                # Past the row cap, the rest is only counted, and not for long.
                cut_at = cut_at or (time.monotonic() if section.is_cut else None)
                if cut_at and time.monotonic() - cut_at > counting and asking.cancel():
                    return
        finally:
            # If it failed as the work was stopped, asyncio would log its stack.
            await cancel_all([asking])
        try:
            asking.result()
        except SourceDown:
            if not section.is_cut:
                raise

    async def _ask(self, answer: Answer, at: datetime) -> None:
        seconds = self._order.settings.fetch_timeout.total_seconds()
        timeout = aiohttp.ClientTimeout(total=seconds, connect=_CONNECT_SECONDS)
        # A new id each time: a host that drops repeated webhooks must still answer a retry.
        message_id, event = f"msg_{uuid.uuid4().hex}", self._event(at)
        try:
            async with post_signed(
                self._section.fetch, self._secret, message_id, event, timeout
            ) as response:
                await self._receive(response, answer)
            return
        except NotWhole as error:
            cause = str(error)
        except aiohttp.ClientPayloadError:
            cause = "The answer broke off. The host's log may say why."
        except (aiohttp.ClientError, UnicodeError) as error:
            # Only its type: its text can hold the address, with a password.
            cause = f"The host gave no answer ({type(error).__name__}). Check the section's fetch."
        except TimeoutError:
            cause = "The answer took longer than PROVIBR_FETCH_TIMEOUT."
        raise SourceDown(self.origin, cause)

    async def _receive(self, response: aiohttp.ClientResponse, answer: Answer) -> None:
        if response.status not in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
            wait = _retry_after(response.headers.get("Retry-After", ""))
            raise SourceDown(self.origin, _refusal(response.status), retry_after=wait)
        _require_whole_body(response)
        most = self._order.settings.fetch_max_mb * 1_000_000
        async for chunk in response.content.iter_chunked(_CHUNK_BYTES):
            if response.content.total_bytes > most:
                cause = "The answer is larger than PROVIBR_FETCH_MAX_MB."
                raise SourceDown(self.origin, cause, is_final=True)
            answer.feed(chunk)
        answer.end()
        _require_all_rows(response, answer.rows)

    def _event(self, at: datetime) -> dict[str, object]:
        return {
            "type": "section.fetch",
            "timestamp": at.isoformat(),
            "data": {
                "export_id": self._order.export_id,
                "section": self._name,
                "subject": {"kind": self._who.kind, "id": self._who.subject.key.value},
                "key": self._key,
            },
        }


def _require_whole_body(response: aiohttp.ClientResponse) -> None:
    is_chunked = "chunked" in response.headers.get("Transfer-Encoding", "").lower()
    if response.status == HTTPStatus.OK and response.content_length is None and not is_chunked:
        raise NotWhole(
            "The answer has no Content-Length and is not chunked, so a break in it could not "
            "be told from its end. Send one or the other."
        )
    if response.content_type == "application/problem+json":
        raise NotWhole("The answer's Content-Type is an error's. The host's log may say why.")


def _require_all_rows(response: aiohttp.ClientResponse, rows: int) -> None:
    headers = "\n".join(f"{name}: {value}" for name, value in response.headers.items())
    if _NEXT_PAGE.search(headers) or any(int(total) > rows for total in _TOTAL.findall(headers)):
        raise NotWhole("The answer's headers say that there are more rows. Send all pages as one.")
    # A proxy or a catch-all route also answers 200 with nothing.
    if not rows and response.status == HTTPStatus.OK and "json" not in response.content_type:
        raise NotWhole(
            "The answer is empty, and may not be the handler's. For no rows, answer 204, or send "
            "Content-Type: application/jsonl."
        )


def _refusal(status: int) -> str:
    remedy = "Its log may say why."
    if 300 <= status < 400:
        remedy = "No redirect is followed, so give fetch the final address."
    elif status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        remedy = "Check that it has the same PROVIBR_FETCH_SECRET, and the right time."
    return f"The host answered HTTP {status}. {remedy}"


def _retry_after(header: str) -> timedelta | None:
    """Seconds, or a date."""
    with suppress(ValueError):
        return timedelta(seconds=max(0, min(int(header), _YEAR.total_seconds())))
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return max(moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC), timedelta())
    return None
