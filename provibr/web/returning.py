"""The way through the host's sign-in, and back to the same place with the same input."""

import base64
import json
import re
from contextlib import suppress

from aiohttp import web
from cryptography.fernet import Fernet, InvalidToken
from yarl import URL

from provibr.db import OUTAGES
from provibr.state.serving import StateUnfit
from provibr.web import awaited, guests, pages, tenants
from provibr.web.context import CONTEXT
from provibr.web.identity import known_session

_TOKEN = re.compile(r"(?<=/download)/[\w-]+")
# A file's address is that of its page with one of these endings.
_FILE = r"\.csv|\.json|\.json\.sig|/transfer/\w+"
# For a browser that runs no script, and so does not say which page a form was on.
_PAGE_OF_FORM = re.compile(r"/trail/request|/(trail|exports)/[0-9a-fA-F-]{36}(/download)?")


async def sign_in_url(request: web.Request) -> str | None:
    """The way back never holds a token: the link's page works without one."""
    settings = request.app[CONTEXT].settings
    sign_in = settings.sign_in_url
    if await _is_guests_page(request) or (settings.public_kinds and not sign_in):
        sign_in = f"{pages.public_url(request)}/ask"
    if not sign_in:
        return None
    here = URL(pages.local_path(request, request.rel_url.raw_path_qs) or "/", encoded=True)
    if request.method not in ("GET", "HEAD"):
        here = await _page_of_form(request, here)
    elif file := re.search(f"(?:{_FILE})$", here.path):
        # Sent straight to the file, the browser would stay on the host's page.
        here = here.with_path(here.path[: file.start()], keep_query=True).update_query(save=file[0])
    query = [(name, _TOKEN.sub("", value)) for name, value in here.query.items()]
    back = URL.build(path=pages.base(request) + _TOKEN.sub("", here.path), query=query)
    return str(tenants.at_tenant(request, sign_in).update_query(next=str(back)))


async def _is_guests_page(request: web.Request) -> bool:
    """Not any export's: an account's mail may be opened in a browser that a guest has used."""
    if not guests.is_guest(request):
        return False
    here = pages.local_path(request, request.path)
    with suppress(StateUnfit, *OUTAGES):
        if awaited.export_in(here):
            known = await known_session(request)
            return bool(known and await awaited.is_theirs(request, here, known["sub"]))
    return True


async def _page_of_form(request: web.Request, action: URL) -> URL:
    form: dict[str, str] = {}
    with suppress(pages.Problem, TimeoutError, web.HTTPError, web.RequestPayloadError):
        form = await pages.read_form(request)
    usual = _PAGE_OF_FORM.match(action.path)
    page = pages.local_path(request, form.pop("page", "")) or (usual[0] if usual else "/")
    return URL(page).update_query(unsent=sealed(request, form))


def sealed(request: web.Request, form: dict[str, str]) -> str:
    """For an address, which passes through the host's logs, while a reason names people."""
    return _seal(request).encrypt(json.dumps(form, ensure_ascii=False).encode()).decode()


def unsealed(request: web.Request, text: str) -> dict[str, str]:
    try:
        return dict(json.loads(_seal(request).decrypt(text)))
    except (InvalidToken, ValueError):
        return {}


def _seal(request: web.Request) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(request.app[CONTEXT].mac("unsent form", b"")))


def unsent_form(request: web.Request) -> dict[str, str]:
    """What was typed into the form that found the session gone."""
    return unsealed(request, request.query.get("unsent", ""))


def start_saving(request: web.Request, page: web.StreamResponse) -> None:
    """Has the browser fetch the file that it wanted before the sign-in."""
    if re.fullmatch(_FILE, ending := request.query.get("save", "")):
        path = pages.base(request) + (pages.local_path(request, request.path) or "/") + ending
        file = URL.build(path=path, query=request.query).without_query_params("save")
        page.headers["Refresh"] = f"0; url={file}"
