"""What the names in a plan's SQL lead to.

Postgres resolves a name as things are now, whatever the snapshot. No lock keeps a schema or a
function from being swapped, nor a table that only a function reads. The snapshot would then see
another object, often as empty.
"""

import re
from collections.abc import Callable

from provibr.db import Connection, one, query
from provibr.errors import ExportFailure
from provibr.source.connections import Connections
from provibr.source.giving_way import CHANGING
from provibr.source.plan import Plan


def _replaced() -> ExportFailure:
    message = "A schema, table, view or function that the export reads was replaced."
    return ExportFailure(CHANGING, message, transient=True)


def doubting(connections: Connections, planner: Connection, planning: Callable[[], Plan]) -> Plan:
    """A failure is final only if a new snapshot shows it too. The subject may just look absent."""
    try:
        return planning()
    except ExportFailure as failure:
        if failure.transient:
            raise
    connections.renew(planner)
    planning()
    raise _replaced()


def require_same_names(plan: Plan, before: Connection, after: Connection) -> None:
    """`before` took its snapshot before the tables were locked, and `after` has a new one."""
    if plan.definitions.hold_for(after):
        return
    security = plan.catalog.subjects[plan.kind].row_security
    texts = [
        one(before.execute("SELECT current_schemas(false)::text AS path"))["path"],
        *(security.settings.values() if security else ()),
        *(text for each in plan.queries for text in (each.lock(), *each.section.order_by)),
    ]
    words = list({"", *map(str.lower, re.findall(r"(?a)\w+", " ".join(texts)))})
    named, given = query("source_named_objects"), vars(plan.definitions.reach) | {"words": words}
    if before.execute(named, given).fetchall() != after.execute(named, given).fetchall():
        raise _replaced()
