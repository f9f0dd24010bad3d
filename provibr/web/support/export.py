"""One export as support sees it, and what support can do. Each act has a recorded reason."""

import asyncio

from aiohttp import web
from markupsafe import Markup

from provibr.db import Row
from provibr.render import choose_language
from provibr.state import requests
from provibr.store import StoreAway
from provibr.web import links, pages, returning
from provibr.web.context import CONTEXT, Context, has_right
from provibr.web.identity import identify_support
from provibr.web.pages import Problem, not_found

routes = web.RouteTableDef()

MAX_REASON = 500


async def _diagnose(context: Context, export: Row, timeline: list[Row]) -> str:
    """The one thing that stands between the requester and their file."""
    if export["forgotten_at"]:
        return "forgotten"
    if not export["ended_at"]:
        return "in_progress" if await context.rows("live_workers") else "no_worker"
    if export["state"] != "ready":
        return str(export["state"])
    if export["file"] != "present":
        return "damaged" if export["file"] == "damaged" else "file_deleted"
    if export["link"] != "live":
        return "may_renew" if export["may_renew"] else str(export["link"])
    try:
        if file := await context.row("downloads", export["id"]):
            await asyncio.to_thread(context.stores.holding, file["marker"], file["location"])
    except StoreAway as away:
        return away.why
    if export["requester_subjects"] is None:
        return "never_signed_in"
    if not has_right(export["requester_subjects"], export["kind"], export["subject_id"]):
        return "no_right"
    last_refusal = timeline[-1]["detail"].get("why")
    return (
        last_refusal if last_refusal in ("someone_else", "replaced", "unreadable_file") else "live"
    )


async def _export(request: web.Request) -> Row:
    export = await request.app[CONTEXT].row("trail_export", request.match_info["id"])
    if not export:
        raise not_found()
    return export


def _reason(form: dict[str, str]) -> str:
    if not 0 < len(form.get("reason", "")) <= MAX_REASON:
        raise Problem(400, "reason_needed", limit=MAX_REASON)
    return form["reason"]


@routes.get(f"/trail/{links.ID}")
async def show(request: web.Request) -> web.Response:
    await identify_support(request)
    context, export = request.app[CONTEXT], await _export(request)
    timeline = await context.rows("timeline", export["id"])
    diagnosis = await _diagnose(context, export, timeline)
    reply_language = choose_language(export["requester_locale"], default=pages.language(request))
    reply = context.renderer.render(
        "trail/reply.html", reply_language, diagnosis=diagnosis, export=export
    )
    return pages.page(
        request,
        "trail/export.html",
        export=export,
        form=returning.unsent_form(request),
        timeline=timeline,
        diagnosis=diagnosis,
        reply=Markup(reply).striptags(),
        reply_language=reply_language,
    )


@routes.post(f"/trail/{links.ID}/{{action:revoke|issue}}")
async def change_link(request: web.Request) -> web.Response:
    agent, export = await identify_support(request), await _export(request)
    reason = _reason(await pages.read_form(request))
    function = "revoke_link" if request.match_info["action"] == "revoke" else "issue_link"
    if not await request.app[CONTEXT].call(
        function, export=export["id"], actor=agent.sub, reason=reason
    ):
        raise Problem(409, "not_now")
    return pages.redirect(request, f"/trail/{export['id']}")


@routes.get("/trail/request")
async def request_form(request: web.Request) -> web.Response:
    await identify_support(request)
    return await _form(request, returning.unsent_form(request) or dict(request.query))


async def _form(
    request: web.Request, form: dict[str, str], problem: Problem | None = None
) -> web.Response:
    (policy,) = await request.app[CONTEXT].rows("policy")
    status = problem.status if problem else 200
    kinds = policy["kind_titles"]
    return pages.page(
        request, "trail/request.html", status, form=form, kinds=kinds, problem=problem
    )


@routes.post("/trail/request")
async def request_on_behalf(request: web.Request) -> web.Response:
    agent, form = await identify_support(request), await pages.read_form(request)
    try:
        if not all(form.get(field) for field in ("kind", "id", "requester")):
            raise Problem(400, "fields_needed")
        if form["requester"] == agent.sub:
            raise Problem(403, "own_request")
        reason = _reason(form)
    except Problem as problem:
        return await _form(request, form, problem)
    with requests.refusals():
        export_id = await request.app[CONTEXT].call(
            "request_on_behalf",
            kind=form["kind"],
            id=form["id"],
            requester=form["requester"],
            full_copy="full" in form,
            actor=agent.sub,
            reason=reason,
        )
    return pages.redirect(request, f"/trail/{export_id}")
