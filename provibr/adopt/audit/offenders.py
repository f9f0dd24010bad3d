"""For `audit --keys`: names a few of a finding's rows by their primary keys."""

import json
from collections.abc import Iterable
from dataclasses import replace

from provibr.adopt.audit.forms import secret_form
from provibr.adopt.audit.scope import Scope
from provibr.adopt.sampling import column_sql, looks_secret
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation

FEW = 5
_SECRET = "its primary key may be a secret"


class Offenders:
    """Of one table."""

    def __init__(self, scope: Scope, table: Relation) -> None:
        self._table, self._is_asked = table, scope.shows_keys
        self._obstacle = _obstacle(scope, table) if self._is_asked else None
        self.has_keys = self._is_asked and not self._obstacle
        texts = ", ".join(f"{column_sql(table, column)}::text" for column in table.primary_key)
        # Select this with each row. A key that is not to be printed is never read.
        self.sql = f"json_build_array({texts})::text" if self.has_keys else "NULL::text"

    def named_in(self, finding: Finding, selected: Iterable[str | None]) -> Finding:
        if not self._is_asked:
            return finding
        keys = sorted({*filter(None, selected)}, key=lambda key: (len(key), key))[:FEW]
        rows = [tuple(zip(self._table.primary_key, json.loads(key), strict=True)) for key in keys]
        is_secret = any(secret_form(value) for row in rows for _, value in row)
        if obstacle := _SECRET if is_secret else self._obstacle:
            remark = f"No row of {self._table.name} is named, since {obstacle}."
            return replace(finding, message=f"{finding.message} {remark}", keys=())
        return replace(finding, keys=tuple(rows))


def _obstacle(scope: Scope, table: Relation) -> str | None:
    if not table.primary_key:
        return "it has no primary key"
    if not {*table.primary_key} <= {*scope.sampler.access[table].columns}:
        return "the role may not read its primary key"
    return _SECRET if any(_is_secret(scope, table, c) for c in table.primary_key) else None


def _is_secret(scope: Scope, table: Relation, column: str, hops: int = 3) -> bool:
    """By its name, because the catalog hides it, or because it repeats another table's secret."""
    data_type = scope.graph.type_of(table, column)
    sections = [s for s in scope.plan.catalog.sections.values() if s.table == table.name]
    if data_type.family != "number" and any(column in s.omit | s.mask for s in sections):
        return True
    for reference in scope.graph.references.get(table, []):
        if column in reference.columns and hops and not (reference.doubt or reference.type_column):
            theirs = reference.target_columns[reference.columns.index(column)]
            return _is_secret(scope, reference.target, theirs, hops - 1)
    return bool(looks_secret(scope.graph, table, column))
