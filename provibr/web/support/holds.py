"""Holds: for a stolen account, support keeps a requester from getting any export."""

from collections.abc import Mapping

from aiohttp import web

from provibr.formats.addresses import REQUESTER_PREFIX, typed_address
from provibr.state.journal import log_entries
from provibr.web import pages, urls
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_reader, identify_support
from provibr.web.pages import Problem
from provibr.web.support import forms
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()


async def _page(request: web.Request, typed: Typed) -> web.Response:
    holds = await request.app[CONTEXT].rows("holds")
    return await forms.page(request, "trail/holds.html", typed, holds=holds)


async def _done(request: web.Request, form: Mapping[str, str]) -> web.Response:
    # A worker would log it too, but none may be running.
    log_entries(await request.app[CONTEXT].rows("unlogged_journal"))
    return pages.redirect(
        request, pages.local_path(request, form.get("page", "")) or "/trail/holds"
    )


@routes.get("/trail/holds")
async def index(request: web.Request) -> web.Response:
    await identify_reader(request)
    return await _page(request, Typed.unsent(request))


@routes.post("/trail/holds")
async def place(request: web.Request) -> web.Response:
    agent, form = await identify_support(request), await pages.read_form(request)
    context, requester = request.app[CONTEXT], form.get("requester", "")
    try:
        reason = forms.reason(form)
        # A mistyped id would look like protection, and give none.
        is_known = await context.row("is_requester", requester, requester)
        if not is_known and context.settings.public_kinds and (address := typed_address(requester)):
            requester = REQUESTER_PREFIX + address
            is_known = await context.row("is_requester", requester, requester)
        if not 0 < len(requester) <= 1000 or not (is_known or "checked" in form):
            raise Problem(409, "unknown_requester")
    except Problem as problem:
        return await _page(request, Typed.refused(request, form, problem))
    await context.call("place_hold", requester=requester, actor=agent.sub, reason=reason)
    return await _done(request, form)


@routes.post("/trail/holds/" + urls.ID.replace("id", "hold", 1) + "/lift")
async def lift(request: web.Request) -> web.Response:
    agent, form = await identify_support(request), await pages.read_form(request)
    context, hold = request.app[CONTEXT], request.match_info["hold"].lower()
    try:
        reason = forms.reason(form)
        # A thief who has taken over an agent's account must not free it.
        if str(await context.call("hold_on", requester=agent.sub)) == hold:
            raise Problem(403, "own_hold")
    except Problem as problem:
        return await _page(request, Typed.refused(request, form, problem))
    await context.call("lift_hold", hold=hold, actor=agent.sub, reason=reason)
    return await _done(request, form)
