"""The forms that a setting's value may take. A refusal says how to write it."""

import base64
import re
from contextlib import suppress
from datetime import timedelta
from email.utils import parseaddr
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict
from pydantic import (
    AfterValidator,
    SecretStr,
)

from provibr.formats.addresses import with_ascii_domain

# What no path looks like: a key file, the lines between its armour, a public key, or any base64
# that ends in padding. A key file in base64 may have none, so its first line is named.
_KEY_ITSELF = re.compile(
    r"PRIVATE KEY|b3BlbnNzaC1rZXk|\bAAAA[\w+/]{40}|^[\"']?[A-Za-z0-9+/\s]{42,}=+[\"']?$"
    r"|LS0tLS1CRUdJTi|LS0tQkVHSU4g|LS0tLUJFR0lO"
)
_ENCODE = "percent-encode the user and the password, with %2F for / and %23 for #"


def valid_tick(value: timedelta) -> timedelta:
    seconds = value.total_seconds()
    if seconds > 3600 or (seconds > 60 and seconds % 60):
        raise ValueError("use up to 60s, or whole minutes up to 60m")
    return value


def _database_url(value: str) -> str:
    try:
        conninfo_to_dict(value)
    except ProgrammingError:
        raise ValueError("write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE") from None
    return value


def _url(*schemes: str) -> AfterValidator:
    def check(value: str) -> str:
        try:
            parts = urlsplit(value)
            port = parts.port
        except ValueError:
            # Its message would quote the password that it took for a port.
            raise ValueError(f"check its host and port, and {_ENCODE}") from None
        if parts.scheme not in schemes or not parts.hostname or port == 0:
            starts = " or ".join(f"{scheme}://" for scheme in schemes)
            raise ValueError(f"write a whole address, starting with {starts}")
        return value

    return AfterValidator(check)


def _whole_login(value: str) -> str:
    """A slash in the password ends the host part, and the user would be taken for the server."""
    if value.count("@") > urlsplit(value).netloc.count("@"):
        raise ValueError(_ENCODE)
    return value


def or_off(value: object) -> object:
    """YAML turns a bare `off` into `false`."""
    return None if str(value).lower() in ("off", "false") else value


def valid_base_url(value: str) -> str:
    if "?" in value or "#" in value:
        raise ValueError("leave out the part from ? or # on")
    return value.rstrip("/")


def as_names(value: object) -> object:
    if not isinstance(value, str):
        return value
    names = value.replace(",", " ").split()
    if not all(re.fullmatch(r"[A-Za-z0-9_.-]+", name) for name in names):
        raise ValueError("write kinds of the catalog with commas between them, such as guest")
    return list(dict.fromkeys(names))


def valid_colour(value: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", value):
        raise ValueError("write a colour as #RRGGBB, in quotes if a shell reads it")
    return value


def valid_mail_address(value: str) -> str:
    with suppress(UnicodeError):
        if "@" in (address := parseaddr(value)[1]) and with_ascii_domain(address):
            return value
    raise ValueError("write an address, such as Example <privacy@example.com>")


def _webhook_secret(value: str) -> str:
    try:
        if len(base64.b64decode(value.removeprefix("whsec_"), validate=True)) >= 24:
            return value
    except ValueError:
        pass
    raise ValueError('make one with: echo "whsec_$(openssl rand -base64 32)"')


def valid_bucket_url(value: str) -> str:
    if not re.fullmatch(r"s3://[\w.-]+(/(?!\.\.?(/|$))[^/?#\\]+)*/?", value):
        raise ValueError("write it as s3://BUCKET/PREFIX, and give keys in the AWS_ variables")
    return value.rstrip("/")


def valid_store(value: str) -> str:
    if value.lower() == "postgres":
        return value.lower()
    if not value.startswith("s3:"):
        raise ValueError("write postgres or s3://BUCKET/PREFIX, or leave it unset for a directory")
    return valid_bucket_url(value)


def decoded_keys(value: str) -> list[bytes]:
    return [base64.b64decode(key, validate=True) for key in value.replace(",", " ").split()]


def valid_storage_key(value: str) -> str:
    with suppress(ValueError):
        if {len(key) for key in decoded_keys(value)} == {32}:
            return value
    raise ValueError(
        "write keys of 32 bytes in base64, with commas between them; "
        "make one with: openssl rand -base64 32"
    )


def path_or_key(value: object) -> object:
    """A key itself becomes a secret, so that no message shows it as a path."""
    if isinstance(value, str) and _KEY_ITSELF.search(value):
        return SecretStr(value)
    return Path(value) if isinstance(value, str) else value


def valid_secret(value: str) -> str:
    if len(value) < 32:
        raise ValueError("use at least 32 characters; make them with: openssl rand -hex 32")
    return value


DatabaseUrl = Annotated[str, AfterValidator(_database_url)]
HttpUrl = Annotated[str, _url("http", "https")]
SmtpUrl = Annotated[str, _url("smtp", "smtp+starttls", "smtps"), AfterValidator(_whole_login)]
WebhookSecret = Annotated[str, AfterValidator(_webhook_secret)]
Place = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
