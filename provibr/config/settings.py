"""The PROVIBR_… environment variables. docs/reference/settings.md describes each."""

import logging
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

import platformdirs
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

from provibr.config import forms
from provibr.config.forms import (
    DatabaseUrl,
    HttpUrl,
    Place,
    SmtpUrl,
    WebhookSecret,
)
from provibr.config.quantities import Duration, Lifetime, Term, Timeout, Whole
from provibr.config.resources import CHECKOUT
from provibr.config.variables import PREFIX, refuse_near_misses, take_other_sources, variable
from provibr.errors import SettingsError, nearest
from provibr.formats.hosts import is_loopback

log = logging.getLogger(__name__)

# The name of the source that PROVIBR_SOURCE_URL leads to.
MAIN = "main"
MAX_VALUE_MB = 500
SET_PUBLIC_URL = (
    "Set PROVIBR_PUBLIC_URL to the address that browsers use, such as https://example.com/privacy."
)
Language = Literal["en", "de", "es", "fr", "it", "uk"]
LANGUAGES: tuple[str, ...] = get_args(Language)


def origin_of(url: str) -> str:
    """The address as a browser writes it in an Origin header."""
    parts = urlsplit(url)
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, frozen=True, hide_input_in_errors=True)

    database_url: DatabaseUrl | None = Field(None, repr=False)
    source_url: DatabaseUrl | None = Field(None, repr=False)
    # By name. `load_settings` gathers them, from one variable each.
    source_urls: Annotated[dict[str, DatabaseUrl], NoDecode] = Field({}, repr=False)
    catalog: Path = Path("catalog.toml")
    export_dir: Place | None = None
    store: Annotated[str, AfterValidator(forms.valid_store)] | None = None
    storage_key: Annotated[str, AfterValidator(forms.valid_storage_key)] | None = Field(
        None, repr=False
    )
    attachment_dir: Place | None = None
    attachment_url: Annotated[str, AfterValidator(forms.valid_bucket_url)] | None = None
    secret: Annotated[str, AfterValidator(forms.valid_secret)] | None = Field(None, repr=False)
    signing_key: Annotated[Place | SecretStr | None, BeforeValidator(forms.path_or_key)] = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    postgres_bin: DirectoryPath | None = None

    # Bounds what one click costs the source. A cut is an open check and offers the full copy.
    row_cap: Whole = Field(25_000, ge=1, le=2**62)
    # Jobs start at once. The tick only has to find a missed one before its requester gives up.
    tick: Annotated[Duration, AfterValidator(forms.valid_tick)] = timedelta(seconds=30)
    # The deployment's terms. The table `policy` keeps them, and has their defaults.
    link_ttl: Lifetime | None = None
    file_ttl: Term | None = None
    trail_ttl: Term | None = None
    daily_limit: Whole | None = Field(None, ge=1, le=1_000_000)
    max_attempts: Whole | None = Field(None, ge=1, le=100)
    csv: bool = True
    full_copy: Literal["requester", "support"] = "requester"

    concurrency: Whole = Field(4, ge=1, le=64)
    source_connections: Whole = Field(3, ge=1, le=32)
    max_value_mb: Whole = Field(MAX_VALUE_MB, ge=1, le=100_000)
    statement_timeout: Timeout = timedelta(minutes=5)
    lock_timeout: Timeout = timedelta(seconds=30)
    replica_wait: Timeout = timedelta(seconds=30)
    count_timeout: Timeout = timedelta(seconds=2)
    attempt_timeout: Timeout = timedelta(hours=2)
    retry_delay: Duration = timedelta(seconds=2)
    # Any shorter, and a machine that is merely busy would be taken for dead.
    min_lease: Annotated[Duration, Field(le=timedelta(seconds=5))] = timedelta(seconds=5)

    public_url: Annotated[HttpUrl, AfterValidator(forms.valid_base_url)] | None = None
    sign_in_url: HttpUrl | None = None
    sign_out_url: HttpUrl | None = None
    home_url: HttpUrl | None = None
    host_origin: Annotated[HttpUrl, AfterValidator(origin_of)] | None = None
    operations_view: str | None = None
    operations_url: DatabaseUrl | None = Field(None, repr=False)
    public_kinds: Annotated[list[str], NoDecode, BeforeValidator(forms.as_names)] = []
    proxies: Whole | None = Field(None, ge=0, le=10)
    metrics_token: Annotated[str, AfterValidator(forms.valid_secret)] | None = Field(
        None, repr=False
    )
    max_streams: Whole = Field(2_000, ge=1)

    name: str | None = None
    logo: FilePath | None = None
    colour: Annotated[str, AfterValidator(forms.valid_colour)] = "#1f5fbf"
    templates: DirectoryPath | None = None
    locale: Language = "en"

    smtp_url: Annotated[SmtpUrl | None, BeforeValidator(forms.or_off)] = Field(None, repr=False)
    mail_from: Annotated[str, AfterValidator(forms.valid_mail_address)] | None = None
    webhook_url: Annotated[HttpUrl | None, BeforeValidator(forms.or_off)] = Field(None, repr=False)
    webhook_secret: WebhookSecret | None = Field(None, repr=False)

    fetch_secret: WebhookSecret | None = Field(None, repr=False)
    fetch_timeout: Timeout = timedelta(minutes=5)
    fetch_max_mb: Whole = Field(1_000, ge=1, le=1_000_000)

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
        if self.public_kinds and self.proxies is None:
            raise ValueError(
                "PROVIBR_PUBLIC_KINDS needs PROVIBR_PROXIES, to tell clients apart: how many "
                "addresses your proxies append to X-Forwarded-For. That is 0 with no proxy, "
                "1 behind nginx or on Heroku, and 2 on Fly"
            )
        if self.metrics_token and self.metrics_token == self.secret:
            raise ValueError(
                "PROVIBR_METRICS_TOKEN is PROVIBR_SECRET, with which a scraper could sign anyone "
                "in: make another with: openssl rand -hex 32"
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
    def public_url_problem(self) -> str | None:
        """Web is on the host's site, so a proxy is known of even if it adds no header."""
        host = self.host_origin or self.sign_in_url
        if self.public_url or not host or is_loopback(urlsplit(host).hostname):
            return None
        return f"The host is at {origin_of(host)}, beyond this machine. {SET_PUBLIC_URL}"

    @property
    def storage_keys(self) -> list[bytes]:
        """The first encrypts, and each decrypts."""
        return forms.decoded_keys(self.storage_key or "")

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


def source_variable(name: str) -> str:
    return variable(f"source_url_{name}")


def _variable_at(place: tuple[int | str, ...]) -> str:
    if place[:1] == ("source_urls",):
        return f"{source_variable(str(place[1]))}: "
    return "".join(f"{variable(str(field))}: " for field in place[:1])


def load_settings(**overrides: Any) -> Settings:
    """The environment's settings. A keyword, such as `row_cap=100`, wins over its variable."""
    refuse_near_misses(Settings.model_fields.keys() - {"source_urls"})
    urls = take_other_sources(overrides)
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
