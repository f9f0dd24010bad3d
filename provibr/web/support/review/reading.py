"""What a reviewer reads. Each viewing is in the trail before anything is shown."""

import asyncio
import re
from contextlib import closing
from typing import Any

from aiohttp import web
from cryptography.fernet import InvalidToken

from provibr.archive.review.strikes import MARK, marked
from provibr.web import pages, urls
from provibr.web.context import CONTEXT
from provibr.web.pages import Problem, not_found
from provibr.web.support import forms, paging
from provibr.web.support.forms import Typed
from provibr.web.support.review import listing
from provibr.web.support.review.opening import Review, identify_reviewer, is_released, opened

routes = web.RouteTableDef()

MAX_TEXT = 2000


@routes.get("/trail/reviews")
async def waiting(request: web.Request) -> web.Response:
    reviewer = await identify_reviewer(request)
    reviews = await request.app[CONTEXT].rows("reviews", reviewer.sub)
    return await forms.page(request, "review/waiting.html", Typed(), reviews=reviews)


def _search(request: web.Request, review: Review) -> tuple[str, str]:
    """It is sealed, because it is likely a name, and an address reaches a proxy's log."""
    try:
        text, only = review.dossier.seal.open(request.query.get("search", ""))
    except (InvalidToken, ValueError):
        return "", ""
    return text, only


def _values(request: web.Request, review: Review, *, is_preview: bool) -> dict[str, Any]:
    start = request.query.get("from", "")
    search, only = ("", "") if is_preview else _search(request, review)
    found = listing.listing(
        review, int(start) if re.fullmatch("[0-9]{1,9}", start) else 0, search, only
    )
    if is_preview:
        listing.withhold_files(review, found)
    label = review.dossier.cover.label
    kept = {"search": request.query.get("search", "")}
    return {
        "review": review,
        "cover": review.dossier.cover,
        "label": marked(review.strikes.parts(label)) if label and is_preview else label,
        "path": f"/trail/{review.export['id']}",
        "items": found.items,
        "more": found.more and paging.query_string(kept | {"from": str(found.more)}),
        "here_query": paging.query_string(kept | {"from": start}),
        "search": search,
        "only": only,
        "in_wording": listing.in_wording(review),
        "in_no_value": listing.in_no_value(review, found),
        "first": start.strip("0") and paging.query_string(kept | {"from": "0"}),
        "mark": MARK,
        "max_text": MAX_TEXT,
    }


async def page(request: web.Request, review: Review, what: str, typed: Typed) -> web.Response:
    """`what` is values, changes or preview."""
    await review.call("view_review", what=what)
    values = await asyncio.to_thread(_values, request, review, is_preview=what == "preview")
    return await forms.page(request, f"review/{what}.html", typed, **values)


@routes.get(f"/trail/{urls.ID}/review")
async def values(request: web.Request) -> web.Response:
    try:
        async with opened(request) as review:
            what = "changes" if "changes" in request.query else "values"
            return await page(request, review, what, Typed.unsent(request))
    except Problem as problem:
        if (
            problem.code != "review_over"
            or "changes" in request.query
            or not await is_released(request)
        ):
            raise
    return await forms.page(request, "review/released.html", Typed())


@routes.post(f"/trail/{urls.ID}/review")
async def take_search(request: web.Request) -> web.Response:
    async with opened(request) as review:
        form = await pages.read_form(request)
        asked = [form.get("q", "")[:200], form.get("only", "")[:20]]
        sealed = review.dossier.seal.close(asked).decode() if any(asked) else ""
    query = f"?{paging.query_string({'search': sealed})}" if sealed else ""
    return pages.redirect(request, f"/trail/{review.export['id']}/review{query}")


@routes.get(f"/trail/{urls.ID}/preview")
async def preview(request: web.Request) -> web.Response:
    async with opened(request) as review:
        return await page(request, review, "preview", Typed.unsent(request))


@routes.get(f"/trail/{urls.ID}/review/{{item}}")
async def file(request: web.Request) -> web.StreamResponse:
    async with opened(request) as review:
        item = await asyncio.to_thread(review.dossier.item, request.match_info["item"])
        if not item or "content" not in item:
            raise not_found()
        await review.call("view_review", what="file")
        # Someone else made this file, so no browser may take it for a page of ours.
        suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z|\Z", item.get("file_name", ""))
        response = web.StreamResponse(
            headers=pages.attachment(f"{item['id']}{suffix and suffix[0]}")
        )
        response.content_type, response.content_length = (
            "application/octet-stream",
            item["content"][1],
        )
        with closing(review.dossier.content(*item["content"])) as chunks:
            while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
                await response.prepare(request)
                await response.write(chunk)
    return response
