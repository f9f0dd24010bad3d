"""The drawer: a projection of a person's exports and of the host's operations."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from aiohttp import web

from provibr.db import Row, query
from provibr.state import requests
from provibr.web import links, pages
from provibr.web.context import CONTEXT, Context, Person, fetch
from provibr.web.identity import identify
from provibr.web.requester import actions
from provibr.web.requester.operations import OPERATIONS

routes = web.RouteTableDef()

CARDS = 20


async def load_drawers(context: Context, people: Collection[Person]) -> dict[str, dict[str, Any]]:
    """What drawer/body.html needs for each person, in three queries for all of them."""
    subs = list({person.sub for person in people})
    (policy,) = await context.rows("policy")
    limit = requests.own_daily_limit(context.settings)
    reached = await fetch(context.pool, query("limits_reached"), {"people": subs, "limit": limit})
    lifts_at = {(row["requester"], row["subject"]): row["lifts_at"] for row in reached}
    cards: dict[str, list[Row]] = defaultdict(list)
    for export in await context.rows("drawers", subs, CARDS):
        cards[export["requester"]].append(export)

    def drawer(person: Person) -> dict[str, Any]:
        subjects = {}
        of_kind = Counter(subject.split(":", 1)[0] for subject in person.subjects)
        for subject in person.subjects:
            kind, subject_id = subject.split(":", 1)
            subjects[subject] = {
                "kind": kind,
                "subject_id": subject_id,
                "kind_title": policy["kind_titles"].get(kind),
                "subject_label": person.labels.get(subject),
                "is_only_of_kind": of_kind[kind] == 1,
                "in_progress": False,
                "lifts_at": lifts_at.get((person.sub, subject)),
            }
        for export in cards[person.sub]:
            export["download_path"] = links.download_path(context, person, export)
            export["subject"] = subjects.get(f"{export['kind']}:{export['subject_id']}")
            if not actions.may_read(person, export):
                export |= {"subject_label": None, "sha256": None, "open_checks": []}
            if known := export["subject"]:
                known["subject_label"] = known["subject_label"] or export["subject_label"]
                known["in_progress"] |= not export["ended_at"]
        return {"subjects": subjects, "exports": cards[person.sub]}

    return {person.sub: drawer(person) for person in people}


def back_to_drawer(request: web.Request) -> web.Response:
    if request.headers.get("Accept") == "application/json":
        return web.Response(status=204)
    return pages.redirect(request, "/")


@routes.get("/", name="drawer")
async def show(request: web.Request) -> web.Response:
    person, operations = await identify(request), request.app[OPERATIONS]
    drawer = (await load_drawers(request.app[CONTEXT], [person]))[person.sub]
    await operations.read([person])
    return pages.page(request, "drawer/page.html", operations=operations.seen_by(person), **drawer)


@routes.post("/exports")
async def ask(request: web.Request) -> web.Response:
    person = await identify(request)
    kind, _, subject_id = (await pages.read_form(request)).get("subject", "").partition(":")
    await actions.ask(request.app[CONTEXT], person, kind, subject_id)
    return back_to_drawer(request)


@routes.post(f"/exports/{links.ID}/{actions.ACTION}")
async def act(request: web.Request) -> web.Response:
    await actions.act(request, await identify(request))
    return back_to_drawer(request)
