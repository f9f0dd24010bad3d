"""The catalog on disk, which a worker may read and a person may edit at any moment."""

import codecs
import shutil
import tempfile
from pathlib import Path

from provibr.catalog.load import read_catalog_text
from provibr.errors import ProvibrError


def save(path: Path, old: str | None, new: str) -> None:
    """Replaces the file in one step, unless it no longer holds `old`. Its line ends are kept."""
    path = path.resolve()
    if (read_catalog_text(path) if path.exists() else None) != old:
        raise ProvibrError(f"{path} was changed meanwhile, and is left as it is. Run this again.")
    before = path.read_bytes() if old else b""
    encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".provibr-") as folder:
            written = Path(folder, path.name)
            written.write_text(new, encoding, newline="\r\n" if b"\r\n" in before else "\n")
            if old is not None:
                shutil.copymode(path, written)
            written.replace(path)
    except OSError as error:
        raise ProvibrError(f"Cannot write {path}: {error.strerror}. Nothing was changed.") from None
