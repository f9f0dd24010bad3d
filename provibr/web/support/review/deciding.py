"""What a reviewer does: strike, withhold, undo and release. Each may be sent twice."""

import asyncio
from collections.abc import Mapping

from aiohttp import web

from provibr.archive.review.finder import letters
from provibr.archive.review.strikes import MARK, Strike, Strikes, readable
from provibr.web import pages, urls
from provibr.web.pages import Problem
from provibr.web.support import forms, paging
from provibr.web.support.forms import Typed
from provibr.web.support.review import reading
from provibr.web.support.review.opening import Review, is_released, opened, over

routes = web.RouteTableDef()

MOST_STRIKES = 5000
# Of UTF-8, so one Chinese character will do. Less would be struck all over the export.
_LEAST_BYTES = 3


def _strike(review: Review, action: str, form: Mapping[str, str]) -> Strike:
    reason = forms.reason({"reason": form.get("words") or form.get("reason", "")})
    item = review.dossier.item(form["item"]) if form.get("item") else None
    if not item and (form.get("item") or action == "withhold"):
        raise pages.not_found()
    if item and action == "withhold":
        return Strike(readable(item["value"]), reason, item["id"], is_whole=True)
    # A browser sends each line break as CR LF.
    text = form.get("text", "").replace("\r\n", "\n")
    is_enough = len(letters(text)) >= (1 if item else _LEAST_BYTES)
    if not is_enough or len(text) > reading.MAX_TEXT or MARK[0] in text:
        raise Problem(400, "text_needed", limit=reading.MAX_TEXT)
    strike = Strike(text, reason, item["id"] if item else None)
    if item and not any(
        part.strikes for part in Strikes([strike]).parts_of_json(item["value"], item["id"])
    ):
        raise Problem(400, "not_in_value")
    return strike


async def _act(review: Review, action: str, form: Mapping[str, str]) -> None:
    if action == "undo":
        await review.call("undo_strike", strike=form.get("strike", ""))
        return
    if len(review.rows) >= MOST_STRIKES:
        raise Problem(422, "too_many_strikes", limit=MOST_STRIKES)
    strike, seal = await asyncio.to_thread(_strike, review, action, form), review.dossier.seal
    await review.call("add_strike", strike=seal.name_of(strike), sealed=seal.close(strike))


@routes.post(f"/trail/{urls.ID}/{{action:redact|withhold|undo}}")
async def act(request: web.Request) -> web.Response:
    async with opened(request) as review:
        form = await pages.read_form(request)
        try:
            await _act(review, request.match_info["action"], form)
        except Problem as problem:
            return await reading.page(
                request, review, "values", Typed.refused(request, form, problem)
            )
    if pages.wants_json(request):
        return web.Response(status=204)
    query = paging.query_string({name: request.query.get(name, "") for name in ("search", "from")})
    place = f"#v{form['item']}" if form.get("item", "").isalnum() and form["item"].isascii() else ""
    return pages.redirect(
        request, f"/trail/{review.export['id']}/review{'?' * bool(query)}{query}{place}"
    )


async def _release(review: Review, form: Mapping[str, str]) -> None:
    # Support reads the trail, and must not learn from it what was struck.
    reason = await asyncio.to_thread(lambda: review.strikes.in_words(forms.reason(form)))
    outcome = "changed"
    if form.get("seen", review.version) == review.version:
        outcome = await review.call("release_export", reason=reason, seen=list(review.by_name))
    if outcome != "released":
        raise over() if outcome == "over" else Problem(409, "strikes_changed")


@routes.post(f"/trail/{urls.ID}/release")
async def release(request: web.Request) -> web.Response:
    try:
        async with opened(request) as review:
            form = await pages.read_form(request)
            await _release(review, form)
    except Problem as problem:
        if problem.code in ("strikes_changed", "reason_needed"):
            typed = Typed.refused(request, form, problem)
            async with opened(request) as review:
                return await reading.page(request, review, "preview", typed)
        if problem.code != "review_over" or not await is_released(request):
            raise
    return pages.redirect(request, f"/trail/{request.match_info['id']}/review")
