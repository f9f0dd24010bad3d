"""What only the web process needs: its secret, its addresses and the host's operations."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import psycopg

from provibr import db
from provibr.config.settings import SET_PUBLIC_URL, Settings
from provibr.doctor.database import route
from provibr.doctor.observation import Observation
from provibr.errors import APPLY_GRANTS
from provibr.formats.hosts import is_loopback
from provibr.state.roles import operations_view


def secret(settings: Settings) -> Iterator[Observation]:
    remedy = "Give web and the host the same one, made with: openssl rand -hex 32"
    if not settings.secret:
        yield Observation("error", "secret", f"PROVIBR_SECRET is not set. {remedy}")
    elif len(set(settings.secret)) < 8:
        yield Observation("warning", "secret", f"PROVIBR_SECRET is easy to guess. {remedy}")
    else:
        yield Observation("ok", "secret", "PROVIBR_SECRET is set.")


def _site(url: str) -> tuple[str, list[str]]:
    """Roughly: two sites that differ here do differ, but a.co.uk and b.co.uk pass for one."""
    parts = urlsplit(url)
    return parts.scheme, (parts.hostname or "").split(".")[-2:]


def addresses(settings: Settings) -> Iterator[Observation]:
    url, host = settings.public_url, settings.host_origin or settings.sign_in_url
    if problem := settings.public_url_problem:
        yield Observation("error", "address", problem)
    elif not url:
        message = f"Web answers only on this machine, and through no proxy. {SET_PUBLIC_URL}"
        yield Observation("warning", "address", message)
    elif host and _site(host) != _site(url):
        message = (
            f"{url} and the host ({host}) are not on one site, so browsers withhold the drawer's "
            "cookie. Set PROVIBR_PUBLIC_URL to a path or subdomain of the host, with its scheme."
        )
        yield Observation("error", "address", message)
    elif url.startswith("http:") and not is_loopback(urlsplit(url).hostname):
        message = f"{url} sends exports in the clear. Serve it over https, behind a proxy."
        yield Observation("warning", "address", message)
    else:
        yield Observation("ok", "address", f"Links start with {url}.")
    if not settings.sign_in_url:
        message = (
            "PROVIBR_SIGN_IN_URL is not set, so a link opened signed out leads nowhere. "
            "Set it to the host's page that hands off."
        )
        yield Observation("warning", "address", message)


def operations(settings: Settings, state_is_reachable: bool) -> Iterator[Observation]:
    if not (view := operations_view(settings)):
        return
    try:
        from provibr.web.requester.operations import newest_operations
    except ModuleNotFoundError:
        message = f"{view} was not checked: this image has no web code. Run doctor in web's."
        yield Observation("warning", "operations", message)
        return
    url, variable = settings.operations_url, "PROVIBR_OPERATIONS_URL"
    if url:
        yield (way := route(url, variable))
        if way.level == "error":
            return
    elif not state_is_reachable:
        return
    with db.connect_bare(url or settings.state_url, variable) as connection:
        try:
            connection.execute("BEGIN; SET LOCAL statement_timeout = '10s'")
            # It reads no row, so an error cannot quote one.
            connection.execute(newest_operations(view, 0), [[], []])
        except psycopg.ProgrammingError as error:
            remedy = (
                APPLY_GRANTS
                if isinstance(error, psycopg.errors.InsufficientPrivilege)
                else "Give it the columns id, scope, module, title, state, done, total and "
                "started_at, or correct PROVIBR_OPERATIONS_VIEW."
            )
            message = f"{view} cannot be read: {error.diag.message_primary}. {remedy}"
            yield Observation("error", "operations", message)
        else:
            yield Observation(
                "ok", "operations", f"{view} is readable and has the drawer's columns."
            )
