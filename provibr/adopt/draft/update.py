"""Adds what is new to an existing catalog, and leaves the rest of its text alone."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from provibr.adopt.draft import writing
from provibr.adopt.draft.blocks import Block, split
from provibr.adopt.draft.columns import Verdict
from provibr.adopt.draft.proposal import Condition, Proposal, Rows
from provibr.adopt.draft.syntax import key, paragraphs
from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.catalog.sections import Section, Via
from provibr.errors import ProvibrError
from provibr.schema.drift import decided_tables
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation, Schema


class Update:
    """Something is new if the catalog neither decides it nor has it as a suggestion."""

    def __init__(
        self, text: str, catalog: Catalog, schema: Schema, gaps: Iterable[Finding]
    ) -> None:
        self._catalog, self._schema = catalog, schema
        self._blocks = split(text if text.endswith("\n") else text + "\n")
        self._decided = decided_tables(catalog)
        self._open_kinds = {(TableName.parse(g.table), g.subject_kind) for g in gaps if g.table}
        self._suggested: dict[TableName, set[str]] = defaultdict(set)
        for block in self._blocks:
            for table in () if block.is_live or block.source != catalog.database else block.tables:
                self._suggested[table].add(block.place[0])
        self._sections: dict[TableName, list[Section]] = defaultdict(list)
        for section in catalog.sections.values():
            self._sections[section.table].append(section)
        self._drafted: dict[tuple[TableName, str], Rows] = {}

    def apply(
        self,
        kinds: Iterable[str],
        subjects: list[list[str]],
        proposals: list[Proposal],
        today: date,
    ) -> str:
        self._drafted = {
            (proposal.table.name, kind): rows
            for proposal in proposals
            for kind, rows in proposal.rows.items()
            if rows.is_sure and not proposal.side
        }
        targets = self._targets()
        proposals = [self._respecting_decisions(proposal) for proposal in proposals]
        by_table = {proposal.table.name: proposal for proposal in proposals if not proposal.side}
        live = {block.place: block for block in self._blocks if block.is_live}
        for name, section in self._catalog.sections.items():
            if section.table in self._schema:
                block = live.get(("section", name), Block("", ("section", name)))
                default = Proposal(self._schema[section.table])
                self._extend(block, section, by_table.get(section.table, default), targets)
        taken = [block.place[1] for block in self._blocks if block.place[1:]]
        taken += [*self._catalog.all_sections, *self._catalog.all_exclusions]
        writer = writing.Writer(today, kinds, taken, targets, self._catalog.database)
        added = writer.entries(filter(self._is_new, proposals))
        return "".join(block.text for block in self._blocks) + paragraphs(subjects + added)

    def _targets(self) -> writing.Targets:
        """Of several sections on a table, `via` leads to the one that the draft would write."""
        targets: writing.Targets = {}
        for name, section in self._catalog.sections.items():
            for kind in section.rows:
                if (section.table, kind) not in targets or self._is_as_drafted(section, kind):
                    targets[section.table, kind] = writing.Target(name, is_live=True)
        return targets

    def _is_as_drafted(self, section: Section, kind: str) -> bool:
        """Whether it selects the rows that the draft would, written as SQL or as `via`."""
        rows, written = self._drafted.get((section.table, kind)), section.conditions.get(kind)
        if not (rows and written):
            return False
        if written == [" OR ".join(condition.sql for condition in rows.conditions)]:
            return True
        return len(written) == len(rows.conditions) and all(
            self._is_same(part, condition, kind)
            for part, condition in zip(written, rows.conditions, strict=True)
        )

    def _is_same(self, written: str | Via, condition: Condition, kind: str) -> bool:
        if isinstance(written, str) or not (step := condition.step):
            return written == condition.sql
        name = written.to[0].removesuffix(f".{step.theirs[0]}")
        parent = self._catalog.sections.get(name)
        return (
            parent is not None
            and parent.table == step.parent.table.name
            and written.via == list(step.own)
            and written.to == [f"{name}.{column}" for column in step.theirs]
            and self._is_as_drafted(parent, kind)
        )

    def _is_new(self, proposal: Proposal) -> bool:
        name = proposal.table.name
        if name in self._decided:
            return False
        if any(up.name in self._catalog.exclusions for up in proposal.table.ancestors()):
            return False
        if proposal.is_sure and any(map(self._is_new_kind, proposal.rows.items())):
            return True
        if "section" in self._suggested[name]:
            return False
        return (proposal.is_section and bool(proposal.rows)) or not self._suggested[name]

    def _is_new_kind(self, entry: tuple[str, Rows]) -> bool:
        kind, rows = entry
        return rows.is_sure and kind not in self._catalog.subjects

    def _respecting_decisions(self, proposal: Proposal) -> Proposal:
        """Rows are not sure if their way leads through a table that was left out or narrowed."""
        rows = dict(proposal.rows)
        for kind, found in proposal.rows.items():
            if closed := sorted(str(t.name) for t in found.through if not self._is_open(t, kind)):
                evidence = f"{found.evidence}, but your catalog differs on {closed[0]}"
                rows[kind] = replace(found, evidence=evidence, is_sure=False)
        return replace(proposal, rows=rows)

    def _is_open(self, table: Relation, kind: str) -> bool:
        if kind not in self._catalog.subjects:
            return table.name not in self._catalog.exclusions
        if table.name in self._decided or self._suggested[table.name]:
            return any(self._is_as_drafted(s, kind) for s in self._sections[table.name])
        return True

    def _extend(
        self, block: Block, section: Section, proposal: Proposal, targets: writing.Targets
    ) -> None:
        known = {*section.columns, *section.omit}
        verdicts = proposal.columns or [Verdict(column) for column in proposal.table.columns]
        if new := [verdict for verdict in verdicts if verdict.column not in known]:
            suggested = block.suggested_columns()
            new = [verdict for verdict in new if verdict.column not in suggested]
        # In rows chosen by hand, a harmless column can be another person's.
        as_drafted = bool(section.rows) and all(
            kind in proposal.rows
            and proposal.rows[kind].is_sure
            and self._is_as_drafted(section, kind)
            for kind in section.rows
        )
        if not as_drafted:
            doubt = "new, in a section whose rows you chose"
            new = [replace(verdict, doubt=verdict.doubt or doubt) for verdict in new]

        unsaid = [
            each
            for each in verdicts
            if each.column not in {*section.omit, *section.mask, *section.oid}
            and f"oid.{key(each.column)} " not in block.text
        ]
        lines = writing.omit_lines(new) + writing.oid_lines(unsaid)
        siblings = self._sections[section.table]
        settled = {kind for sibling in siblings for kind in (*sibling.rows, *sibling.skip)}
        safe = {verdict.column for verdict in verdicts if not verdict.doubt}
        for kind, rows in proposal.rows.items():
            is_open = (
                kind not in self._catalog.subjects
                or (section.table, kind) in self._open_kinds
                or (rows.is_sure and bool(new))
            )
            if is_open and section is siblings[0] and kind not in settled | block.suggested_kinds():
                live = self._is_new_kind((kind, rows)) and safe.issuperset(section.columns)
                lines += writing.rows_lines(kind, rows, targets, live=live)
        if (new or lines) and not block.extend(writing.column_lines(new), lines):
            header = f"[section.{key(block.place[1])}]"
            raise ProvibrError(
                f"The section for {section.table} has something new, but is written inline. "
                f"Put it under a header of its own, {header}, and update again."
            )
