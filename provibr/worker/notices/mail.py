"""Writes the mail that tells a requester how their export ended."""

from email.errors import MessageError
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, parseaddr

from provibr.addresses import with_ascii_domain
from provibr.config import Settings
from provibr.db import Row
from provibr.render import Renderer, choose_language
from provibr.worker.notices.outcomes import Skipped

_LONGEST_PLAIN_WORD = 60


def compose(settings: Settings, renderer: Renderer, notice: Row) -> EmailMessage:
    language = choose_language(notice["locale"], default=settings.locale)
    links = {
        "drawer_url": f"{settings.public_url}/",
        "export_url": f"{settings.public_url}/exports/{notice['export_id']}",
    }
    text = renderer.render(f"mail/{notice['state']}.txt", language, export=notice, **links)
    first_line, body = text.split("\n", 1)
    subject, body = " ".join(first_line.split()), body.strip()
    sender_name, sender = parseaddr(settings.mail_from or "")
    sender = with_ascii_domain(sender)

    message = EmailMessage()
    message["To"] = _recipient(notice["email"])
    if sender_name.isascii():
        message["From"] = Address(sender_name, *sender.rsplit("@", 1))
    else:
        message.set_raw("From", f"{_folded('From', sender_name)}\n <{sender}>")
    message.set_raw("Subject", _folded("Subject", subject))
    message["Date"] = formatdate(usegmt=True)
    # The same on every attempt, so that a mail sent twice is shown once.
    message.set_raw("Message-ID", f"<{notice['id']}@{sender.rpartition('@')[2]}>")
    message["Auto-Submitted"] = "auto-generated"
    message["Content-Language"] = language
    message.set_content(body + "\n", cte="quoted-printable")
    # Made from the text, so that a host which overrides that has nothing else to keep in step.
    html = renderer.render(
        "mail/message.html", language, subject=subject, text=body, links=list(links.values())
    )
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message


def _recipient(address: str) -> Address:
    """Exactly one address: no list, and no second header."""
    local, _, domain = address.rpartition("@")
    try:
        if local and domain and not any(c.isspace() or c in '<>,;"' for c in address):
            return Address("", *with_ascii_domain(address).rsplit("@", 1))
    except (ValueError, MessageError):
        pass
    raise Skipped("bad_address")


def _folded(name: str, text: str) -> str:
    """EmailMessage would fold it too, but on Python 3.11 can drop a space between encoded words."""
    is_plain = text.isascii() and text.isprintable() and "=?" not in text
    fits = all(len(word) <= _LONGEST_PLAIN_WORD for word in text.split())
    return Header(text, "ascii" if is_plain and fits else "utf-8", 76, name).encode()
