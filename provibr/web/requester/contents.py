"""What a drawer shows: a projection of a person's exports."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from aiohttp import web

from provibr.db import Row
from provibr.web import urls
from provibr.web.context import Context, Person
from provibr.web.offers import Offers
from provibr.web.pages import not_found
from provibr.web.requester import actions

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

    return [
        _drawer(context, offers, person, view, await exports(person, view))
        for person, view in wanted
    ]


def _drawer(
    context: Context, offers: Offers, person: Person, view: View, rows: list[Row]
) -> dict[str, Any]:
    subjects = {}
    of_kind = Counter(subject.split(":", 1)[0] for subject in person.subjects)
    for subject in person.subjects:
        kind, subject_id = subject.split(":", 1)
        subjects[subject] = {
            "kind": kind,
            "subject_id": subject_id,
            "kind_title": offers.policy["kind_titles"].get(kind),
            "subject_label": person.labels.get(subject),
            "is_only_of_kind": of_kind[kind] == 1,
            **offers.for_subject(person.sub, subject),
        }
    exports = [offers.for_export(person, row) for row in rows[:CARDS]]
    for export in exports:
        export["download_path"] = urls.download_path(context, person, export)
        export["retry_path"] = urls.transfer_path(context, person, view.browser, export)
        export["transfer_field"] = view.transfer_field
        export["subject"] = subjects.get(f"{export['kind']}:{export['subject_id']}")
        export["is_current"] = _is_current(export)
        if not actions.may_read(person, export):
            export |= {"subject_label": None, "sha256": None, "open_checks": []}
        if known := export["subject"]:
            known["subject_label"] = known["subject_label"] or export["subject_label"]
    return {
        "subjects": subjects,
        "exports": exports,
        "view": view,
        "has_older": len(rows) > CARDS,
        "daily_limit": offers.daily_limit,
    }


def _is_current(export: Row) -> bool:
    """Whether its requester is waiting for it, or it for them."""
    ways = ("download_path", "retry_path", "may_renew")
    is_to_be_had = any(export[way] for way in ways) or export["link"] == "started"
    return not export["ended_at"] or (is_to_be_had and export["file"] == "present")
