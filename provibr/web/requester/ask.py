"""/ask: someone with no account proves an e-mail address with a mailed code."""

import asyncio
import ipaddress
import time
from contextlib import suppress
from typing import Any

from aiohttp import web
from yarl import URL

from provibr.errors import DailyLimitReached
from provibr.formats.addresses import REQUESTER_PREFIX, mailbox_of, typed_address
from provibr.state.codes import code_hash, typed_code
from provibr.state.requests import refusals
from provibr.web import awaited, guests, pages, urls
from provibr.web.context import CONTEXT, PERSON
from provibr.web.identity import identify, record_claims, start_session
from provibr.web.pages import Problem
from provibr.web.requester import ask_page

routes = web.RouteTableDef()


async def _require_open(request: web.Request) -> None:
    if not request.app[CONTEXT].settings.public_kinds:
        raise pages.not_found()
    if not await guests.can_be_served(request.app[CONTEXT]):
        raise Problem(503, "unavailable")


def _client(request: web.Request) -> bytes:
    """A client can write any entry but the last ones, which our own proxies append."""
    context = request.app[CONTEXT]
    forwarded = ",".join(request.headers.getall("X-Forwarded-For", [])).split(",")
    hops = [*filter(None, map(str.strip, forwarded)), request.remote or ""]
    client = hops[max(len(hops) - 1 - (context.settings.proxies or 0), 0)]
    with suppress(ValueError):
        # Some proxies add the port. One subscriber has a whole /64 of IPv6 addresses.
        has_port = client.startswith("[") or client.count(":") == 1
        address = ipaddress.ip_address(URL(f"//{client}").host or "" if has_port else client)
        if isinstance(address, ipaddress.IPv6Address):
            client = str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
        else:
            client = str(address)
    return context.mac("client", client.encode(errors="replace"))


async def _call_within_limits(
    request: web.Request, function: str, address: str, **arguments: object
) -> Any:
    context = request.app[CONTEXT]
    mailbox = context.mac("mailbox", mailbox_of(address).encode())
    asker = {"client": _client(request), "browser": urls.browser(request)}
    try:
        with refusals():
            return await context.call(
                function, address=address, mailbox=mailbox, **asker, **arguments
            )
    except DailyLimitReached as limit:
        raise Problem(429, "too_many_codes", lifts_at=limit.lifts_at) from None


def _form_id(form: dict[str, str]) -> str | None:
    """Tells a double click from a second request."""
    return form.get("form", "")[:32] or None


@routes.get("/ask")
async def show(request: web.Request) -> web.Response:
    await _require_open(request)
    state = ask_page.state_of(request)
    target = ask_page.target_of(request, request.query.get("next", ""))
    # A mail's link comes this way, and so does Back. An address that is proved stays so.
    with suppress(Problem):
        sub = (await identify(request)).sub
        is_proved = state.get("sent") and sub == REQUESTER_PREFIX + state.get("email", "")
        if is_proved or await awaited.is_theirs(request, target, sub):
            return pages.redirect(request, target)
    request.pop(PERSON, None)
    return await ask_page.show(request, state, target)


@routes.post("/ask")
async def ask_for_code(request: web.Request) -> web.Response:
    await _require_open(request)
    form = await pages.read_form(request)
    if not (address := typed_address(form.get("email", ""))):
        return ask_page.onward(request, form | {"sent": ""}, Problem(400, "bad_address"))
    form["email"] = address
    try:
        await _call_within_limits(
            request, "ask_for_code", address, locale=pages.language(request), form=_form_id(form)
        )
    except Problem as problem:
        return ask_page.onward(request, form, problem)
    is_resent = "yes" if form.get("sent") else ""
    return ask_page.onward(request, form | {"sent": str(int(time.time())), "is_resent": is_resent})


@routes.post("/ask/code")
async def enter_code(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    await _require_open(request)
    form = await pages.read_form(request)
    if not (address := typed_address(form.get("email", ""))):
        return ask_page.onward(request, form | {"sent": ""}, Problem(400, "bad_address"))
    try:
        await _prove(request, address, form)
    except Problem as problem:
        return ask_page.onward(request, {"sent": str(int(time.time()))} | form, problem)
    person = await record_claims(
        context, guests.claims_of(context, address, pages.language(request))
    )
    response = pages.redirect(request, ask_page.target_of(request, form.get("next", "")))
    await start_session(request, response, person, await guests.new_cookie(request))
    return response


async def _prove(request: web.Request, address: str, form: dict[str, str]) -> None:
    context = request.app[CONTEXT]
    if not (code := typed_code(form.get("code", ""))):
        raise Problem(400, "not_a_code")
    guess = await _call_within_limits(request, "begin_guess", address)
    # Hashed even with no code to compare with, so that the time tells nothing.
    hashed = await asyncio.to_thread(code_hash, code, bytes.fromhex(guess["salt"] or "00"))
    answer = {"hash": hashed, "guess": guess["id"], "form": _form_id(form)}
    if not await context.call("spend_code", address=address, **answer):
        raise Problem(400, "wrong_code")
