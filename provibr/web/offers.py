"""What a person can ask for now, so that no page shows a button that would be refused."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from aiohttp import web

from provibr.db import Row, query
from provibr.web import urls
from provibr.web.cards import card_of
from provibr.web.context import CONTEXT, PERSON, Context, Person

_UNUSED = {"used": 0, "lifts_at": None, "in_progress": False}


def may_read(person: Person, export: Row) -> bool:
    """The receipt and the subject's name: with the right to it, or for what they were given."""
    return bool(export["delivered_at"]) or person.may_export(export["kind"], export["subject_id"])


def is_only_of_kind(person: Person, kind: str) -> bool:
    return sum(subject.startswith(f"{kind}:") for subject in person.subjects) == 1


@dataclass(frozen=True)
class Offers:
    context: Context
    policy: Row
    daily_limit: int
    allowances: dict[tuple[str, str], Row]
    on_hold: set[str]

    @classmethod
    async def load(cls, context: Context, subs: Collection[str]) -> Self:
        (policy,) = await context.rows("policy")
        limit = context.settings.daily_limit or policy["daily_limit"]
        values = {"people": list(subs), "limit": limit}
        rows = await context.fetch(query("allowances"), values)
        on_hold = {row["sub"] for row in await context.rows("on_hold", list(subs))}
        allowances = {(row["requester"], row["subject"]): row for row in rows}
        return cls(context, policy, limit, allowances, on_hold)

    def for_subject(self, sub: str, subject: str) -> Row:
        row = self.allowances.get((sub, subject), _UNUSED)
        return {name: row[name] for name in _UNUSED} | {"on_hold": sub in self.on_hold}

    def for_export(self, person: Person, browser: bytes, export: Row) -> Row:
        """The export as this person may see it in this browser, with its card."""
        subject = f"{export['kind']}:{export['subject_id']}"
        allowance = self.for_subject(person.sub, subject)
        has_right = person.may_export(export["kind"], export["subject_id"])
        is_free = has_right and not (allowance["in_progress"] or allowance["on_hold"])
        export = export | {
            "allowance": allowance if has_right else None,
            "may_ask": is_free and not allowance["lifts_at"],
            "may_ask_full": is_free and (export["full_copy_is_owed"] or not allowance["lifts_at"]),
            "download_path": urls.download_path(self.context, person, export),
            "retry_path": urls.transfer_path(self.context, person, browser, export),
            # An export learns its subject's name only once it is built.
            "subject_label": export["subject_label"] or person.labels.get(subject),
            "is_only_of_kind": has_right and is_only_of_kind(person, export["kind"]),
            "contact": export["contact"] or self.policy["contact"],
            "why_none_starts": self.policy["why_none_starts"],
        }
        if not may_read(person, export):
            export |= {"subject_label": None, "sha256": None, "open_checks": []}
        return export | {"card": card_of(export)}


async def with_offers(request: web.Request, export: Row) -> Row:
    person = request[PERSON]
    offers = await Offers.load(request.app[CONTEXT], [person.sub])
    return offers.for_export(person, urls.browser(request), export)
