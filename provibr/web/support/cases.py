"""Cases: the list, those that need attention, and one case with what support can do about it."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from aiohttp import web

from provibr.db import Row
from provibr.state import report
from provibr.web import pages, urls
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_reader, identify_support
from provibr.web.pages import Problem, not_found
from provibr.web.support import forms, paging, pasted, search
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()

_CASE = "/trail/cases/" + urls.ID.replace("id", "case", 1)
# Only a download ends a case as delivered.
_ENDINGS = ("answered", "refused", "withdrawn", "in_error")


def _conditions(query: Mapping[str, str]) -> Iterator[search.Reading]:
    if text := pasted.plain(query.get("q", "")):
        by_export = search.any_of("case_id", "trail", search.export_readings(text), as_="id")
        yield search.any_of("id", "case_facts", [*search.request_readings(text), by_export])
    if query.get("month"):
        try:
            month = report.parse_month(query["month"])
        except ValueError:
            raise Problem(400, "bad_month") from None
        yield "received_at >= %s AND received_at < %s + interval '1 month'", [month, month]
    if query.get("open"):
        yield "ended_at IS NULL", []
    if query.get("before"):
        yield "(received_at, id) < (%s, %s)", list(paging.parse_cursor(query["before"]))


def statement(query: Mapping[str, str]) -> search.Reading:
    condition, values = search.all_of(_conditions(query))
    return (
        f"SELECT * FROM provibr.case_status WHERE {condition}"
        f" ORDER BY received_at DESC, id DESC LIMIT {paging.ROWS + 1}",
        values,
    )


@routes.get("/trail/cases")
async def index(request: web.Request) -> web.Response:
    await identify_reader(request)
    if (redirect := forms.away_from_token(request, "/trail/cases")) is not None:
        return redirect
    fields = {name: request.query.get(name, "") for name in ("q", "month", "open")}
    try:
        typed, rows = (
            Typed(fields),
            await request.app[CONTEXT].fetch(*statement(request.query)),
        )
    except Problem as problem:
        typed, rows = Typed.refused(request, fields, problem), []
    more = paging.next_page(rows, "received_at", "before", fields)
    return await forms.page(
        request, "trail/cases.html", typed, cases=rows[: paging.ROWS], more=more
    )


@routes.get("/trail/attention")
async def attention(request: web.Request) -> web.Response:
    await identify_reader(request)
    after = request.query.get("after")
    start = paging.parse_cursor(after) if after else (datetime.fromtimestamp(0, UTC), UUID(int=0))
    rows = await request.app[CONTEXT].rows("attention", *start, paging.ROWS + 1)
    more = paging.next_page(rows, "due_at", "after", {})
    return await forms.page(
        request, "trail/attention.html", Typed(), cases=rows[: paging.ROWS], more=more
    )


async def _case(request: web.Request) -> Row:
    case = await request.app[CONTEXT].row("case", request.match_info["case"])
    if not case:
        raise not_found()
    return case


async def _page(request: web.Request, typed: Typed) -> web.Response:
    context, case = request.app[CONTEXT], await _case(request)
    return await forms.page(
        request,
        "trail/case.html",
        typed,
        case=case,
        exports=await context.rows("case_exports", case["id"]),
        history=await context.rows("case_history", case["id"]),
        hold=await context.row("hold_on", case["requester"]),
        endings=_ENDINGS,
        channels=report.CHANNELS,
    )


@routes.get(_CASE)
async def show(request: web.Request) -> web.Response:
    await identify_reader(request)
    return await _page(request, Typed.unsent(request))


@routes.post(_CASE + "/{action:extend|close|correct}")
async def act(request: web.Request) -> web.Response:
    agent, case = await identify_support(request), await _case(request)
    action, form = request.match_info["action"], await pages.read_form(request)
    try:
        arguments: dict[str, Any] = {"actor": agent.sub, "reason": forms.reason(form)}
        if action == "close":
            arguments["ending"] = forms.choice(form, "ending", _ENDINGS)
        elif action == "correct":
            kept = {"received": form.get("received") or case["received_on"].isoformat()}
            arguments["received"] = await forms.received(request, kept)
            arguments["channel"] = forms.choice(form, "channel", report.CHANNELS)
        if not await request.app[CONTEXT].call(f"{action}_case", case_id=case["id"], **arguments):
            raise Problem(409, "case_has_ended")
    except Problem as problem:
        return await _page(request, Typed.refused(request, form, problem))
    return pages.redirect(request, f"/trail/cases/{case['id']}")
