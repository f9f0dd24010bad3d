"""Why a requester does not have their file, and the reply that tells them."""

import asyncio
from contextlib import closing

from markupsafe import Markup

from provibr.db import Row
from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.store import StoreAway, Stores
from provibr.store.encryption import WrongKey
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.web.context import Context, has_right
from provibr.web.offers import Offers

_NO_SUCH_SUBJECT = ("unknown_kind", "unknown_subject", "bad_key")


def _look_at(stores: Stores, file: Row) -> str | None:
    try:
        with closing(Archive(stores, file)) as archive:
            archive.check()
    except StoreAway as away:
        return away.why
    except (WrongKey, Unreadable):
        return "unreadable_file"
    except Damaged:
        return "file_gone"
    return None


async def file_trouble(context: Context, export: Row) -> str | None:
    """What a download would run into now. It changes nothing."""
    file = await context.row("downloads", export["id"]) if export["file"] == "present" else None
    return await asyncio.to_thread(_look_at, context.stores, file) if file else None


async def diagnose(context: Context, export: Row, timeline: list[Row], hold: Row | None) -> str:
    """The one thing that stands between the requester and their file."""
    subjects = export["requester_subjects"]
    if export["forgotten_at"]:
        return "forgotten"
    if hold:
        return "on_hold"
    if any(event["kind"] == "stopped" for event in timeline) or (
        export["reason"] and export["reason"]["code"] == "cancelled_by_support"
    ):
        return "stopped"
    if export["state"] == "failed" and export["reason"]["code"] in _NO_SUCH_SUBJECT:
        return "no_such_subject"
    if subjects is not None and not has_right(subjects, export["kind"], export["subject_id"]):
        return "no_right"
    if export["has_review_expired"]:
        return "review_expired"
    if export["state"] == "in_review":
        return "in_review"
    if not export["ended_at"]:
        return "in_progress" if await context.rows("live_workers") else "no_worker"
    if export["state"] != "ready":
        return str(export["state"])
    if export["file"] != "present":
        return "damaged" if export["file"] == "damaged" else "file_deleted"
    if export["is_ended_by_copy"]:
        return "restored"
    if trouble := await file_trouble(context, export):
        return trouble
    if export["link"] != "live":
        return "may_renew" if export["may_renew"] else str(export["link"])
    if subjects is None:
        return "never_signed_in"
    refusal = export["last_refusal"]
    return refusal if refusal in ("someone_else", "replaced") else "live"


async def reply(context: Context, export: Row, diagnosis: str, language: str, site: str) -> str:
    """It names only a button that the requester's own page shows now."""
    sub, subject = export["requester"], f"{export['kind']}:{export['subject_id']}"
    allowance = (await Offers.load(context, [sub])).for_subject(sub, subject)
    values = {"diagnosis": diagnosis, "export": export, "allowance": allowance}
    is_guest = (export["requester"] or "").startswith(REQUESTER_PREFIX)
    values["ask_url"] = f"{site}/ask" if is_guest else ""
    return Markup(context.renderer.render("trail/reply.html", language, **values)).striptags()
