"""An export's address, opened by someone whose export it is not."""

from aiohttp import web

from provibr.web.context import CONTEXT, PERSON


async def record_stranger(request: web.Request) -> None:
    """The commonest cause of "my link doesn't work". Staff who try the link are not it."""
    if request.method != "HEAD" and not request[PERSON].reads_trail:
        export = request.match_info["id"]
        await request.app[CONTEXT].call("record_refusal", export=export, why="someone_else")
