"""`provibr grants`: the least that the source role needs. state/roles.py has the other roles."""

from collections.abc import Iterator

from psycopg import sql

from provibr.adopt.reads import columns_read, large_object_columns, schemas_used
from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.config.settings import MAIN, source_variable
from provibr.db import Connection
from provibr.schema.introspect import Relation
from provibr.schema.reach import touched_schema
from provibr.state.roles import comment, create_role, do_block


def source_grants(connection: Connection, role: str, catalog: Catalog) -> Iterator[str]:
    schema = touched_schema(connection, catalog)
    reads = columns_read(connection, catalog, schema)
    is_main = catalog.database == MAIN
    variable = "PROVIBR_SOURCE_URL" if is_main else source_variable(catalog.database)
    yield from create_role(role, f"{variable}: reads what the catalog needs, and nothing else.")
    for name in sorted(schemas_used(connection, reads)):
        yield f"GRANT USAGE ON SCHEMA {quote(name)} TO {quote(role)};"
    for table in sorted(reads, key=lambda table: table.name):
        columns = [quote(name) for name in (*table.columns, "tableoid") if name in reads[table]]
        listed = ", ".join(columns or ["tableoid"])
        yield f"GRANT SELECT ({listed}) ON {table.name.sql} TO {quote(role)};"
    if holders := large_object_columns(connection, catalog, schema):
        yield from _large_object_grants(role, holders)
    guarded = sorted(str(table.name) for table in reads if table.has_row_security)
    if guarded and not all(subject.row_security for subject in catalog.subjects.values()):
        yield comment(f"Row security on {', '.join(guarded)} will fail exports.")
        yield comment("Give each subject its row_security.settings, or uncomment this:")
        yield comment(f"ALTER ROLE {quote(role)} BYPASSRLS;")
    for name in catalog.other_databases if is_main else ():
        yield comment(f"In database {name}, apply what `provibr grants --source {name}` prints.")


def _large_object_grants(role: str, holders: list[tuple[Relation, str]]) -> Iterator[str]:
    for table, column in holders:
        held = f"SELECT unnest(ARRAY[{quote(column)}]::oid[]) FROM {table.name.sql}"
        yield do_block(
            f"DECLARE found oid; BEGIN\n  FOR found IN SELECT oid FROM pg_largeobject_metadata"
            f" WHERE oid IN ({held}) LOOP\n    EXECUTE format("
            f"'GRANT SELECT ON LARGE OBJECT %s TO %I', found, {sql.quote(role)});\n  END LOOP;\nEND"
        )
    yield comment("Each new large object needs such a grant, or exports report it as missing.")
    yield comment("To let the role read all large objects, have a superuser run this:")
    yield comment(f"ALTER ROLE {quote(role)} SET lo_compat_privileges = on;")
