"""What support types into a form, which no refusal may throw away."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, Self

from aiohttp import web

from provibr.state import report
from provibr.web import cookies, pages, returning
from provibr.web.context import CONTEXT
from provibr.web.pages import Problem
from provibr.web.support import paging, pasted

MAX_REASON = 500
CHANNELS = tuple(channel for channel in report.CHANNELS if channel != "self_service")
# An older date is a slip of the hand.
_OLDEST_YEARS = 5
_DONE = "provibr_done"


@dataclass(frozen=True)
class Typed:
    values: Mapping[str, str] = field(default_factory=dict)
    problem: Problem | None = None

    @classmethod
    def unsent(cls, request: web.Request) -> Self:
        return cls(returning.unsent_form(request))

    @classmethod
    def refused(cls, request: web.Request, values: Mapping[str, str], problem: Problem) -> Self:
        """A program has no form to get back, and gets the problem alone."""
        if "text/html" not in request.headers.get("Accept", ""):
            raise problem
        return cls(values, problem)

    def of(self, act: str) -> Mapping[str, str]:
        """A page has a form for each act. One's reason must never appear in another."""
        return self.values if self.values.get("act") == act else {}


async def page(request: web.Request, template: str, typed: Typed, **values: Any) -> web.Response:
    status = typed.problem.status if typed.problem else 200
    copy = await request.app[CONTEXT].row("latest_copy")
    what, _, path = cookies.read(request, _DONE).partition(":")
    what = what if path == pages.local_path(request, request.path) and not typed.problem else ""
    response = pages.page(request, template, status, typed=typed, copy=copy, done=what, **values)
    if what:
        cookies.write(request, response, _DONE, None)
    return response


def done(request: web.Request, path: str, what: str) -> web.Response:
    """Leads to a page that says, once, what was done. In the address, Back would say it again."""
    response = pages.redirect(request, path)
    cookies.write(request, response, _DONE, f"{what}:{path.partition('?')[0]}")
    return response


def outcome(act: str, answer: str) -> str:
    """What trail/done.html calls the answer of an act's SQL function."""
    return act if answer == "done" else f"already_{act}"


def away_from_token(request: web.Request, path: str) -> web.Response | None:
    """A customer's link may be pasted whole. Its token must not be shown or stay in the address."""
    text = request.query.get("q", "")
    if (safe := pasted.without_token(text)) == text:
        return None
    return pages.redirect(request, f"{path}?{paging.query_string({**request.query, 'q': safe})}")


def reason(form: Mapping[str, str]) -> str:
    # A browser counts a line break as one character, and sends two.
    text = form.get("reason", "").replace("\r\n", "\n")
    if not 0 < len(text) <= MAX_REASON:
        raise Problem(400, "reason_needed", limit=MAX_REASON)
    return pasted.tokens_cut(text)


def choice(form: Mapping[str, str], name: str, choices: tuple[str, ...]) -> str:
    if form.get(name) not in choices:
        raise Problem(400, "invalid", detail=f"{name}: use one of {', '.join(choices)}.")
    return form[name]


async def received(request: web.Request, form: Mapping[str, str]) -> date:
    """Today, unless the form says otherwise."""
    (moment,) = await request.app[CONTEXT].rows("this_moment")
    today: date = moment["today"]
    try:
        day = date.fromisoformat(form["received"]) if form.get("received") else today
    except ValueError:
        raise Problem(400, "bad_received", years=_OLDEST_YEARS) from None
    # East of UTC it may already be tomorrow.
    if not timedelta(days=-1) <= today - day <= timedelta(days=366 * _OLDEST_YEARS):
        raise Problem(400, "bad_received", years=_OLDEST_YEARS)
    return min(day, today)
