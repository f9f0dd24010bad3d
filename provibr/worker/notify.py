"""Tells the requester by mail, and the host by webhook. Neither holds a token or any data."""

import http.client
import json
import logging
import smtplib
import ssl
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from urllib.parse import unquote, urlsplit
from uuid import UUID

from standardwebhooks import Webhook

from provibr.config import Settings
from provibr.db import Row, call, connect_state, query
from provibr.errors import describe_unexpected
from provibr.render import Renderer, choose_language
from provibr.worker.attempt import backoff

log = logging.getLogger(__name__)

# With the default delay, the attempts span nearly six hours.
_ATTEMPTS = 12
_LONGEST_DELAY = timedelta(hours=1)
_TIMEOUT_SECONDS = 15


class _Skipped(Exception):
    """Trying again would not help."""


class _Refused(Exception):
    pass


def notify(settings: Settings, renderer: Renderer, notice_id: UUID) -> None:
    with connect_state(settings) as state:
        # The lock keeps a spare job from sending beside this one.
        state.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [str(notice_id)])
        notice = state.execute(query("notice_to_send"), [notice_id]).fetchone()
        if not notice:
            return
        event, why, delay = "notice_sent", None, None
        try:
            if notice["channel"] == "mail":
                _send_mail(settings, renderer, notice)
            else:
                _send_webhook(settings, notice)
        except _Skipped as skipped:
            event, why = "notice_skipped", str(skipped)
        except Exception as error:
            if not isinstance(error, OSError | http.client.HTTPException | _Refused):
                log.error("export=%s %s", notice["export_id"], describe_unexpected(error))
            # The error's own text may hold the address.
            event = "notice_failed"
            why = str(error) if isinstance(error, _Refused) else type(error).__name__
            if notice["attempts"] + 1 < _ATTEMPTS:
                delay = backoff(settings, notice["attempts"], _LONGEST_DELAY)
            log.warning("export=%s %s not sent: %s", notice["export_id"], notice["channel"], why)
        call(state, "settle_notice", notice=notice_id, event=event, why=why, delay=delay)


def _not_set_up(notice: Row) -> Exception:
    """If the deployment has the channel and this worker lacks it, another worker may send it."""
    return (_Refused if notice["is_set_up"] else _Skipped)("not_set_up")


def _send_mail(settings: Settings, renderer: Renderer, notice: Row) -> None:
    if not notice["email"]:
        raise _Skipped("no_address")
    if not settings.smtp_url:
        raise _not_set_up(notice)
    message = _compose(settings, renderer, notice)
    url = urlsplit(settings.smtp_url)
    host, tls = url.hostname or "", ssl.create_default_context()
    if url.scheme == "smtps":
        server: smtplib.SMTP = smtplib.SMTP_SSL(
            host, url.port or 465, timeout=_TIMEOUT_SECONDS, context=tls
        )
    else:
        port = url.port or (25 if url.scheme == "smtp" else 587)
        server = smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)
    with closing(server):
        if url.scheme == "smtp+starttls":
            server.starttls(context=tls)
        if url.username:
            server.login(unquote(url.username), unquote(url.password or ""))
        server.send_message(message)
        # The mail is accepted: a rude goodbye must not have it sent again.
        with suppress(OSError):
            server.quit()


def _compose(settings: Settings, renderer: Renderer, notice: Row) -> EmailMessage:
    language = choose_language(notice["locale"], default=settings.locale)
    text = renderer.render(
        f"mail/{notice['state']}.txt", language, export=notice, drawer_url=f"{settings.public_url}/"
    )
    subject, body = text.split("\n", 1)
    message = EmailMessage()
    try:
        # Exactly one address: no list, and no second header.
        local, _, domain = notice["email"].rpartition("@")
        if not local or not domain or any(c.isspace() or c in '<>,;"' for c in local + domain):
            raise ValueError
        message["To"] = Address(username=local, domain=domain.encode("idna").decode())
    except (ValueError, MessageError):
        raise _Skipped("bad_address") from None
    message["From"] = settings.mail_from
    message["Subject"] = subject.strip()
    message["Date"] = formatdate(usegmt=True)
    # The same on every attempt, so that a mail sent twice is shown once.
    sender_domain = parseaddr(settings.mail_from or "")[1].rpartition("@")[2]
    message["Message-ID"] = f"<{notice['id']}@{sender_domain}>"
    message["Auto-Submitted"] = "auto-generated"
    message["Content-Language"] = language
    message.set_content(body.strip() + "\n", cte="quoted-printable")
    return message


def _send_webhook(settings: Settings, notice: Row) -> None:
    if not (settings.webhook_url and settings.webhook_secret):
        raise _not_set_up(notice)
    body = json.dumps(
        {
            "type": f"export.{notice['state']}",
            "timestamp": notice["ended_at"].isoformat(),
            "data": {
                "id": str(notice["export_id"]),
                "subject": {"kind": notice["kind"], "id": notice["subject_id"]},
                **{
                    key: notice[key]
                    for key in ("requester", "state", "size", "sha256", "open_checks", "reason")
                },
            },
        }
    )
    message_id, now = f"msg_{notice['id'].hex}", datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(settings.webhook_secret).sign(message_id, now, body),
    }
    # http.client follows no redirect, so the notice goes only where the operator sent it.
    url = urlsplit(settings.webhook_url)
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    with closing(kind(url.hostname or "", url.port, timeout=_TIMEOUT_SECONDS)) as connection:
        target = (url.path or "/") + (f"?{url.query}" if url.query else "")
        connection.request("POST", target, body.encode(), headers)
        status = connection.getresponse().status
    if not 200 <= status < 300:
        raise _Refused(f"HTTP {status}")
