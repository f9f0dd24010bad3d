"""Which of the host's tenants a browser should sign in to. It is a hint, and gives no right."""

from urllib.parse import quote, unquote

from aiohttp import web
from yarl import URL

from provibr.web import cookies

MOST_CHARACTERS = 255
# Unlike the session, it is still there when the person has to sign in again.
_COOKIE = "provibr_tenant"


def remember(request: web.Request, response: web.StreamResponse, tenant: str | None) -> None:
    if tenant or _remembered(request):
        cookies.write(request, response, _COOKIE, tenant and quote(tenant, safe=""))


def _remembered(request: web.Request) -> str:
    return unquote(cookies.read(request, _COOKIE))


def _wanted(request: web.Request) -> str:
    return (request.query.get("tenant") or _remembered(request))[:MOST_CHARACTERS]


def is_another_wanted(request: web.Request) -> bool:
    """As when someone who is signed in at one shop opens a mail from another."""
    return _wanted(request) != _remembered(request)


def at_tenant(request: web.Request, sign_in: str) -> URL:
    tenant = _wanted(request)
    return URL(sign_in).update_query(tenant=tenant) if tenant else URL(sign_in)
