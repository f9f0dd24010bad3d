"""Finding a customer who has never been handed off. A worker asks the source."""

from aiohttp import web

from provibr.db import Row
from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.web import pages, urls
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_support
from provibr.web.pages import Problem
from provibr.web.support import forms, pasted, people
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()


def likely_sub(kind: str, subject_id: str, recent: list[Row]) -> str | None:
    """If everyone's `sub` is their subject's id after one prefix, this person's is too."""
    prefixes = []
    for person in recent:
        ids = [s.partition(":")[2] for s in person["subjects"] if s.partition(":")[0] == kind]
        if ids and not person["sub"].startswith(REQUESTER_PREFIX):
            sub = person["sub"]
            prefixes.append({sub.removesuffix(id_) for id_ in ids if sub.endswith(id_)})
    # One person's id may end like their subject's by chance.
    common = set.intersection(*prefixes) if prefixes[1:] else set()
    return f"{common.pop()}{subject_id}" if len(common) == 1 else None


@routes.post("/trail/lookups")
async def ask(request: web.Request) -> web.Response:
    agent, form = await identify_support(request), await pages.read_form(request)
    text = pasted.plain(pasted.without_token(form.get("q", "")))
    if not text:
        return pages.redirect(request, "/trail/request")
    if lookup := await request.app[CONTEXT].call("ask_lookup", text=text, actor=agent.sub):
        return pages.redirect(request, f"/trail/lookups/{lookup}")
    typed = Typed.refused(request, {}, Problem(429, "too_many_lookups"))
    return await forms.page(request, "trail/lookup.html", typed, text=text, state="refused")


@routes.get("/trail/lookups/" + urls.ID.replace("id", "lookup", 1))
async def show(request: web.Request) -> web.Response:
    agent, context = await identify_support(request), request.app[CONTEXT]
    if not (lookup := await context.row("lookup", request.match_info["lookup"], agent.sub)):
        typed = Typed.refused(request, {}, Problem(404, "lookup_gone"))
        return await forms.page(request, "trail/lookup.html", typed, text="", state="refused")
    answer, state = lookup["answer"], "answered"
    if answer is None:
        is_hopeless = lookup["is_late"] or not await context.rows("live_workers")
        state = "failed" if is_hopeless else "waiting"
    elif "has_failed" in answer:
        state = "failed"
    else:
        recent = await people.find(context, "")
        for hit in answer["found"]:
            hit["people"] = await context.rows("people_of_subject", f"{hit['kind']}:{hit['id']}")
            hit["likely_sub"] = likely_sub(hit["kind"], hit["id"], recent)
    values = {"text": lookup["text"], "state": state, "answer": answer}
    response = await forms.page(request, "trail/lookup.html", Typed(), **values)
    if state == "waiting":
        response.headers["Refresh"] = "1"
    return response
