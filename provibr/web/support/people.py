"""Finding the people whom the host has handed off, for support to pick from."""

from collections.abc import Iterable

from provibr.db import Row
from provibr.web.context import Context
from provibr.web.support.search import Reading, any_of, people_readings

LISTED = 20


def statement(text: str, kinds: Iterable[str]) -> Reading:
    """With no text, those who were here last."""
    condition, values = "subjects <> '{}'", list[object]()
    if text:
        subjects = [text, *(f"{kind}:{text}" for kind in kinds)]
        readings = [*people_readings(text), ("sub = %s OR subjects && %s", [text, subjects])]
        condition, values = any_of("sub", "contacts", readings)
    return (
        f"SELECT * FROM provibr.contacts WHERE {condition}"
        f" ORDER BY handed_off_at DESC LIMIT {LISTED + 1}",
        values,
    )


async def find(context: Context, text: str) -> list[Row]:
    return await context.fetch(*statement(text, await kinds_of_subject(context)))


async def listing(context: Context, text: str) -> dict[str, object]:
    """The values of trail/people.html."""
    found = await find(context, text)
    return {"people": found[:LISTED], "has_more": len(found) > LISTED}


async def kinds_of_subject(context: Context) -> list[str]:
    """Empty until a worker has run."""
    (policy,) = await context.rows("policy")
    return list(policy["kind_titles"])
