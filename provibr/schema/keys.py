"""When two keys are the same subject's."""

import re

from provibr.catalog.names import quote
from provibr.catalog.subjects import AddressSubject, AnySubject, Subject, SubjectElsewhere
from provibr.db import Connection, one
from provibr.schema.binding import Key, run
from provibr.schema.failures import reading
from provibr.schema.introspect import Schema
from provibr.schema.reach import tables_named
from provibr.schema.value_types import load_types

ADDRESS_TYPE = '"pg_catalog"."text"'
CASELESS_TEST = "lower(key) = lower(:subject::text)"
_FORMS = {
    **dict.fromkeys(["int2", "int4", "int8", "numeric", "oid"], "number"),
    "uuid": "uuid",
    "bpchar": "padded",
}


def key_type(
    connection: Connection, schema: Schema, subject: AnySubject, key_column: str | None = None
) -> str:
    """Without length or domain: a cast to varchar(5) would cut a key down to someone else's."""
    if isinstance(subject, AddressSubject):
        return ADDRESS_TYPE
    if isinstance(subject, SubjectElsewhere):
        return subject.key_type(key_column).sql
    column = schema[subject.table].columns[subject.key]
    name = load_types(connection, [column.type_oid])[column.type_oid].sql
    # A foreign key compares in the key's collation, so ALICE may refer to the subject Alice.
    return f"{name} COLLATE {column.loose_collation}" if column.loose_collation else name


def has_key(schema: Schema, subject: AnySubject, key_column: str | None) -> bool:
    if isinstance(subject, SubjectElsewhere):
        return (key_column or subject.home.key) in subject.key_types
    return isinstance(subject, AddressSubject) or (
        subject.table in schema and subject.key in schema[subject.table].columns
    )


def is_text_key(key_type: str) -> bool:
    return bool(re.search(r'\."(text|varchar|bpchar|name|citext)"', key_type))


def key_form(connection: Connection, subject: AnySubject) -> str | None:
    """One of the forms of the SQL function plain_key. None if the key's column is gone."""
    if not isinstance(subject, Subject):
        return "address"
    with reading():
        schema = tables_named(connection, [subject.table])
        column = schema[subject.table].columns.get(subject.key) if schema else None
        if not column:
            return None
        value = load_types(connection, [column.type_oid])[column.type_oid]
        if column.loose_collation or value.sql.endswith('."citext"'):
            same = f"SELECT 'a'::{key_type(connection, schema, subject)} = 'A' AS is_caseless"
            if one(connection.execute(same))["is_caseless"]:
                return "caseless"
    return _FORMS.get(value.builtin or "", "exact")


def has_twin(
    connection: Connection, subject: Subject, key: Key, test: str, column: str | None = None
) -> bool:
    """Whether a test such as `key ILIKE :subject` takes another subject's key for this one."""
    keys = f"SELECT {quote(column or subject.key)}::text AS key FROM {subject.table.sql}"
    return run(connection, f"SELECT FROM ({keys}) keys WHERE {test} LIMIT 2", key).rowcount > 1
