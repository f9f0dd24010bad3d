"""The SQL that grows a sample database, by copying its customers with all that they have."""

import math
import re
from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.db import Connection, one
from provibr.schema.introspect import Column, Relation, Schema, introspect

# Above every id in the samples.
_STEP = 1000
_LEAST_SHARE = 0.03
# One that backs no constraint, and the column that it starts with.
_INDEXES = """SELECT i.indexrelid::regclass::text AS name, pg_get_indexdef(i.indexrelid) AS sql,
    pg_get_indexdef(i.indexrelid, 1, true) AS first, i.indisunique AS is_unique
  FROM pg_index i WHERE i.indrelid = %s
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = i.indexrelid)"""


def growth(
    connection: Connection, catalog: Catalog, shares: dict[str, float], orders: int
) -> Iterator[str]:
    """`shares` has how many of the copies get a table's rows. The first table holds the orders.

    To load quickly, it drops the indexes on columns that are no reference and in no condition.
    """
    schema = introspect(connection)
    count = one(connection.execute(f"SELECT count(*) FROM {next(iter(shares))}"))["count"]
    copies = {
        schema[s.table]: math.ceil(orders / count * shares.get(s.table.name, _LEAST_SHARE))
        for s in catalog.sections.values()
        if s.rows
    }
    conditions = " ".join(sql for s in catalog.sections.values() for sql in s.rows.values())
    named = set(re.findall(r"\w+", conditions))
    yield "SET session_replication_role = replica; SET maintenance_work_mem = '256MB'"
    for table, number in copies.items():
        indexes = connection.execute(_INDEXES, [table.oid]).fetchall()
        values = ", ".join(_copied(table, each, schema, copies) for each in table.columns.values())
        yield "BEGIN"
        yield from (f"DROP INDEX {index['name']}" for index in indexes)
        yield (
            f"INSERT INTO {table.name.sql} OVERRIDING SYSTEM VALUE SELECT {values}"
            f" FROM generate_series(1, {number}) copy, {table.name.sql} t"
        )
        for index in indexes:
            is_needed = index["first"] in named or index["first"].endswith("_id")
            if index["is_unique"] or (is_needed and "_pattern_ops" not in index["sql"]):
                yield index["sql"]
        yield "COMMIT"


def _copied(table: Relation, column: Column, schema: Schema, copies: dict[Relation, int]) -> str:
    name, value = column.name, f"t.{quote(column.name)}"
    is_text = column.type_name.startswith(("text", "character"))
    shifted = f"{value} + copy * {_STEP}"
    for key in table.foreign_keys:
        if key.columns == (name,):
            last = copies.get(schema[key.target])
            if last is None:
                return value
            return shifted if column.not_null else f"CASE WHEN copy <= {last} THEN {shifted} END"
    if name == "object_id":
        return f"({value}::int + copy * {_STEP})::{column.type_name}"
    if table.primary_key == (name,) and column.type_name in ("integer", "bigint"):
        return shifted
    if column.type_name == "jsonb" and name == "to":
        return f"""regexp_replace({value}::text, '^\\["', '["' || copy || '.')::jsonb"""
    is_unique = any(name in key for key in table.unique_keys)
    if is_unique and column.type_name == "uuid":
        return "gen_random_uuid()"
    if is_text and (is_unique or name.endswith("email")):
        return f"coalesce((copy || '.' || nullif({value}, ''))::{column.type_name}, {value})"
    return value
