"""What a person can ask for now, so that no page shows a button that would be refused."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from provibr.db import Row, query
from provibr.web.context import Context, Person

_UNUSED = {"used": 0, "lifts_at": None, "in_progress": False}


@dataclass(frozen=True)
class Offers:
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
        return cls(policy, limit, allowances, on_hold)

    def for_subject(self, sub: str, subject: str) -> Row:
        row = self.allowances.get((sub, subject), _UNUSED)
        return {name: row[name] for name in _UNUSED} | {"on_hold": sub in self.on_hold}

    def for_export(self, person: Person, export: Row) -> Row:
        """The export with what its pages may offer."""
        allowance = self.for_subject(person.sub, f"{export['kind']}:{export['subject_id']}")
        has_right = person.may_export(export["kind"], export["subject_id"])
        is_free = has_right and not (allowance["in_progress"] or allowance["on_hold"])
        return export | {
            "allowance": allowance if has_right else None,
            "may_ask": is_free and not allowance["lifts_at"],
            "may_ask_full": is_free and (export["full_copy_is_owed"] or not allowance["lifts_at"]),
        }


async def with_offers(context: Context, person: Person, export: Row) -> Row:
    return (await Offers.load(context, [person.sub])).for_export(person, export)
