"""Finds the subject in the source."""

from collections.abc import Callable
from dataclasses import dataclass, field

import psycopg

from provibr.catalog.fragments import enclose
from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.catalog.subjects import AddressSubject, Kind, Subject, SubjectElsewhere
from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.formats.addresses import as_key, typed_address
from provibr.schema.addresses.spellings import spellings_of
from provibr.schema.binding import Key, run
from provibr.schema.drift import vanished
from provibr.schema.failures import reading
from provibr.schema.introspect import Schema
from provibr.schema.keys import ADDRESS_TYPE, key_type
from provibr.schema.policies import policy_problem, rows_hidden
from provibr.schema.reach import touched_schema


@dataclass(frozen=True)
class FoundSubject:
    key: Key
    label: str | None
    # False for an address that has too many spellings to look each one up.
    can_use_index: bool = True
    # What [notice] takes from their tenant's row, by column.
    tenant: dict[str, str | None] = field(default_factory=dict)


def act_for(connection: Connection, subject: Kind, key: Key) -> None:
    """Gives the session what the key needs, and the host's policies if the catalog opts in."""
    for setting in key.settings:
        connection.execute("SELECT set_config(%s, %s, true)", setting)
    if not subject.row_security:
        return
    for name, expression in subject.row_security.settings.items():
        ((value,),) = run(connection, f"SELECT {enclose(expression)}::text", key).fetchall()
        connection.execute("SELECT set_config(%s, %s, true)", [name, value])
    connection.execute("SET LOCAL row_security = on")


def resolve_subject(
    connection: Connection,
    catalog: Catalog,
    schema: Schema,
    kind: str,
    value: str,
    type_of_key: Callable[[Connection, Schema, Subject], str] = key_type,
) -> FoundSubject:
    """The one row that has this key. Leaves the session with the subject's row security."""
    subject = catalog.subject(kind)
    if isinstance(subject, AddressSubject):
        return _resolve_address(connection, schema, subject, value)
    if isinstance(subject, SubjectElsewhere):
        key = Key(value, subject.key_type(None).sql)
        with reading():
            act_for(connection, subject, key)
        return FoundSubject(key, None)
    for gap in vanished(catalog, schema):
        if gap.subject_kind == kind:
            raise ExportFailure(gap.kind, gap.message)
    relation = schema[subject.table]
    with reading():
        hidden = rows_hidden(relation, catalog, kind)
        if problem := hidden or policy_problem(connection, relation, subject):
            raise ExportFailure("row_security", problem)
    key_column = quote(subject.key)
    label = quote(subject.label) if subject.label else "NULL"
    # Without a grant on it, the export must fail, and not go on with its tenants untested.
    tenant = quote(subject.tenant) if subject.tenant else "NULL"
    with reading():
        key = Key(value, type_of_key(connection, schema, subject))
        try:
            run(connection, "SELECT :subject", key)
        except (psycopg.DataError, UnicodeEncodeError):
            raise ExportFailure(
                "bad_key",
                f"The key is not a valid {relation.columns[subject.key].type_name}. "
                f"Give a value of {subject.table}.{subject.key}.",
            ) from None
        act_for(connection, subject, key)
        rows = run(
            connection,
            f"SELECT {key_column}::text, left({label}::text, 200), {tenant} IS NULL"
            f" FROM {subject.table.sql} WHERE {key_column} = :subject LIMIT 2",
            key,
        ).fetchall()
    if not rows:
        raise ExportFailure(
            "unknown_subject",
            f"No {kind} has this key. Give a value of {subject.table}.{subject.key}.",
        )
    if len(rows) > 1:
        raise ExportFailure(
            "ambiguous_subject",
            f"Several rows of {subject.table} have this key, and they may be different people. "
            f"Make subject.{kind}.key a unique column.",
        )
    return FoundSubject(Key(rows[0][0], key.sql_type), rows[0][1])


def _resolve_address(
    connection: Connection, schema: Schema, subject: AddressSubject, value: str
) -> FoundSubject:
    # An empty key would match every row that has no address.
    if typed_address(value) != (address := as_key(value)):
        raise ExportFailure("bad_key", "The key is not an e-mail address. Give exactly one.")
    with reading():
        spellings = spellings_of(connection, schema, address)
        act_for(connection, subject, key := Key(address, ADDRESS_TYPE, spellings.settings))
    return FoundSubject(key, address, spellings.are_listed)


def find_subject(connection: Connection, catalog: Catalog, kind: str, value: str) -> FoundSubject:
    """For a caller that checks a subject and plans no export."""
    with reading():
        schema = touched_schema(connection, catalog)
        return resolve_subject(connection, catalog, schema, kind, value)
