"""Whether mail is protected, and can carry the codes of /ask. It sends none."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from provibr import db
from provibr.config.settings import Settings
from provibr.doctor.observation import Observation
from provibr.state.guests import obstacle


def mail(settings: Settings) -> Iterator[Observation]:
    url = urlsplit(settings.smtp_url or "")
    if url.scheme == "smtp" and url.password:
        message = (
            "PROVIBR_SMTP_URL sends its password in clear if the server offers no TLS, and never "
            "checks the server's certificate. Start it with smtp+starttls:// or smtps://."
        )
        yield Observation("warning", "mail", message)


def public_kinds(settings: Settings, state: db.Connection) -> Iterator[Observation]:
    if problem := obstacle(settings.public_kinds, db.one(state.execute(db.query("policy")))):
        yield Observation("error", "mail", problem)
