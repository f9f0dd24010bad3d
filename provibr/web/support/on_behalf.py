"""Requesting for someone: pick the person, see what will happen, confirm."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from aiohttp import web

from provibr.db import Row
from provibr.errors import OnHold, RequestRefused
from provibr.formats.addresses import REQUESTER_PREFIX, typed_address
from provibr.state import requests
from provibr.web import guests, pages
from provibr.web.context import CONTEXT, PERSON, Context, has_right
from provibr.web.identity import identify_support
from provibr.web.pages import Problem
from provibr.web.support import forms, paging, pasted, people
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()


@dataclass(frozen=True)
class Whom:
    kind: str
    id: str
    requester: str


async def _whom(request: web.Request, form: Mapping[str, str]) -> Whom:
    """Whose data the form asks for, and who is to get it."""
    whom = Whom(*(form.get(field, "").strip() for field in ("kind", "id", "requester")))
    if whom.kind in request.app[CONTEXT].settings.public_kinds:
        # Only the mailbox's owner may get it, whomever the form names.
        if not (address := typed_address(whom.id)):
            raise Problem(400, "bad_address")
        whom = Whom(whom.kind, address, REQUESTER_PREFIX + address)
    if not (whom.kind and whom.id and whom.requester):
        raise Problem(400, "fields_needed")
    if whom.requester == request[PERSON].sub:
        raise Problem(403, "own_request")
    if (kinds := await people.kinds_of_subject(request.app[CONTEXT])) and whom.kind not in kinds:
        raise Problem(400, "invalid", detail=f"kind: use one of {', '.join(kinds)}.")
    return whom


async def _contact(context: Context, whom: Whom) -> Row | None:
    """An address needs no earlier visit: its owner proves it afterwards."""
    if whom.kind in context.settings.public_kinds:
        return {"name": None} | guests.claims_of(context, whom.id)
    return await context.row("contact", whom.requester)


def _doubt(whom: Whom, contact: Row | None) -> str | None:
    """Why this may be the wrong person."""
    if not contact:
        return "address" if pasted.addresses(whom.requester) else "unknown"
    return None if has_right(contact["subjects"], whom.kind, whom.id) else "no_right"


async def _picking_page(request: web.Request, typed: Typed) -> web.Response:
    context = request.app[CONTEXT]
    try:
        listing = await people.listing(context, pasted.plain(typed.values.get("q", "")))
    except Problem as problem:
        typed, listing = Typed(typed.values, problem), {"people": []}
    kinds, public = await people.kinds_of_subject(context), context.settings.public_kinds
    return await forms.page(
        request, "trail/request.html", typed, kinds=kinds, public=public, **listing
    )


async def _confirming_page(request: web.Request, whom: Whom, typed: Typed) -> web.Response:
    context = request.app[CONTEXT]
    contact = await _contact(context, whom)
    doubt = _doubt(whom, contact)
    meant = [contact] if contact and doubt else []
    if doubt == "address":
        meant = await people.find(context, whom.requester)
    return await forms.page(
        request,
        "trail/confirm.html",
        typed,
        whom=asdict(whom),
        contact=contact,
        doubt=doubt,
        people=meant,
        case=await context.row("open_case", whom.kind, whom.id, whom.requester),
        hold=await context.row("hold_on", whom.requester),
        moment=await context.row("this_moment"),
        policy=await context.row("policy"),
        channels=forms.CHANNELS,
    )


def _names_an_address(request: web.Request, values: Mapping[str, str]) -> bool:
    return "id" in values and values.get("kind") in request.app[CONTEXT].settings.public_kinds


@routes.get("/trail/request")
async def show(request: web.Request) -> web.Response:
    await identify_support(request)
    if (redirect := forms.away_from_token(request, "/trail/request")) is not None:
        return redirect
    values = Typed.unsent(request).values or dict(request.query)
    if "requester" not in values and not _names_an_address(request, values):
        return await _picking_page(request, Typed(values))
    try:
        whom = await _whom(request, values)
    except Problem as problem:
        return await _picking_page(request, Typed(values, problem))
    if "shown_at" not in values and "unsent" not in request.query:
        # In the address, so that Back leads to the same form and not to a new one.
        (moment,) = await request.app[CONTEXT].rows("this_moment")
        query = paging.query_string({**values, "shown_at": moment["now"].isoformat()})
        return pages.redirect(request, f"/trail/request?{query}")
    return await _confirming_page(request, whom, Typed(values))


async def _start(request: web.Request, whom: Whom, form: Mapping[str, str]) -> tuple[str, str]:
    """Returns the page of what it started, and what that page is to say."""
    context = request.app[CONTEXT]
    arguments = asdict(whom) | {
        "actor": request[PERSON].sub,
        "reason": forms.reason(form),
        "received": await forms.received(request, form),
        "channel": forms.choice({"channel": "other", **form}, "channel", forms.CHANNELS),
    }
    if "case" in form:
        # An export for a case that is on record is no second request.
        case = await context.row("open_case", whom.kind, whom.id, whom.requester)
        if not case or str(case["id"]) != form["case"]:
            raise Problem(409, "case_has_ended")
        arguments["received"] = None
    # Someone unknown needs no tick from a program: no mail can reach them, and a suspended user
    # may never have been handed off.
    doubt = _doubt(whom, await _contact(context, whom))
    if doubt not in (None, "unknown") and "checked" not in form:
        raise Problem(409, "check_needed")
    try:
        with requests.refusals():
            if "case_only" in form:
                return f"/trail/cases/{await context.call('open_case', **arguments)}", "record"
            arguments |= {"full_copy": "full" in form, "shown_at": form.get("shown_at") or None}
            (before,) = await context.rows("this_moment")
            export_id = await context.call("request_on_behalf", **arguments)
    except OnHold:
        raise Problem(409, "lift_hold_first") from None
    except RequestRefused as refusal:
        raise Problem(400, "invalid", detail=str(refusal)) from None
    # Otherwise it has joined an export, or found the one that this form made before.
    first, *_ = await context.rows("timeline", export_id)
    is_new = first["at"] >= before["now"] and first["actor"] == arguments["actor"]
    return f"/trail/{export_id}", "request" if is_new else "already_request"


@routes.post("/trail/request")
async def confirm(request: web.Request) -> web.Response:
    await identify_support(request)
    form = await pages.read_form(request)
    try:
        whom = await _whom(request, form)
    except Problem as problem:
        return await _picking_page(request, Typed(form, problem))
    try:
        page, what = await _start(request, whom, form)
    except Problem as problem:
        return await _confirming_page(request, whom, Typed(form, problem))
    if name := " ".join(form.get("name", "")[: forms.MAX_REASON].split()):
        actor = request[PERSON].sub
        await request.app[CONTEXT].call("name_case", **asdict(whom), actor=actor, name=name)
    return forms.done(request, page, what)
