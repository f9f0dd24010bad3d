"""Holds: for a stolen account, support keeps a requester from getting any export."""

from collections.abc import Mapping

from aiohttp import web

from provibr.db import Row
from provibr.formats.addresses import REQUESTER_PREFIX, typed_address
from provibr.state.journal import log_entries
from provibr.web import pages, urls
from provibr.web.context import CONTEXT, PERSON, Context
from provibr.web.identity import identify_reader, identify_support
from provibr.web.pages import Problem
from provibr.web.support import forms, pasted, people
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()


async def _is_mistaken_address(context: Context, requester: str) -> bool:
    """A hold on an address would look like protection, and give none, unless ids are addresses."""
    if requester.startswith(REQUESTER_PREFIX) or not pasted.addresses(requester):
        return False
    if await context.row("is_requester", requester, requester):
        return False
    recent = await people.find(context, "")
    return not any(person["sub"] == person["email"] for person in recent) or bool(
        await people.find(context, requester)
    )


async def _guest_or_id(context: Context, requester: str) -> str:
    """An address stands for its guest only if no account has it."""
    if (address := typed_address(requester)) and not await context.row("contact", requester):
        holders = [person["sub"] for person in await people.find(context, address)]
        if holders == [REQUESTER_PREFIX + address]:
            return REQUESTER_PREFIX + address
    return requester


async def _chosen(context: Context, requester: str) -> Row:
    if len(requester) > pasted.MAX_CHARACTERS or not requester:
        raise Problem(400, "invalid", detail="requester: give the person's ID.")
    if await _is_mistaken_address(context, requester):
        raise Problem(409, "choose_person")
    contact = await context.row("contact", requester) or {}
    return {
        "requester": requester,
        "requester_name": contact.get("name"),
        "requester_email": contact.get("email"),
        "is_known": bool(await context.row("is_requester", requester, requester)),
    }


async def _choices(context: Context, text: str) -> dict[str, object]:
    """Those whom we know, and the ids that the text could be of someone who has not come yet."""
    unseen = [] if " " in text or await _is_mistaken_address(context, text) else [text]
    if context.settings.public_kinds and (address := typed_address(text)):
        unseen.append(REQUESTER_PREFIX + address)
    unseen = [sub for sub in unseen if not await context.row("contact", sub)]
    return await people.listing(context, text) | {"text": text, "unseen": unseen}


async def _page(request: web.Request, typed: Typed) -> web.Response:
    context = request.app[CONTEXT]
    requester = (typed.values.get("requester") or request.query.get("requester", "")).strip()
    values: dict[str, object] = {"chosen": None, "text": ""}
    if request[PERSON].is_support:
        try:
            text = pasted.plain(requester or request.query.get("q", ""))
            if requester and not await _is_mistaken_address(context, requester):
                values["chosen"] = await _chosen(context, requester)
            elif text:
                values |= await _choices(context, text)
        except Problem as problem:
            typed = Typed(typed.values, problem)
    holds = await context.rows("holds")
    return await forms.page(request, "trail/holds.html", typed, holds=holds, **values)


async def _done(request: web.Request, form: Mapping[str, str], what: str) -> web.Response:
    # A worker would log it too, but none may be running.
    log_entries(await request.app[CONTEXT].rows("unlogged_journal"))
    page = pages.local_path(request, form.get("page", "")) or "/trail/holds"
    return forms.done(request, page, what)


@routes.get("/trail/holds")
async def index(request: web.Request) -> web.Response:
    await identify_reader(request)
    if (redirect := forms.away_from_token(request, "/trail/holds")) is not None:
        return redirect
    return await _page(request, Typed.unsent(request))


@routes.post("/trail/holds")
async def place(request: web.Request) -> web.Response:
    agent, form = await identify_support(request), await pages.read_form(request)
    context, requester = request.app[CONTEXT], form.get("requester", "")
    try:
        reason, requester = forms.reason(form), await _guest_or_id(context, requester)
        if not ((await _chosen(context, requester))["is_known"] or "checked" in form):
            raise Problem(409, "unknown_requester")
    except Problem as problem:
        return await _page(request, Typed.refused(request, form, problem))
    answer = await context.call("place_hold", requester=requester, actor=agent.sub, reason=reason)
    return await _done(request, form, forms.outcome("hold", answer))


@routes.post("/trail/holds/" + urls.ID.replace("id", "hold", 1) + "/lift")
async def lift(request: web.Request) -> web.Response:
    agent, form = await identify_support(request), await pages.read_form(request)
    context, hold = request.app[CONTEXT], request.match_info["hold"].lower()
    try:
        arguments = {"hold": hold, "actor": agent.sub, "reason": forms.reason(form)}
        # A thief who has taken over an agent's account must not free it.
        if str(await context.call("hold_on", requester=agent.sub)) == hold:
            raise Problem(403, "own_hold")
        if not (answer := await context.call("lift_hold", **arguments, seen=form.get("seen"))):
            raise Problem(409, "overtaken")
    except Problem as problem:
        return await _page(request, Typed.refused(request, form, problem))
    return await _done(request, form, forms.outcome("lift", answer))
