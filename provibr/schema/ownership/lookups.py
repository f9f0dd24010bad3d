"""The SQL that follows a path: up from a row to its subject, and down from a subject to rows."""

from collections.abc import Callable, Iterator

from psycopg import sql

from provibr.catalog.names import quote
from provibr.schema.addresses.rewriting import as_mailbox
from provibr.schema.introspect import Relation
from provibr.schema.ownership.paths import Path, Paths
from provibr.schema.references.reference import Reference

# One mailbox, written so plainly that no locale could take it for another.
_PLAIN_ADDRESS = "'^[-a-z0-9._+]+@[-a-z0-9.]+$'"


def _of(holder: str, columns: tuple[str, ...]) -> list[str]:
    return [f"{holder}.{quote(column)}" for column in columns]


def _if_of_type(holder: str, reference: Reference) -> list[str]:
    """A polymorphic id names a subject only beside the right type."""
    if not reference.type_column or reference.type_table or reference.doubt:
        return []
    types = ", ".join(map(sql.quote, reference.type_values))
    return [f"{holder}.{quote(reference.type_column)}::text IN ({types})"]


def has_index(reference: Reference) -> bool:
    """Whether the referring rows can be found without reading all the others."""
    table, column = reference.table, reference.column
    given = {*reference.columns, reference.type_column}
    stored = [
        t for t in (table, *table.descendants()) if not (t.children and t.children[0].is_partition)
    ]
    is_text = table.columns[column].type_name.startswith(("text", "character varying"))
    return (is_text or not reference.as_text) and all(
        any(column in index and {*index[: index.index(column)]} <= given for index in each.indexes)
        for each in stored
    )


