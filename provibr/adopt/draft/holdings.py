"""Reads a catalog's sections back as claims, so that further tables can hang on them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.survey import Survey
from provibr.catalog.model import Catalog
from provibr.catalog.sections import Via
from provibr.catalog.via import target_of
from provibr.schema.introspect import Relation
from provibr.schema.references.histories import merged_into

_IS_EMPTY = re.compile(r'("[^"]+"|\w+) IS NULL', re.IGNORECASE)


class Holdings:
    def __init__(self, survey: Survey, catalog: Catalog) -> None:
        self._survey, self._catalog = survey, catalog
        # By table and kind. The first is the table's main section, and the others are its sides.
        self.claims: dict[tuple[Relation, str], list[Claim]] = defaultdict(list)
        self._read: dict[tuple[str, str], Claim | None] = {}
        self._names: dict[tuple[Relation, str], list[str]] = defaultdict(list)
        for name, section in catalog.sections.items():
            for kind in section.rows if section.table in survey.schema else ():
                self._names[survey.schema[section.table], kind].append(name)
        for (table, kind), names in list(self._names.items()):
            self.claims[table, kind] = [c for name in names if (c := self._claim(name, kind))]

    def parents(self, table: Relation, kind: str) -> list[Claim]:
        """What a reference to the table can lead to."""
        claims, root = self.claims[table, kind], self._root(table, kind)
        return (claims[:1] or [root]) if root else claims

    def _root(self, table: Relation, kind: str) -> Claim | None:
        for (each, column), cast in self._survey.casts.items():
            if each == kind and cast.root.table is table:
                may_widen = bool(table.oid and merged_into(self._survey.graph, table))
                return replace(cast.root, holds=column, may_widen=may_widen)
        return None

    def _claim(self, name: str, kind: str) -> Claim | None:
        """None while it is being read: SQL can name tables in a circle."""
        if (name, kind) not in self._read:
            self._read[name, kind] = None
            section, conditions = self._catalog.sections[name], self._survey.conditions
            table = self._survey.schema[section.table]
            written = section.conditions[kind]
            claim = self._root(table, kind) or Claim(table, holds=section.key_column(kind))
            claim.section = name
            for part in [] if claim.key else written:
                claim.steps += self._steps(table, kind, part)
            if (not claim.key and len(written) != len(claim.steps)) or any(
                isinstance(p, str) and p not in conditions.of(claim) for p in written
            ):
                claim.sql = section.rows[kind]
            self._read[name, kind] = claim
        return self._read[name, kind]

    def _steps(self, table: Relation, kind: str, part: str | Via) -> Iterator[Step]:
        """The references that a condition follows. In SQL, those whose column it compares."""
        graph = self._survey.graph
        text = part if isinstance(part, str) else part.where or ""
        unless = tuple(name.strip('"') for name in _IS_EMPTY.findall(text))
        compared = set(re.findall(r"[\w$]+", _IS_EMPTY.sub("", text)))
        ways = [(reference, False) for reference in graph.references.get(table, ())]
        for reference, upward in ways + [(reference, True) for reference in graph.incoming[table]]:
            other = reference.table if upward else reference.target
            if reference.type_column and not any(f"'{v}'" in text for v in reference.type_values):
                continue
            names = self._names[other, kind][:1]
            if isinstance(part, Via):
                name, column = target_of(part.to[-1], self._catalog.sections)
                names = [name] if name in self._names[other, kind] else []
                own, theirs = reference.columns, reference.target_columns
                own, theirs = (theirs, own) if upward else (own, theirs)
                if not (names and {*own} <= {*part.via} and column == theirs[-1]):
                    continue
            elif not compared.issuperset(re.findall(r"[\w$]+", reference.column)) or (
                not self._root(other, kind) and other.name.name not in text
            ):
                continue
            parent = self._claim(names[0], kind) if names else self._root(other, kind)
            if parent and table not in parent.tables():
                yield Step(reference, parent, upward, unless=unless)
