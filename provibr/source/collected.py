"""What every kind of source is asked, and what it hands to the archive."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import BinaryIO, Literal, NamedTuple, Protocol

from provibr.catalog.listing import Listing
from provibr.config.settings import Settings
from provibr.errors import ExportFailure
from provibr.schema.ownership.outcome import Tested
from provibr.schema.value_types import Form
from provibr.source.connections import Stoppable
from provibr.source.spool import Spool


@dataclass(frozen=True)
class Order:
    """What one attempt asks of each source."""

    export_id: str
    settings: Settings
    work: Stoppable
    row_cap: int | None
    scratch: Callable[[], BinaryIO]
    on_read: Callable[[], None]
    language: str = "en"


class ColumnType(NamedTuple):
    table_schema: str
    # None for a value that did not come from Postgres.
    postgres: str | None = None
    numbers_large_objects: bool = False
    form: Form | None = None


class SectionReference(NamedTuple):
    columns: list[str]
    # The parent, its columns, and whether it has a label.
    section: str
    to: list[str]
    labelled: bool


@dataclass
class Kin:
    """How a section hangs together with the others of its source."""

    # What tells its rows apart, if that is exported.
    key: list[str] = field(default_factory=list)
    references: list[SectionReference] = field(default_factory=list)
    # Each set of its columns that some section refers to.
    referred: list[list[str]] = field(default_factory=list)


@dataclass
class Collected:
    """A whole section. Its spools last until the next section is taken."""

    name: str
    section: Listing
    types: dict[str, ColumnType]
    # JSON Lines, then CSV if there is one.
    spools: list[Spool]
    rows: int = 0
    is_cut: bool = False
    total: int | None = None
    attachment_paths: list[str] | None = None
    # By column, how many values were too large and are null instead.
    oversized: Counter[str] = field(default_factory=Counter)
    tested: Tested = field(default_factory=Tested)
    kin: Kin = field(default_factory=Kin)


class LargeObject(NamedTuple):
    section: str
    number: int
    # None if it is gone or too large, or the role may not read it.
    size: int | None
    chunks: Iterable[bytes]
    # Of a file that a `bytea` held, which has no number.
    key: str | None = None

    @property
    def in_rows(self) -> str:
        return self.key or str(self.number)


def large_object_name(number: object) -> str:
    """What the envelope lists it as, among the paths of attachments."""
    return f"large object {number}"


class Undecided(NamedTuple):
    """Something that the source has and the catalog does not speak of."""

    kind: str
    table: str
    section: str | None
    column: str | None
    # False where the name could be another tenant's.
    may_be_named: bool = True
    # One with no `table` stands for several that are only counted.
    tables: int = 1


@dataclass(frozen=True)
class Origin:
    name: str
    kind: Literal["database", "fetch"]
    title: str | dict[str, str] | None
    sections: dict[str, Listing]


class Reading(Protocol):
    """One source as of one instant."""

    at: datetime
    # Whether it is a replica that lacks some of what was written before the request.
    is_behind: bool
    undecided: list[Undecided]
    outside_snapshot: list[str]

    def sections(self) -> Generator[Collected, None, None]: ...

    def large_objects(self) -> Iterator[LargeObject]:
        """Call it after the last section is taken."""


class Source(Protocol):
    origin: Origin

    def read(self) -> AbstractContextManager[Reading]:
        """Any but the main source raises SourceDown for what the export can do without."""


class SourceDown(ExportFailure):
    CODE = "other_source_down"

    def __init__(
        self,
        origin: Origin,
        cause: str,
        *,
        sqlstate: str | None = None,
        retry_after: timedelta | None = None,
        is_final: bool = False,
    ) -> None:
        super().__init__(
            self.CODE, f"Source {origin.name}: {cause}", sqlstate=sqlstate, transient=True
        )
        self.origin, self.cause, self.is_final = origin, cause, is_final
        self.retry_after, self.uses_attempt = retry_after, False
