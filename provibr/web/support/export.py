"""One export as support sees it, and what support can do. Each act has a recorded reason."""

from collections.abc import Mapping

from aiohttp import web

from provibr.db import Row
from provibr.errors import OnHold
from provibr.render import choose_language
from provibr.state import requests
from provibr.web import pages, urls
from provibr.web.context import CONTEXT, Context
from provibr.web.identity import identify_reader, identify_support
from provibr.web.pages import Problem, not_found
from provibr.web.support import forms
from provibr.web.support.diagnosis import diagnose, file_trouble, reply, revoking
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()

_FUNCTIONS = {"revoke": "revoke_link", "issue": "issue_link", "cancel": "stop_export"}


async def _export(request: web.Request) -> Row:
    export = await request.app[CONTEXT].row("trail_export", request.match_info["id"])
    if not export:
        raise not_found()
    return export


async def _page(request: web.Request, typed: Typed) -> web.Response:
    context, export = request.app[CONTEXT], await _export(request)
    timeline = await context.rows("timeline", export["id"])
    hold = await context.row("hold_on", export["requester"])
    diagnosis = await diagnose(context, export, timeline, hold)
    language = choose_language(export["requester_locale"], default=pages.language(request))
    return await forms.page(
        request,
        "trail/export.html",
        typed,
        export=export,
        case=await context.row("case", export["case_id"]),
        hold=hold,
        timeline=timeline,
        found=diagnosis,
        diagnosis=diagnosis.code,
        reply=await reply(context, export, diagnosis, language, pages.public_url(request)),
        reply_language=language,
    )


@routes.get(f"/trail/{urls.ID}")
async def show(request: web.Request) -> web.Response:
    await identify_reader(request)
    return await _page(request, Typed.unsent(request))


async def _allow_new_link(context: Context, export: Row, form: Mapping[str, str]) -> int:
    """Returns the last event that was weighed, so that a revoking after it is not undone."""
    timeline = await context.rows("timeline", export["id"])
    try:
        after = int(form.get("after") or timeline[-1]["id"])
    except ValueError:
        raise Problem(400, "unreadable") from None
    if await file_trouble(context, export) == "file_gone":
        raise Problem(409, "overtaken")
    if (revoked := revoking(timeline)) and revoked["id"] <= after and "checked" not in form:
        raise Problem(409, "was_revoked")
    return after


@routes.post(f"/trail/{urls.ID}/{{action:{'|'.join(_FUNCTIONS)}}}")
async def act(request: web.Request) -> web.Response:
    agent, export = await identify_support(request), await _export(request)
    context, action = request.app[CONTEXT], request.match_info["action"]
    form = await pages.read_form(request)
    try:
        arguments = {"export": export["id"], "actor": agent.sub, "reason": forms.reason(form)}
        if action == "issue":
            arguments["after"] = await _allow_new_link(context, export, form)
        with requests.refusals():
            if not (answer := await context.call(_FUNCTIONS[action], **arguments)):
                raise Problem(409, "overtaken")
    except OnHold:
        return await _page(request, Typed.refused(request, form, Problem(409, "lift_hold_first")))
    except Problem as problem:
        return await _page(request, Typed.refused(request, form, problem))
    return forms.done(request, f"/trail/{export['id']}", forms.outcome(action, answer))
