"""The changes that the draft and an answer make to a catalog, for one database."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.columns import judge_columns
from provibr.adopt.draft.document import Document, Place
from provibr.adopt.draft.groups import add_to_groups
from provibr.adopt.draft.holdings import Holdings
from provibr.adopt.draft.paths import Path, Paths
from provibr.adopt.draft.sample.extras import extras
from provibr.adopt.draft.survey import Survey
from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.config.settings import MAIN
from provibr.schema.drift import undecided
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import stem
from provibr.schema.references.words import words

# A shorter list of sections is taken in at a glance, and needs no groups.
_FEWEST_GROUPED = 10
_JUDGED = "Judged right in `provibr decide`."


class Editor:
    def __init__(
        self, survey: Survey, catalog: Catalog, document: Document, chosen: dict[str, str]
    ) -> None:
        """`catalog` is what `document` holds now. `chosen` has the subjects to show gains for."""
        self.chosen = chosen
        self.survey, self.document, self.catalog = survey, document, survey.view(catalog)
        self.held = Holdings(survey, self.catalog)
        self.paths = Paths(survey, self.catalog, self.held)
        self.excluded = dict(self.catalog.exclusion_names)
        self.sections: dict[TableName, list[str]] = defaultdict(list)
        for name, section in self.catalog.sections.items():
            self.sections[section.table].append(name)
        self._skipped = {(s.table, k) for s in self.catalog.sections.values() for k in s.skip}
        self._taken = {name.lower() for name in (*catalog.all_sections, *catalog.all_exclusions)}
        self._source = [] if self.catalog.database == MAIN else [self.catalog.database]
        self.prefix = "".join(f"{name}/" for name in self._source)
        self._entries: dict[tuple[object, ...], str] = {
            (entry.because, None if entry.because else str(entry.reason), entry.decided): name
            for name, entry in self.catalog.exclusion_entries.items()
            if entry.tables and not (entry.title or entry.reason_for or entry.review_by)
        }
        # Each with its kind.
        self._new: dict[Claim, str] = {}

    @cached_property
    def gaps(self) -> list[Finding]:
        return list(undecided(self.survey.connection, self.catalog, self.survey.schema))

    def is_open(self, table: Relation, kind: str) -> bool:
        is_left_out = table.name in self.excluded or (table.name, kind) in self._skipped
        return not (is_left_out or self.held.claims[table, kind])

    def include(self, kind: str, claim: Claim, *, with_parts: bool = True) -> None:
        """Gives a table's rows to a kind. A table with no column that looks safe stays open."""
        table, cast = claim.table, self.survey.cast(kind)
        if self.held.claims[table, kind]:
            return
        verdicts = judge_columns(self.survey, [(kind, claim)])
        safe = [verdict.column for verdict in verdicts if not verdict.doubt]
        if name := next(iter(self.sections[table.name]), None):
            self.document.put(("section", name, "skip", kind), None)
            # Its columns serve all its kinds, and were judged for another.
            if not (safe and {*safe}.issuperset(self.document.items(("section", name, "columns")))):
                self._add_side(kind, claim, kind, name)
                return
            claim.section = name
            for key, value in self._rows(kind, claim).items():
                self.document.put(("section", name, *key), value)
        elif safe:
            self.unexclude(table.name)
            is_account = bool(claim.key) and not cast.is_organisation
            title = self.survey.titles.of(table, is_account, is_one=table in cast.selves)
            secrets = [verdict.column for verdict in verdicts if verdict.is_proven]
            self._add_section(kind, claim, [], title, safe, secrets)
        else:
            return
        self._record(kind, claim)
        self._settle(table)
        for each in self.paths.parts(table, kind) if with_parts and not claim.upward else ():
            if self.is_open(each.table, kind) and not each.table.parents:
                self.include(kind, Claim(each.table, steps=[Step(each, claim)], holds=claim.holds))

    def _record(self, kind: str, claim: Claim) -> None:
        self.held.claims[claim.table, kind].append(claim)
        self._new[claim] = kind

    def _rows(self, kind: str, claim: Claim) -> dict[Place, Any]:
        conditions = self.survey.conditions
        parts: list[Any] = [*map(conditions.written, claim.steps)] or [conditions.of(claim)]
        if children := self._doubtful_children(kind, claim):
            parts = [conditions.without(conditions.of(claim), children)]
        key = claim.holds if isinstance(parts[0], str) else None
        return {("rows", kind): parts if parts[1:] else parts[0], ("key", kind): key}

    def _doubtful_children(self, kind: str, claim: Claim) -> list[Relation]:
        """A child table with no entry would be read through its parent."""
        doubts = self.survey.doubts(kind)
        children = [child for child in claim.table.descendants() if not child.is_partition]
        if not children or claim.upward or not doubts.is_sure(claim):
            return []
        ways = (doubts.ways.get(child, Claim(child)) for child in children)
        return [way.table for way in ways if not doubts.is_sure(way)]

    def _settle(self, table: Relation) -> None:
        for parent in table.ancestors():
            for name in self.sections[parent.name]:
                for kind in self.catalog.subjects:
                    self.document.discard(("section", name, "undecided", kind), str(table.name))

    def _add_section(
        self, kind: str, claim: Claim, by: list[str], title: str, columns: list[str], secrets: Any
    ) -> None:
        table = claim.table.name
        parts = [*self._source, *[table.schema] * (table.schema != "public"), table.name, *by]
        plain = unicodedata.normalize("NFKD", "_".join(parts)).encode("ascii", "ignore").decode()
        name = self._unused(re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:90] or "section")
        head = {"title": title.strip(), "source": "".join(self._source), "table": str(table)}
        body = {"columns": columns, "secret": secrets, **extras(self.survey, claim.table, columns)}
        self.document.add(("section", name), {**head, **self._rows(kind, claim), **body})
        self.sections[table].append(name)
        claim.section = name

    def _unused(self, base: str) -> str:
        name, number = base, 1
        while name.lower() in self._taken:
            name = f"{base}_{(number := number + 1)}"
        self._taken.add(name.lower())
        return name

    def widen(self, path: Path) -> None:
        """Follows a further path to a table that is in."""
        table, kind, claim = path.claim.table, path.kind, path.claim
        main = self.held.claims[table, kind][0]
        if path.is_side:
            return self._add_side(kind, claim, path.column, main.section or "")
        # Another part of the same answer may have hung that parent on this table.
        if not main.key and any(table in step.parent.tables() for step in claim.steps):
            return None
        main.steps += [] if main.key else claim.steps
        rows = self._rows(kind, claim)["rows", kind]
        place = ("section", main.section or "", "rows", kind)
        return self.document.extend(place, rows if isinstance(rows, list) else [rows])

    def _add_side(self, kind: str, claim: Claim, by: str, main: str) -> None:
        """A further section, with those of the main one's columns that are safe in its rows."""
        table, entry = claim.table, ("section", main)
        known = {by, *self.document.items((*entry, "columns"))}
        columns = [
            verdict.column
            for verdict in judge_columns(self.survey, [(kind, claim)])
            if verdict.column in known and not self.document.get((*entry, "mask", verdict.column))
            if not verdict.doubt or verdict.column == claim.address
        ]
        if claim.address:
            # The rest of the row is its owner's.
            start = words(claim.address)[:1]
            columns = [c for c in columns if c in table.primary_key or words(c)[:1] == start]
        is_named = by == kind or any(step.parent.key for step in claim.steps)
        label = " ".join(stem(by)) if is_named else "from others"
        title = f"{self.document.get((*entry, 'title')) or table.name.name} ({label})"
        own = list(claim.steps[0].own) if claim.steps else [claim.address or claim.key or ""]
        self._add_section(kind, claim, ["by", by], title, columns or own, [])
        self._record(kind, claim)

    def leave_out(
        self, tables: Iterable[Relation], kinds: Iterable[str], because: str, reason: str | None
    ) -> None:
        """Excludes each table, or skips the kinds where it has a section. A reason outranks."""
        names, stock = [], {"because": because}
        for table in tables:
            for section in self.sections[table.name][:1]:
                for kind in [kind for kind in kinds if self.is_open(table, kind)]:
                    self._skipped.add((table.name, kind))
                    self.document.put(("section", section, "skip", kind), reason or stock)
            if not (self.sections[table.name] or table.name in self.excluded):
                names.append(table.name)
                self._settle(table)
        if not names:
            return
        today = datetime.now(UTC).date()
        why = (None, reason, today) if reason else (because, None, today)
        if why not in self._entries:
            self._entries[why] = self._unused("_".join([*self._source, because]))
            values = {"source": "".join(self._source), "tables": list(map(str, names))}
            said = {"reason": reason} if reason else {"because": because}
            self.document.add(("exclude", self._entries[why]), values | said | {"decided": today})
        self.document.extend(("exclude", self._entries[why], "tables"), map(str, names))
        self.excluded |= dict.fromkeys(names, self._entries[why])

    def unexclude(self, table: TableName) -> None:
        if entry := self.excluded.pop(table, None):
            place = ("exclude", entry, "tables")
            others = [name for name in self.document.items(place) if TableName.parse(name) != table]
            self.document.put(place if others else place[:2], others)
            self._entries = {k: v for k, v in self._entries.items() if others or v != entry}

    def accept(self, keys: dict[str, str], reason: str | None) -> None:
        keys = keys | {"source": "".join(self._source), "reason": reason or _JUDGED}
        self.document.add(("accept",), keys)

    def suggest(self, table: Relation, column: str) -> None:
        """Marks a further path by a column that the table has gained."""
        for kind in self.catalog.subjects:
            paths = self.paths.further(table, kind)
            self._mark(table, kind, (path.column for path in paths if path.column == column))

    def _mark(self, table: Relation, kind: str, names: Iterable[str]) -> None:
        for main in self.held.claims[table, kind][:1]:
            place = ("section", main.section or "", "undecided", kind)
            self.document.extend(place, dict.fromkeys(names))

    def finish(self) -> None:
        """Marks as undecided each further path that the new sections have or open."""
        near, graph = dict[tuple[Relation, str], None](), self.survey.graph
        for claim, kind in self._new.items():
            references = (*graph.incoming[claim.table], *graph.references[claim.table])
            tables = [claim.table, *(t for each in references for t in (each.table, each.target))]
            near |= dict.fromkeys((table, kind) for table in tables)
        for table, kind in near:
            self._mark(table, kind, self._opened(table, kind))
        if sum(map(len, self.sections.values())) >= _FEWEST_GROUPED:
            claims = [(claim, self.survey.cast(kind).selves) for claim, kind in self._new.items()]
            add_to_groups(self.document, self.catalog, claims)

    def _opened(self, table: Relation, kind: str) -> Iterator[str]:
        main = self.held.claims[table, kind][0]
        for path in self.paths.further(table, kind):
            if main in self._new or any(step.parent in self._new for step in path.claim.steps):
                yield path.column
        for child in self._doubtful_children(kind, main) if main in self._new else ():
            if self.is_open(child, kind):
                yield str(child.name)
