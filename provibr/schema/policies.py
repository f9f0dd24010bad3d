"""Finds row security that cannot be showing this role a subject's rows."""

from provibr.catalog.model import Catalog
from provibr.catalog.subjects import Kind
from provibr.db import Connection, query
from provibr.schema.introspect import Relation


def rows_hidden(table: Relation, catalog: Catalog, kind: str) -> str | None:
    if not table.row_security_applies or catalog.subjects[kind].row_security:
        return None
    return (
        f"Under this role, row security on {table.name} could hide rows. Read with a role that has "
        f"BYPASSRLS, or set {catalog.row_security_place(kind)}.settings to what the policies need."
    )


def no_policy(table: Relation) -> str:
    return (
        f"No policy on {table.name} lets this role see a subject's rows. Grant it the role that "
        "the policies are for, add a SELECT policy for it, or give it BYPASSRLS."
    )


def policy_problem(connection: Connection, table: Relation, subject: Kind) -> str | None:
    """Judges only what is plain: no reading of policies can prove that they show every row."""
    if not (table.row_security_applies and subject.row_security):
        return None
    given = {name.lower() for name in subject.row_security.settings}
    policies = connection.execute(query("source_policies"), [table.oid]).fetchall()
    own = [policy for policy in policies if policy["applies"]]
    if any(p["is_true"] or p["is_opaque"] or given.intersection(p["settings"]) for p in own):
        return None
    if unset := sorted(name for policy in own for name in policy["unset"]):
        return (
            f"The policies on {table.name} read the setting {unset[0]}, and hide the subject's "
            "rows without it. Add it to the subject's row_security.settings."
        )
    # A policy for public rows applies, say, while the one for a person's own is another role's.
    personal = [policy for policy in policies if policy["is_opaque"] or policy["settings"]]
    is_anothers = bool(personal) and not any(policy["applies"] for policy in personal)
    return no_policy(table) if is_anothers or not own else None
