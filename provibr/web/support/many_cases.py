"""Exporting again, or closing, all the cases of a list at once."""

from collections.abc import Mapping
from uuid import UUID

from aiohttp import web

from provibr.db import Row
from provibr.web import pages
from provibr.web.context import CONTEXT, PERSON
from provibr.web.identity import identify_support
from provibr.web.pages import Problem
from provibr.web.support import cases, forms, register
from provibr.web.support.forms import Typed
from provibr.web.support.register import Listing

routes = web.RouteTableDef()

AT_ONCE = 500
_PATH = register.PATH + "/{action:export-all|close-all}"
_TICK = "case-"


def _is_export(request: web.Request) -> bool:
    return request.match_info["action"] == "export-all"


async def _page(request: web.Request, typed: Typed, left: list[UUID] | None = None) -> web.Response:
    """`left` are the cases that had changed since the page was drawn."""
    context, listing = request.app[CONTEXT], Listing.asked(request)
    (moment,) = await context.rows("this_moment")
    possible = "may_export_again AND requester <> %s", [request[PERSON].sub]
    if left:
        statement = Listing("cases", {}).statement(AT_ONCE, ("id = ANY (%s)", [left]))
    elif _is_export(request):
        statement = listing.statement(AT_ONCE + 1, possible)
    else:
        statement = listing.statement(AT_ONCE + 1, ("ended_at IS NULL", []))
    rows = await context.fetch(*statement)
    return await forms.page(
        request,
        "trail/many_cases.html",
        typed,
        listing=listing,
        action=request.match_info["action"],
        cases=rows[:AT_ONCE],
        has_more=len(rows) > AT_ONCE,
        is_result=bool(left),
        moment=moment,
        endings=cases.PLAIN_ENDINGS,
    )


@routes.get(_PATH)
async def show(request: web.Request) -> web.Response:
    await identify_support(request)
    return await _page(request, Typed.unsent(request))


def _ticked(form: Mapping[str, str]) -> list[UUID]:
    try:
        ticked = [UUID(name.removeprefix(_TICK)) for name in form if name.startswith(_TICK)]
    except ValueError:
        raise Problem(400, "unreadable") from None
    if not 0 < len(ticked) <= AT_ONCE:
        raise Problem(400, "cases_needed", limit=AT_ONCE)
    return ticked


@routes.post(_PATH)
async def act(request: web.Request) -> web.Response:
    """Each case is a transaction of its own, so after a failure the form can be sent again."""
    agent, form = await identify_support(request), await pages.read_form(request)
    try:
        ticked, function = _ticked(form), "export_again"
        arguments: Row = {"reason": forms.reason(form), "shown_at": cases.shown_at(form)}
        if not _is_export(request):
            function = "close_case"
            arguments["ending"] = forms.choice(form, "ending", cases.PLAIN_ENDINGS)
    except Problem as problem:
        return await _page(request, Typed.refused(request, form, problem))
    call, listing = request.app[CONTEXT].call, Listing.asked(request)
    left = [
        case
        for case in ticked
        if await call(function, case_id=case, actor=agent.sub, **arguments) != "done"
    ]
    if left:
        partly = Problem(409, "cases_left", done=len(ticked) - len(left), left=len(left))
        return await _page(request, Typed.refused(request, form, partly), left)
    return forms.done(request, f"/trail/{listing.name}?{listing.query()}", function)
