"""The guest's two forms.

Each is answered by a redirect to an address that holds the page's state. So Back, a reload and a
restored tab all show it again, and send nothing.
"""

import base64
import json
import secrets
import time
from datetime import datetime

from aiohttp import web
from cryptography.fernet import Fernet, InvalidToken
from yarl import URL

from provibr.web import pages, tenants, urls
from provibr.web.context import CONTEXT
from provibr.web.pages import Problem

_CODE_SECONDS = 600
# A phone may close the browser while its owner reads the mail, and only that one can use the code.
_BROWSER_SECONDS = 7 * 24 * 3600
_LONGEST_FIELD = 320


def _seal(request: web.Request) -> Fernet:
    """No log gets the address or the code, and no other browser does."""
    key = request.app[CONTEXT].mac("guest's page", urls.browser(request))
    return Fernet(base64.urlsafe_b64encode(key))


def target_of(request: web.Request, address: str) -> str:
    return pages.local_path(request, address) or "/"


def onward(
    request: web.Request, form: dict[str, str], problem: Problem | None = None
) -> web.Response:
    """To the code's form if `sent` has the time of a mail, and else to the address's."""
    if problem and "text/html" not in request.headers.get("Accept", ""):
        raise problem
    kept = ("email", "code", "sent", "is_resent")
    state = {name: form[name][:_LONGEST_FIELD] for name in kept if name in form}
    if problem:
        state["problem"] = problem.code
        state |= {name: instant.isoformat() for name, instant in problem.values.items()}
    sealed = _seal(request).encrypt(json.dumps(state, ensure_ascii=False).encode()).decode()
    url = URL("/ask").with_query(next=target_of(request, form.get("next", "")), state=sealed)
    return urls.mark_browser(request, pages.redirect(request, str(url)), _BROWSER_SECONDS)


def state_of(request: web.Request) -> dict[str, str]:
    try:
        return dict(json.loads(_seal(request).decrypt(request.query.get("state", ""))))
    except (InvalidToken, ValueError):
        return {}


async def show(request: web.Request, state: dict[str, str], target: str) -> web.Response:
    context = request.app[CONTEXT]
    sign_in, sent = context.settings.sign_in_url, state.get("sent", "")
    lifts_at = state.get("lifts_at")
    (policy,) = await context.rows("policy")
    page = pages.page(
        request,
        "ask.html",
        state=state,
        is_old=sent.isdecimal() and time.time() > int(sent) + _CODE_SECONDS,
        values={"lifts_at": datetime.fromisoformat(lifts_at)} if lifts_at else {},
        contact=policy["contact"],
        next=target,
        form_id=secrets.token_hex(16),
        sign_in=sign_in
        and tenants.at_tenant(request, sign_in).update_query(next=pages.base(request) + target),
    )
    # With the first form already, so that both requests of a double click come from one browser.
    return urls.mark_browser(request, page)
