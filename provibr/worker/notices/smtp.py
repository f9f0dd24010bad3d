"""Hands a mail to the server of PROVIBR_SMTP_URL."""

from email.message import EmailMessage
from urllib.parse import SplitResult, unquote, urlsplit

import aiosmtplib

from provibr.worker.notices.outcomes import TIMEOUT_SECONDS, Undelivered

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


async def send_mail(address: str, message: EmailMessage) -> None:
    url = urlsplit(address)
    try:
        async with await _connect(url) as server:
            if url.username:
                await server.login(unquote(url.username), unquote(url.password or ""))
            await server.send_message(message)
    except aiosmtplib.SMTPRecipientsRefused as refused:
        raise _refusal(refused.recipients[0]) from None
    except aiosmtplib.SMTPResponseException as refused:
        raise _refusal(refused) from None
    except (aiosmtplib.SMTPException, OSError) as error:
        if isinstance(error, aiosmtplib.SMTPNotSupported) and not message["To"].isascii():
            raise Undelivered("The mail server lacks SMTPUTF8", is_final=True) from None
        raise Undelivered.because_of(error) from None


async def _connect(url: SplitResult) -> aiosmtplib.SMTP:
    server = aiosmtplib.SMTP(
        hostname=url.hostname,
        port=url.port or _PORTS[url.scheme],
        use_tls=url.scheme == "smtps",
        start_tls=url.scheme == "smtp+starttls",
        # A relay's certificate is often self-signed. Checking it would gain nothing either, as
        # whoever could forge it could also remove the offer of TLS.
        validate_certs=url.scheme != "smtp",
        timeout=TIMEOUT_SECONDS,
    )
    await server.connect()
    if url.scheme == "smtp":
        try:
            await server.starttls()
        except (aiosmtplib.SMTPException, OSError):
            # Some relays offer TLS and cannot complete it. Only a password must not go on then.
            if server.supports_extension("starttls") or not server.is_connected:
                server.close()
                if url.password:
                    raise
                await server.connect()
    return server


def _refusal(reply: aiosmtplib.SMTPResponseException) -> Undelivered:
    """A wrong password is about us and not the mail, and the operator may mend it in time."""
    is_ours = isinstance(reply, aiosmtplib.SMTPAuthenticationError | aiosmtplib.SMTPConnectError)
    return Undelivered(f"SMTP {reply.code}", is_final=reply.code >= 500 and not is_ours)
