"""Adds what is new to an existing catalog, and leaves the rest of its text alone."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from provibr.adopt.draft import writing
from provibr.adopt.draft.blocks import Block, split
from provibr.adopt.draft.columns import Verdict
from provibr.adopt.draft.proposal import Proposal, Rows
from provibr.catalog.model import Catalog, Section
from provibr.catalog.names import TableName
from provibr.errors import ProvibrError
from provibr.source.drift import Gap, decided_tables
from provibr.source.introspect import Schema


class Update:
    """Something is new if the catalog neither decides it nor has it as a suggestion."""

    def __init__(self, text: str, catalog: Catalog, schema: Schema, gaps: Iterable[Gap]) -> None:
        self._catalog, self._schema = catalog, schema
        self._blocks = split(text if text.endswith("\n") else text + "\n")
        self._decided = decided_tables(catalog)
        self._open_kinds = {(gap.table, gap.subject_kind) for gap in gaps}
        self._suggested: dict[TableName | None, set[str]] = defaultdict(set)
        for block in self._blocks:
            if not block.is_live:
                self._suggested[block.table].add(block.place[0])
        self._sections: dict[TableName, list[Section]] = defaultdict(list)
        for section in catalog.sections.values():
            self._sections[section.table].append(section)

    def apply(self, subjects: list[list[str]], proposals: list[Proposal], today: date) -> str:
        proposals = [self._respecting_decisions(proposal) for proposal in proposals]
        by_table = {proposal.table.name: proposal for proposal in proposals if not proposal.side}
        live = {block.place: block for block in self._blocks if block.is_live}
        for name, section in self._catalog.sections.items():
            if section.table in self._schema:
                block = live.get(("section", name), Block("", ("section", name)))
                default = Proposal(self._schema[section.table])
                self._extend(block, section, by_table.get(section.table, default))
        names = [b.place[1] for b in self._blocks if b.place[:1] == ("section",) and b.place[1:]]
        writer = writing.Writer(today, [*names, *self._catalog.sections])
        added = writer.entries(filter(self._is_new, proposals))
        return "".join(block.text for block in self._blocks) + writing.paragraphs(subjects + added)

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
        has_section = any(not verdict.doubt for verdict in proposal.columns)
        return has_section or not self._suggested[name]

    def _is_new_kind(self, entry: tuple[str, Rows]) -> bool:
        kind, rows = entry
        return rows.is_sure and kind not in self._catalog.subjects

    def _respecting_decisions(self, proposal: Proposal) -> Proposal:
        """Rows are not sure if their way leads through a table that was left out or narrowed."""
        rows = dict(proposal.rows)
        for kind, found in proposal.rows.items():
            for table, condition in found.through.items():
                if kind not in self._catalog.subjects:
                    is_open = table.name not in self._catalog.exclusions
                elif table.name in self._decided or self._suggested[table.name]:
                    is_open = any(s.rows.get(kind) == condition for s in self._sections[table.name])
                else:
                    is_open = True
                if not is_open:
                    evidence = f"{found.evidence}, but your catalog differs on {table.name}"
                    rows[kind] = Rows(found.condition, evidence, False)
        return replace(proposal, rows=rows)

    def _extend(self, block: Block, section: Section, proposal: Proposal) -> None:
        known = {*section.columns, *section.omit}
        verdicts = proposal.columns or [Verdict(column) for column in proposal.table.columns]
        if new := [verdict for verdict in verdicts if verdict.column not in known]:
            suggested = block.suggested_columns()
            new = [verdict for verdict in new if verdict.column not in suggested]
        # In rows chosen by hand, a harmless column can be another person's.
        as_drafted = bool(section.rows) and all(
            kind in proposal.rows
            and proposal.rows[kind].is_sure
            and proposal.rows[kind].condition == condition
            for kind, condition in section.rows.items()
        )
        if not as_drafted:
            doubt = "new, in a section whose rows you chose"
            new = [replace(verdict, doubt=verdict.doubt or doubt) for verdict in new]

        lines = writing.omit_lines(new)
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
                lines += writing.rows_lines(kind, rows, live=live)
        if (new or lines) and not block.extend(writing.column_lines(new), lines):
            header = f"[section.{writing.key(block.place[1])}]"
            raise ProvibrError(
                f"The section for {section.table} has something new, but is written inline. "
                f"Put it under a header of its own, {header}, and update again."
            )
