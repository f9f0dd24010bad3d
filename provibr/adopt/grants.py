"""`provibr grants`: the least that the source role needs. state/roles.py has the other roles."""

from collections.abc import Iterator

from provibr.adopt.reads import Reads
from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.state.roles import comment, create_role


def source_grants(role: str, catalog: Catalog, reads: Reads, schemas: set[str]) -> Iterator[str]:
    yield from create_role(
        role, "PROVIBR_SOURCE_URL: reads what the catalog needs, and nothing else."
    )
    for name in sorted(schemas):
        yield f"GRANT USAGE ON SCHEMA {quote(name)} TO {quote(role)};"
    for table in sorted(reads, key=lambda table: table.name):
        columns = [quote(name) for name in (*table.columns, "tableoid") if name in reads[table]]
        listed = ", ".join(columns or ["tableoid"])
        yield f"GRANT SELECT ({listed}) ON {table.name.sql} TO {quote(role)};"
    guarded = sorted(str(table.name) for table in reads if table.has_row_security)
    if guarded and not all(subject.row_security for subject in catalog.subjects.values()):
        yield comment(f"Row security on {', '.join(guarded)} will fail exports.")
        yield comment("Give each subject its row_security.settings, or uncomment this:")
        yield comment(f"ALTER ROLE {quote(role)} BYPASSRLS;")
