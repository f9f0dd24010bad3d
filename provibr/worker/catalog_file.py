"""The catalog as exports may use it: valid, and no longer being written."""

import time
from contextlib import suppress
from pathlib import Path

from provibr.catalog.load import load_catalog
from provibr.catalog.model import Catalog
from provibr.errors import CatalogError

# A file that is cut off in mid-write can be valid, and lack the line that hides a secret.
_SECONDS_TO_SETTLE = 5
# A writer can stall for longer. But the end may also have been deleted on purpose.
_SECONDS_TO_SETTLE_WITHOUT_ITS_END = 300

# For each file, the latest text that did not look cut off.
_whole: dict[Path, str] = {}


class CatalogChanging(CatalogError):
    def __init__(self, path: Path, seconds: int) -> None:
        problem = f"has changed in the last {seconds} seconds, and may not be whole yet."
        super().__init__(str(path), [problem])


def settled_catalog(path: Path) -> Catalog:
    """Read for each export, so that a column is left out from the moment that it is omitted."""
    catalog = load_catalog(path)
    is_cut = _has_lost_its_end(catalog.text, _whole.get(path, ""))
    seconds = _SECONDS_TO_SETTLE_WITHOUT_ITS_END if is_cut else _SECONDS_TO_SETTLE
    is_settled = False
    # Asked after the reading, so that no write can come between the two unseen.
    with suppress(OSError):
        is_settled = abs(time.time() - path.stat().st_mtime) >= seconds
    if is_settled or not is_cut:
        _whole[path] = catalog.text
    if not is_settled:
        raise CatalogChanging(path, seconds)
    return catalog


def _has_lost_its_end(text: str, before: str) -> bool:
    """Only the last entry is compared, since the save may also change those before it."""
    last_entry = text[text.rfind("\n[") + 1 :].rstrip()
    return last_entry in before and not before.rstrip().endswith(last_entry)
