"""What `provibr check`, `provibr audit` and an export find, and which of it is accepted."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import get_args

from provibr.catalog.model import Acceptance, Catalog
from provibr.config.settings import MAIN

_ACCEPTABLE = get_args(Acceptance.model_fields["kind"].annotation)
_PLACE = ("table", "column", "section", "subject_kind")


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    table: str | None = None
    column: str | None = None
    section: str | None = None
    subject_kind: str | None = None
    source: str = MAIN
    # No reason can make it right, although its kind can be accepted.
    is_certain: bool = False
    # Where it is Postgres that refuses.
    sqlstate: str | None = None
    # How many it stands for, where there are too many to name each.
    tables: int = 1
    # For `audit --keys`: a few of its rows, each as the columns and values of its primary key.
    keys: tuple[tuple[tuple[str, str], ...], ...] | None = None

    def of_source(self, name: str) -> "Finding":
        message = self.message if name == MAIN else f"Source {name}: {self.message}"
        return replace(self, message=message, source=name)

    def acceptance(self, catalog: Catalog) -> Acceptance | None:
        return next(filter(self.is_named_by, catalog.acceptances), None)

    def is_accepted(self, catalog: Catalog) -> bool:
        return not self.is_certain and self.acceptance(catalog) is not None

    def is_named_by(self, acceptance: Acceptance) -> bool:
        # Leaving out the column never means "any": a secret in a new column must be reported.
        place = (acceptance.kind, acceptance.table and str(acceptance.table), acceptance.column)
        return (
            place == (self.kind, self.table, self.column)
            and acceptance.source == self.source
            and acceptance.section in (None, self.section)
            and acceptance.subject_kind in (None, self.subject_kind)
        )

    @property
    def entry_keys(self) -> dict[str, str]:
        """Of the [[accept]] that names this alone, if it can have one."""
        if self.is_certain or self.kind not in _ACCEPTABLE:
            return {}
        keys = ("kind", *_PLACE, *["source"] * (self.source != MAIN))
        return {key: value for key in keys if (value := getattr(self, key))}

    @property
    def entry(self) -> str | None:
        """That [[accept]] as text. It does not load until it has a reason."""
        lines = [f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in self.entry_keys.items()]
        return "\n".join(["[[accept]]", *lines, 'reason = ""']) if lines else None

    def as_json(self) -> dict[str, object]:
        keys = ("kind", "message", *_PLACE, "source")
        rows = {} if self.keys is None else {"keys": list(map(dict, self.keys))}
        return {key: getattr(self, key) for key in keys} | {"accept": self.entry} | rows


@dataclass
class Report:
    """An error makes the command exit 1. A warning does not."""

    errors: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)


def unused(entries: Collection[Acceptance], found: Collection[Finding]) -> Iterator[Finding]:
    """The entries that name nothing of what was found. Left in, one could hide a later slip."""
    for entry in entries:
        if not any(finding.is_named_by(entry) for finding in found):
            table = str(entry.table) if entry.table else None
            place = ".".join(filter(None, [table or entry.section, entry.column]))
            named = f"{entry.kind} of {place}" if place else entry.kind
            message = f"The [[accept]] for {named} matches nothing. Remove or correct it."
            where = (table, entry.column, entry.section, entry.subject_kind)
            yield Finding("unused_accept", message, *where).of_source(entry.source)
