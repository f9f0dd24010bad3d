"""Hands a mail to the server of PROVIBR_SMTP_URL."""

from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

import aiosmtplib

from provibr.worker.notices.outcomes import TIMEOUT_SECONDS, Undelivered

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
# None uses STARTTLS if the server offers it.
_STARTTLS = {"smtp": None, "smtp+starttls": True, "smtps": False}


async def send_mail(address: str, message: EmailMessage) -> None:
    url = urlsplit(address)
    try:
        await aiosmtplib.send(
            message,
            hostname=url.hostname,
            port=url.port or _PORTS[url.scheme],
            username=unquote(url.username) if url.username else None,
            password=unquote(url.password or "") if url.username else None,
            use_tls=url.scheme == "smtps",
            start_tls=_STARTTLS[url.scheme],
            # A relay's certificate is often self-signed. Checking it would gain nothing either, as
            # whoever could forge it could also remove the offer of TLS.
            validate_certs=url.scheme != "smtp",
            timeout=TIMEOUT_SECONDS,
        )
    except aiosmtplib.SMTPRecipientsRefused as refused:
        raise _refusal(refused.recipients[0]) from None
    except aiosmtplib.SMTPResponseException as refused:
        raise _refusal(refused) from None
    except (aiosmtplib.SMTPException, OSError) as error:
        if isinstance(error, aiosmtplib.SMTPNotSupported) and not message["To"].isascii():
            raise Undelivered("The mail server lacks SMTPUTF8", is_final=True) from None
        raise Undelivered.because_of(error) from None


def _refusal(reply: aiosmtplib.SMTPResponseException) -> Undelivered:
    return Undelivered(f"SMTP {reply.code}", is_final=reply.code >= 500)
