"""Whose a section's rows are: an export's two tests, and what only a person can judge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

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


class Verdict(NamedTuple):
    is_anothers: bool
    # One of the row's paths leads to the subject who gets it.
    is_named: bool


class Strangers:
    def __init__(self, scope: Scope, query: SectionQuery) -> None:
        self._scope, self._query = scope, query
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
        self._refused: Counter[int] = Counter()
        self._doubted: Counter[str] = Counter()
        self._by_others: Counter[str] = Counter()
        self._named_rows = 0

    def weigh(self, selected: Sequence[Any]) -> Verdict:
        place, leads = selected[0], dict(zip(self._paths, selected[1:], strict=True))
        self._named_rows += (is_named := any(leads.values()))
        others = [path for path in leads if leads[path] is False]
        if place is not None:
            self._refused[place] += 1
        elif column := self._doubt(leads, others):
            self._doubted[column] += 1
        else:
            for (reference,) in (path for path in others if len(path) == 1):
                if is_by_its_creator(reference) or reference.as_text:
                    self._by_others[reference.column] += 1
            return Verdict(False, is_named)
        return Verdict(True, is_named)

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
        refused: dict[Finding, int] = Counter()
        for place, rows in self._refused.items():
            refused[query.strangers.findings[place]] += rows
        for finding, rows in refused.items():
            yield replace(
                finding, message=f"{finding.message} Exports fail on them ({rows:,} {read})."
            )
        # Colleagues' rows can be meant. A join has slipped if not one of many is the subject's.
        is_all_others = not self._named_rows and self._by_others.total() >= _ENOUGH_ROWS
        doubted = self._doubted or (self._by_others if is_all_others and not refused else {})
        for column, rows in doubted.items():
            if all(finding.column != column for finding in refused):
                message = (
                    f"exports rows that belong to another {kind}, going by {query.relation.name}."
                    f"{column} ({rows:,} {read}). Correct rows.{kind}, unless they are meant."
                )
                yield scope.finding("others_rows", query, message, column)


class Unreached:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._found: Counter[Finding] = Counter()

    def read(self, key: Key) -> None:
        scope, searcher = self._scope, Searcher(self._scope.plan.tests)
        for query in scope.plan.queries:
            if own := scope.key_in(query, key):
                outcome, found = searcher.search(scope.sampler.connection, query.name, own)
                if outcome in (Outcome.NOT_RUN, Outcome.PARTIAL):
                    scope.sampler.unread[_UNSEARCHED].add(f"section.{query.name}")
                for reach, rows in found:
                    self._found[reach.finding] += rows

    def findings(self) -> Iterator[Finding]:
        for finding, rows in self._found.items():
            yield replace(finding, message=f"{finding.message} Found {count(rows, 'row')}.")
