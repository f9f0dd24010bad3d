"""Looks at the rows that a section exports: whose they are, and what their values hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from provibr.adopt.audit.leaks import Labels, secrets_in
from provibr.adopt.audit.offenders import Offenders
from provibr.adopt.audit.scope import Scope, count
from provibr.adopt.audit.subjects import Sample
from provibr.adopt.audit.whose import Strangers
from provibr.adopt.audit.withheld import Secrets
from provibr.adopt.sampling import SECTION_ROWS, VALUE_CHARACTERS, bytes_as_text
from provibr.formats.unreadable import REMEDY, Unreadable, unreadable
from provibr.schema.binding import Key
from provibr.schema.findings import Finding
from provibr.source.queries import SectionQuery, exported_value

# In a stored mail, the link comes after pages of markup.
_CHARACTERS_READ = 50_000
_MAY_TELL = ("text", "opaque", "uuid")


class ExportedRows:
    def __init__(self, scope: Scope, query: SectionQuery, sample: Sample, labels: Labels) -> None:
        self.scope = scope = scope.of_section(query)
        self.query, self._sample, self._labels = query, sample, labels
        table, section = query.relation, query.section
        self.offenders = Offenders(scope, table)
        self.strangers = Strangers(scope, query, self.offenders)
        families = {c: scope.graph.type_of(table, c).family for c in section.columns}
        texts = [c for c in families if families[c] in _MAY_TELL and c not in section.mask]
        self._columns = [*scope.sampler.readable(table, texts), *section.computed]
        self._binary = [c for c in self._columns if query.types[c].builtin == "bytea"]
        selected = [
            scope.sampler.identity(table) or "NULL",
            self.offenders.sql,
            *self.strangers.selected,
            *map(self._as_text, self._columns),
            *(bytes_as_text(exported_value(section, column)) for column in self._binary),
        ]
        # A row on which the export fails must not fall outside the sample.
        rest = f"{'ORDER BY 3' if query.strangers.sql else ''} LIMIT {SECTION_ROWS + 1}"
        self._sql = f"SELECT {', '.join(selected)} FROM {query.source} {rest}"
        self.rows_read = 0
        self.has_failed = False
        self._recipients: Counter[str] = Counter()
        # These three hold what `offenders.sql` gave for each row.
        self._unexplained: dict[str, str | None] = {}
        self._with_secrets: dict[str, list[str | None]] = defaultdict(list)
        self._with_people: dict[str, list[str | None]] = defaultdict(list)
        self._secrets: dict[str, set[str]] = defaultdict(set)
        self._unreadable: dict[str, Unreadable] = {}

    def _as_text(self, column: str) -> str:
        value = exported_value(self.query.section, column)
        if self.query.types[column].builtin == "bytea":
            # Pickle and its like keep strings legible. The rest becomes spaces.
            start = f"encode(substr({value}, 1, {VALUE_CHARACTERS}), 'escape')"
            return f"regexp_replace({start}, '([\\\\][0-7]{{3}})+', ' ', 'g')"
        return f"left(({value})::text, {_CHARACTERS_READ})"

    def read(self, key: Key, secrets: Secrets) -> bool:
        """Whether the subject has rows here. `secrets` are those that their export leaves out."""
        sampler, place = self.scope.sampler, f"section.{self.query.name}"
        if not (own := self.scope.key_in(self.query, key)):
            return False
        rows = sampler.rows(place, self._sql, own)
        if rows is None:
            self.has_failed = True
            return False
        if len(rows) > SECTION_ROWS:
            sampler.partial[f"{SECTION_ROWS} rows for each subject"].add(place)
        weighed = len(self.strangers.selected)
        for identity, row, *rest in rows[:SECTION_ROWS]:
            self.rows_read += 1
            is_anothers, is_named = self.strangers.weigh(row, rest[:weighed])
            if identity and not is_anothers:
                self._recipients[identity] += 1
                # A message goes to both its sender and its recipient, and names both.
                if not is_named:
                    self._unexplained[identity] = row
            values = iter(rest[weighed:])
            cells = {column: text for column in self._columns if (text := next(values))}
            for column, text in (cells | dict(zip(self._binary, values, strict=True))).items():
                if column not in self.query.section.explained and (found := unreadable(text or "")):
                    self._unreadable[column] = found
            for column, what in secrets_in(cells, secrets, self._labels).items():
                self._secrets[column] |= what
                self._with_secrets[column].append(row)
            for column, text in cells.items():
                if len(text) >= VALUE_CHARACTERS:
                    extent = f"the first {VALUE_CHARACTERS:,} characters of each value"
                    sampler.partial[extent].add(f"{self.query.relation.name}.{column}")
                start = text[:VALUE_CHARACTERS]
                if not is_anothers and self._sample.names_another(start, key.value):
                    self._with_people[column].append(row)
        return bool(rows)

    def findings(self) -> Iterator[Finding]:
        scope, query, kind = self.scope, self.query, self.scope.kind
        table, read = query.relation.name, f"of {count(self.rows_read, 'row')} read"
        if cause := scope.sampler.faults.get(f"section.{query.name}"):
            message = f"could not be read: {cause}. `provibr preview` will say more."
            yield scope.finding("not_checked", query, message)
        yield from self.strangers.findings(read)
        named_in = self.offenders.named_in
        if shared := [row for each, row in self._unexplained.items() if self._recipients[each] > 1]:
            message = (
                f"gives {count(len(shared), 'row')} of {table} to more than one {kind}. "
                f"Narrow rows.{kind}, unless these rows are meant for them all."
            )
            yield named_in(scope.finding("shared_rows", query, message), shared)
        for column, rows in self._with_secrets.items():
            message = (
                f"exports {' and '.join(sorted(self._secrets[column]))} in {table}.{column} "
                f"({len(rows):,} {read}). Omit or mask the column."
            )
            yield named_in(scope.finding("secret_value", query, message, column), rows)
        for column, found in self._unreadable.items():
            message = f"exports values of {table}.{column} that are {found}. {REMEDY}"
            yield scope.finding("unreadable_values", query, message, column)
        for column, rows in self._with_people.items():
            message = (
                f"exports another {kind}'s e-mail address or phone number in {table}.{column} "
                f"({len(rows):,} {read}). Omit or mask the column."
            )
            yield named_in(scope.finding("other_person", query, message, column), rows)
