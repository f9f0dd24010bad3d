"""Finds rows that hold a subject's address or number and are not in their export."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from provibr.adopt.audit.elsewhere import Elsewhere, Named, is_elsewhere
from provibr.adopt.audit.forms import contacts_in
from provibr.adopt.audit.offenders import Offenders
from provibr.adopt.audit.scope import Scope, count
from provibr.adopt.sampling import TABLE_ROWS, as_text, column_sql, may_hold_text
from provibr.schema.binding import Key
from provibr.schema.drift import decided_tables, without_children_read_elsewhere
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation
from provibr.schema.references.ties import is_open_to_guests

Place = tuple[Relation, str]


class Mentions:
    def __init__(self, scope: Scope, contacts: dict[str, set[str]]) -> None:
        """`contacts` has each audited subject's addresses and numbers."""
        self._scope = scope
        self._decided = decided_tables(scope.plan.catalog)
        self._holders: dict[str, list[str]] = defaultdict(list)
        for subject_id, own in contacts.items():
            for contact in own:
                self._holders[contact].append(subject_id)
        # By subject and place: each row's identity, with the keys that it names.
        self._found = {id: defaultdict[Place, dict[str, Named]](dict) for id in contacts}
        self._elsewhere = Elsewhere(scope)
        self._missed: dict[Place, set[str]] = defaultdict(set)
        # By table and identity.
        self._primary_keys: dict[tuple[Relation, str], str | None] = {}

    def tables(self) -> list[Relation]:
        """The tables to search. A child with no entry of its own is read through its parent."""
        return [
            table
            for table in self._scope.plan.schema.values()
            if self._holders
            and not (table.is_view or table.from_extension)
            and (table.name in self._decided or not table.parents)
            # Two subjects may share a phone, and neither is owed the other's row.
            and table is not self._scope.table
            and (self._scope.table or is_open_to_guests(self._scope.graph, table))
        ]

    def search(self, table: Relation) -> None:
        sampler = self._scope.sampler
        if sampler.access[table].is_foreign:
            sampler.unread["foreign tables are not searched"].add(str(table.name))
            return
        texts = [c for c in table.columns if may_hold_text(self._scope.graph, table, c)]
        columns = sampler.readable(table, texts)
        if not columns or not (identity := sampler.identity(table)):
            return
        where = without_children_read_elsewhere(table, self._decided) or "true"
        where += f" AND {self._scope.open_rows(table)}"
        values = [as_text(column_sql(table, column)) for column in columns]
        keys = self._elsewhere.selected(table)
        selected = [identity, Offenders(self._scope, table).sql, *keys, *values]
        # Many columns hold a few texts over and over.
        contacts = lru_cache(maxsize=1024)(contacts_in)
        for row, primary_key, *cells in sampler.scan(table, selected, TABLE_ROWS, where):
            for column, text in zip(columns, cells[len(keys) :], strict=True):
                for contact in contacts(text) if text else ():
                    for subject_id in self._holders.get(contact, ()):
                        self._found[subject_id][table, column][row] = cells[: len(keys)]
                        self._primary_keys[table, row] = primary_key

    def read(self, key: Key) -> None:
        """To widen a condition to a row that is someone else's would be a leak."""
        own = self._elsewhere.keys_of(key)
        for (table, column), found in self._found.get(key.value, {}).items():
            if rows := {row for row, named in found.items() if not is_elsewhere(named, own)}:
                self._missed[table, column] |= self._not_exported(table, rows, key)

    def _not_exported(self, table: Relation, rows: set[str], key: Key) -> set[str]:
        sampler = self._scope.sampler
        for query in self._scope.sections_on(table):
            if not (own := self._scope.key_in(query, key)):
                continue
            statement = (
                f"SELECT id FROM (SELECT {sampler.identity(table)} AS id FROM {query.source}) r"
                f" WHERE id = ANY ('{{{','.join(sorted(rows))}}}'::text[])"
            )
            if (exported := sampler.rows(f"section.{query.name}", statement, own)) is None:
                return set()
            rows = rows - {row for (row,) in exported}
        return rows

    def findings(self) -> Iterator[Finding]:
        kind = self._scope.kind
        for (table, column), rows in self._missed.items():
            if rows:
                remedy = (
                    f"Widen rows.{kind}, and compare without regard to letter case."
                    if self._scope.sections_on(table)
                    else f"Give the table a section with rows.{kind}."
                )
                message = (
                    f"Column {table.name}.{column} holds the e-mail address or phone number of an "
                    f"audited {kind} in {count(len(rows), 'row')} that their export lacks. {remedy}"
                )
                finding = Finding("missed_rows", message, str(table.name), column, None, kind)
                keys = (self._primary_keys[table, row] for row in rows)
                yield Offenders(self._scope, table).named_in(finding, keys)
