"""Users and their orders, with keys of any type."""

import uuid

from psycopg.conninfo import make_conninfo

from provibr.adopt.grants import source_grants
from provibr.catalog.load import parse_catalog
from tests.support.drafting import Host

CATALOG = """
subject.user = { table = "users", key = "id" }
section.users = { table = "users", columns = ["id"], rows.user = "id = :subject" }
[section.orders]
table = "orders"
columns = ["owner", "item"]
rows.user = "owner = :subject"
"""


def tables(key_type, owner_type):
    return (
        f"CREATE TABLE users (id {key_type} PRIMARY KEY);"
        f"CREATE TABLE orders (owner {owner_type}, item text);"
    )


def least_privilege(host, catalog=CATALOG):
    """The same database, under a new role that has only what `provibr grants` gives."""
    role, loaded = f"reader_{uuid.uuid4().hex}", parse_catalog(catalog)
    with host.connect() as connection:
        grants = "\n".join(source_grants(connection, role, loaded))
    host.execute(f"{grants}\nALTER ROLE {role} LOGIN")
    return role, Host(make_conninfo(host.url, user=role))
