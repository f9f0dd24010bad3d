"""A stand-in for your aiohttp application. Its sign-in asks for no password."""

import os
import secrets
from urllib.parse import urljoin

import your_data
from aiohttp import web

sessions = {}
routes = web.RouteTableDef()


def page(body, status=200):
    text = f"<!doctype html><title>An aiohttp host</title>{body}"
    return web.Response(text=text, status=status, content_type="text/html")


@web.middleware
async def sign_in(request, handler):
    """Shows the form in place of any page, and returns to that page afterwards."""
    if user := sessions.get(request.cookies.get("session")):
        request[your_data.USER] = user
        return await handler(request)
    if "login" not in await request.post():
        return page('<form method="post"><button name="login">Log in</button></form>', 401)
    cookie = secrets.token_urlsafe()
    sessions[cookie] = {"id": 1, "email": "owner@example.com"}
    response = web.Response(status=303, headers={"Location": str(request.url)})
    response.set_cookie("session", cookie, httponly=True, samesite="Lax")
    return response


async def add_strict_policy(request, response):
    origin = urljoin(your_data.PROVIBR, "/")
    policy = f"default-src 'self' {origin}; form-action 'self' {origin}"
    response.headers["Content-Security-Policy"] = policy


@routes.get("/")
async def home(request):
    form = '<form method="post" action="/logout"><button>Log out</button></form>'
    return page(f"<h1>Your account</h1>{form}{your_data.TAG}")


@routes.post("/logout")
async def logout(request):
    await your_data.sign_out(sessions.pop(request.cookies["session"]))
    raise web.HTTPSeeOther("/")


if __name__ == "__main__":
    app = web.Application(middlewares=[sign_in])
    app.on_response_prepare.append(add_strict_policy)
    app.add_routes([*routes, *your_data.routes])
    web.run_app(app, host="127.0.0.1", port=int(os.environ.get("PORT", 3000)))
