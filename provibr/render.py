"""Templates in the reader's language: pages, mail and the archive's README."""

import io
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache, partial
from gettext import GNUTranslations, NullTranslations
from types import CodeType
from typing import Any

import jinja2
from babel import Locale
from babel.dates import format_date
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from babel.units import format_unit
from jinja2.bccache import Bucket
from jinja2.nodes import EvalContext
from markupsafe import Markup

from provibr.config.resources import TEMPLATES
from provibr.config.settings import LANGUAGES, Settings

_SIZE_UNITS = ("byte", "kilobyte", "megabyte", "gigabyte", "terabyte")
# Babel is slow, and an archive's pages repeat a few days and numbers.
_REMEMBERED = 256


def choose_language(*wishes: str | None, default: str) -> str:
    """The first wish that we speak. Each is a tag such as it, fr-CH or uk_UA."""
    spoken = (wish.strip().lower().replace("_", "-").split("-")[0] for wish in wishes if wish)
    return next((language for language in spoken if language in LANGUAGES), default)


def accepted_languages(headers: Mapping[str, str]) -> list[str]:
    return [part.split(";")[0] for part in headers.get("Accept-Language", "").split(",")]


def localise(text: str | dict[str, str] | None, language: str) -> str | None:
    """A catalog's text in this language, else in English, else in one that it has."""
    if isinstance(text, dict):
        return text.get(language) or text.get("en") or text[min(text)]
    return text


@cache
def _translations(language: str) -> NullTranslations:
    if language == "en":
        return NullTranslations()
    compiled = io.BytesIO()
    with (TEMPLATES / "translations" / f"{language}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)


def in_every_language(message: str) -> dict[str, str]:
    """As a catalog's text, for what is stored now and read later in any language."""
    return {language: _translations(language).gettext(message) for language in LANGUAGES}


@lru_cache(_REMEMBERED)
def _day(value: date | str, locale: Locale) -> str:
    return format_date(
        date.fromisoformat(value) if isinstance(value, str) else value, locale=locale
    )


def _moment(context: EvalContext, value: datetime | str, locale: Locale) -> str:
    """In UTC. On a page, times.js rewrites it in the reader's time zone."""
    instant = (datetime.fromisoformat(value) if isinstance(value, str) else value).astimezone(UTC)
    text = f"{_day(instant.date(), locale)}, {instant:%H:%M}\N{NO-BREAK SPACE}UTC"
    if not context.autoescape:
        return text
    return Markup('<time datetime="{}">{}</time>').format(instant.isoformat("T", "seconds"), text)


def _next_minute(value: datetime) -> datetime:
    """For a time from which something is allowed: rounded down, it would be too early."""
    return (value + timedelta(seconds=59)).replace(second=0, microsecond=0)


def _size(size: int, locale: Locale) -> str:
    # Rounded first, or 999,999 bytes would read "1,000 kB".
    digits = len(str(round(size, 4 - len(str(size)))))
    power = min((digits - 1) // 3, len(_SIZE_UNITS) - 1)
    return format_unit(
        size / 1000**power if power else size,
        f"digital-{_SIZE_UNITS[power]}",
        length="short" if power else "long",
        format="#,##0.#",
        locale=locale,
    )


def legible_on(colour: str) -> str:
    """Black or white, whichever has the higher WCAG contrast. That is always above 4.5."""
    channels = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return "#000" if (luminance + 0.05) / 0.05 > 1.05 / (luminance + 0.05) else "#fff"


class _Compiled(jinja2.BytecodeCache):
    """Each language has its own environment, and would compile every template again."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _Compiled()


class Renderer:
    def __init__(self, settings: Settings, **shared: Any) -> None:
        # An override can extend the template that it replaces as "provibr/<name>".
        built_in = jinja2.FileSystemLoader(TEMPLATES)
        overrides = [jinja2.FileSystemLoader(settings.templates)] if settings.templates else []
        self._loader = jinja2.ChoiceLoader(
            [*overrides, built_in, jinja2.PrefixLoader({"provibr": built_in})]
        )
        self._shared = {"host_name": settings.name, "colour": settings.colour, **shared}
        self._environment = cache(self._make_environment)

    def render(self, template: str, language: str, /, **values: Any) -> str:
        return self._environment(language).get_template(template).render(values)

    def _make_environment(self, language: str) -> jinja2.Environment:
        environment = jinja2.Environment(
            loader=self._loader,
            autoescape=jinja2.select_autoescape(),
            extensions=["jinja2.ext.i18n"],
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=_COMPILED,
        )
        environment.install_gettext_translations(  # type: ignore[attr-defined]
            _translations(language), newstyle=True
        )
        # British English writes the day first, like the other languages.
        locale = Locale.parse("en_GB" if language == "en" else language)
        environment.globals.update(self._shared, language=language)
        environment.filters.update(
            text=partial(localise, language=language),
            day=partial(_day, locale=locale),
            moment=jinja2.pass_eval_context(partial(_moment, locale=locale)),
            legible_on=legible_on,
            next_minute=_next_minute,
            size=partial(_size, locale=locale),
            number=lru_cache(_REMEMBERED, typed=True)(partial(format_decimal, locale=locale)),
        )
        return environment
