"""Tells the requester by mail, and the host by webhook. Neither holds a token or any rows."""

import asyncio
import logging
from datetime import timedelta
from uuid import UUID

from provibr.config.settings import Settings
from provibr.db import Connection, Row, call, query
from provibr.errors import describe_unexpected
from provibr.render import Renderer
from provibr.worker.attempt import backoff
from provibr.worker.notices.mail import compose_case_notice, compose_notice
from provibr.worker.notices.outcomes import Skipped, Undelivered
from provibr.worker.notices.smtp import send_mail

log = logging.getLogger(__name__)

# With the default delay, the attempts span nearly six hours.
_ATTEMPTS = 12
_LONGEST_DELAY = timedelta(hours=1)


def notify(state: Connection, settings: Settings, renderer: Renderer, notice_id: UUID) -> None:
    # The lock keeps a spare job from sending beside this one.
    state.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [str(notice_id)])
    notice = state.execute(query("notice_to_send"), [notice_id]).fetchone()
    notice = notice or state.execute(query("case_notice_to_send"), [notice_id]).fetchone()
    if not notice:
        return
    about = f"case={notice['number']}" if "number" in notice else f"export={notice['export_id']}"
    event, why, delay = "notice_sent", None, None
    try:
        asyncio.run(_send(settings, renderer, notice))
    except Skipped as skipped:
        event, why = "notice_skipped", str(skipped)
    except Exception as error:
        if not isinstance(error, Undelivered):
            log.error("%s %s", about, describe_unexpected(error))
        failure = error if isinstance(error, Undelivered) else Undelivered(type(error).__name__)
        event, why = "notice_failed", str(failure)
        if not failure.is_final and notice["attempts"] + 1 < _ATTEMPTS:
            delay = backoff(settings, notice["attempts"], _LONGEST_DELAY)
        log.warning("%s %s not sent: %s", about, notice["channel"], why)
    call(state, "settle_notice", notice=notice_id, event=event, why=why, delay=delay)


async def _send(settings: Settings, renderer: Renderer, notice: Row) -> None:
    if notice["channel"] == "webhook":
        if not (settings.webhook_url and settings.webhook_secret):
            raise _not_set_up(notice)
        # Its HTTP client would add to the start and the memory of every worker that has no webhook.
        from provibr.worker.notices.webhook import send_webhook

        await send_webhook(settings.webhook_url, settings.webhook_secret, notice)
    elif notice.get("no_mail"):
        raise Skipped(notice["no_mail"])
    elif not notice["email"]:
        raise Skipped("no_address")
    elif not settings.smtp_url:
        raise _not_set_up(notice)
    else:
        compose = compose_case_notice if "number" in notice else compose_notice
        await send_mail(settings.smtp_url, compose(settings, renderer, notice))


def _not_set_up(notice: Row) -> Exception:
    """If the deployment has the channel and this worker lacks it, another worker may send it."""
    return (Undelivered if notice["is_set_up"] else Skipped)("not_set_up")
