"""Who may open a review, and what they then have before them."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from aiohttp import web

from provibr.archive.review.dossier import Dossier
from provibr.archive.review.strikes import Strike, Strikes
from provibr.db import Row
from provibr.store import StoreAway
from provibr.store.encryption import WrongKey
from provibr.store.reading import Damaged, Unreadable
from provibr.web.context import CONTEXT, Context, Person
from provibr.web.identity import identify
from provibr.web.pages import Problem, not_found

log = logging.getLogger(__name__)


@dataclass
class Review:
    context: Context
    reviewer: Person
    export: Row
    dossier: Dossier
    # The rows of the view `review_strikes`, oldest first.
    rows: list[Row]

    @cached_property
    def by_name(self) -> dict[str, Strike]:
        return {row["id"]: self.dossier.seal.strike(row["sealed"]) for row in self.rows}

    @cached_property
    def strikes(self) -> Strikes:
        return Strikes(self.by_name.values())

    @property
    def version(self) -> str:
        """It changes with each strike, and with each that is undone."""
        return hashlib.sha256(" ".join(sorted(self.by_name)).encode()).hexdigest()

    async def call(self, function: str, **arguments: Any) -> Any:
        """Raises if the review has ended meanwhile."""
        export, actor = self.export["id"], self.reviewer.sub
        if not (
            result := await self.context.call(function, export=export, actor=actor, **arguments)
        ):
            raise over()
        return result


def over() -> Problem:
    return Problem(409, "review_over")


async def identify_reviewer(request: web.Request) -> Person:
    person = await identify(request)
    if not person.is_reviewer:
        raise Problem(403, "reviewer_only")
    return person


async def is_released(request: web.Request) -> bool:
    export = await request.app[CONTEXT].row("release_of", request.match_info["id"])
    return bool(export and export["is_released"])


@asynccontextmanager
async def opened(request: web.Request) -> AsyncIterator[Review]:
    context, reviewer = request.app[CONTEXT], await identify_reviewer(request)
    export_id = request.match_info["id"]
    is_own = await context.call("is_own_export", export=export_id, person=reviewer.sub)
    if is_own is None:
        raise not_found()
    if is_own:
        raise Problem(403, "own_review")
    # In this order, so that no review seems to have lost its strikes as it ends.
    rows = await context.rows("strikes", export_id)
    if not (export := await context.row("review", export_id)):
        raise over()
    try:
        with closing(await asyncio.to_thread(Dossier, context.stores, export)) as dossier:
            yield Review(context, reviewer, export, dossier, rows)
    except Damaged:
        is_waiting = await context.row("review", export_id)
        raise Problem(410, "held_file_gone") if is_waiting else over() from None
    except (StoreAway, Unreadable, WrongKey) as error:
        log.error("export=%s %s", export_id, error)
        raise Problem(503, "unavailable") from None
