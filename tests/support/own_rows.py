"""Small catalogs, and what an export's tests of its own rows say of them."""

import json

from provibr.catalog.load import parse_catalog
from provibr.errors import ExportFailure
from provibr.schema.binding import run
from provibr.source.plan import plan_export
from provibr.source.row_tests import Searcher, refuse_strangers

USER = '[subject.user]\ntable = "users"\nkey = "id"\n'


def section(table, name=None, **conditions):
    """It exports `id`. A condition that starts with a bracket is TOML, and any other is SQL."""
    text = f'[section.{name or table}]\ntable = "{table}"\ncolumns = ["id"]\n'
    for kind, condition in conditions.items():
        text += f"rows.{kind} = {condition if condition[0] in '[{' else json.dumps(condition)}\n"
    return text


def via(column, to):
    return f'{{ via = "{column}", to = "{to}" }}'


def accept(kind, table, column, reason="It is meant."):
    place = f'table = "{table}"\ncolumn = "{column}"'
    return f'[[accept]]\nkind = "{kind}"\n{place}\nreason = "{reason}"\n'


def tested_rows(connection, query, key):
    found = run(connection, f"SELECT to_json(r.*) FROM ({query.rows(None, tested=True)}) r", key)
    rows = [row for (row,) in found]
    refuse_strangers(query.strangers, [row.pop("provibr_stranger", None) for row in rows])
    return rows


def examine(connection, catalog, kind="user", id="1"):
    """Each section's ids and tests. Raises the failure that an export would end with."""
    plan = plan_export(connection, catalog, kind, id, take_risks=True)
    searcher, key, found = Searcher(plan.tests), plan.subject.key, {}
    for query in plan.queries:
        ids = [row["id"] for row in tested_rows(connection, query, key)]
        found[query.name] = ids, searcher.tested(connection, query.name, key)
    return found


def verdict(host, text, kind="user", id="1"):
    """The section with a stranger's row, or else each section's count of rows left behind."""
    with host.connect() as connection:
        try:
            found = examine(connection, parse_catalog(text), kind, id)
        except ExportFailure as failure:
            assert failure.reason["code"] == "others_rows", failure
            return failure.reason["section"]
    assert "not_run" not in {outcome for _, tested in found.values() for outcome in tested[:2]}
    return {name: tested.unreached for name, (_, tested) in found.items() if tested.unreached}
