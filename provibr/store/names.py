"""The names under which archives are stored."""

import re
from uuid import UUID

_NAME = re.compile(r"(?P<export>[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}).*\.zip")


def file_name(export_id: UUID, attempt: int) -> str:
    """Each attempt has its own, so a worker that was given up on overwrites nothing."""
    return f"{export_id}-{attempt}.zip"


def export_of(name: str) -> UUID | None:
    match = _NAME.fullmatch(name)
    return UUID(match["export"]) if match else None
