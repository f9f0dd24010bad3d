"""People who are known only by an e-mail address."""

import logging
import secrets
from contextlib import suppress

from aiohttp import web

from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.state.guests import obstacle
from provibr.web import cookies
from provibr.web.context import CONTEXT, Context

log = logging.getLogger(__name__)

COOKIE_START = "address."


async def _cookie_start(request: web.Request) -> str:
    """Under a mounting host, it names whoever is signed in to that host, or nobody."""
    context, claims = request.app[CONTEXT], None
    # Such a host may answer with a redirect for someone who is signed out.
    with suppress(web.HTTPException):
        claims = context.identify and await context.identify(request)
    return f"{COOKIE_START}{context.viewer(str(claims['sub'])) if claims else ''}."


async def new_cookie(request: web.Request) -> str:
    return await _cookie_start(request) + secrets.token_urlsafe(32)


async def has_own_cookie(request: web.Request) -> bool:
    """False once someone else has signed in to a mounting host, which sends no hand-off."""
    cookie = cookies.read(request, cookies.SESSION)
    return is_guest(request) and cookie.startswith(await _cookie_start(request))


def is_guest(request: web.Request) -> bool:
    """Whether this browser last signed in at /ask. It gives no right, and outlasts the session."""
    is_open = bool(request.app[CONTEXT].settings.public_kinds)
    return is_open and cookies.read(request, cookies.SESSION).startswith(COOKIE_START)


def claims_of(context: Context, address: str, locale: str | None = None) -> dict[str, object]:
    subjects = [f"{kind}:{address}" for kind in context.settings.public_kinds]
    return {
        "sub": REQUESTER_PREFIX + address,
        "email": address,
        "locale": locale,
        "subjects": subjects,
        "labels": dict.fromkeys(subjects, address),
    }


async def can_be_served(context: Context) -> bool:
    (policy,) = await context.rows("policy")
    if problem := obstacle(context.settings.public_kinds, policy):
        log.error("%s", problem)
    return not problem
