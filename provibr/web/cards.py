"""What a requester's pages say of an export, and the one thing that they offer to do with it."""

from dataclasses import dataclass
from typing import Literal

from provibr.db import Row

# `retry` gets the same file again, `again` asks for a fresh one, and `newer` leads to a later one.
Action = Literal["cancel", "download", "retry", "again", "newer"]

_SPENT = ("started", "sent", "broken")
# An attempt that ended for one of these met no trouble.
_UNTROUBLED = (None, "handed_back", "proved_long")
# What the card can say that it waits for.
_WAITS = ("source_changing", "source_indexing", "source_crowded")


@dataclass(frozen=True)
class Card:
    """templates/drawer/cards.html has each `state`'s badge, and the sentence for `says`."""

    state: str
    says: str
    action: Action | None
    # Why it offers no fresh copy, where that would be the thing to do.
    obstacle: Literal["on_hold", "daily_limit"] | None = None

    @property
    def awaits_them(self) -> bool:
        return self.action in ("cancel", "download", "retry") and self.state != "sent"


def card_of(export: Row) -> Card:
    """Takes a row of the view `drawer`, with what `Offers.for_export` adds."""
    if not export["ended_at"]:
        return _unfinished(export)
    state, says = _outcome(export)
    if says == "ready":
        return Card(state, says, "download")
    if export["file"] == "present" and export["allowance"]:
        if export["retry_path"] or export["may_renew"]:
            return Card(state, says, "retry")
        if state == "started":
            return Card(state, says, None)
    if export["newer_id"]:
        return Card(state, says, "newer")
    if not (allowance := export["allowance"]) or says == "no_account":
        return Card(state, says, None)
    if allowance["on_hold"] or allowance["lifts_at"]:
        return Card(state, says, None, "on_hold" if allowance["on_hold"] else "daily_limit")
    return Card(state, says, "again" if export["may_ask"] else None)


def _unfinished(export: Row) -> Card:
    state, obstacle = export["state"], export["why_none_starts"]
    cannot_start = obstacle == "catalog_invalid" or export["retried_because"] not in _UNTROUBLED
    if (state == "queued" and cannot_start) or (state != "in_review" and obstacle == "no_worker"):
        cause = export["retried_because"]
        return Card("delayed", cause if cause in _WAITS and not obstacle else "delayed", "cancel")
    return Card(state, state, "cancel")


def _outcome(export: Row) -> tuple[str, str]:
    link, code = export["link"], (export["reason"] or {}).get("code")
    if export["state"] == "failed":
        is_unknown = code in ("unknown_kind", "unknown_subject", "bad_key")
        return "failed", "no_account" if is_unknown else "failed"
    if export["state"] == "cancelled":
        return "cancelled", "stopped" if code == "cancelled_by_support" else "cancelled"
    over = "sent" if export["delivered_at"] else "closed"
    if export["file"] != "present":
        return over, export["file"]
    if link == "live":
        return ("ready", "ready") if export["download_path"] else (over, "no_right")
    if link in _SPENT:
        # To another browser, that the link was used is the news.
        return link, link if export["retry_path"] or link == "broken" else "spent"
    if link == "revoked" and export["was_held"] and not export["is_ended_by_copy"]:
        return over, "held"
    return over, link
