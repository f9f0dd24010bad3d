"""What a drawer shows: a projection of a person's exports."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from aiohttp import web

from provibr.db import Row
from provibr.web import urls
from provibr.web.context import Context, Person
from provibr.web.offers import Offers, is_only_of_kind
from provibr.web.pages import not_found

CARDS = 20


@dataclass(frozen=True)
class View:
    """The newest exports, unless it names `only` one, or the one `before` which it starts."""

    only: UUID | None
    before: UUID | None
    browser: bytes
    transfer_field: str

    @classmethod
    def of(cls, request: web.Request) -> Self:
        given = {**request.query, **request.match_info}
        try:
            only, before = (UUID(given[key]) if key in given else None for key in ("id", "before"))
        except ValueError:
            raise not_found() from None
        return cls(only, before, urls.browser(request), urls.new_transfer_field())

    @property
    def query(self) -> str:
        return f"id={self.only}" if self.only else f"before={self.before}" if self.before else ""


async def load(context: Context, wanted: Sequence[tuple[Person, View]]) -> list[dict[str, Any]]:
    """What drawer/body.html needs for each. The newest exports take three queries for all."""
    subs = list({person.sub for person, _ in wanted})
    offers = await Offers.load(context, subs)
    newest: dict[str, list[Row]] = defaultdict(list)
    for export in await context.rows("drawers", subs, CARDS + 1):
        newest[export["requester"]].append(export)

    async def exports(person: Person, view: View) -> list[Row]:
        if not view.query:
            return newest[person.sub]
        named = await context.rows("own_export", view.only or view.before, person.sub)
        if view.only or not named:
            return named
        return await context.rows("older_exports", person.sub, named[0]["requested_at"], CARDS + 1)

    return [_drawer(offers, person, view, await exports(person, view)) for person, view in wanted]


def _drawer(offers: Offers, person: Person, view: View, rows: list[Row]) -> dict[str, Any]:
    exports = [offers.for_export(person, view.browser, row) for row in rows[:CARDS]]
    subjects = {}
    for subject in person.subjects:
        kind, subject_id = subject.split(":", 1)
        own = [e for e in exports if (e["kind"], e["subject_id"]) == (kind, subject_id)]
        labels = [person.labels.get(subject), *(export["subject_label"] for export in own)]
        label = next(filter(None, labels), None)
        # Only a built export has a name for its subject, and no card should call it otherwise.
        for export in own:
            export["subject_label"] = export["subject_label"] or label
        subjects[subject] = {
            "kind": kind,
            "subject_id": subject_id,
            "kind_title": offers.policy["kind_titles"].get(kind),
            "subject_label": label,
            "is_only_of_kind": is_only_of_kind(person, kind),
            "contents": offers.policy["kind_contents"].get(kind, []),
            "newest": own[0] if own else None,
            **offers.for_subject(person.sub, subject),
        }
    return {
        "subjects": subjects,
        "exports": exports,
        "view": view,
        "has_older": len(rows) > CARDS,
        "daily_limit": offers.daily_limit,
        "contact": offers.policy["contact"],
        "mails_to": offers.policy["mail"] and person.email,
    }
