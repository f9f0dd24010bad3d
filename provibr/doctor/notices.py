"""How the worker's mail is protected. It connects to nothing."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from provibr.config import Settings
from provibr.doctor.finding import Finding


def mail(settings: Settings) -> Iterator[Finding]:
    url = urlsplit(settings.smtp_url or "")
    if url.scheme == "smtp" and url.password:
        message = (
            "PROVIBR_SMTP_URL sends its password in clear if the server offers no TLS, and never "
            "checks the server's certificate. Start it with smtp+starttls:// or smtps://."
        )
        yield Finding("warning", "mail", message)
