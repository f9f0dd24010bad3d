"""The settings of fetched sections. It calls no handler, as that takes a subject."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.doctor.observation import Observation
from provibr.formats.hosts import is_loopback


def fetching(settings: Settings, catalog: Catalog) -> Iterator[Observation]:
    settings.require_fetch_secret()
    for name, section in catalog.fetched.items():
        url = urlsplit(section.fetch)
        if url.scheme == "http" and not is_loopback(url.hostname):
            message = (
                f"section.{name} is fetched over http, so its rows cross the network in clear. "
                "Use https, unless that network is private."
            )
            yield Observation("warning", "fetch", message)
    message = "PROVIBR_FETCH_SECRET is set. `provibr preview KIND ID` tries the handlers."
    yield Observation("ok", "fetch", message)