class Lookups:
    """A row is called by its table's name, as it is in a condition."""

    def __init__(self, paths: Paths, key: str | None = None) -> None:
        """`key` is SQL for the goal's key, where that is not the subject's. It may be null."""
        self._paths, self._goal = paths, paths.goal
        # Typed here, as a condition may have made the parameter take the type of its place.
        self._subject = key or f"(:subject::{self._goal.key_type})"
        self._is = "IS NOT DISTINCT FROM" if key else "="

    def reads(self, table: Relation, path: Path) -> Iterator[tuple[Relation, str]]:
        goal, merge = self._goal, self._paths.merge
        for reference in path:
            holder = table if reference is path[0] else reference.table
            yield from ((holder, c) for c in (*reference.columns, reference.type_column) if c)
            if reference.target.oid:
                yield from ((reference.target, column) for column in reference.target_columns)
        if goal.is_here:
            yield goal.table if path else table, goal.key
        if merge:
            yield from ((goal.table, c) for c in (*merge.columns, *merge.target_columns))

    def leads_here(self, table: Relation, path: Path) -> str:
        """True for this subject, false for another, and null for nobody."""
        return self._up(table, path, self._verdict)

    def keys(self, table: Relation, path: Path) -> str:
        """The keys of the subjects at the path's end, as text[]."""
        return self._up(table, path, self._keys)

    def _up(self, table: Relation, path: Path, end: Callable[[str, Reference | None], str]) -> str:
        holder, tables, joins = table.name.sql, [], []
        for number, reference in enumerate(path[:-1]):
            tables.append(f"{reference.target.name.sql} {(hop := f'provibr_{number}')}")
            joins.append(self._join(hop, holder, reference))
            holder = hop
        value = end(holder, path[-1] if path else None)
        for test in _if_of_type(holder, path[-1]) if path else ():
            value = f"CASE WHEN {test} THEN {value} END"
        if not tables:
            return f"({value})"
        # Postgres may turn an EXISTS into a scan of the whole table, but not this.
        return f"(SELECT {value} FROM {', '.join(tables)} WHERE {' AND '.join(joins)} LIMIT 1)"

    def _join(self, hop: str, holder: str, reference: Reference) -> str:
        theirs, own = _of(hop, reference.target_columns), _of(holder, reference.columns)
        return f"({', '.join(theirs)}) = ({', '.join(own)})"

    def _holds_the_key(self, reference: Reference) -> bool:
        pairs = zip(reference.columns, reference.target_columns, strict=True)
        return (reference.column, self._goal.key) in pairs

    def _from_its_subject(self, value: str, holder: str, reference: Reference) -> str:
        join = self._join("provibr_s", holder, reference)
        return f"(SELECT {value} FROM {self._goal.table.name.sql} provibr_s WHERE {join} LIMIT 1)"

    def _keys(self, holder: str, reference: Reference | None) -> str:
        if reference and not self._holds_the_key(reference) and not reference.as_text:
            return self._from_its_subject(self._keys("provibr_s", None), holder, reference)
        held = f"{holder}.{quote(reference.column if reference else self._goal.key)}"
        if reference and reference.is_array:
            return f"{held}::text[]"
        return (
            f"ARRAY[{as_mailbox(f'btrim({held}::text)')}]"
            if self._goal.is_address
            else f"ARRAY[{held}::text]"
        )

    def _verdict(self, holder: str, reference: Reference | None) -> str:
        goal = self._goal
        if not reference:
            return self._is_own_account(holder)
        held, is_exact = f"{holder}.{quote(reference.column)}", not reference.as_text
        if reference.is_array:
            return f"nullif({self._subject}::text = ANY ({held}::text[]), false)"
        if not self._holds_the_key(reference):
            own = self._is_own_account("provibr_s")
            return self._from_its_subject(own, holder, reference) if is_exact else "NULL::boolean"
        same = [f"{held} = {self._subject}"] * is_exact
        family = self._paths.type_of(goal.table, goal.key).family
        if goal.is_address:
            same = [f"{as_mailbox(f'btrim({held}::text)')} = {self._subject}"]
        elif not is_exact or family == "text":
            # Whether the key may differ in case or spaces is for the guards to say.
            same.append(f"lower(btrim({held}::text)) = lower(btrim({self._subject}::text))")
        if goal.is_address:
            address = f'lower(btrim({held}::text) COLLATE "C")'
            other = f"CASE WHEN {address} ~ {_PLAIN_ADDRESS} THEN false END"
        elif goal.is_here and is_exact and (self._paths.merge or not reference.declared):
            # With no constraint, 0 or -1 may stand for nobody.
            other = self._from_its_subject(self._is_own_account("provibr_s"), holder, reference)
            if reference.is_original:
                other = f"coalesce({other}, false)"
        elif reference.declared:
            other = f"CASE WHEN {held} IS NOT NULL THEN false END"
        else:
            form = "^[1-9][0-9]*$" if family == "number" else "[^ 0-]"
            other = f"CASE WHEN {held}::text COLLATE \"C\" ~ '{form}' THEN false END"
        return f"CASE WHEN {' OR '.join(same)} THEN true ELSE {other} END"

    def _of_merge(self, merge: Reference) -> list[str]:
        names = self._goal.key, merge.column, merge.target_columns[0]
        return [self._goal.table.name.sql, *map(quote, names)]

    def _is_own_account(self, holder: str) -> str:
        """Upwards, for which every table has an index."""
        same = f"{holder}.{quote(self._goal.key)} {self._is} {self._subject}"
        if not self._paths.merge:
            return same
        table, key, into, theirs = self._of_merge(self._paths.merge)
        return (
            f"({same} OR EXISTS (WITH RECURSIVE provibr_up (id, into_id) AS ("
            f"SELECT m.{key}, m.{into} FROM {table} m WHERE m.{theirs} = {holder}.{into} UNION"
            f" SELECT m.{key}, m.{into} FROM provibr_up JOIN {table} m ON m.{theirs} = into_id)"
            f" SELECT FROM provibr_up WHERE provibr_up.id = {self._subject}))"
        )

    def is_held(self, reference: Reference) -> str:
        """Whether the subject's own row refers to this one."""
        goal, cast = self._goal, "::text" * reference.as_text
        ours = ", ".join(each + cast for each in _of("provibr_s", reference.columns))
        theirs = _of(reference.target.name.sql, reference.target_columns)
        return (
            f"({', '.join(each + cast for each in theirs)}) IN (SELECT {ours} FROM"
            f" {goal.table.name.sql} provibr_s WHERE provibr_s.{quote(goal.key)} = {self._subject})"
        )

    def accounts(self) -> str:
        """Selects the keys of the accounts that were merged into the subject's."""
        assert self._paths.merge
        table, key, into, theirs = self._of_merge(self._paths.merge)
        return (
            f"WITH RECURSIVE provibr_down (id, held) AS (SELECT m.{key}, m.{theirs} FROM {table} m"
            f" WHERE m.{key} = {self._subject} UNION SELECT m.{key}, m.{theirs}"
            f" FROM provibr_down JOIN {table} m ON m.{into} = provibr_down.held)"
            f" SELECT id FROM provibr_down WHERE id <> {self._subject}"
        )

    def on_path(self, table: Relation, path: Path, *, merged: bool = False) -> str:
        """True for the rows on this path of the subject, or else of their merged accounts."""
        holder, goal = table.name.sql, self._goal
        if goal.is_address and len(path) == 1:
            return self.leads_here(table, path)
        if path and (len(path) > 1 or not self._holds_the_key(path[0])):
            reference, parent = path[0], path[0].target
            rows = f"{parent.name.sql} WHERE {self.on_path(parent, path[1:], merged=merged)}"
            return self.referring(table, reference, rows)
        held = f"{holder}.{quote(path[0].column if path else goal.key)}"
        cast = "::text" if path and path[0].as_text else ""
        keys = f"ANY (ARRAY({self.accounts()}){cast and '::text[]'})" if merged else None
        found = f"{held}{cast} = {keys or self._subject + cast}"
        return " AND ".join([found, *(_if_of_type(holder, path[0]) if path else ())])

    def referring(self, table: Relation, reference: Reference, rows: str) -> str:
        """True for the rows that refer to one of `rows`, which is a FROM with its WHERE."""
        own = _of(table.name.sql, reference.columns)
        theirs = _of(reference.target.name.sql, reference.target_columns)
        exact = f"({', '.join(own)}) IN (SELECT {', '.join(theirs)} FROM {rows})"
        # What indexes a view has, only its plan can tell.
        if not (has_index(reference) or table.is_view):
            return exact
        # Beside an OR, only this form uses the index.
        each = [
            f"{a} = ANY (ARRAY(SELECT {b} FROM {rows}))" for a, b in zip(own, theirs, strict=True)
        ]
        return " AND ".join(each + [exact] * (len(own) > 1))
