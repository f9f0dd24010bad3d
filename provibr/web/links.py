"""The addresses of an export and of its download."""

import base64
from uuid import UUID

from provibr.db import Row
from provibr.web.context import Context, Person

ID = r"{id:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}}"


def token(context: Context, link_id: UUID) -> str:
    return base64.urlsafe_b64encode(context.mac("link", link_id.bytes)).decode().rstrip("=")


def download_path(context: Context, person: Person, export: Row) -> str | None:
    """Where the file can be had now, if it can."""
    is_there = export["link"] == "live" and export["file"] in ("present", "damaged")
    if is_there and person.may_export(export["kind"], export["subject_id"]):
        return f"/exports/{export['id']}/download/{token(context, export['link_id'])}"
    return None
