"""People who are known only by an e-mail address."""

import logging
import secrets

from aiohttp import web

from provibr.addresses import REQUESTER_PREFIX
from provibr.state.guests import obstacle
from provibr.web.context import CONTEXT, COOKIE, Context

log = logging.getLogger(__name__)

_COOKIE_START = "address."


def new_cookie() -> str:
    return _COOKIE_START + secrets.token_urlsafe(32)


def is_guest(request: web.Request) -> bool:
    """Whether this browser last signed in at /ask. It gives no right, and outlasts the session."""
    is_open = bool(request.app[CONTEXT].settings.public_kinds)
    return is_open and request.cookies.get(COOKIE, "").startswith(_COOKIE_START)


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
