"""/healthz and /metrics. Both come from the database, so any web process gives the same."""

import asyncio
import hmac

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from provibr.db import Row
from provibr.store import StoreAway
from provibr.store.stores import LOST_DIRECTORY
from provibr.web import pages
from provibr.web.context import CONTEXT, Context

routes = web.RouteTableDef()

# A bucket that hangs must not make a health check restart web.
_STORE_SECONDS = 2
# Gauges throughout: the trail expires, so nothing counted from it only ever grows.
_GAUGES = {
    "workers": ("workers", "Workers seen in the last 15 seconds."),
    "queued": ("exports_queued", "Exports that wait for a worker."),
    "building": ("exports_building", "Exports being collected or packaged."),
    "in_review": ("exports_in_review", "Exports that wait for a reviewer."),
    "queue_age": ("queue_age_seconds", "Age of the oldest queued export."),
    "ready": ("exports_ready_24h", "Exports that became ready in the last 24 hours."),
    "failed": ("exports_failed_24h", "Exports that failed in the last 24 hours."),
    "with_open_checks": ("exports_with_open_checks_24h", "Ready ones that have an open check."),
    "overdue_files": ("overdue_files", "Files over five minutes past their deletion."),
    "delayed_notices": ("delayed_notices", "Mail and webhooks waiting for another attempt."),
    "catalog_invalid": ("workers_with_invalid_catalog", "Workers that wait for a valid catalog."),
    "catalog_changing": ("workers_with_changing_catalog", "Workers that wait for it to be saved."),
}


async def store_problems(context: Context, workers: list[Row]) -> list[str]:
    """What keeps this process from the stores that these workers write to."""
    problems = []
    for marker, location in {(worker["marker"], worker["path"]) for worker in workers}:
        if not marker:
            problems.append(LOST_DIRECTORY)
            continue
        try:
            async with asyncio.timeout(_STORE_SECONDS):
                await asyncio.to_thread(context.stores.holding, marker, location)
        except StoreAway as away:
            problems.append(str(away))
        except TimeoutError:
            problems.append(f"The store {location} does not answer. Run `provibr doctor`.")
    return problems


@routes.get("/healthz")
async def health(request: web.Request) -> web.Response:
    """200 while the database serves this version: replacing web would mend nothing else."""
    workers = await request.app[CONTEXT].rows("live_workers")
    shared = not await store_problems(request.app[CONTEXT], workers) if workers else None
    return web.json_response(
        {"database": True, "workers": len(workers), "directory_shared": shared}
    )


def _require_scraper(request: web.Request) -> None:
    if not (token := request.app[CONTEXT].settings.metrics_token):
        raise pages.not_found()
    given = (pages.bearer_token(request) or "").encode(errors="replace")
    if not hmac.compare_digest(given, token.encode(errors="replace")):
        raise pages.Problem(401, "invalid", detail="Send PROVIBR_METRICS_TOKEN as a bearer token.")


@routes.get("/metrics")
async def metrics(request: web.Request) -> web.Response:
    _require_scraper(request)
    (figures,) = await request.app[CONTEXT].rows("metrics")
    registry = CollectorRegistry()
    for column, (name, meaning) in _GAUGES.items():
        Gauge(name, meaning, namespace="provibr", registry=registry).set(figures[column])
    durations = Gauge(
        "provibr_export_duration_seconds",
        "From request to ready, over the last 24 hours.",
        ["percentile"],
        registry=registry,
    )
    for percentile, seconds in zip(("50", "95", "100"), figures["durations"] or (), strict=False):
        durations.labels(percentile).set(seconds)
    return web.Response(
        body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
    )
