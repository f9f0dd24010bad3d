"""The changes that the draft and an answer make to a catalog, for one database."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.columns import Verdict, judge_columns
from provibr.adopt.draft.document import Document, Place
from provibr.adopt.draft.groups import add_to_groups
from provibr.adopt.draft.holdings import Holdings
from provibr.adopt.draft.paths import Path, Paths
from provibr.adopt.draft.sample.columns import revise_columns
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
    def __init__(self, survey: Survey, catalog: Catalog, document: Document) -> None:
        """`catalog` is what `document` holds before any change."""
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
        self._new: list[tuple[str, Claim]] = []

    @cached_property
    def gaps(self) -> list[Finding]:
        return list(undecided(self.survey.connection, self.catalog, self.survey.schema))

    def is_open(self, table: Relation, kind: str) -> bool:
        is_left_out = table.name in self.excluded or (table.name, kind) in self._skipped
        return not (is_left_out or self.held.claims[table, kind])

    def verdicts(self, table: Relation, claims: Iterable[tuple[str, Claim]]) -> list[Verdict]:
        survey = self.survey
        judged = [(survey.owner(kind), claim) for kind, claim in claims]
        judged = judged or [(survey.owner(""), Claim(table))]
        verdicts = revise_columns(survey.reader, table, judge_columns(survey.graph, judged))
        for owner, claim in judged:
            verdicts = survey.addresses.without_strangers(verdicts, owner, claim)
        return verdicts

    def can_list(self, table: Relation, kind: str, claim: Claim, all_listed: bool = False) -> bool:
        """Whether some column looks safe in those rows, or each that the table's section lists."""
        safe = {v.column for v in self.verdicts(table, [(kind, claim)]) if not v.doubt}
        names = self.sections[table.name][:1] if all_listed else []
        return bool(safe) and all(
            safe.issuperset(self.document.items(("section", name, "columns"))) for name in names
        )

    def include(self, kind: str, claim: Claim, *, with_parts: bool = True) -> None:
        """Gives a table's rows to a kind. A table with no column that looks safe stays open."""
        table = claim.table
        if self.held.claims[table, kind]:
            return
        if names := self.sections[table.name]:
            claim.section = names[0]
            self.document.put(("section", names[0], "skip", kind), None)
            # Its columns serve all its kinds, and were judged for another.
            if not self.can_list(table, kind, claim, all_listed=True):
                claim.section = None
                self._add_side(kind, claim, kind, names[0])
                return
            for key, value in self._rows(kind, claim).items():
                self.document.put(("section", names[0], *key), value)
        else:
            verdicts = self.verdicts(table, [(kind, claim)])
            if not (listed := [verdict.column for verdict in verdicts if not verdict.doubt]):
                return
            self.unexclude(table.name)
            owner = self.survey.owner(kind)
            is_account = bool(claim.key) and not owner.cast.is_organisation
            title = self.survey.titles.of(table, is_account, is_one=table in owner.selves)
            secrets = [verdict.column for verdict in verdicts if verdict.is_proven]
            self._add_section(kind, claim, [], title, listed, secrets)
        self._record(kind, claim)
        self._settle(table)
        for reference in self.paths.parts(table, kind) if with_parts else ():
            if self.is_open(reference.table, kind) and not (
                claim.upward or reference.table.parents
            ):
                steps = [Step(reference, claim)]
                self.include(kind, Claim(reference.table, steps=steps, holds=claim.holds))

    def _record(self, kind: str, claim: Claim) -> None:
        self.held.claims[claim.table, kind].append(claim)
        self._new.append((kind, claim))

    def _rows(self, kind: str, claim: Claim) -> dict[Place, Any]:
        conditions = self.survey.conditions
        parts: list[Any] = [*map(conditions.written, claim.steps)] or [conditions.of(claim)]
        if children := self._doubtful_children(kind, claim):
            parts = [conditions.without(conditions.of(claim), children)]
        key = claim.holds if isinstance(parts[0], str) else None
        return {("rows", kind): parts if parts[1:] else parts[0], ("key", kind): key}

    def _doubtful_children(self, kind: str, claim: Claim) -> list[Relation]:
        """A child table with no entry would be read through its parent."""
        sure = self.survey.owner(kind).sure
        children = claim.table.descendants() if claim.table in sure and not claim.upward else ()
        return [child for child in children if not (child.is_partition or child in sure)]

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
        values: dict[Place, Any] = {("title",): title.strip(), ("source",): "".join(self._source)}
        values |= {("table",): str(table), **self._rows(kind, claim)}
        values |= {("columns",): columns, ("secret",): secrets}
        self.document.add(("section", name), values | extras(self.survey, claim.table, columns))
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
        if not main.key:
            # Another part of the same answer may have hung that parent on this table.
            if any(table in step.parent.tables() for step in claim.steps):
                return None
            main.steps += claim.steps
        rows = self._rows(kind, claim)["rows", kind]
        place = ("section", main.section or "", "rows", kind)
        return self.document.extend(place, rows if isinstance(rows, list) else [rows])

    def _add_side(self, kind: str, claim: Claim, by: str, main: str) -> None:
        """A further section, with those of the main one's columns that are safe in its rows."""
        table, entry = claim.table, ("section", main)
        known = {by, *self.document.items((*entry, "columns"))}
        columns = [
            verdict.column
            for verdict in self.verdicts(table, [(kind, claim)])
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
        names = []
        for table in tables:
            for section in self.sections[table.name][:1]:
                for kind in [kind for kind in kinds if self.is_open(table, kind)]:
                    self._skipped.add((table.name, kind))
                    self.document.put(
                        ("section", section, "skip", kind), reason or {"because": because}
                    )
            if not (self.sections[table.name] or table.name in self.excluded):
                names.append(table.name)
                self._settle(table)
        if not names:
            return
        today = datetime.now(UTC).date()
        why = (None, reason, today) if reason else (because, None, today)
        if why in self._entries:
            self.document.extend(("exclude", self._entries[why], "tables"), map(str, names))
        else:
            self._entries[why] = name = self._unused("_".join([*self._source, because]))
            values = ("".join(self._source), list(map(str, names)), *why)
            keys = ("source", "tables", "because", "reason", "decided")
            self.document.add(
                ("exclude", name), {(k,): v for k, v in zip(keys, values, strict=True)}
            )
        self.excluded |= dict.fromkeys(names, self._entries[why])

    def unexclude(self, table: TableName) -> None:
        if entry := self.excluded.pop(table, None):
            place = ("exclude", entry, "tables")
            others = [name for name in self.document.items(place) if TableName.parse(name) != table]
            self.document.put(place if others else place[:2], others)
            self._entries = {
                k: name for k, name in self._entries.items() if others or name != entry
            }

    def accept(self, keys: dict[str, str], reason: str | None) -> None:
        keys = keys | {"source": "".join(self._source), "reason": reason or _JUDGED}
        self.document.add(("accept",), {(key,): value for key, value in keys.items()})

    def suggest(self, table: Relation, column: str) -> None:
        """Marks a further path by a column that the table has gained."""
        for kind in self.catalog.subjects:
            for main in self.held.claims[table, kind][:1]:
                if any(path.column == column for path in self.paths.further(table, kind)):
                    self.document.extend(
                        ("section", main.section or "", "undecided", kind), [column]
                    )

    def finish(self) -> None:
        """Marks as undecided each further path that the new sections have or open."""
        new, graph = {claim for _, claim in self._new}, self.survey.graph
        near = {
            (table, kind): None
            for kind, claim in self._new
            for reference in (*graph.incoming[claim.table], *graph.references[claim.table])
            for table in (claim.table, reference.table, reference.target)
        } | {(claim.table, kind): None for kind, claim in self._new}
        for table, kind in near:
            for main in self.held.claims[table, kind][:1]:
                columns = [
                    path.column
                    for path in self.paths.further(table, kind)
                    if main in new or any(step.parent in new for step in path.claim.steps)
                ]
                if main in new:
                    children = self._doubtful_children(kind, main)
                    columns += [str(c.name) for c in children if self.is_open(c, kind)]
                if columns:
                    place = ("section", main.section or "", "undecided", kind)
                    self.document.extend(place, dict.fromkeys(columns))
        if sum(map(len, self.sections.values())) >= _FEWEST_GROUPED:
            new_claims = [(c, self.survey.owner(kind).selves) for kind, c in self._new]
            add_to_groups(self.document, self.catalog, new_claims)
