"""Tells the host how an export ended, or that it is in review, as a Standard Webhook."""

from http import HTTPStatus

import aiohttp

from provibr.db import Row
from provibr.formats.webhooks import post_signed
from provibr.worker.notices.outcomes import TIMEOUT_SECONDS, Undelivered


async def send_webhook(address: str, secret: str, notice: Row) -> None:
    message_id, timeout = f"msg_{notice['id'].hex}", aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    try:
        async with post_signed(address, secret, message_id, _event(notice), timeout) as response:
            status = response.status
    except (aiohttp.ClientError, OSError) as error:
        raise Undelivered.because_of(error) from None
    if not 200 <= status < 300:
        raise Undelivered(f"HTTP {status}", is_final=status == HTTPStatus.GONE)


def _event(notice: Row) -> dict[str, object]:
    facts = ("requester", "state", "size", "sha256", "open_checks", "reason")
    return {
        "type": f"export.{notice['state']}",
        "timestamp": notice["changed_at"].isoformat(),
        "data": {
            "id": str(notice["export_id"]),
            "subject": {"kind": notice["kind"], "id": notice["subject_id"]},
            **{key: notice[key] for key in facts},
        },
    }
