"""Writes mail from the templates in mail/."""

from email.errors import MessageError
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from urllib.parse import quote

from provibr.config.settings import Settings
from provibr.db import Row
from provibr.formats.addresses import REQUESTER_PREFIX, is_literal, with_ascii_domain
from provibr.render import Renderer, choose_language
from provibr.worker.notices.outcomes import Skipped

_LONGEST_PLAIN_WORD = 60


def compose_notice(settings: Settings, renderer: Renderer, notice: Row) -> EmailMessage:
    page = f"/exports/{notice['export_id']}"
    # The host's sign-in is of no use to someone who has only an address.
    if is_guest := notice["requester"].startswith(REQUESTER_PREFIX):
        page = f"/ask?next={page}"
    elif notice["tenant"]:
        page += f"?tenant={quote(notice['tenant'], safe='')}"
    return compose(
        settings,
        renderer,
        notice["state"],
        choose_language(notice["locale"], default=settings.locale),
        notice["email"],
        # The same on every attempt, so that a mail sent twice is shown once.
        str(notice["id"]),
        export=notice,
        is_guest=is_guest,
        export_url=f"{settings.public_url}{page}",
    )


def compose_case_notice(settings: Settings, renderer: Renderer, notice: Row) -> EmailMessage:
    """In the language of its preview."""
    language = choose_language(notice["detail"].get("language"), default=settings.locale)
    values = {"number": notice["number"], "notice": notice["detail"]}
    return compose(
        settings, renderer, "case", language, notice["email"], str(notice["id"]), **values
    )


def compose(
    settings: Settings,
    renderer: Renderer,
    template: str,
    language: str,
    recipient: str,
    mail_id: str,
    **values: object,
) -> EmailMessage:
    text = renderer.render(f"mail/{template}.txt", language, **values)
    links = [value for name, value in values.items() if name.endswith("_url")]
    first_line, body = text.split("\n", 1)
    subject, body = " ".join(first_line.split()), body.strip()
    sender_name, sender = parseaddr(settings.mail_from or "")
    sender = with_ascii_domain(sender)

    message = EmailMessage()
    message["To"] = _recipient(recipient)
    if sender_name.isascii():
        message["From"] = Address(sender_name, *sender.rsplit("@", 1))
    else:
        message.set_raw("From", f"{_folded('From', sender_name)}\n <{sender}>")
    message.set_raw("Subject", _folded("Subject", subject))
    message["Date"] = formatdate(usegmt=True)
    message.set_raw("Message-ID", f"<{mail_id}@{sender.rpartition('@')[2]}>")
    message["Auto-Submitted"] = "auto-generated"
    message["Content-Language"] = language
    message.set_content(body + "\n", cte="quoted-printable")
    # Made from the text, so that a host which overrides that has nothing else to keep in step.
    parts = {"subject": subject, "text": body, "links": links, "button": values.get("export_url")}
    html = renderer.render("mail/message.html", language, **parts)
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message


def _recipient(address: str) -> Address:
    """Exactly one address: no list, and no second header."""
    local, _, domain = address.rpartition("@")
    try:
        if local and domain and is_literal(address) and not any(c in ' <>,;"' for c in address):
            return Address("", *with_ascii_domain(address).rsplit("@", 1))
    except (ValueError, MessageError):
        pass
    raise Skipped("bad_address")


def _folded(name: str, text: str) -> str:
    """EmailMessage would fold it too, but on Python 3.11 can drop a space between encoded words."""
    is_plain = text.isascii() and text.isprintable() and "=?" not in text
    fits = all(len(word) <= _LONGEST_PLAIN_WORD for word in text.split())
    return Header(text, "ascii" if is_plain and fits else "utf-8", 76, name).encode()
