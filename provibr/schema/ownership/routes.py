"""Reads a section's conditions as paths, to learn what they prove by their form alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from provibr.catalog.sections import Section, Via
from provibr.catalog.via import target_of
from provibr.schema.introspect import Relation, Schema
from provibr.schema.ownership import terms
from provibr.schema.ownership.paths import (
    Path,
    Paths,
    is_by_its_creator,
    is_plainly_named,
    is_sure,
    names_an_owner,
)
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference
from provibr.schema.references.words import vocabulary

_EXTENSIONS = vocabulary("profile account detail info setting preference option extra meta stat")
_NARROWED = "another term may say what it refers to"


@dataclass(frozen=True)
class Routes:
    # Every row that it matches is on a path to the subject.
    proves: bool = False
    paths: frozenset[Path] = frozenset()
    # It matches every row on these paths.
    whole: frozenset[Path] = frozenset()
    # It matches every row that refers, by this reference, to a row of this section.
    follows: frozenset[tuple[Reference, str]] = frozenset()
    # Columns that it requires to be null.
    empty: frozenset[str] = frozenset()


_ITSELF = Routes(True, frozenset([()]), frozenset([()]))


def _either(parts: Iterable[Routes]) -> Routes:
    found = Routes(proves=True)
    for part in parts:
        found = Routes(
            found.proves and part.proves,
            found.paths | part.paths,
            found.whole | part.whole,
            found.follows | part.follows,
            found.empty | part.empty,
        )
    return found


def _both(parts: list[Routes]) -> Routes:
    joined = _either(parts)
    return Routes(any(part.proves for part in parts), joined.paths, empty=joined.empty)


def _through(reference: Reference, rest: Routes) -> Routes:
    return Routes(
        rest.proves,
        frozenset((reference, *path) for path in rest.paths),
        frozenset((reference, *path) for path in rest.whole),
    )


@dataclass
class Condition:
    routes: Routes
    # The parts that are their own proof.
    proved_sql: list[str] = field(default_factory=list)
    proved_vias: list[Via] = field(default_factory=list)


class Conditions:
    """Those of one kind, in the sections that take one key."""

    def __init__(
        self, paths: Paths, schema: Schema, sections: dict[str, Section], kind: str
    ) -> None:
        self._paths, self._schema, self._sections, self._kind = paths, schema, sections, kind
        self._read: dict[str, Condition] = {}

    def of(self, name: str) -> Condition:
        if name not in self._read:
            section = self._sections[name]
            table, found, parts = self._schema[section.table], Condition(Routes()), []
            for part in section.conditions[self._kind]:
                if isinstance(part, Via):
                    parts.append(routes := self._of_via(table, part))
                    found.proved_vias += [part] * routes.proves
                    continue
                for sql, term in terms.branches(part):
                    parts.append(routes := self._of_term(table, term, terms.names_in(sql)))
                    found.proved_sql += [sql] * routes.proves
            self._read[name] = replace(found, routes=_either(parts))
            self._paths.chosen.update(*self._read[name].routes.paths)
        return self._read[name]

    def _of_term(
        self, table: Relation, term: terms.Term, names: set[str], doubt: str | None = None
    ) -> Routes:
        goal = self._paths.goal
        match term:
            case terms.Either(parts):
                return _either(self._of_term(table, part, names, doubt) for part in parts)
            case terms.Both(parts):
                return _both([self._of_term(table, part, names, _NARROWED) for part in parts])
            case terms.IsNull(column):
                return Routes(empty=frozenset([column]))
            case terms.IsSubject(column) if self._paths.is_goal(table):
                return _ITSELF if column == goal.key else Routes()
            case terms.IsSubject(column):
                link = self._link(table, (column,), goal.table, (goal.key,), names, doubt)
                return _through(link, _ITSELF) if link else Routes()
            case terms.Among(column, name, key, where) if not self._paths.is_goal(table):
                parent = self._table_named(name)
                if parent and self._is_parent(table, column, parent, key):
                    link = self._link(table, (column,), parent, (key,), names, doubt)
                    return _through(link, self._of_term(parent, where, names)) if link else Routes()
        return Routes()

    def _of_via(self, table: Relation, via: Via) -> Routes:
        """It is a path, unless the keys deny it. The parent's rows are tested in its section."""
        targets = [target_of(target, self._sections) for target in via.to]
        name, keys, found = targets[0][0], tuple(key for _, key in targets), []
        parent, above = self._schema[self._sections[name].table], self.of(name).routes
        names, doubt = terms.names_in(via.where or ""), via.where and _NARROWED
        for columns in [tuple(via.via)] if len(keys) > 1 else [(own,) for own in via.via]:
            column = Reference(table, columns, parent, keys).column
            key = keys[columns.index(column)]
            if len(keys) == 1 and not self._is_parent(table, column, parent, key):
                found.append(Routes(not self._keys_deny(table, column, parent, key)))
            elif link := self._link(table, columns, parent, keys, {*columns, *names}, doubt):
                self._paths.chosen.add(link)
                follows = frozenset([(link, name)])
                found.append(replace(_through(link, above), proves=True, follows=follows))
            else:
                found.append(Routes())
        if not via.where:
            return _either(found)
        where = terms.Either([term for _, term in terms.branches(via.where)])
        return _both([_either(found), self._of_term(table, where, names, doubt)])

    def _link(
        self,
        table: Relation,
        columns: tuple[str, ...],
        parent: Relation,
        keys: tuple[str, ...],
        names: set[str],
        doubt: str | None,
    ) -> Reference | None:
        """None if the catalog is wrong to take these columns for a reference."""
        if not ({*columns} <= table.columns.keys() and {*keys} <= parent.columns.keys()):
            return None
        if table.primary_key == columns:
            doubt = "it may be the table's own id"
        new = Reference(table, columns, parent, keys, doubt=doubt)
        column, key = new.column, keys[columns.index(new.column)]
        rivals = [known for known in self._paths.references(table) if known.column == column]
        # A polymorphic id means nothing without its type.
        if any(known.is_editor or known.type_column not in (None, *names) for known in rivals):
            return None
        if len(columns) == 1 and self._keys_deny(table, column, parent, key):
            return None
        own, theirs = self._paths.type_of(table, column), self._paths.type_of(parent, key)
        return self._paths.link(
            replace(new, as_text=own.family != theirs.family, is_array=own.is_array)
        )

    def _is_parent(self, table: Relation, column: str, parent: Relation, key: str) -> bool:
        """Whether the column refers to one row of `parent`, and not to a tenant that both have."""
        if (table, column) in self._identities(parent, key) and table is not parent:
            return False
        return parent.primary_key == (key,) or any(
            known.target is parent and known.column == column and key in known.target_columns
            for known in self._paths.references(table)
        )

    def _identities(self, table: Relation, column: str) -> list[tuple[Relation, str]]:
        """The column, and each key that it holds."""
        found = [(table, column)]
        for holder, name in found:
            for known in self._paths.graph.references.get(holder, []):
                if name in known.columns and is_sure(known) and not known.as_text:
                    held = known.target, known.target_columns[known.columns.index(name)]
                    found += [held] * (held not in found)
        return found

    def _keys_deny(self, table: Relation, column: str, parent: Relation, key: str) -> bool:
        """Whether the two columns are known to hold the ids of different things."""
        ours, theirs = self._identities(table, column), self._identities(parent, key)
        if {*ours} & {*theirs} or (self._paths.goal.is_address and not parent.oid):
            return False
        if len(ours) > 1:
            # Another database may have its own copy of the subjects' table.
            return bool(parent.oid) and (len(theirs) > 1 or (key,) in parent.unique_keys)
        owners = {holder for holder, name in theirs if holder.primary_key in ((name,), ())}
        if table.primary_key == (column,):
            return self._names_one_of(table, owners)
        # The schema declares whose its rows are, and knows nothing of this column.
        direct = [known for known in self._paths.references(table) if known.target is parent]
        return (
            parent is self._paths.goal.table
            and all(known.column != column for known in direct)
            and any(known.declared and names_an_owner(known) for known in direct)
        )

    def _names_one_of(self, table: Relation, owners: set[Relation], hops: int = 3) -> bool:
        """A profile may share its user's id with no foreign key, and also name their mentor."""
        may_share = noun(table) in _EXTENSIONS or table in self._paths.graph.people

        def names_one(known: Reference) -> bool:
            if known.target in owners:
                is_owner = names_an_owner(known) or known.as_text or is_by_its_creator(known)
                return is_plainly_named(known) or (is_owner and not may_share)
            is_parent = is_sure(known) and not may_share and hops > 1
            return is_parent and self._names_one_of(known.target, owners, hops - 1)

        return any(map(names_one, self._paths.graph.references.get(table, [])))

    def _table_named(self, name: tuple[str, ...]) -> Relation | None:
        found = [table for table in self._schema.values() if table.name[-len(name) :] == name]
        if len(found) > 1:
            used = {section.table for section in self._sections.values()}
            found = [table for table in found if table.name in used]
        return found[0] if len(found) == 1 else None
