"""An export's address, opened by someone whose export it is not."""

from aiohttp import web

from provibr.web.context import CONTEXT, PERSON
from provibr.web.pages import Problem


async def record_stranger(request: web.Request) -> None:
    """The commonest cause of "my link doesn't work". Staff who try the link are not it."""
    if request.method != "HEAD" and not request[PERSON].reads_trail:
        export = request.match_info["id"]
        await request.app[CONTEXT].call("record_refusal", export=export, why="someone_else")


async def turn_away(request: web.Request) -> Problem:
    """From the page that a mail leads to, alike whether or not the export exists."""
    if request[PERSON].is_guest and request.app[CONTEXT].settings.sign_in_url:
        # They have not signed in to any account yet, so they are not in the wrong one.
        return Problem(401, "signed_out", needs_account=True)
    await record_stranger(request)
    return Problem(404, "not_found", is_anothers=True)
