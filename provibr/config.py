"""The PROVIBR_… environment variables. docs/settings.md describes each."""

import base64
import logging
import os
import re
from contextlib import suppress
from datetime import timedelta
from email.utils import parseaddr
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict
from pydantic import (
    AfterValidator,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    PrivateAttr,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from provibr.addresses import with_ascii_domain
from provibr.errors import SettingsError, nearest
from provibr.resources import CHECKOUT

log = logging.getLogger(__name__)

PREFIX = "PROVIBR_"
# The name of the source that PROVIBR_SOURCE_URL leads to.
MAIN = "main"
MAX_VALUE_MB = 500
_OTHER_SOURCE = re.compile(r"(?:PROVIBR_)?SOURCE_URL_([A-Z][A-Z0-9_]*)", re.IGNORECASE)
LANGUAGES = ("en", "it", "fr", "uk")
# What no path looks like: a key file, the lines between its armour, a public key, or any base64
# that ends in padding. A key file in base64 may have none, so its first line is named.
_KEY_ITSELF = re.compile(
    r"PRIVATE KEY|b3BlbnNzaC1rZXk|\bAAAA[\w+/]{40}|^[\"']?[A-Za-z0-9+/\s]{42,}=+[\"']?$"
    r"|LS0tLS1CRUdJTi|LS0tQkVHSU4g|LS0tLUJFR0lO"
)
_ENCODE = "percent-encode the user and the password, with %2F for / and %23 for #"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _duration(value: object) -> object:
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"(\d{1,9})\s*([smhd])", value.lower())
    if not match or not 0 < int(match[1]) * _SECONDS[match[2]] <= 36500 * 86400:
        raise ValueError("write a duration above zero with its unit, such as 30s, 15m, 24h or 7d")
    return timedelta(seconds=int(match[1]) * _SECONDS[match[2]])


def _tick(value: timedelta) -> timedelta:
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


def _base_url(value: str) -> str:
    if "?" in value or "#" in value:
        raise ValueError("leave out the part from ? or # on")
    return value.rstrip("/")


def origin_of(url: str) -> str:
    """The address as a browser writes it in an Origin header."""
    parts = urlsplit(url)
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}"


def _names(value: object) -> object:
    if not isinstance(value, str):
        return value
    names = value.replace(",", " ").split()
    if not all(re.fullmatch(r"[A-Za-z0-9_.-]+", name) for name in names):
        raise ValueError("write kinds of the catalog with commas between them, such as guest")
    return list(dict.fromkeys(names))


