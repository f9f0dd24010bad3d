"""Picks the subjects to audit, and learns their e-mail addresses and phone numbers."""

from collections import defaultdict
from hashlib import sha256

from provibr.adopt.audit.addresses import all_addresses
from provibr.adopt.audit.forms import contacts_in, is_contact
from provibr.adopt.audit.scope import TABLE_ROWS, Scope, as_text
from provibr.adopt.sampling import Sampler, column_sql
from provibr.schema.binding import Key
from provibr.schema.introspect import Relation


def pick(sampler: Sampler, table: Relation, key: str, number: int) -> tuple[list[str], bool]:
    """Keys that are spread over the table, and whether they are all that there are."""
    rows = sampler.scan(table, [f"{column_sql(table, key)}::text"], max(TABLE_ROWS, number))
    keys = {value for (value,) in rows if value is not None}
    return spread(keys, number), len(keys) <= number and not sampler.is_partial(table)


def spread(keys: set[str], number: int) -> list[str]:
    """By hash, so that a second run audits the same subjects."""
    return sorted(keys, key=lambda value: sha256(value.encode()).digest())[:number]


class Directory:
    """Whose each address and number is. The form of a column's values tells if it holds them."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.holders: dict[str, set[str]] = defaultdict(set)
        self._values: list[str] = []
        if scope.table:
            self._read(scope, scope.table)
        for address in all_addresses(scope.addresses):
            self._add(address, address)

    def _read(self, scope: Scope, table: Relation) -> None:
        texts = [c for c in table.columns if scope.graph.type_of(table, c).family == "text"]
        values = [as_text(column_sql(table, c)) for c in scope.sampler.readable(table, texts)]
        key = f"{column_sql(table, scope.key_column)}::text"
        rows = scope.sampler.scan(table, [key, *values], TABLE_ROWS)
        columns = {
            value: [(row[0], row[number]) for row in rows if row[number]]
            for number, value in enumerate(values, 1)
        }
        # The subjects' own addresses come first: few are missing, and none repeats.
        for value in sorted(values, key=lambda each: -len({text for _, text in columns[each]})):
            filled = columns[value]
            own = [t for holder, t in filled if is_contact(t) and not self.names_another(t, holder)]
            # With no rows to go by, as under row security, each subject's own values decide.
            if not rows or 2 * len(own) > len(filled):
                self._values.append(value)
                for holder, text in filled:
                    self._add(holder, text)

    def _add(self, holder: str, text: str | None) -> set[str]:
        contacts = contacts_in(text) if text and is_contact(text) else set()
        for contact in contacts:
            self.holders[contact].add(holder)
        return contacts

    def contacts_of(self, key: Key) -> set[str]:
        """Read afresh, since the subject may be outside the sample."""
        if not (table := self._scope.table):
            return self._add(key.value, key.value)
        if not self._values:
            return set()
        statement = (
            f"SELECT {', '.join(self._values)} FROM {table.name.sql}"
            f" WHERE {column_sql(table, self._scope.key_column)} = :subject"
        )
        rows = self._scope.sampler.rows(str(table.name), statement, key) or []
        return {contact for row in rows for text in row for contact in self._add(key.value, text)}

    def names_another(self, text: str, subject_id: str) -> bool:
        holders = (self.holders.get(contact) for contact in contacts_in(text))
        return any(each and subject_id not in each for each in holders)
