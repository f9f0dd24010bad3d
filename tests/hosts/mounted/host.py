"""An aiohttp host that mounts Provibr: no second web process, and no hand-off."""

import logging
import os
import secrets

from aiohttp import web
from aiohttp.http import HttpProcessingError

import provibr.web

sessions = {}
routes = web.RouteTableDef()


async def identify(request):
    """The claims that a hand-off would carry, or None for someone who is signed out."""
    if user := sessions.get(request.cookies.get("session")):
        return {"sub": str(user["id"]), "subjects": [f"user:{user['id']}"], "email": user["email"]}
    return None


@routes.get("/")
async def home(request):
    body = '<form method="post" action="/login"><button>Log in</button></form>'
    if await identify(request):
        body = '<h1>Your account</h1><script src="/privacy/static/embed.js" defer></script>'
    text = f"<!doctype html><title>An aiohttp host</title>{body}"
    return web.Response(text=text, content_type="text/html")


@routes.post("/login")
async def login(request):
    """A stand-in for your own sign-in. It asks for no password."""
    cookie = secrets.token_urlsafe()
    sessions[cookie] = {"id": 1, "email": "owner@example.com"}
    response = web.Response(status=303, headers={"Location": "/"})
    response.set_cookie("session", cookie, httponly=True, samesite="Lax")
    return response


def create_host():
    app = web.Application()
    app.add_routes(routes)
    app.add_subapp("/privacy", provibr.web.create_app(identify=identify))
    return app


def run(app):
    # Both of these logs quote request lines, and a link's holds its token.
    logging.getLogger("aiohttp.server").addFilter(lambda record: not is_bad_request(record))
    web.run_app(app, host="127.0.0.1", port=int(os.environ.get("PORT", 3000)), access_log=None)


def is_bad_request(record):
    return bool(record.exc_info) and isinstance(record.exc_info[1], HttpProcessingError)


if __name__ == "__main__":
    run(create_host())
