"""Hands a mail to the server of PROVIBR_SMTP_URL."""

import re
from email.message import EmailMessage
from email.utils import parseaddr
from urllib.parse import unquote, urlsplit

import aiosmtplib

from provibr.formats.hosts import is_loopback
from provibr.worker.notices.outcomes import TIMEOUT_SECONDS, Undelivered

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_LOGIN_REQUIRED = 530
# RFC 3463: a bad sender's address, or the server's policy, such as on whose mail it relays.
_ABOUT_US = re.compile(r"5\.(1\.[78]|7\.\d+)\b")


async def send_mail(address: str, message: EmailMessage) -> None:
    url = urlsplit(address)
    # Otherwise TLS is used if it is offered. A relay's certificate is often self-signed, and
    # whoever could forge it could also remove the offer.
    needs_tls = url.scheme != "smtp" or bool(url.username and not is_loopback(url.hostname))
    try:
        await aiosmtplib.send(
            message,
            hostname=url.hostname,
            port=url.port or _PORTS[url.scheme],
            username=unquote(url.username) if url.username else None,
            password=unquote(url.password or ""),
            use_tls=url.scheme == "smtps",
            start_tls=True if needs_tls and url.scheme != "smtps" else None,
            validate_certs=needs_tls,
            timeout=TIMEOUT_SECONDS,
        )
    except aiosmtplib.SMTPRecipientsRefused as refused:
        raise _refusal(refused.recipients[0], message) from None
    except aiosmtplib.SMTPResponseException as refused:
        raise _refusal(refused, message) from None
    except (aiosmtplib.SMTPException, OSError) as error:
        if isinstance(error, aiosmtplib.SMTPNotSupported) and not message["To"].isascii():
            raise Undelivered("The mail server lacks SMTPUTF8", is_final=True) from None
        # The library's own sentence on what the server lacks, such as STARTTLS.
        if type(error) is aiosmtplib.SMTPException:
            raise Undelivered(error.message.rstrip(".")) from None
        raise Undelivered.because_of(error) from None


def _refusal(reply: aiosmtplib.SMTPResponseException, message: EmailMessage) -> Undelivered:
    """Only a refusal of the recipient or the mail is final. The operator may mend our set-up."""
    is_late = isinstance(reply, aiosmtplib.SMTPRecipientRefused | aiosmtplib.SMTPDataError)
    # Many servers wait that long before they refuse the sender.
    is_ours = (
        not is_late
        or reply.code == _LOGIN_REQUIRED
        or _ABOUT_US.match(reply.message)
        or parseaddr(str(message["From"]))[1] in reply.message
    )
    return Undelivered(f"SMTP {reply.code}", is_final=reply.code >= 500 and not is_ours)
