"""The names of the environment's variables, and those that only look like them."""

import logging
import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from provibr.errors import SettingsError

log = logging.getLogger(__name__)

PREFIX = "PROVIBR_"
_OTHER_SOURCE = re.compile(r"(?:PROVIBR_)?SOURCE_URL_([A-Z][A-Z0-9_]*)", re.IGNORECASE)
# Kubernetes gives every pod these for a Service named provibr, or provibr-anything.
_OF_A_SERVICE = re.compile(
    r"\w+_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_\w+)?)=.*"
    r"|\w+_PORT=(tcp|udp|sctp)://.*"
)


def variable(field: str) -> str:
    return PREFIX + field.upper()


def take_other_sources(overrides: dict[str, Any]) -> dict[str, str]:
    """The address of each further source, by its name. It removes theirs from `overrides`."""
    given = {name: url for name, url in os.environ.items() if name.upper().startswith(PREFIX)}
    urls = {}
    for name, url in (given | overrides).items():
        if other := _OTHER_SOURCE.fullmatch(name):
            urls[other[1].lower()] = (url or "").strip()
            overrides.pop(name, None)
    return urls


def refuse_near_misses(fields: Collection[str]) -> None:
    """A misspelt name would leave its setting, such as encryption, off."""
    known, problems = set(map(variable, fields)), []
    for name, value in os.environ.items():
        is_setting = name.upper() in known or _OTHER_SOURCE.fullmatch(name)
        if is_setting or not value.strip() or _OF_A_SERVICE.fullmatch(f"{name}={value}"):
            continue
        start, _, rest = re.sub(r"[^a-z0-9]", "_", name.lower()).strip("_").partition("_")
        # One slip of the hand passes. PROVIDER_, which an application may well use, does not.
        if not get_close_matches(start, ["provibr"], cutoff=0.85):
            continue
        if meant := _meant(rest, fields):
            problems.append(
                f"{name} is not a setting. Did you mean {variable(meant)}? Rename it, or unset it."
            )
        elif name.startswith(PREFIX):
            log.warning("%s is not a setting and has no effect.", name)
    if problems:
        raise SettingsError("\n".join(problems))


def _meant(typed: str, fields: Collection[str]) -> str | None:
    if "crypt" in typed:
        return "storage_key"
    # Taken for `database_url`, it would put Provibr's schema into the source.
    if re.fullmatch(r"source_(database|db)(_url)?", typed):
        return "source_url"
    shuffled = [field for field in fields if sorted(field) == sorted(typed)]
    return next(iter(shuffled or get_close_matches(typed, fields, cutoff=0.75)), None)
