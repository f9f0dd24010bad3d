"""Why a requester does not have their file, and the reply that tells them."""

import asyncio
from contextlib import closing
from dataclasses import dataclass

from markupsafe import Markup

from provibr.db import Row
from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.store import StoreAway, Stores
from provibr.store.encryption import WrongKey
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.web.context import Context, has_right
from provibr.web.offers import Offers

_NO_SUCH_SUBJECT = ("unknown_kind", "unknown_subject", "bad_key")
_LINK_NEWS = ("prepared", "link_issued", "link_renewed", "link_revoked")
# These put an export back in the queue through no fault.
_NO_FAULT = ("handed_back", "proved_long")
_MAIL_TROUBLE = {"notice_failed": "mail_failed", "notice_delayed": "mail_delayed"}
_REMEDIES = {
    **dict.fromkeys(["sent", "broken", "expired", "restored", "hold_lifted"], "issue"),
    **dict.fromkeys(["file_deleted", "file_gone", "damaged", "failed", "review_expired"], "fresh"),
    "revoked": "hold",
    "stuck": "cancel",
}


@dataclass(frozen=True)
class Diagnosis:
    code: str
    # The act that mends it, if support has one.
    remedy: str | None
    # A later export of the same request, where this one can no longer help.
    newer: Row | None
    revoking: Row | None
    # What became of the mail about the newest link.
    mail: Row | None
    retry: Row | None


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


def _last(timeline: list[Row], *kinds: str) -> Row | None:
    return next((event for event in reversed(timeline) if event["kind"] in kinds), None)


def revoking(timeline: list[Row]) -> Row | None:
    """Unless a link was made since. It leaves a used link as it is, so only its event tells."""
    event = _last(timeline, *_LINK_NEWS)
    return event if event and event["kind"] == "link_revoked" else None


def _mail(timeline: list[Row]) -> Row | None:
    """Of the newest link. One that the requester took themselves is not mailed."""
    mails = [event for event in timeline if event["detail"].get("channel") != "webhook"]
    event = _last(mails, *_LINK_NEWS, *_MAIL_TROUBLE, "notice_sent", "notice_skipped")
    return event if event and event["kind"] not in _LINK_NEWS else None


def _retry(export: Row, timeline: list[Row]) -> Row | None:
    event = _last(timeline, "retried", "released") if export["state"] == "queued" else None
    is_fault = event and event["kind"] == "retried" and event["detail"]["code"] not in _NO_FAULT
    return event if is_fault else None


async def diagnose(
    context: Context, export: Row, timeline: list[Row], hold: Row | None
) -> Diagnosis:
    code = await _obstacle(context, export, timeline, hold)
    remedy, newer = _REMEDIES.get(code), None
    if remedy in ("issue", "fresh") or code in ("cancelled", "stopped"):
        newer = await context.row("newer_export", export["id"])
    evidence = revoking(timeline), _mail(timeline), _retry(export, timeline)
    return Diagnosis(code, None if newer else remedy, newer, *evidence)


async def _obstacle(context: Context, export: Row, timeline: list[Row], hold: Row | None) -> str:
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
        (policy,) = await context.rows("policy")
        return _of_unfinished(export, timeline, policy["why_none_starts"])
    if export["state"] != "ready":
        return str(export["state"])
    if export["file"] != "present":
        return "damaged" if export["file"] == "damaged" else "file_deleted"
    return _of_link(export, timeline, await file_trouble(context, export))


def _of_unfinished(export: Row, timeline: list[Row], why_none_starts: str | None) -> str:
    if why_none_starts == "no_worker":
        return why_none_starts
    if export["state"] != "queued":
        return "stuck" if export["is_stuck"] else "in_progress"
    if why_none_starts:
        return why_none_starts
    if _retry(export, timeline):
        return "retrying"
    return "stuck_in_queue" if export["is_stuck"] else "queued"


def _of_link(export: Row, timeline: list[Row], file_trouble: str | None) -> str:
    if revoking(timeline):
        return "revoked"
    if file_trouble:
        return file_trouble
    if export["is_ended_by_copy"]:
        return "restored"
    if export["link"] == "revoked" and _last(timeline, "hold_lifted"):
        return "hold_lifted"
    if export["link"] != "live":
        return "may_renew" if export["may_renew"] else str(export["link"])
    if export["last_refusal"] in ("someone_else", "replaced"):
        return str(export["last_refusal"])
    if export["requester_subjects"] is None:
        return "never_signed_in"
    mail = _mail(timeline)
    return _MAIL_TROUBLE.get(mail["kind"], "live") if mail else "live"


async def reply(context: Context, export: Row, found: Diagnosis, language: str, site: str) -> str:
    """It names only a button that the requester's own page shows now."""
    sub, subject = export["requester"], f"{export['kind']}:{export['subject_id']}"
    allowance = (await Offers.load(context, [sub])).for_subject(sub, subject)
    values: dict[str, object] = {"diagnosis": found.code, "export": export, "allowance": allowance}
    values["newer"] = found.newer and found.newer["outcome"]
    is_guest = (export["requester"] or "").startswith(REQUESTER_PREFIX)
    values["ask_url"] = f"{site}/ask" if is_guest else ""
    return Markup(context.renderer.render("trail/reply.html", language, **values)).striptags()
