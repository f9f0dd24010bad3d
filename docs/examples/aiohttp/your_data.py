"""Everything that an aiohttp host adds for Provibr. It needs PyJWT, and not Provibr's package.

Put the routes behind your sign-in, which is taken to leave the person in request[USER].
"""

import logging
import os
import time
import uuid
from html import escape

import jwt
from aiohttp import ClientError, ClientSession, ClientTimeout, web

PROVIBR = os.environ["PROVIBR_PUBLIC_URL"]
USER = web.RequestKey("user", dict)
TAG = f"""<script src="{PROVIBR}/static/embed.js"
  data-assertion-url="/your-data/assertion" defer></script>"""

log = logging.getLogger(__name__)
routes = web.RouteTableDef()


def sign(user):
    claims = {"aud": "provibr", "exp": int(time.time()) + 60, "jti": str(uuid.uuid4())}
    claims |= {"sub": str(user["id"]), "subjects": [f"user:{user['id']}"], "email": user["email"]}
    return jwt.encode(claims, os.environ["PROVIBR_SECRET"], "HS256")


@routes.post("/your-data/assertion")
async def assertion(request):
    return web.Response(text=sign(request[USER]))


# The rest is optional.


@routes.get("/your-data/hand-off")
async def hand_off(request):
    """PROVIBR_SIGN_IN_URL: where someone lands who follows a mail's link."""
    text = f"""<!doctype html><title>Your data</title>
    <form method="post" action="{PROVIBR}/session">
      <input type="hidden" name="assertion" value="{sign(request[USER])}">
      <input type="hidden" name="next" value="{escape(request.query.get("next", "/"))}">
      <button>Go to your data</button>
      <script src="{PROVIBR}/static/submit.js"></script>
    </form>"""
    return web.Response(text=text, content_type="text/html")


@routes.get("/your-data/sign-out")
async def sign_out_page(request):
    """PROVIBR_SIGN_OUT_URL. It presses the button for someone who has pressed Provibr's."""
    text = f"""<!doctype html><title>Log out</title>
    <form method="post" action="/logout">
      <button>Log out</button>
      <script src="{PROVIBR}/static/submit.js"></script>
    </form>"""
    return web.Response(text=text, content_type="text/html")


async def sign_out(user):
    """Ends the person's Provibr sessions. They can log out even while Provibr is down."""
    try:
        async with ClientSession(timeout=ClientTimeout(5), raise_for_status=True) as client:
            await client.post(f"{PROVIBR}/session/end", data={"assertion": sign(user)})
    except (ClientError, TimeoutError) as error:
        log.warning("Provibr's sessions were not ended: %r", error)
