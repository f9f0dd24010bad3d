"""`provibr web`: the application as a process of its own."""

import logging
import socket
from urllib.parse import urlsplit

from aiohttp import web

from provibr.config.open_files import allow_more_open_files
from provibr.config.settings import SET_PUBLIC_URL, Settings
from provibr.errors import ProvibrError, SettingsError
from provibr.formats.hosts import is_loopback
from provibr.web.app import ROUTES, create_app
from provibr.web.pages import redirect

log = logging.getLogger(__name__)


async def _to_drawer(request: web.Request) -> web.Response:
    return redirect(request, "/")


def serve(settings: Settings, host: str, port: int) -> None:
    if not (settings.public_url or is_loopback(host)):
        raise SettingsError(f"--host {host} lets other machines reach web. {SET_PUBLIC_URL}")
    is_ipv6 = ":" in host
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise ProvibrError(
            f"Cannot listen on {host} port {port} ({error.strerror}). "
            "Choose another --port or --host."
        ) from None
    address = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}"
    public_url, app = settings.public_url or address, create_app(settings)

    # A proxy may pass the prefix on or take it off.
    if prefix := urlsplit(public_url).path:
        app.add_routes(
            web.route(route.method, prefix + route.path, route.handler) for route in ROUTES
        )
        app.router.add_get(prefix, _to_drawer)

    allow_more_open_files()  # Each open drawer holds a socket.
    # Both would log request lines, and a link's holds its token.
    logging.getLogger("aiohttp.server").disabled = True
    web.run_app(
        app,
        sock=listener,
        backlog=1024,
        access_log=None,
        shutdown_timeout=5,
        print=lambda _: log.info("Serving %s on %s", public_url, address),
    )
