"""Keeps other websites away from the sample host, which signs in whoever asks."""

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

_LOOPBACK_NAMES = ("127.0.0.1", "localhost")


def guard(own_url: str, provibr_url: str) -> Middleware:
    own = URL(own_url)
    headers = {
        "Content-Security-Policy": (
            f"default-src 'self' {provibr_url}; form-action 'self' {provibr_url}; "
            "frame-ancestors 'none'; base-uri 'none'"
        ),
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        # A website can point its own name at 127.0.0.1, but cannot change the Host header.
        name = request.host.partition(":")[0].lower()
        if name not in _LOOPBACK_NAMES:
            raise web.HTTPForbidden(text=f"The demo answers only at {own_url}.")
        if request.method not in ("GET", "HEAD") and not _is_same_origin(request, own):
            raise web.HTTPForbidden(text=f"The demo takes only its own forms. Open {own_url}.")
        if name != own.host:
            # To a browser, localhost is another site than the drawer's, so cookies would not work.
            raise web.HTTPTemporaryRedirect(own_url + request.rel_url.raw_path_qs)
        response = await handler(request)
        response.headers.update(headers)
        return response

    return middleware


def _is_same_origin(request: web.Request, own: URL) -> bool:
    origin = str(own.origin())
    fetch_site = request.headers.get("Sec-Fetch-Site", "same-origin")
    return fetch_site == "same-origin" and request.headers.get("Origin", origin) == origin
