"""One case, and what support can do about it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from aiohttp import web

from provibr.config.settings import LANGUAGES
from provibr.db import Row
from provibr.render import choose_language
from provibr.state import report
from provibr.web import pages, urls
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_reader, identify_support
from provibr.web.pages import Problem, not_found
from provibr.web.support import forms
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()

PATH = "/trail/cases/" + urls.ID.replace("id", "case", 1)
# A refusal needs a preview of its notice, and only a download ends a case as delivered.
PLAIN_ENDINGS = ("answered", "withdrawn")
_FUNCTIONS = {
    "extend": "extend_case",
    "close": "close_case",
    "correct": "correct_case",
    "undo": "undo_entry",
    "told": "record_told",
    "note": "note_case",
    "assign": "assign_case",
}


async def find(request: web.Request) -> Row:
    case = await request.app[CONTEXT].row("case", request.match_info["case"])
    if not case:
        raise not_found()
    return case


def notice_text(request: web.Request, case: Row, notice: Mapping[str, Any]) -> Row:
    """From the template of the mail, whose first line is its subject."""
    context = request.app[CONTEXT]
    language = choose_language(notice.get("language"), default=context.settings.locale)
    text = context.renderer.render("mail/case.txt", language, number=case["number"], notice=notice)
    subject, body = text.split("\n", 1)
    return {"language": language, "subject": subject, "body": body.strip()}


async def page(request: web.Request, typed: Typed) -> web.Response:
    context, case = request.app[CONTEXT], await find(request)
    history = await context.rows("case_history", case["id"])
    untold = [event for event in history if event["id"] and event["id"] == case["untold_event"]]
    return await forms.page(
        request,
        "trail/case.html",
        typed,
        case=case,
        exports=await context.rows("case_exports", case["id"]),
        history=history,
        entries=await context.rows("case_entries", case["id"]),
        agents=await context.rows("agents"),
        notice=untold and notice_text(request, case, untold[0]["detail"]),
        hold=await context.row("hold_on", case["requester"]),
        endings=PLAIN_ENDINGS,
        channels=report.CHANNELS if case["asked_at"] else forms.CHANNELS,
    )


@routes.get(PATH)
async def show(request: web.Request) -> web.Response:
    await identify_reader(request)
    return await page(request, Typed.unsent(request))


def shown_at(form: Mapping[str, str]) -> datetime | None:
    """When the form was drawn. A program has seen no page, and sends none."""
    try:
        return datetime.fromisoformat(form["shown_at"]) if form.get("shown_at") else None
    except ValueError:
        raise Problem(400, "unreadable") from None


def _event(form: Mapping[str, str]) -> int:
    if not (text := form.get("event", "")).isdecimal() or len(text) > 18:
        raise Problem(400, "unreadable")
    return int(text)


async def _arguments(request: web.Request, case: Row, form: Mapping[str, str]) -> Row:
    action = request.match_info["action"]
    if action == "assign":
        return {name: form.get(name) or None for name in ("owner", "was")}
    arguments: Row = {"reason": forms.reason(form)}
    if action == "note":
        return arguments
    if action == "told":
        return arguments | {"event": _event(form)}
    arguments["shown_at"] = shown_at(form)
    if action == "undo":
        return arguments | {"entry": _event(form) if "event" in form else None}
    if action == "correct":
        kept = {"received": form.get("received") or case["received_on"].isoformat()}
        return arguments | {
            "received": await forms.received(request, kept),
            "channel": forms.choice(form, "channel", report.CHANNELS),
        }
    if action == "close":
        arguments["ending"] = forms.choice(form, "ending", (*PLAIN_ENDINGS, "refused", "in_error"))
    # Only the preview sends `mail`: a reason that was meant for the trail must not go out.
    recipient = await request.app[CONTEXT].row("case_recipient", case["id"])
    language = recipient and recipient["locale"]
    if "language" in form:
        language = forms.choice(form, "language", LANGUAGES)
    return arguments | {"language": language, "mail": "mail" in form}


@routes.post(PATH + "/{action:" + "|".join(_FUNCTIONS) + "}")
async def act(request: web.Request) -> web.Response:
    agent, case = await identify_support(request), await find(request)
    action, form = request.match_info["action"], await pages.read_form(request)
    try:
        arguments = await _arguments(request, case, form)
        answer = await request.app[CONTEXT].call(
            _FUNCTIONS[action], case_id=case["id"], actor=agent.sub, **arguments
        )
        if answer != "done":
            raise Problem(409, answer)
    except Problem as problem:
        return await page(request, Typed.refused(request, form, problem))
    return forms.done(request, f"/trail/cases/{case['id']}", action)
