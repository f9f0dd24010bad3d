"""The names under which archives are stored."""

import errno
import re
from uuid import UUID

# Its content tells a store from another of the same location, such as an empty mount point.
MARKER = ".provibr-marker"
# Its content is the id of the deployment that the store belongs to.
OWNER = ".provibr-owner"

_NAME = re.compile(r"(?P<export>[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}).*\.zip")


def file_name(export_id: UUID, attempt: int) -> str:
    """Each attempt has its own, so a worker that was given up on overwrites nothing."""
    return f"{export_id}-{attempt}.zip"


def export_of(name: str) -> UUID | None:
    match = _NAME.fullmatch(name)
    return UUID(match["export"]) if match else None


def id_in(label: bytes) -> UUID:
    """The content of MARKER or OWNER."""
    try:
        return UUID(label.decode("ascii").strip())
    except ValueError:
        raise OSError(errno.EIO, f"{MARKER} or {OWNER} is damaged") from None
