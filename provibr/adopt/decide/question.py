"""A question as plain data, and the merging of like ones."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from hashlib import sha256
from typing import Any, NamedTuple


class Turn(IntEnum):
    """A question waits for those whose answers could change it, or add like ones."""

    TENANT = 0
    TABLES = 1
    WAITING_TABLES = 2
    REFERRED_TABLES = 3
    COLUMNS = 4
    CODES = 5
    FINDINGS = 6


class Answer(NamedTuple):
    meaning: str
    # Edits the catalog. It is given the person's own words, if any.
    apply: Callable[[str | None], object]
    takes_a_reason: bool = False
    # Set if the terminal is always to ask for a text, in these words.
    prompt: str | None = None
    # Its text cannot serve several questions at once.
    is_for_one: bool = False


@dataclass
class Question:
    id: str
    turn: Turn
    tables: list[str]
    column: str | None
    question: str
    # One line, for a list of like questions.
    brief: str
    # It may count rows, so it is worked out only when it is shown.
    evidence: Callable[[], list[str]]
    answers: dict[str, Answer]
    recommended: str
    # The question for several, with {n} for their number. Those that have the same are merged.
    like: str | None = None
    # How many further tables the answer can open or close.
    reach: int = 0
    parts: list["Question"] = field(default_factory=list)
    # Follows any of its answers.
    then: Callable[[], object] = lambda: None

    def apply(self, name: str, reason: str | None) -> None:
        for each in self.parts or [self]:
            each.answers[name].apply(reason)
            each.then()

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("id", "tables", "column", "question")} | {
            "evidence": self.evidence(),
            "answers": list(self.answers),
            "recommended": self.recommended,
            "meanings": {name: answer.meaning for name, answer in self.answers.items()},
            "parts": [part.id for part in self.parts],
        }


def in_order(questions: Iterable[Question], apart: Collection[str]) -> list[Question]:
    """Merged, but for the ids in `apart`. The one that settles most comes first."""
    alike: dict[object, list[Question]] = defaultdict(list)
    for each in questions:
        is_alone = not each.like or each.id in apart
        alike[each.id if is_alone else (each.like, each.recommended, each.turn)].append(each)
    merged = [_merged(parts) if parts[1:] else parts[0] for parts in alike.values()]
    return sorted(merged, key=lambda q: (q.turn, -max(len(q.tables), len(q.parts)) - q.reach))


def _merged(parts: list[Question]) -> Question:
    first = parts[0]
    # An answer to it must not apply to tables that have joined it since it was shown.
    digest = sha256("\n".join(part.id for part in parts).encode()).hexdigest()[:8]
    shared = {
        name: answer
        for name, answer in first.answers.items()
        if all(name in part.answers for part in parts) and not (answer.is_for_one or ":" in name)
    }
    if "include" in shared and first.turn is not Turn.COLUMNS:
        shared["include"] = Answer("Export them, each by the path shown", str)
    return Question(
        id=f"{first.id.partition(':')[0]}s:{digest}",
        turn=first.turn,
        tables=list(dict.fromkeys(table for part in parts for table in part.tables)),
        column=first.column if all(part.column == first.column for part in parts) else None,
        question=(first.like or "").replace("{n}", str(len(parts))),
        brief="",
        evidence=lambda: [part.brief for part in parts],
        answers=shared,
        recommended=first.recommended,
        reach=max(part.reach for part in parts),
        parts=parts,
    )
