"""Variables that look like settings and are none."""

import logging
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

log = logging.getLogger(__name__)

PREFIX = "PROVIBR_"
# Kubernetes gives every pod these for a Service named provibr, or provibr-anything.
_OF_A_SERVICE = re.compile(
    r"\w+_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_\w+)?)=.*"
    r"|\w+_PORT=(tcp|udp|sctp)://.*"
)


def variable(field: str) -> str:
    return PREFIX + field.upper()


def near_misses(unknown: Mapping[str, str], fields: Collection[str]) -> list[str]:
    """A sentence for each variable that was surely meant as one of these settings."""
    problems = []
    for name, value in unknown.items():
        if not value.strip() or _OF_A_SERVICE.fullmatch(f"{name}={value}"):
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
    return problems


def _meant(typed: str, fields: Collection[str]) -> str | None:
    shuffled = [field for field in fields if sorted(field) == sorted(typed)]
    return next(iter(shuffled or get_close_matches(typed, fields, cutoff=0.75)), None)