def _colour(value: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", value):
        raise ValueError("write a colour as #RRGGBB, in quotes if a shell reads it")
    return value


def _mail_address(value: str) -> str:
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


def _bucket_url(value: str) -> str:
    if not re.fullmatch(r"s3://[\w.-]+(/(?!\.\.?(/|$))[^/?#\\]+)*/?", value):
        raise ValueError("write it as s3://BUCKET/PREFIX, and give keys in the AWS_ variables")
    return value.rstrip("/")


def _store(value: str) -> str:
    if value.lower() == "postgres":
        return value.lower()
    if not value.startswith("s3:"):
        raise ValueError("write postgres or s3://BUCKET/PREFIX, or leave it unset for a directory")
    return _bucket_url(value)


def _decoded_keys(value: str) -> list[bytes]:
    return [base64.b64decode(key, validate=True) for key in value.replace(",", " ").split()]


def _storage_key(value: str) -> str:
    with suppress(ValueError):
        if {len(key) for key in _decoded_keys(value)} == {32}:
            return value
    raise ValueError(
        "write keys of 32 bytes in base64, with commas between them; "
        "make one with: openssl rand -base64 32"
    )


def _path_or_key(value: object) -> object:
    """A key itself becomes a secret, so that no message shows it as a path."""
    if isinstance(value, str) and _KEY_ITSELF.search(value):
        return SecretStr(value)
    return Path(value) if isinstance(value, str) else value


def _secret(value: str) -> str:
    if len(value) < 32:
        raise ValueError("use at least 32 characters; make them with: openssl rand -hex 32")
    return value


Duration = Annotated[timedelta, BeforeValidator(_duration)]
# Postgres keeps its time-outs as 32-bit milliseconds.
Timeout = Annotated[Duration, Field(le=timedelta(days=24))]
DatabaseUrl = Annotated[str, AfterValidator(_database_url)]
HttpUrl = Annotated[str, _url("http", "https")]
SmtpUrl = Annotated[str, _url("smtp", "smtp+starttls", "smtps"), AfterValidator(_whole_login)]
WebhookSecret = Annotated[str, AfterValidator(_webhook_secret)]
Place = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, frozen=True, hide_input_in_errors=True)

    database_url: DatabaseUrl | None = Field(None, repr=False)
    source_url: DatabaseUrl | None = Field(None, repr=False)
    # By name. `load_settings` gathers them, from one variable each.
    source_urls: Annotated[dict[str, DatabaseUrl], NoDecode] = Field({}, repr=False)
    catalog: Path = Path("catalog.toml")
    export_dir: Place | None = None
    store: Annotated[str, AfterValidator(_store)] | None = None
    storage_key: Annotated[str, AfterValidator(_storage_key)] | None = Field(None, repr=False)
    attachment_dir: Place | None = None
    attachment_url: Annotated[str, AfterValidator(_bucket_url)] | None = None
    secret: Annotated[str, AfterValidator(_secret)] | None = Field(None, repr=False)
    signing_key: Annotated[Place | SecretStr | None, BeforeValidator(_path_or_key)] = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    postgres_bin: DirectoryPath | None = None

    # Bounds what one click costs the source. A cut is an open check and offers the full copy.
    row_cap: int = Field(25_000, ge=1, le=2**62)
    # Jobs start at once. The tick only has to find a missed one before its requester gives up.
    tick: Annotated[Duration, AfterValidator(_tick)] = timedelta(seconds=30)
    # Single use alone would leave a link alive for as long as its file.
    link_ttl: Duration = timedelta(hours=24)
    # The file is a second copy of everything, and backups would carry it off.
    file_ttl: Duration = timedelta(days=7)
    # Covers the month that the law allows for an answer and the two by which it can be extended.
    trail_ttl: Duration = timedelta(days=90)
    daily_limit: int = Field(5, ge=1, le=1_000_000)
    csv: bool = True
    full_copy: Literal["requester", "support"] = "requester"

    concurrency: int = Field(4, ge=1, le=64)
    source_connections: int = Field(3, ge=1, le=32)
    max_value_mb: int = Field(MAX_VALUE_MB, ge=1, le=100_000)
    statement_timeout: Timeout = timedelta(minutes=5)
    lock_timeout: Timeout = timedelta(seconds=30)
    count_timeout: Timeout = timedelta(seconds=2)
    attempt_timeout: Timeout = timedelta(hours=2)
    max_attempts: int = Field(5, ge=1, le=100)
    retry_delay: Duration = timedelta(seconds=2)
    # Any shorter, and a machine that is merely busy would be taken for dead.
    min_lease: Annotated[Duration, Field(le=timedelta(seconds=5))] = timedelta(seconds=5)

    public_url: Annotated[HttpUrl, AfterValidator(_base_url)] | None = None
    sign_in_url: HttpUrl | None = None
    sign_out_url: HttpUrl | None = None
    home_url: HttpUrl | None = None
    host_origin: Annotated[HttpUrl, AfterValidator(origin_of)] | None = None
    operations_view: str | None = None
    operations_url: DatabaseUrl | None = Field(None, repr=False)
    public_kinds: Annotated[list[str], NoDecode, BeforeValidator(_names)] = []
    proxies: int = Field(0, ge=0, le=10)
    max_streams: int = Field(2_000, ge=1)

    name: str | None = None
    logo: FilePath | None = None
    colour: Annotated[str, AfterValidator(_colour)] = "#1f5fbf"
    templates: DirectoryPath | None = None
    locale: Literal["en", "it", "fr", "uk"] = "en"

    smtp_url: SmtpUrl | None = Field(None, repr=False)
    mail_from: Annotated[str, AfterValidator(_mail_address)] | None = None
    webhook_url: HttpUrl | None = Field(None, repr=False)
    webhook_secret: WebhookSecret | None = Field(None, repr=False)

    fetch_secret: WebhookSecret | None = Field(None, repr=False)
    fetch_timeout: Timeout = timedelta(minutes=5)
    fetch_max_mb: int = Field(1_000, ge=1, le=1_000_000)

    _source_name: str = PrivateAttr(MAIN)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Drops the stray spaces and carriage returns of an environment file. Empty is unset."""
        trimmed = {k: v.strip() if isinstance(v, str) else v for k, v in values.items()}
        for name in {"log_level", "full_copy", "locale"} & trimmed.keys():
            trimmed[name] = trimmed[name].lower()
        return {name: value for name, value in trimmed.items() if value != ""}

    @model_validator(mode="after")
    def _companions_are_set(self) -> Self:
        for name, companion in (
            ("smtp_url", "mail_from"),
            ("smtp_url", "public_url"),
            ("webhook_url", "webhook_secret"),
        ):
            if getattr(self, name) and not getattr(self, companion):
                raise ValueError(f"{variable(name)} needs {variable(companion)}: set it too")
        if self.store and not self.storage_key:
            raise ValueError(
                "PROVIBR_STORE needs PROVIBR_STORAGE_KEY, the same for the worker and web: "
                "make one with: openssl rand -base64 32"
            )
        if self.attachment_dir and self.attachment_url:
            raise ValueError("PROVIBR_ATTACHMENT_URL takes PROVIBR_ATTACHMENT_DIR's place: set one")
        return self

    @property
    def source_variable(self) -> str:
        """The variable that leads to the source."""
        if self._source_name != MAIN:
            return source_variable(self._source_name)
        return "PROVIBR_SOURCE_URL" if self.source_url else "PROVIBR_DATABASE_URL"

    def for_database(self, name: str) -> Self:
        """The same settings, with that database as the source."""
        if name == MAIN:
            return self
        if name not in self.source_urls:
            raise SettingsError(
                f"The catalog has source {name}, but {source_variable(name)} is not set. "
                f"Set it to that database, or correct the name.{nearest(name, self.source_urls)}"
            )
        settings = self.model_copy(update={"source_url": self.source_urls[name]})
        settings._source_name = name
        return settings

    def require_fetch_secret(self) -> str:
        if not self.fetch_secret:
            raise SettingsError(
                "The catalog has a section with fetch, but PROVIBR_FETCH_SECRET is not set. Give "
                'the worker and the host the same one: echo "whsec_$(openssl rand -base64 32)"'
            )
        return self.fetch_secret

    @property
    def storage_keys(self) -> list[bytes]:
        """The first encrypts, and each decrypts."""
        return _decoded_keys(self.storage_key or "")

    @property
    def state_url(self) -> str:
        if not self.database_url:
            raise SettingsError(
                "PROVIBR_DATABASE_URL is not set. Set it to the database that keeps Provibr's "
                "state, such as postgresql://USER:PASSWORD@HOST/DATABASE."
            )
        return self.database_url

    @property
    def lease(self) -> timedelta:
        """How long a connected worker may be silent before its exports are taken from it."""
        return min(max(self.tick, self.min_lease), timedelta(minutes=1))

    @cached_property
    def export_path(self) -> Path:
        if self.export_dir:
            return self.export_dir
        fallback = default_export_dir()
        log.warning(
            "PROVIBR_EXPORT_DIR is not set, so exports go to %s. Set it to a directory that the "
            "worker and the web process share and that backups leave out.",
            fallback,
        )
        return fallback


def state_dir() -> Path:
    """Never the temporary directory: a restart would leave a ready export with no file."""
    return CHECKOUT / "var" if CHECKOUT else platformdirs.user_state_path("provibr")


def default_export_dir() -> Path:
    return state_dir() / "exports"


def variable(field: str) -> str:
    return PREFIX + field.upper()


def source_variable(name: str) -> str:
    return variable(f"source_url_{name}")


def _variable_at(place: tuple[int | str, ...]) -> str:
    if place[:1] == ("source_urls",):
        return f"{source_variable(str(place[1]))}: "
    return "".join(f"{variable(str(field))}: " for field in place[:1])


def load_settings(**overrides: Any) -> Settings:
    """The environment's settings. A keyword, such as `row_cap=100`, wins over its variable."""
    known = [variable(field) for field in Settings.model_fields if field != "source_urls"]
    given = {name: value for name, value in os.environ.items() if name.startswith(PREFIX)}
    urls: dict[str, str] = {}
    for name, value in (given | overrides).items():
        if other := _OTHER_SOURCE.fullmatch(name):
            urls[other[1].lower()] = (value or "").strip()
            overrides.pop(name, None)
        elif name in given and name not in known:
            log.warning("%s is not a setting and has no effect.%s", name, nearest(name, known, 0.8))
    if MAIN in urls:
        raise SettingsError("PROVIBR_SOURCE_URL_MAIN: the main source is PROVIBR_SOURCE_URL.")
    try:
        return Settings(source_urls={name: url for name, url in urls.items() if url}, **overrides)
    except ValidationError as error:
        problems = [
            f"{_variable_at(problem['loc'])}{problem['msg'].removeprefix('Value error, ')}."
            for problem in error.errors()
        ]
        raise SettingsError("\n".join(problems)) from None
