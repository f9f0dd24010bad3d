"""What `provibr check`, `provibr audit` and an export find, and which of it is accepted."""

from dataclasses import dataclass, field, replace

from provibr.catalog.model import Acceptance, Catalog
from provibr.config.settings import MAIN


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    table: str | None = None
    column: str | None = None
    section: str | None = None
    subject_kind: str | None = None
    source: str = MAIN

    def of_source(self, name: str) -> "Finding":
        message = self.message if name == MAIN else f"Source {name}: {self.message}"
        return replace(self, message=message, source=name)

    def acceptance(self, catalog: Catalog) -> Acceptance | None:
        return next(filter(self.is_named_by, catalog.acceptances), None)

    def is_accepted(self, catalog: Catalog) -> bool:
        return self.acceptance(catalog) is not None

    def is_named_by(self, acceptance: Acceptance) -> bool:
        # Leaving out the column never means "any": a secret in a new column must be reported.
        place = (acceptance.kind, acceptance.table and str(acceptance.table), acceptance.column)
        return (
            place == (self.kind, self.table, self.column)
            and acceptance.source == self.source
            and acceptance.section in (None, self.section)
            and acceptance.subject_kind in (None, self.subject_kind)
        )


@dataclass
class Report:
    """An error makes the command exit 1. A warning does not."""

    errors: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
