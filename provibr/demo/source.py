"""`provibr demo --source`: the user's own database and catalog in place of the sample's."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from provibr.catalog.load import load_catalog
from provibr.catalog.model import Catalog
from provibr.config.settings import Settings, load_settings
from provibr.db import connect_bare
from provibr.demo.people import Person
from provibr.errors import ProvibrError
from provibr.source.connecting import connect_source
from provibr.source.sources import require_addresses
from provibr.source.subject import find_subject


@dataclass(frozen=True)
class Source:
    url: str
    catalog_path: Path
    catalog: Catalog
    attachment_dir: Path | None
    other_sources: dict[str, object]

    @classmethod
    def checked(cls, url: str, catalog_path: Path, attachment_dir: Path | None) -> Self:
        """Finds a wrong address or a broken catalog before anything is started."""
        if not catalog_path.exists():
            raise ProvibrError(
                f"--catalog: {catalog_path} does not exist. "
                "Name your catalog, or start one with `provibr draft KIND=TABLE`."
            )
        catalog = load_catalog(catalog_path)
        if attachment_dir and not attachment_dir.is_dir():
            raise ProvibrError(f"--attachments: {attachment_dir} is not a folder. Correct it.")
        if catalog.has_attachments and not attachment_dir:
            raise ProvibrError(
                "The catalog names attachments. Add --attachments DIR, the folder they are in."
            )
        try:
            conninfo_to_dict(url)
        except ProgrammingError:
            raise ProvibrError(
                "--source: write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
            ) from None
        connect_bare(url, "--source").close()
        return cls(url, catalog_path, catalog, attachment_dir, _other_sources(catalog))

    @property
    def worker_settings(self) -> dict[str, object]:
        attachments = {"attachment_dir": self.attachment_dir} if self.attachment_dir else {}
        return {
            "source_url": self.url,
            "catalog": self.catalog_path,
            **attachments,
            **self.other_sources,
        }

    def requester(self, kind: str, key: str) -> Person:
        """Someone who may export this one subject, which has to exist."""
        if not key:
            raise ProvibrError("Enter the subject's key, such as 1.")
        # Built without reading the environment, whose settings are not the demo's.
        settings = Settings.model_construct(source_url=self.url)
        with connect_source(settings) as connection:
            found = find_subject(connection, self.catalog, kind, key)
        subject = f"{kind}:{found.key.value}"
        name = found.label or f"{kind} {found.key.value}"
        # One address each, or all would read the same mail. A key may be any text.
        address = f"requester-{sha256(subject.encode()).hexdigest()[:12]}@demo.example"
        return Person(subject, name, address, subjects=(subject,))


def _other_sources(catalog: Catalog) -> dict[str, object]:
    """Their settings have no flag, so they alone are taken from the environment."""
    if not (catalog.other_databases or catalog.fetched):
        return {}
    require_addresses(settings := load_settings(), catalog)
    urls = {f"source_url_{name}": settings.source_urls[name] for name in catalog.other_databases}
    return {**urls, "fetch_secret": settings.fetch_secret or ""}
