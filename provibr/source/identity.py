"""What the other sources learn of a subject from the main one: the keys to find them by."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from psycopg import postgres, sql

from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.catalog.subjects import KeyType, Subject
from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.source.binding import Key, run
from provibr.source.failures import reading
from provibr.source.introspect import Schema
from provibr.source.keys import ADDRESS_TYPE
from provibr.source.subject import FoundSubject, apply_row_security
from provibr.source.values import load_types

_KEYS_AT_A_TIME = 10_000
_TEXT = postgres.types["text"].oid

KeyTypes = dict[str, dict[str, KeyType]]


def key_types(connection: Connection, catalog: Catalog, schema: Schema) -> KeyTypes:
    """By kind and column of its table. A type that another database may lack becomes text."""
    tables = {
        kind: schema[subject.table]
        for kind, subject in catalog.table_subjects.items()
        if subject.table in schema
    }
    oids = {column.type_oid for table in tables.values() for column in table.columns.values()}
    types = load_types(connection, oids)
    return {
        kind: {
            column.name: KeyType(
                sql=value.sql if value.builtin else ADDRESS_TYPE,
                oid=value.oid if value.builtin else _TEXT,
                is_caseless=bool(column.loose_collation) or value.sql.endswith('."citext"'),
                is_unique=(column.name,) in table.unique_keys,
            )
            for column in table.columns.values()
            for value in [types[column.type_oid]]
        }
        for kind, table in tables.items()
    }


@dataclass(frozen=True)
class Identity:
    catalog: Catalog
    kind: str
    subject: FoundSubject
    # By key column. None where the subject's row has none.
    values: dict[str, str | None]
    types: KeyTypes
    connect_main: Callable[[], Connection]

    def value(self, column: str | None) -> str | None:
        return self.values[column] if column else self.subject.key.value

    def has_twin(self, connection: Connection, column: str, key: Key, test: str) -> bool:
        """As `keys.has_twin`. The test may need a type or a collation that only that source has."""
        matches = 0
        for keys in self._all_keys(column):
            listed = f"SELECT json_array_elements_text({sql.quote(json.dumps(keys))}) AS key"
            matches += run(connection, f"SELECT FROM ({listed}) keys WHERE {test}", key).rowcount
        return matches > 1

    def _all_keys(self, column: str) -> Iterator[list[str]]:
        subject = self.catalog.table_subjects[self.kind]
        with self.connect_main() as main, main.cursor("keys") as keys:
            apply_row_security(main, subject, self.subject.key)
            keys.execute(f"SELECT {quote(column)}::text AS key FROM {subject.table.sql}")
            while rows := keys.fetchmany(_KEYS_AT_A_TIME):
                yield [row["key"] for row in rows]


def key_values(
    connection: Connection, catalog: Catalog, kind: str, key: Key
) -> dict[str, str | None]:
    """`connection` is the main source's, with the subject's row security."""
    with reading():
        return {
            column: _key_value(connection, catalog.table_subjects[kind], kind, column, key)
            for column in catalog.key_columns(kind)
        }


def _key_value(
    connection: Connection, subject: Subject, kind: str, column: str, key: Key
) -> str | None:
    table, name = subject.table.sql, quote(column)
    own = f"SELECT {name} FROM {table} WHERE {quote(subject.key)} = :subject"
    # An empty text is how many applications write "none", and would match everyone's.
    own += f" AND trim({name}::text) <> ''"
    holders = f"SELECT {name}::text FROM {table} WHERE {name} = ({own}) LIMIT 2"
    rows = run(connection, holders, key).fetchall()
    if len(rows) > 1:
        raise ExportFailure(
            "ambiguous_subject",
            f"Another {kind} has the same {subject.table}.{column}, so a section with that key "
            "would hold their rows too. Give each their own, or null.",
        )
    return rows[0][0] if rows else None


def identify(
    connection: Connection,
    catalog: Catalog,
    schema: Schema,
    kind: str,
    subject: FoundSubject,
    connect_main: Callable[[], Connection],
) -> Identity:
    with reading():
        types = key_types(connection, catalog, schema) if catalog.other_databases else {}
    values = key_values(connection, catalog, kind, subject.key)
    return Identity(catalog, kind, subject, values, types, connect_main)
