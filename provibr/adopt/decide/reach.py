"""Which undecided tables a subject can be reached from: now, after further answers, or never."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from provibr.adopt import lexicon
from provibr.adopt.draft.cast import below
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.editor import Editor
from provibr.adopt.draft.paths import Path
from provibr.schema.introspect import Relation
from provibr.schema.references import people
from provibr.schema.references.reference import Reference

_ENOUGH = 3


class Reach:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._survey, self._graph = editor, editor.survey, editor.survey.graph
        tables = {str(name): table for name, table in self._survey.schema.items()}
        # Each table with the kinds that it is undecided for.
        self.open: dict[Relation, list[str]] = {}
        for gap in editor.gaps:
            table = tables[gap.table or ""]
            kinds = [gap.subject_kind] if gap.subject_kind else list(editor.catalog.subjects)
            if gap.kind == "undecided_column" and editor.sections[table.name]:
                continue
            if gap.kind == "undecided_rows" and gap.section:
                named = editor.catalog.sections[gap.section].undecided.get(kinds[0], ())
                self.open |= {c: kinds for c in table.descendants() if str(c.name) in named}
            if kinds := [kind for kind in kinds if editor.is_open(table, kind)]:
                self.open[table] = list(dict.fromkeys([*self.open.get(table, ()), *kinds]))
        self.paths = {table: self._paths(table) for table in self.open}
        self._heads = [t for t in self.open if self._can_have_parts(t)]
        self._below = self._down_from(self._heads)
        held = {table for (table, _), claims in editor.held.claims.items() if claims}
        referred = {
            reference.target
            for table in held | self._below
            for reference in self._graph.references.get(table, ())
            if not (reference.doubt or reference.type_column or self._is_shared(reference))
        }
        self.unrelated = self.open.keys() - self._below - referred
        if not any(self.paths[table] for table in self.open.keys() - self.unrelated):
            self.unrelated = set(self.open)

    def _paths(self, table: Relation) -> list[Path]:
        paths = [path for kind in self.open[table] for path in self._editor.paths.to(table, kind)]
        return sorted(paths, key=self._editor.paths.rank)

    def _can_have_parts(self, table: Relation) -> bool:
        return any(self._editor.paths.may_descend(path.claim) for path in self.paths[table])

    def _down_from(self, heads: Iterable[Relation], but: Relation | None = None) -> set[Relation]:
        tables = self.open.keys() - {but}
        return below(self._graph, tables.intersection(heads), lambda each: each.table in tables)

    def hanging(self, table: Relation) -> list[Relation]:
        """The tables that no path reaches but through this one."""
        tables = self._down_from([table]) - {table} if table in self._below else set()
        tables -= self._down_from(self._heads, but=table) if tables else set()
        return sorted(tables, key=lambda each: each.name)

    def _is_shared(self, reference: Reference) -> bool:
        """As a list of products is: many rows refer to one of it, and many of it to none."""
        referring, referred, rows = self._survey.reader.spread(reference)
        is_reused = referring >= max(_ENOUGH, 2 * referred) or rows >= max(_ENOUGH, 2 * referred)
        return is_reused and self.sign(reference.target)[0] != "unlinked"

    def waits(self, path: Path) -> bool:
        """Whether an undecided table could give this one a better path, or more of it."""
        table, reader = path.claim.table, self._survey.reader
        is_good = table.columns[path.column].not_null or reader.filled(table, path.column)
        return any(
            reference.column == path.column or not (is_good or path.is_direct)
            for reference in self._graph.references.get(table, ())
            if reference.target in self.open and reference.target not in self.unrelated
            if reference.target is not table
        )

    def parts(self, path: Path) -> list[Reference]:
        """The references along which an answer carries to further tables."""
        tables, found = [] if path.claim.upward else [path.claim.table], []
        for table in tables:
            for reference in self._editor.paths.parts(table, path.kind):
                if reference.table in self.open and reference.table not in tables:
                    tables.append(reference.table)
                    found.append(reference)
        return found

    def is_beyond_doubt(self, path: Path) -> bool:
        doubts = self._survey.doubts(path.kind).of
        steps = (Step(reference, Claim(reference.target)) for reference in self.parts(path))
        return not (path.doubt or path.is_side or any(any(doubts(step)) for step in steps))

    @cached_property
    def _of_people(self) -> set[Relation]:
        """Other people, and what needs one of them."""
        heads = self._graph.people & self.open.keys()
        return below(self._graph, heads, lambda each: each.table.columns[each.column].not_null)

    def sign(self, table: Relation) -> tuple[str, str]:
        """The stock reason for leaving out a table that nothing ties to a subject, and why."""
        if table in self._of_people:
            return "about_others", "its rows are people" if table in self._graph.people else ""
        references = {r.column: r for r in self._graph.references.get(table, ())}
        for column in table.columns:
            family = self._graph.type_of(table, column).family
            if self._survey.reader.profile(table, column).has_addresses:
                return "unlinked", f"{column} has e-mail addresses"
            if column in references:
                if references[column].target in self._graph.people:
                    return "about_others", f"{column} refers to a person"
            elif people.identifies(column) or (family == "text" and people.names_a_role(column)):
                return "unlinked", f"{column} may tell who someone is"
        for subject in self._graph.subjects:
            texts = {c for c in subject.columns if self._graph.type_of(subject, c).family == "text"}
            if len(shared := sorted(texts & table.columns.keys() - {*lexicon.THING_LABELS})) > 1:
                return "unlinked", f"it has {' and '.join(shared[:2])}, as {subject.name} does"
        if (noun := people.noun(table)) in lexicon.USED_BY_A_PERSON | lexicon.STORED_FILE:
            return "unlinked", f"its name ends in {noun}"
        return "not_personal", ""

    def tenants(self, table: Relation) -> Iterator[tuple[str, Reference, bool]]:
        """The kinds whose tenant the table may be, and whether the keys show that it is."""
        incoming = self._graph.incoming[table]
        users = len({reference.table for reference in incoming})
        for kind, subject in self._editor.catalog.table_subjects.items():
            for each in incoming if users >= _ENOUGH and not subject.tenant else ():
                keys = [key for key in each.table.unique_keys if each.column in key]
                is_required = each.table.columns[each.column].not_null and not each.is_unique
                if each.table.name == subject.table and each.declared and is_required:
                    yield kind, each, bool(keys)
