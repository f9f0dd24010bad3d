"""Whose a section's rows are: an export's two tests, and what only a person can judge."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from provibr.adopt.audit.offenders import FEW, Offenders
from provibr.adopt.audit.scope import Scope, count
from provibr.schema.binding import Key
from provibr.schema.findings import Finding
from provibr.schema.ownership.outcome import Outcome
from provibr.schema.ownership.paths import Path, is_by_its_creator
from provibr.schema.ownership.strangers import paths_to_ask
from provibr.source.queries import SectionQuery
from provibr.source.row_tests import Searcher

_ENOUGH_ROWS = 2
_UNSEARCHED = "the search for rows that are left behind lacks an index, a grant or time"


class Strangers:
    def __init__(self, scope: Scope, query: SectionQuery, offenders: Offenders) -> None:
        self._scope, self._query, self._offenders = scope, query, offenders
        self._owners = owners = scope.plan.tests.owners.get(query.name)
        self._paths: list[Path] = []
        # For `weigh`. The first is the export's own test.
        self.selected = [query.strangers.sql or "NULL::int"]
        # Each gives the keys of the subjects that a row names, as text[].
        self.keys: list[str] = []
        if owners:
            table = query.relation
            self._paths = owners.readable(table, paths_to_ask(owners, query.name))
            self.selected += [owners.lookups.leads_here(table, path) for path in self._paths]
            self.keys = [owners.lookups.keys(table, path) for path in self._paths]
        self._refused: dict[Finding, list[str | None]] = defaultdict(list)
        self._doubted: dict[str, list[str | None]] = defaultdict(list)
        self._by_others: dict[str, list[str | None]] = defaultdict(list)
        self._named_rows = 0

    def weigh(self, row: str | None, selected: Sequence[Any]) -> tuple[bool, bool]:
        """Whether the row is another's, and whether a path leads to the subject who gets it."""
        place, leads = selected[0], dict(zip(self._paths, selected[1:], strict=True))
        self._named_rows += (is_named := any(leads.values()))
        others = [path for path in leads if leads[path] is False]
        if place is not None:
            self._refused[self._query.strangers.findings[place]].append(row)
        elif column := self._doubt(leads, others):
            self._doubted[column].append(row)
        else:
            for (reference,) in (path for path in others if len(path) == 1):
                if is_by_its_creator(reference) or reference.as_text:
                    self._by_others[reference.column].append(row)
            return False, is_named
        return True, is_named

    def _doubt(self, leads: dict[Path, bool | None], others: list[Path]) -> str | None:
        """The column by which a row that exports let through is someone else's all the same."""
        if not (owners := self._owners):
            return None
        is_near = any(leads[path] for path in leads if len(path) <= 1)
        is_far = any(leads.values()) or owners.conditions[self._query.name].proved_vias
        for path in filter(owners.paths.owns, others):
            column = owners.column_of(path)
            finding = owners.finding("others_rows", self._query.name, column)
            # Their comment on the subject's post, or their payment for the subject's rental.
            if len(path) <= 1 and is_far and not is_near:
                return column
            if not any(leads.values()) and finding.is_accepted(owners.database.catalog):
                return column
        return None

    def findings(self, read: str) -> Iterator[Finding]:
        scope, query, kind = self._scope, self._query, self._scope.kind
        refused, named_in = self._refused, self._offenders.named_in
        for finding, rows in refused.items():
            message = f"{finding.message} Exports fail on them ({len(rows):,} {read})."
            yield named_in(replace(finding, message=message), rows)
        # Colleagues' rows can be meant. A join has slipped if not one of many is the subject's.
        by_others = sum(map(len, self._by_others.values()))
        is_all_others = not self._named_rows and by_others >= _ENOUGH_ROWS
        doubted = self._doubted or (self._by_others if is_all_others and not refused else {})
        for column, rows in doubted.items():
            if all(finding.column != column for finding in refused):
                message = (
                    f"exports rows that belong to another {kind}, going by {query.relation.name}."
                    f"{column} ({len(rows):,} {read}). Correct rows.{kind}, unless they are meant."
                )
                yield named_in(scope.finding("others_rows", query, message, column), rows)


class Unreached:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._found: Counter[Finding] = Counter()
        self._examples: dict[Finding, tuple[Offenders, list[str | None]]] = {}

    def read(self, key: Key) -> None:
        scope, searcher = self._scope, Searcher(self._scope.plan.tests)
        for query in scope.plan.queries:
            if own := scope.key_in(query, key):
                where = scope.sampler.connection, query.name, own
                outcome, found = searcher.search(*where)
                if outcome in (Outcome.NOT_RUN, Outcome.PARTIAL):
                    scope.sampler.unread[_UNSEARCHED].add(f"section.{query.name}")
                for reach, rows in found:
                    self._found[reach.finding] += rows
                    first: tuple[Offenders, list[str | None]] = Offenders(scope, query.relation), []
                    offenders, examples = self._examples.setdefault(reach.finding, first)
                    if offenders.has_keys and len(examples) < FEW:
                        examples += searcher.some_rows(*where, reach, offenders.sql, FEW)

    def findings(self) -> Iterator[Finding]:
        for finding, rows in self._found.items():
            offenders, examples = self._examples[finding]
            message = f"{finding.message} Found {count(rows, 'row')}."
            yield offenders.named_in(replace(finding, message=message), examples)
