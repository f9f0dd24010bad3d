"""Puts the web application together, to be served alone or mounted in an aiohttp host."""

import asyncio
import logging
from collections.abc import AsyncIterator

from aiohttp import web

from provibr.config.settings import Settings, load_settings
from provibr.errors import SettingsError
from provibr.state.migrate import connect_migrated
from provibr.state.rights import require_rights
from provibr.web import health, middleware, public, sessions
from provibr.web.context import CONTEXT, Context, Identify
from provibr.web.delivery import download, transfer
from provibr.web.delivery.response import TRANSFERS
from provibr.web.requester import api, ask, drawer, live, receipt
from provibr.web.requester.operations import OPERATIONS, Operations
from provibr.web.support import (
    case_notices,
    cases,
    export,
    holds,
    lookups,
    many_cases,
    on_behalf,
    register,
    report,
    trail,
)
from provibr.web.support.review import deciding, reading

log = logging.getLogger(__name__)

_MODULES = (
    *(sessions, ask, drawer, live, api, download, transfer, receipt),
    *(register, many_cases, cases, case_notices),
    *(trail, export, on_behalf, holds, lookups, report, public, health),
    *(reading, deciding),
)
ROUTES = [
    route for module in _MODULES for route in module.routes if isinstance(route, web.RouteDef)
]

# How long a download may go on once the process is told to stop.
_GRACE_SECONDS = 5


def create_app(
    settings: Settings | None = None, *, identify: Identify | None = None
) -> web.Application:
    """`identify` gives a request's hand-off claims, or None, in place of Provibr's own sessions."""
    settings = settings or load_settings()
    if not settings.secret:
        raise SettingsError(
            "PROVIBR_SECRET is not set. Give web and the host the same one, of at least "
            "32 characters. Make it with: openssl rand -hex 32"
        )
    if problem := settings.public_url_problem:
        raise SettingsError(problem)
    with connect_migrated(settings) as state:
        require_rights(state, builds=False)
    app = web.Application(middlewares=[middleware.guard])
    app[CONTEXT] = Context(settings, settings.secret, identify)
    app[OPERATIONS] = Operations(settings)
    app[TRANSFERS] = set()
    hub = app[live.HUB] = live.Hub(app[CONTEXT], app[OPERATIONS])
    app.add_routes(ROUTES)
    app.on_response_prepare.append(middleware.add_headers)
    app.cleanup_ctx.extend([_pools, hub.running])
    app.on_shutdown.extend([hub.end_streams, _end_transfers])
    return app


async def _pools(app: web.Application) -> AsyncIterator[None]:
    context = app[CONTEXT]
    pools = [context.pool, *filter(None, [app[OPERATIONS].pool])]
    for pool in pools:
        await pool.open()
    for problem in await health.store_problems(context, await context.rows("live_workers")):
        log.error("%s", problem)
    yield
    for pool in pools:
        await pool.close()
    await asyncio.to_thread(context.stores.close)


async def _end_transfers(app: web.Application) -> None:
    """One that is cut short records itself as broken, which offers its requester a new link."""
    if transfers := set(app[TRANSFERS]):
        _, unfinished = await asyncio.wait(transfers, timeout=_GRACE_SECONDS)
        for task in unfinished:
            task.cancel()
        await asyncio.wait(transfers, timeout=_GRACE_SECONDS)
