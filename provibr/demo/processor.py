"""The sample host's handler for a fetched section. It stands in for a payment processor."""

import base64
import json
import secrets
from collections.abc import Iterator

from aiohttp import web
from standardwebhooks import Webhook, WebhookVerificationError


class Processor:
    def __init__(self) -> None:
        self.secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"

    async def charges(self, request: web.Request) -> web.StreamResponse:
        try:
            event = Webhook(self.secret).verify(await request.read(), dict(request.headers))
        except (WebhookVerificationError, ValueError):
            raise web.HTTPUnauthorized(text="Only the demo's worker may ask for this.") from None
        lines = (f"{json.dumps(charge)}\n" for charge in _charges(int(event["data"]["key"])))
        return web.Response(text="".join(lines), content_type="application/jsonl")


def _charges(organisation: int) -> Iterator[dict[str, object]]:
    for month in range(2, 13):
        yield {
            "id": f"ch_{organisation}_{month}",
            "amount_in_cents": 57_000 + 310 * month * organisation,
            "outcome": "declined" if month == 7 else "paid",
            "created": f"2026-{month:02}-04T06:00:00Z",
            "client_secret": f"SECRET-{organisation}-{month}",
        }
