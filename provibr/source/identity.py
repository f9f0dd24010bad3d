"""What the other sources learn of a subject from the main one: the keys to find them by."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from psycopg import postgres, sql

from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.catalog.subjects import KeyType, Subject
from provibr.db import Connection
from provibr.errors import DatabaseUnavailable, ExportFailure
from provibr.schema.binding import Key, run
from provibr.schema.failures import reading
from provibr.schema.introspect import Schema
from provibr.schema.keys import ADDRESS_TYPE, CASELESS_TEST, has_twin
from provibr.schema.value_types import load_types
from provibr.source.subject import FoundSubject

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
                is_hidden=table.row_security_applies,
            )
            for column in table.columns.values()
            for value in [types[column.type_oid]]
        }
        for kind, table in tables.items()
    }


class MainFailure(ExportFailure):
    """The main database failed while another was being read, which is not to blame."""


@dataclass(frozen=True)
class Who:
    catalog: Catalog
    kind: str
    subject: FoundSubject


@dataclass(frozen=True)
class Identity(Who):
    # By key column. None where the subject's row has none.
    values: dict[str, str | None]
    types: KeyTypes
    connect_main: Callable[[], Connection]

    def value(self, column: str | None) -> str | None:
        return self.values[column] if column else self.subject.key.value

    def has_twin(self, column: str, key: Key, test: str, local: Connection | None) -> bool:
        """As `keys.has_twin`. A test that only `local` can run needs every key sent there."""
        subject, known = self.catalog.table_subjects[self.kind], self.types[self.kind][column]
        if test == CASELESS_TEST and known.is_caseless and known.is_unique:
            return False
        if known.is_hidden:
            raise _unprovable(subject, column, "Compare it exactly, with =")
        if not local:
            with self._main() as main:
                return has_twin(main, subject, Key(key.value, "text"), test, column)
        matches = 0
        for keys in self._all_keys(subject, column):
            listed = f"SELECT json_array_elements_text({sql.quote(json.dumps(keys))}) AS key"
            matches += run(local, f"SELECT FROM ({listed}) keys WHERE {test}", key).rowcount
        return matches > 1

    def _all_keys(self, subject: Subject, column: str) -> Iterator[list[str]]:
        with self._main() as main, main.cursor("keys") as keys:
            keys.execute(f"SELECT {quote(column)}::text AS key FROM {subject.table.sql}")
            while rows := keys.fetchmany(_KEYS_AT_A_TIME):
                yield [row["key"] for row in rows]

    @contextmanager
    def _main(self) -> Iterator[Connection]:
        try:
            with reading(), self.connect_main() as main:
                yield main
        except DatabaseUnavailable as error:
            raise MainFailure("source_unavailable", str(error), transient=True) from None
        except ExportFailure as failure:
            code, message = str(failure.reason["code"]), str(failure.reason["message"])
            raise MainFailure(code, message, transient=failure.transient) from None


def _unprovable(subject: Subject, column: str, remedy: str) -> ExportFailure:
    return ExportFailure(
        "row_security",
        f"Row security hides whether another subject's {subject.table}.{column} matches this "
        f"one's, and a section with that key would then hold their rows. {remedy}.",
    )


def key_values(
    connection: Connection, catalog: Catalog, schema: Schema, kind: str, key: Key
) -> dict[str, str | None]:
    """`connection` is the main source's, with the subject's row security."""
    values = {}
    for column in catalog.key_columns(kind):
        table = schema[(subject := catalog.table_subjects[kind]).table]
        if table.row_security_applies and (column,) not in table.unique_keys:
            raise _unprovable(subject, column, "Give the column a unique constraint")
        with reading():
            values[column] = _key_value(connection, subject, kind, column, key)
    return values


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
    values = key_values(connection, catalog, schema, kind, subject.key)
    return Identity(catalog, kind, subject, values, types, connect_main)
