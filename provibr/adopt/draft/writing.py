"""Proposals as TOML. A line that starts with "# " is a suggestion, and "##" starts a remark."""

import json
import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from provibr.adopt.draft.columns import Verdict
from provibr.adopt.draft.proposal import Proposal, Rows
from provibr.catalog.names import TableName

HEADER = """\
## Drafted by `provibr draft` from names, types and keys. It read no rows: review it.
##
## A line that starts with "# " is a suggestion. Until you decide, it is not exported and
## `provibr check` names it. Uncomment it to accept it, and write the reason where you see "".
## The recipient reads the reasons. To decide the other way, write one of:
##   omit.COLUMN = "Why it is left out."      in its section
##   skip.KIND = "Why no rows are theirs."    in its section
##   [exclude.TABLE]                          with reason = "…" and decided = DATE
"""


def string(text: str) -> str:
    if re.search(r'["\\]', text) and "'" not in text and text.isprintable():
        return f"'{text}'"
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)


def key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else string(text)


def remark(text: str) -> str:
    # A line break in a name would otherwise end the comment and start live TOML.
    return "## " + "".join(c if c.isprintable() else " " for c in text)


def suggested(lines: Iterable[str]) -> list[str]:
    return [line if line.startswith("##") else f"# {line}" for line in lines]


def subject_lines(kind: str, table: TableName, column: str) -> list[str]:
    return [f"[subject.{key(kind)}]", f"table = {string(str(table))}", f"key = {string(column)}"]


def column_lines(verdicts: list[Verdict]) -> list[str]:
    """The items of `columns`. Secrets are not among them, so that no slip can export one."""
    return [
        f"  # {string(verdict.column)},  {remark(verdict.doubt)}"
        if verdict.doubt
        else f"  {string(verdict.column)},"
        for verdict in verdicts
        if not verdict.is_secret
    ]


def omit_lines(verdicts: list[Verdict]) -> list[str]:
    return [
        f'# omit.{key(verdict.column)} = ""  {remark(verdict.doubt or "")}'
        for verdict in verdicts
        if verdict.is_secret
    ]


def rows_lines(kind: str, rows: Rows, *, live: bool) -> list[str]:
    lines = [remark(f"{kind}: {rows.evidence}."), f"rows.{key(kind)} = {string(rows.condition)}"]
    return lines if live else suggested(lines)


class Writer:
    def __init__(self, today: date, taken_names: Iterable[str] = ()) -> None:
        self._today = today
        self._taken = {name.lower() for name in taken_names}

    def _section_name(self, proposal: Proposal) -> str:
        table = proposal.table.name
        parts = [table.name] if table.schema == "public" else [table.schema, table.name]
        parts += ["by", proposal.side] if proposal.side else []
        plain = unicodedata.normalize("NFKD", "_".join(parts)).encode("ascii", "ignore").decode()
        name = base = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:90] or "section"
        number = 1
        while name.lower() in self._taken:
            number += 1
            name = f"{base}_{number}"
        self._taken.add(name.lower())
        return name

    def entry(self, proposal: Proposal) -> list[str]:
        notes = [remark(note) for note in proposal.notes]
        table = str(proposal.table.name)
        if not any(not verdict.doubt for verdict in proposal.columns):
            notes += [remark("None of its columns looks safe.")] if proposal.rows else []
            stub = [f"[exclude.{key(table)}]", 'reason = ""', f"decided = {self._today}"]
            return notes + suggested(stub)
        lines = [f"[section.{self._section_name(proposal)}]", *notes, f"table = {string(table)}"]
        for kind, rows in proposal.rows.items():
            is_first = kind == next(iter(proposal.rows))
            lines += rows_lines(kind, rows, live=rows.is_sure if proposal.is_sure else is_first)
        lines += ["columns = [", *column_lines(proposal.columns), "]"]
        lines += omit_lines(proposal.columns)
        return lines if proposal.is_sure else suggested(lines)

    def entries(self, proposals: Iterable[Proposal]) -> list[list[str]]:
        """What is sure, then what is in doubt, then what has no link."""
        ordered = sorted(proposals, key=lambda proposal: (not proposal.is_sure, not proposal.rows))
        return [self.entry(proposal) for proposal in ordered]


def paragraphs(blocks: Iterable[list[str]]) -> str:
    return "".join("\n" + "\n".join(block) + "\n" for block in blocks)
