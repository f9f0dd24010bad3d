"""Sends a POST that is signed as a Standard Webhook."""

import json
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime
from string import punctuation
from urllib.parse import quote, urlsplit

import aiohttp
from standardwebhooks import Webhook
from yarl import URL


def post_signed(
    address: str,
    secret: str,
    message_id: str,
    event: Mapping[str, object],
    timeout: aiohttp.ClientTimeout,
) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
    body, url, now = json.dumps(event), URL(address), datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        # A compressed answer could grow past any limit on its size.
        "accept-encoding": "identity",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
    if url.user or url.password:
        # Left in the address, they would be encoded as Latin-1.
        headers["authorization"] = aiohttp.encode_basic_auth(url.user or "", url.password or "")
    # With no redirect, it goes only where the operator sent it.
    return aiohttp.request(
        "POST",
        _as_written(address),
        data=body.encode(),
        headers=headers,
        allow_redirects=False,
        auto_decompress=False,
        timeout=timeout,
    )


def _as_written(address: str) -> URL:
    """Without its credentials. Encoding the rest anew could break a signature in it."""
    parts = urlsplit(address)
    target = quote(parts.path + (f"?{parts.query}" if parts.query else ""), safe=punctuation)
    return URL(f"{URL(address).origin()}{target}", encoded=True)
