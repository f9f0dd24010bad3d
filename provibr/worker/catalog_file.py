"""The catalog as exports may use it: valid, and no longer being written."""

import time
from contextlib import suppress
from pathlib import Path

from provibr.catalog.load import load_catalog
from provibr.catalog.model import Catalog
from provibr.errors import CatalogError

# A file that is cut off in mid-write can be valid, and lack the line that hides a secret.
_SECONDS_TO_SETTLE = 5


class CatalogChanging(CatalogError):
    def __init__(self, path: Path) -> None:
        problem = f"has changed in the last {_SECONDS_TO_SETTLE} seconds, and may not be whole yet."
        super().__init__(str(path), [problem])


def settled_catalog(path: Path) -> Catalog:
    """Read for each export, so that a column is left out from the moment that it is omitted."""
    catalog = load_catalog(path)
    # Asked after the reading, so that no write can come between the two unseen.
    with suppress(OSError):
        if abs(time.time() - path.stat().st_mtime) >= _SECONDS_TO_SETTLE:
            return catalog
    raise CatalogChanging(path)
