"""`provibr request --output`: the operator's copy of an archive."""

import getpass
import hashlib
import os
import tempfile
from contextlib import closing
from pathlib import Path

from provibr.config.settings import Settings
from provibr.db import Row, call, connect_state
from provibr.errors import ProvibrError
from provibr.store import Stores
from provibr.store.reading import Archive, Damaged


def plain_file(export: Row) -> Path | None:
    """The archive's own path, if it lies in a directory unencrypted."""
    if not export["file_name"] or export["wrapped_key"] or export["file_deleted_at"]:
        return None
    return Path(export["location"], export["file_name"])


def require_writable(output: Path) -> None:
    """Checked first, so that a typing error costs no export."""
    if str(output) == "-" or (output.exists() and not output.is_file()):
        raise ProvibrError(f"--output: {output} is not a regular file. Name one.")
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK | os.X_OK)):
        raise ProvibrError(f"--output: cannot write in {output.parent}. Name another folder.")


def save(settings: Settings, export: Row, output: Path) -> Path:
    """The file appears only whole, for its owner alone, and after the trail has recorded it."""
    # Without a store named, the export's own is meant, and no warning about a default is due.
    if not (settings.store or settings.export_dir):
        settings = settings.model_copy(update={"store": export["location"]})
    try:
        with Stores(settings) as stores, closing(Archive(stores, export)) as archive:
            with connect_state(settings) as state:
                if not call(state, "record_copy", export=export["id"], actor=_user()):
                    raise ProvibrError(f"The file of export {export['id']} is gone. Ask again.")
            _write(archive, export["sha256"], output)
    except Damaged as damage:
        raise ProvibrError(
            f"The file of export {export['id']} is {damage.why}. Check the store, and ask again."
        ) from None
    except OSError as error:
        raise ProvibrError(
            f"--output: cannot write {output} ({error.strerror}). Name another place."
        ) from None
    return output.absolute()


def _write(archive: Archive, expected: str, output: Path) -> None:
    descriptor, draft = tempfile.mkstemp(dir=output.parent, prefix=".provibr-", suffix=".part")
    try:
        sha256 = hashlib.sha256()
        with os.fdopen(descriptor, "wb") as file:
            for chunk in archive.chunks():
                file.write(chunk)
                sha256.update(chunk)
        if sha256.hexdigest() != expected:
            raise Damaged
        Path(draft).replace(output)
    finally:
        Path(draft).unlink(missing_ok=True)


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container's user often has no name.
        return f"uid {os.getuid()}"
