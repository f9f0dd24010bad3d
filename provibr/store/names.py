"""The names under which archives are stored."""

import errno
import hashlib
import re
from uuid import UUID, uuid4

# Its content tells a store from another of the same location, such as an empty mount point.
MARKER = ".provibr-marker"

_NAME = re.compile(r"(?P<export>[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}).*\.(zip|dossier)")


def file_name(export_id: UUID, attempt: int) -> str:
    """Each attempt has its own, so a worker that was given up on overwrites nothing."""
    return f"{export_id}-{attempt}.zip"


def dossier_name(export_id: UUID, attempt: int) -> str:
    """What a reviewer sees of a held archive."""
    return f"{export_id}-{attempt}.dossier"


def export_of(name: str) -> UUID | None:
    match = _NAME.fullmatch(name)
    return UUID(match["export"]) if match else None


def new_marker(deployment: UUID) -> UUID:
    """It shows whose store it is, even to a database that has no record of that store."""
    return UUID(bytes=_sign_of(deployment) + uuid4().bytes[8:])


def is_marker_of(deployment: UUID, marker: UUID) -> bool:
    return marker.bytes.startswith(_sign_of(deployment))


def _sign_of(deployment: UUID) -> bytes:
    return hashlib.sha256(b"marker" + deployment.bytes).digest()[:8]


def id_in(label: bytes) -> UUID:
    """The content of MARKER."""
    try:
        return UUID(label.decode("ascii").strip())
    except ValueError:
        raise OSError(errno.EIO, f"{MARKER} is damaged") from None
