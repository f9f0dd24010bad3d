"""A person at a real browser, and what the browser complains of."""

import hashlib
import re
import uuid
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from provibr.web.cookies import SESSION
from tests.support.transfers import break_transfer

# The default of five seconds is too short for a loaded machine.
expect.set_options(timeout=30_000)

PHONE = {"width": 360, "height": 740}
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]


class Visitor:
    """`complaints` gets each script error, policy violation, failed load and outside request."""

    def __init__(self, page, site, other_origins=()):
        self.page = page
        self.site = site
        self.complaints = []
        self._origins = tuple(f"{origin}/" for origin in (site.url, *other_origins))
        self._tolerated = []
        page.context.on("console", self._on_console)
        page.context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        page.context.on("request", self._on_request)

    def _on_console(self, message):
        # Chromium reports a violation of the content security policy here too.
        if message.type == "error" and not any(text in message.text for text in self._tolerated):
            self.complaints.append(f"{message.text} at {message.location['url']}")

    def _on_request(self, request):
        if not request.url.startswith((*self._origins, "file:")):
            self.complaints.append(f"outside request to {request.url}")

    def tolerate(self, text):
        """For a failed load that the test brings about."""
        self._tolerated.append(text)

    def sign_in(self, sub=None, subjects=("user:1",), **claims):
        """As someone new, unless `sub` is given. `client` shares the session."""
        self.sub = sub or f"person-{uuid.uuid4().hex[:8]}"
        self.client = self.site.sign_in(self.sub, subjects, **claims)
        cookie = {"name": SESSION, "value": self.client.cookies[SESSION], "url": self.site.url}
        self.page.context.add_cookies([cookie])
        return self

    def open(self, address="/", status=200):
        if status != 200:
            self.tolerate(f"status of {status}")
        response = self.page.goto(self.site.url + address if address[0] == "/" else address)
        assert response.status == status
        return self.page

    def exports(self):
        return self.client.get("/api/exports").json()

    def download(self, start):
        """The SHA-256 of what the browser saves after `start` is called."""
        with self.page.expect_download() as download:
            start()
        return hashlib.sha256(download.value.path().read_bytes()).hexdigest()

    def break_transfer(self, export):
        break_transfer(self.site, self.client, export)


@contextmanager
def visiting(page, site, other_origins=()):
    visitor = Visitor(page, site, other_origins)
    yield visitor
    assert visitor.complaints == [], visitor.complaints


def button(scope, name):
    return scope.get_by_role("button", name=name)


def reason(page, act):
    """The reason field of one of support's forms."""
    return page.get_by_role("form", name=act).get_by_label("Reason, for the trail")


def advice(page):
    """The diagnosis's code, and the acts that stand beside it."""
    acts = page.locator("#advice .act").locator("button, a").all_inner_texts()
    return page.get_attribute("#diagnosis", "data-diagnosis"), acts


def cards(scope):
    return scope.locator("article[id^=export-]")


def expect_state(card, state):
    expect(card).to_have_attribute("data-state", state)


def overflow(page):
    """How many pixels a phone would have to scroll sideways."""
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def small_targets(page):
    """Controls under 44 px either way. As in WCAG, a link inside a sentence is exempt."""
    return page.locator("a, button, summary, input").evaluate_all(
        """all => all.filter((each) => {
          const { width, height } = each.getBoundingClientRect();
          const isInSentence = each.matches("p:not(.actions, .support) a, dd a");
          return each.checkVisibility() && !isInSentence && Math.min(width, height) < 44;
        }).map((each) => each.outerHTML)"""
    )


def barriers(page):
    """What axe-core finds serious or critical, in light and in dark."""
    # Preloading would fetch the styles again, which README.html's policy forbids.
    options = {"resultTypes": ["violations"], "preload": 0}
    page.emulate_media(color_scheme="light")
    light = Axe().run(page, options=options).response
    # The dark scheme changes only colours.
    page.emulate_media(color_scheme="dark")
    dark = Axe().run(page, options=options | {"runOnly": _COLOUR_RULES}).response
    return [
        (scheme, violation["id"], [node["html"] for node in violation["nodes"]])
        for scheme, results in (("light", light), ("dark", dark))
        for violation in results["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


def readme_of(archive, folder):
    """The address of README.html, once the archive is unpacked."""
    archive.zip.extractall(folder)
    return (folder / archive.folder / "README.html").as_uri()


MOMENT = re.compile(r"\d{1,2} \w+ \d{4}, \d\d:\d\d\sUTC")
