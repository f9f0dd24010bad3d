"""The sample host: an application with its own sign-in, to which Provibr has been added."""

import asyncio
import logging
import secrets
from dataclasses import dataclass, field, replace

import aiohttp
import jinja2
from aiohttp import web
from yarl import URL

from provibr.config.resources import TEMPLATES
from provibr.demo.guard import guard
from provibr.demo.mailbox import Mailbox
from provibr.demo.people import CAST, LANGUAGE_NAMES, READER, Person
from provibr.demo.processor import Processor
from provibr.demo.servers import Servers
from provibr.demo.source import Source
from provibr.errors import ProvibrError
from provibr.render import accepted_languages, choose_language

log = logging.getLogger(__name__)

COOKIE = "demo_host_session"
STATIC = TEMPLATES / "demo" / "static"

_pages = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES / "demo"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass
class Host:
    """It has `servers` when it plays the hosting platform, and `source` for your own database."""

    name: str
    url: str
    provibr_url: str
    secret: str
    mailbox: Mailbox
    servers: Servers | None = None
    source: Source | None = None
    processor: Processor = field(default_factory=Processor)
    _sessions: dict[str, Person] = field(default_factory=dict)

    def application(self) -> web.Application:
        app = web.Application(middlewares=[guard(self.url, self.provibr_url)])
        app.add_routes(
            [
                web.get("/", self.home),
                web.get("/activity", self.activity),
                web.get("/guest", self.guest),
                web.get("/sign-in", self.sign_in_page),
                web.post("/sign-in", self.sign_in),
                web.get("/sign-out", self.sign_out_page),
                web.post("/sign-out", self.sign_out),
                web.post("/assertion", self.assertion),
                web.post("/servers/{server:[0-9]+}/rebuild", self.rebuild),
                web.post("/privacy/charges", self.processor.charges),
                web.static("/static", STATIC),
            ]
        )
        return app

    async def home(self, request: web.Request) -> web.Response:
        if not (person := self._person(request)):
            return self._choice_of_person(request, {})
        return await self._page_with_activity("home.html", person)

    async def activity(self, request: web.Request) -> web.Response:
        return await self._page_with_activity("activity.html", self._signed_in(request))

    async def guest(self, _request: web.Request) -> web.Response:
        if self.source:
            raise web.HTTPNotFound
        mails = self.mailbox.not_sent_to({person.email for person in CAST.values()})
        return self._page("guest.html", None, address=READER, mails=mails)

    async def sign_in_page(self, request: web.Request) -> web.Response:
        """Provibr sends signed-out browsers here. Whoever is known to us goes straight back."""
        person, destination = self._person(request), request.query.get("next", "")
        if person and destination:
            assertion = person.hand_off(self.secret)
            return self._page("hand_off.html", person, assertion=assertion, next=destination)
        return self._choice_of_person(request, {"next": destination})

    async def sign_in(self, request: web.Request) -> web.Response:
        form = {name: str(value) for name, value in (await request.post()).items()}
        try:
            person = await self._chosen_person({"locale": _language(request)} | form)
        except ProvibrError as error:
            return self._choice_of_person(request, form, str(error))
        await self._end_session(request)
        session = secrets.token_urlsafe()
        self._sessions[session] = person
        destination = form.get("next")
        response = _redirect(URL("/sign-in").with_query(next=destination) if destination else "/")
        response.set_cookie(COOKIE, session, httponly=True, samesite="Lax")
        return response

    async def sign_out_page(self, request: web.Request) -> web.Response:
        """Where Provibr's own "Sign out" leads. Any other site's link has to be confirmed."""
        if not (person := self._person(request)):
            return _redirect("/")
        is_confirmed = request.headers.get("Referer") == f"{self.provibr_url}/"
        return self._page("sign_out.html", person, is_confirmed=is_confirmed)

    async def sign_out(self, request: web.Request) -> web.Response:
        await self._end_session(request)
        response = _redirect("/")
        response.del_cookie(COOKIE)
        return response

    async def assertion(self, request: web.Request) -> web.Response:
        """The one route that the embedded drawer needs from a host."""
        return web.Response(text=self._signed_in(request).hand_off(self.secret))

    async def rebuild(self, request: web.Request) -> web.Response:
        person = self._signed_in(request)
        if not (self.servers and person.organisation):
            raise web.HTTPForbidden(text="Only an organisation's members can rebuild its servers.")
        await self.servers.rebuild(person.organisation, request.match_info["server"])
        return _redirect("/")

    async def _chosen_person(self, form: dict[str, str]) -> Person:
        who, locale = form.get("who"), form["locale"]
        if locale not in LANGUAGE_NAMES:
            raise ProvibrError(f"Choose one of the languages: {', '.join(LANGUAGE_NAMES)}.")
        if self.source and not (who in CAST and CAST[who].role):
            kind, key = form.get("kind", ""), form.get("key", "")
            person = await asyncio.to_thread(self.source.requester, kind, key)
        elif who in CAST:
            person = CAST[who]
        else:
            raise ProvibrError(f"Choose whom to sign in as: {', '.join(CAST)}.")
        return replace(person, locale=locale)

    async def _end_session(self, request: web.Request) -> None:
        """Signs the person out of Provibr too, whose session would otherwise outlive ours."""
        if not (person := self._sessions.pop(request.cookies.get(COOKIE, ""), None)):
            return
        try:
            async with aiohttp.request(
                "POST",
                f"{self.provibr_url}/session/end",
                data={"assertion": person.hand_off(self.secret)},
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=10),
            ) as response:
                response.raise_for_status()
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("Provibr's session was not ended, and will expire by itself: %s", error)

    def _person(self, request: web.Request) -> Person | None:
        return self._sessions.get(request.cookies.get(COOKIE, ""))

    def _signed_in(self, request: web.Request) -> Person:
        if not (person := self._person(request)):
            raise web.HTTPUnauthorized(text=f"You are signed out. Sign in at {self.url}.")
        return person

    def _choice_of_person(
        self, request: web.Request, form: dict[str, str], problem: str = ""
    ) -> web.Response:
        form = {"locale": _language(request)} | form
        response = self._page(
            "sign_in.html", None, form=form, problem=problem, cast=CAST, languages=LANGUAGE_NAMES
        )
        response.set_status(400 if problem else 200)
        return response

    async def _page_with_activity(self, template: str, person: Person) -> web.Response:
        servers = []
        if self.servers and person.organisation:
            servers = await self.servers.of(person.organisation)
        mails = self.mailbox.sent_to(person.email)
        return self._page(template, person, servers=servers, mails=mails)

    def _page(self, template: str, person: Person | None, **values: object) -> web.Response:
        html = _pages.get_template(template).render(
            name=self.name,
            provibr_url=self.provibr_url,
            source=self.source,
            person=person,
            **values,
        )
        return web.Response(text=html, content_type="text/html")


def _language(request: web.Request) -> str:
    return choose_language(*accepted_languages(request.headers), default="en")


def _redirect(location: URL | str) -> web.Response:
    return web.Response(status=303, headers={"Location": str(location)})
