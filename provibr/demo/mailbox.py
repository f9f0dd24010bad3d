"""A mail server that keeps what the worker sends, so that the sample host can show it."""

import asyncio
import socket
from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, Envelope, Session


@dataclass(frozen=True)
class Mail:
    recipients: list[str]
    sender: str
    subject: str
    text: str
    language: str
    received_at: datetime


class Mailbox:
    def __init__(self) -> None:
        self._newest_first: deque[Mail] = deque(maxlen=200)

    async def serve(self, listener: socket.socket) -> asyncio.Server:
        return await asyncio.get_running_loop().create_server(
            lambda: SMTP(self, hostname="localhost", enable_SMTPUTF8=True), sock=listener
        )

    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        message = message_from_bytes(envelope.original_content or b"", policy=policy.default)
        body = message.get_body(("plain",))
        self._newest_first.appendleft(
            Mail(
                recipients=envelope.rcpt_tos,
                sender=message.get("From", ""),
                subject=message.get("Subject", ""),
                text=body.get_content() if body else "",
                language=message.get("Content-Language", ""),
                received_at=datetime.now(UTC),
            )
        )
        return "250 OK"

    def sent_to(self, address: str) -> list[Mail]:
        return [mail for mail in self._newest_first if address in mail.recipients]

    def not_sent_to(self, addresses: set[str]) -> list[Mail]:
        return [mail for mail in self._newest_first if addresses.isdisjoint(mail.recipients)]
