"""Picks the subjects to audit, and learns their e-mail addresses and phone numbers."""

from collections import defaultdict
from hashlib import sha256

from provibr.adopt.audit.forms import contacts_in, is_contact
from provibr.adopt.audit.scope import Scope
from provibr.adopt.audit.withheld import Secrets
from provibr.adopt.sampling import TABLE_ROWS, Sampler, as_text, column_sql
from provibr.catalog.subjects import Subject
from provibr.formats.addresses import as_key, typed_address
from provibr.schema.binding import Key
from provibr.schema.introspect import Relation


def pick(sampler: Sampler, subject: Subject, number: int) -> tuple[list[str], bool]:
    """Keys that are spread over the table, and whether they are all that there are."""
    table = sampler.schema[subject.table]
    rows = sampler.scan(table, [f"{column_sql(table, subject.key)}::text"], max(TABLE_ROWS, number))
    keys = {value for (value,) in rows if value is not None}
    return spread(keys, number), len(keys) <= number and not sampler.is_partial(table)


def spread(keys: set[str], number: int) -> list[str]:
    """By hash, so that a second run audits the same subjects."""
    return sorted(keys, key=lambda value: sha256(value.encode()).digest())[:number]


def addresses_in_sections(scope: Scope) -> set[str]:
    """For a kind with no table: the values of the columns that are mostly e-mail addresses."""
    found: set[str] = set()
    for table in {query.relation for query in scope.plan.queries}:
        values = _texts(scope, table)
        rows = scope.sampler.scan(table, values, 1_000, scope.open_rows(table)) if values else []
        for cells in zip(*rows, strict=True):
            filled = {as_key(cell or "") for cell in cells} - {""}
            addresses = {text for text in filled if typed_address(text) == text}
            found |= addresses if 2 * len(addresses) > len(filled) else set()
    return found


def _texts(scope: Scope, table: Relation) -> list[str]:
    texts = [c for c in table.columns if scope.graph.type_of(table, c).family == "text"]
    return [as_text(column_sql(table, c)) for c in scope.sampler.readable(table, texts)]


class Sample:
    """The audited subjects of one kind, and whose each address and number is, by its form."""

    def __init__(self, scope: Scope, ids: list[str], is_everyone: bool, seen: set[str]) -> None:
        self.scope, self.is_everyone = scope, is_everyone
        self._holders: dict[str, set[str]] = defaultdict(set)
        self._values: list[str] = []
        if scope.table:
            self._read(scope, scope.table)
        for address in seen:
            self._add(address, address)
        self.contacts: dict[str, set[str]] = {}
        for subject_id in ids:
            with scope.as_subject(subject_id) as key:
                self.contacts[key.value] = self._contacts_of(key)
        # By subject. One database's secrets are looked for in the next one's logs too.
        self.secrets: dict[str, Secrets] = defaultdict(dict)

    def _read(self, scope: Scope, table: Relation) -> None:
        values, key = _texts(scope, table), f"{column_sql(table, scope.key_column)}::text"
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
            self._holders[contact].add(holder)
        return contacts

    def _contacts_of(self, key: Key) -> set[str]:
        """Read afresh, since the subject may be outside the sample."""
        if not (table := self.scope.table):
            return self._add(key.value, key.value)
        if not self._values:
            return set()
        statement = (
            f"SELECT {', '.join(self._values)} FROM {table.name.sql}"
            f" WHERE {column_sql(table, self.scope.key_column)} = :subject"
        )
        rows = self.scope.sampler.rows(str(table.name), statement, key) or []
        return {contact for row in rows for text in row for contact in self._add(key.value, text)}

    def names_another(self, text: str, subject_id: str) -> bool:
        holders = (self._holders.get(contact) for contact in contacts_in(text))
        return any(each and subject_id not in each for each in holders)
