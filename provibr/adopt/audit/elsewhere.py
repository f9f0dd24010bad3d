"""Tells a row that merely holds a subject's address from one that they may be owed."""

from collections.abc import Sequence

from provibr.adopt.audit.scope import Scope
from provibr.adopt.sampling import column_sql
from provibr.schema.binding import Key
from provibr.schema.introspect import Relation
from provibr.schema.ownership.lookups import Lookups
from provibr.schema.ownership.owners import Owners
from provibr.schema.ownership.paths import Goal, Paths
from provibr.schema.references.reference import Reference
from provibr.schema.references.ties import is_account

# Each with the keys that a row names there.
Named = Sequence[list[str | None] | None]


class Elsewhere:
    """Whether a row is another subject's by its keys, or another tenant's."""

    def __init__(self, scope: Scope) -> None:
        self._scope, owners = scope, scope.plan.tests.owners
        self._query = next((query for query in scope.plan.queries if query.name in owners), None)
        self._owners = self._query and owners[self._query.name]
        # Where the tenant is part of a key, one address can have an account with each.
        self._tenants = [
            tenant
            for tenant in (self._owners.paths.tenants if self._owners else ())
            if any({*tenant.columns} < {*key} for key in tenant.table.unique_keys)
        ]

    def selected(self, table: Relation) -> list[str]:
        """Each gives keys as text[]: those of accounts, and then those of each tenant."""
        if not (own := self._owners):
            return []
        accounts = [sql for each in _accounts(own) for sql in _keys(each, table)]
        return [_all(accounts), *(_all(_tenant_keys(own, table, t)) for t in self._tenants)]

    def keys_of(self, key: Key) -> list[str | None]:
        """The subject's own, to compare with `selected`."""
        scope = self._scope
        if not self._query:
            return []
        own = scope.key_in(self._query, key)
        keys = [own.value if own else None]
        for tenant in self._tenants:
            table = tenant.table
            statement = (
                f"SELECT {column_sql(table, tenant.column)}::text FROM {table.name.sql}"
                f" WHERE {column_sql(table, scope.key_column)} = :subject"
            )
            keys.append((scope.sampler.rows(str(table.name), statement, key) or [(None,)])[0][0])
        return keys


def is_elsewhere(named: Named, own: list[str | None]) -> bool:
    each = [({*filter(None, keys or ())}, key) for keys, key in zip(named, own, strict=True)]
    return any(keys and key not in keys for keys, key in each)


def _all(arrays: list[str]) -> str:
    return " || ".join(arrays) or "NULL::text[]"


def _accounts(own: Owners) -> list[Owners]:
    """An address must reach no account's row."""
    if not own.goal.is_address:
        return [own]
    database = own.database
    kinds = filter(None, map(database.owners, database.catalog.subjects))
    return [each for each in kinds if is_account(database.graph, each.goal.table)]


def _keys(owners: Owners, table: Relation) -> list[str]:
    paths = owners.readable(table, filter(owners.paths.owns, owners.paths.of(table)))
    return [owners.lookups.keys(table, path) for path in paths]


def _tenant_keys(own: Owners, table: Relation, tenant: Reference) -> list[str]:
    key = tenant.target_columns[tenant.columns.index(tenant.column)]
    paths = Paths(own.database.graph, Goal(tenant.target, key, ""), [])
    lookups = Lookups(paths)
    return [
        lookups.keys(table, path)
        for path in filter(paths.owns, paths.of(table))
        if all(own.database.may_read(*column) for column in lookups.reads(table, path))
    ][:2]
