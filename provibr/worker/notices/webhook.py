"""Tells the host how an export ended, as a Standard Webhook."""

import json
from datetime import UTC, datetime
from http import HTTPStatus
from string import punctuation
from urllib.parse import quote, urlsplit

import aiohttp
from standardwebhooks import Webhook
from yarl import URL

from provibr.db import Row
from provibr.worker.notices.outcomes import TIMEOUT_SECONDS, Undelivered


async def send_webhook(address: str, secret: str, notice: Row) -> None:
    body, url = json.dumps(_event(notice)), URL(address)
    message_id, now = f"msg_{notice['id'].hex}", datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
    if url.user or url.password:
        # Left in the address, they would be encoded as Latin-1.
        headers["authorization"] = aiohttp.encode_basic_auth(url.user or "", url.password or "")
    try:
        # With no redirect, the notice goes only where the operator sent it.
        async with aiohttp.request(
            "POST",
            _as_written(address),
            data=body.encode(),
            headers=headers,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
        ) as response:
            status = response.status
    except (aiohttp.ClientError, OSError) as error:
        raise Undelivered.because_of(error) from None
    if not 200 <= status < 300:
        raise Undelivered(f"HTTP {status}", is_final=status == HTTPStatus.GONE)


def _as_written(address: str) -> URL:
    """Without its credentials. Encoding the rest anew could break a signature in it."""
    parts = urlsplit(address)
    target = quote(parts.path + (f"?{parts.query}" if parts.query else ""), safe=punctuation)
    return URL(f"{URL(address).origin()}{target}", encoded=True)


def _event(notice: Row) -> dict[str, object]:
    facts = ("requester", "state", "size", "sha256", "open_checks", "reason")
    return {
        "type": f"export.{notice['state']}",
        "timestamp": notice["ended_at"].isoformat(),
        "data": {
            "id": str(notice["export_id"]),
            "subject": {"kind": notice["kind"], "id": notice["subject_id"]},
            **{key: notice[key] for key in facts},
        },
    }
