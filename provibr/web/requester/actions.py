"""What a requester can do with an export, whether from a page or through the API."""

from uuid import UUID

from aiohttp import web

from provibr.db import Row
from provibr.state import requests
from provibr.web.context import CONTEXT, Context, Person
from provibr.web.pages import Problem, not_found


async def owned(request: web.Request, person: Person) -> Row:
    """The route's export. Someone else's looks exactly like one that does not exist."""
    export = await request.app[CONTEXT].row("own_export", request.match_info["id"], person.sub)
    if not export:
        raise not_found()
    return export


def require_right(person: Person, kind: str, subject_id: str) -> None:
    if not person.may_export(kind, subject_id):
        raise Problem(403, "no_right")


async def ask(
    context: Context,
    person: Person,
    kind: str,
    subject_id: str,
    *,
    full: bool = False,
    full_copy_of: UUID | None = None,
) -> UUID:
    require_right(person, kind, subject_id)
    if full and context.settings.full_copy == "support":
        raise Problem(403, "full_copy_reserved")
    with requests.refusals():
        export_id: UUID = await context.call(
            "request_in_person",
            kind=kind,
            id=subject_id,
            requester=person.sub,
            full_copy=full,
            daily_limit=context.settings.daily_limit,
            full_copy_of=full_copy_of,
            name=person.name,
            email=person.email,
            locale=person.locale,
            tenant=person.tenant,
        )
    return export_id


async def _cancel(context: Context, person: Person, export: Row) -> UUID | None:
    done = await context.call("cancel_export", export=export["id"])
    return export["id"] if done or export["state"] == "cancelled" else None


async def _delete(context: Context, person: Person, export: Row) -> UUID | None:
    await context.call("ask_deletion", export=export["id"])
    return export["id"] if export["state"] == "ready" else None


async def _new_link(context: Context, person: Person, export: Row) -> UUID | None:
    require_right(person, export["kind"], export["subject_id"])
    return export["id"] if await context.call("renew_link", export=export["id"]) else None


async def _full_copy(context: Context, person: Person, export: Row) -> UUID | None:
    if not export["is_cut"]:
        return None
    subject = export["kind"], export["subject_id"]
    return await ask(context, person, *subject, full=True, full_copy_of=export["id"])


async def _again(context: Context, person: Person, export: Row) -> UUID | None:
    full = export["is_full"] and context.settings.full_copy == "requester"
    return await ask(context, person, export["kind"], export["subject_id"], full=full)


_ACTIONS = {
    "cancel": _cancel,
    "delete": _delete,
    "new-link": _new_link,
    "full-copy": _full_copy,
    "again": _again,
}
ACTION = "{action:" + "|".join(_ACTIONS) + "}"


async def act(request: web.Request, person: Person) -> UUID:
    """Does the route's action, and returns the export that it changed or made."""
    action = _ACTIONS[request.match_info["action"]]
    result = await action(request.app[CONTEXT], person, await owned(request, person))
    if not result:
        raise Problem(409, "not_now")
    return result
