"""Writes proposals as the entries of a catalog."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from provibr.adopt.draft import frameworks
from provibr.adopt.draft.columns import Verdict
from provibr.adopt.draft.groups import suggested_groups
from provibr.adopt.draft.proposal import Condition, Lookup, Place, Proposal, Rows
from provibr.adopt.draft.syntax import array, key, remark, remarks, string, suggested
from provibr.catalog.names import TableName
from provibr.config.settings import MAIN
from provibr.schema.introspect import Relation

_INSTRUCTIONS = """\
##
## A line that starts with "# " is a suggestion. Until you decide, it is not exported and
## `provibr check` names it. Uncomment it to accept it, and write the reason where you see "".
## The recipient reads the reasons. To decide the other way, write one of:
##   omit.COLUMN = "Why it is left out."      in its section
##   skip.KIND = "Why no rows are theirs."    in its section
##   [exclude.TABLE]                          with reason = "…" and decided = DATE
"""
_SECRET_REASON = "It is a password, key or token, which someone else could misuse."


class Target(NamedTuple):
    """A section that `via` can lead to."""

    name: str
    is_live: bool


# By table and kind.
Targets = dict[tuple[TableName, str], Target]


def header(proposals: Iterable[Proposal], *, sampled: bool) -> str:
    basis = "and a sample of rows. Review it" if sampled else "and keys. It read no rows: review it"
    lines = [f"## Drafted by `provibr draft` from names, types{', keys' * sampled} {basis}."]
    lines += _INSTRUCTIONS.splitlines()
    asked = [str(p.table.name) for p in proposals if p.is_section and not (p.is_sure or p.side)]
    if asked:
        question = f"Answer these first. Do they hold a subject's data? {', '.join(asked)}."
        lines += ["##", *remarks(question)]
    return "\n".join(lines) + "\n"


def subject_lines(kind: str, table: TableName, column: str, label: str | None) -> list[str]:
    lines = [f"[subject.{key(kind)}]", f"table = {string(str(table))}", f"key = {string(column)}"]
    return lines + ([f"label = {string(label)}"] if label else [])


def address_lines(kind: str) -> list[str]:
    return [f"[subject.{key(kind)}]", 'title = "Your e-mail address"', "address = true"]


def source_lines(name: str) -> list[str]:
    note = "No key leads from this database to a subject, so its sections are all suggestions."
    return [f"[source.{name}]", remark(note), f"# title = {string(name.capitalize())}"]


def column_lines(verdicts: list[Verdict]) -> list[str]:
    """The items of `columns`. Secrets are not among them, so that no slip can export one."""
    return [
        f"  # {string(verdict.column)},  {remark(verdict.doubt)}"
        if verdict.doubt
        else f"  {string(verdict.column)},"
        for verdict in verdicts
        if not verdict.is_secret
    ]


def oid_lines(verdicts: list[Verdict]) -> list[str]:
    note = remark('Or "large_object", to export the content that it numbers.')
    return [f'# oid.{key(each.column)} = "number"  {note}' for each in verdicts if each.is_oid]


def omit_lines(verdicts: list[Verdict]) -> list[str]:
    return [
        f"omit.{key(verdict.column)} = {string(_SECRET_REASON)}"
        if verdict.is_proven
        else f'# omit.{key(verdict.column)} = ""  {remark(verdict.doubt or "")}'
        for verdict in verdicts
        if verdict.is_secret
    ]


def _lookup_line(lookup: Lookup) -> str:
    value = f"{{ to = {string(lookup.to)}, column = {string(lookup.column)} }}"
    line = f"lookup.{key(lookup.reference.column)} = {value}"
    return f"# {line}  {remark(lookup.doubt)}" if lookup.doubt else line


def _one_or_more(texts: list[str]) -> str:
    return string(texts[0]) if len(texts) == 1 else array(texts)


def rows_lines(kind: str, rows: Rows, targets: Targets, *, live: bool) -> list[str]:
    def written(condition: Condition) -> str:
        step = condition.step
        target = targets.get((step.parent.table.name, kind)) if step else None
        if not (step and target) or (rows.is_sure and not target.is_live):
            return string(condition.sql)
        to = [f"{target.name}.{column}" for column in step.theirs]
        return f"{{ via = {_one_or_more(list(step.own))}, to = {_one_or_more(to)} }}"

    parts = [written(condition) for condition in rows.conditions]
    if len(parts) == 1 and not rows.optional:
        lines = [f"rows.{key(kind)} = {parts[0]}"]
    else:
        optional = [f"  # {string(sql)},  {remark(why)}" for sql, why in rows.optional.items()]
        lines = [f"rows.{key(kind)} = [", *(f"  {part}," for part in parts), *optional, "]"]
    lines += [f"key.{key(kind)} = {string(rows.key)}"] if rows.key else []
    return [remark(f"{kind}: {rows.evidence}."), *(lines if live else suggested(lines))]


def _unused(base: str, taken: set[str]) -> str:
    name, number = base, 1
    while name.lower() in taken:
        number += 1
        name = f"{base}_{number}"
    taken.add(name.lower())
    return name


class Writer:
    def __init__(
        self,
        today: date,
        kinds: Iterable[str],
        taken: Iterable[str],
        targets: Targets,
        source: str = MAIN,
    ) -> None:
        """`taken` and `targets` describe the entries that the catalog already has."""
        self._today, self._kinds, self._targets = today, list(kinds), dict(targets)
        self._taken = {name.lower() for name in taken}
        self._prefix = [] if source == MAIN else [source]
        self._source_lines = [f"source = {string(name)}" for name in self._prefix]

    def entries(
        self, proposals: Iterable[Proposal], *, with_groups: bool = False
    ) -> list[list[str]]:
        """The subject's own table, what is sure, the questions, and last the exclusions."""
        ordered = sorted(proposals, key=lambda proposal: (not proposal.is_sure, proposal.place))
        sections = [(self._name(p), p) for p in ordered if p.is_section]
        for name, proposal in sections:
            for kind, rows in () if proposal.side else proposal.rows.items():
                target = Target(name, proposal.is_sure and rows.is_sure)
                self._targets[proposal.table.name, kind] = target
        rest = [proposal for proposal in ordered if not proposal.is_section]
        self._taken |= {str(proposal.table.name).lower() for proposal in rest}
        return [
            *(suggested_groups(sections) if with_groups else ()),
            *(self._section(name, proposal) for name, proposal in sections),
            *(self._only_secrets(p.table) for p in rest if p.place <= Place.QUESTION),
            self._unrelated([p.table for p in rest if p.place is Place.UNRELATED]),
            self._bookkeeping([p.table for p in rest if p.place is Place.BOOKKEEPING]),
        ]

    def _name(self, proposal: Proposal) -> str:
        table = proposal.table.name
        parts = [table.name] if table.schema == "public" else [table.schema, table.name]
        parts += ["by", proposal.side] if proposal.side else []
        plain = (
            unicodedata.normalize("NFKD", "_".join(self._prefix + parts))
            .encode("ascii", "ignore")
            .decode()
        )
        base = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:90]
        return _unused(base or "section", self._taken)

    def _section(self, name: str, proposal: Proposal) -> list[str]:
        lines = [f"[section.{name}]", *map(remark, proposal.notes)]
        lines += [f"title = {string(proposal.title)}"] if proposal.title.strip() else []
        lines += [*self._source_lines, f"table = {string(str(proposal.table.name))}"]
        for kind, rows in proposal.rows.items():
            is_first = kind == next(iter(proposal.rows))
            live = rows.is_sure if proposal.is_sure else is_first
            lines += rows_lines(kind, rows, self._targets, live=live)
        lines += [] if proposal.rows else [f'skip.{key(kind)} = ""' for kind in self._kinds]
        lines += ["columns = [", *column_lines(proposal.columns), "]"]
        lines += omit_lines(proposal.columns) + oid_lines(proposal.columns)
        lines += map(_lookup_line, proposal.lookups)
        if proposal.attachments:
            note = remark("Needs PROVIBR_ATTACHMENT_DIR.")
            first, *more = proposal.attachments
            lines.append(
                f"attachments = {array([first, *more]) if more else string(first)}  {note}"
            )
        return lines if proposal.is_sure else suggested(lines)

    def _exclusion(self, group: str | None, tables: list[Relation], reason: str) -> list[str]:
        names = [str(table.name) for table in tables]
        if group or self._prefix:
            name = _unused("_".join([*self._prefix, group or names[0]]), self._taken)
            lines = [f"[exclude.{key(name)}]", *self._source_lines, f"tables = {array(names)}"]
        else:
            lines = [f"[exclude.{key(names[0])}]"]
        return [*lines, f"reason = {string(reason)}", f"decided = {self._today}"]

    def _only_secrets(self, table: Relation) -> list[str]:
        note = remark("None of its columns looks safe.")
        return [note, *suggested(self._exclusion(None, [table], ""))]

    def _unrelated(self, tables: list[Relation]) -> list[str]:
        if not tables:
            return []
        note = remark("No path leads from here to a subject, and no column looks like a person's.")
        group = "unrelated" if len(tables) > 1 else None
        return [note, *suggested(self._exclusion(group, tables, ""))]

    def _bookkeeping(self, tables: list[Relation]) -> list[str]:
        return self._exclusion("bookkeeping", tables, frameworks.REASON) if tables else []
