"""Tells a row that merely holds a subject's address from one that they may be owed."""

from collections.abc import Sequence

from provibr.adopt.audit.scope import Scope
from provibr.schema.binding import Key
from provibr.schema.introspect import Relation
from provibr.schema.ownership.owners import Owners
from provibr.schema.ownership.tenancy import Tenancy
from provibr.schema.references.ties import is_account

# Each with the keys that a row names there.
Named = Sequence[list[str | None] | None]


class Elsewhere:
    """Whether a row is another subject's by its keys, or another tenant's."""

    def __init__(self, scope: Scope) -> None:
        self._scope, owners = scope, scope.plan.tests.owners
        self._query = next((query for query in scope.plan.queries if query.name in owners), None)
        self._owners = self._query and owners[self._query.name]
        self._tenancies = _tenancies(self._owners) if self._owners else []

    def selected(self, table: Relation) -> list[str]:
        """Each gives keys as text[]: those of accounts, and then those of each tenant."""
        if not (own := self._owners):
            return []
        accounts = [sql for each in _accounts(own) for sql in _keys(each, table)]
        return [_all(accounts), *(t.keys(table, own.paths_to(t, table)) for t in self._tenancies)]

    def keys_of(self, key: Key) -> list[str | None]:
        """The subject's own, to compare with `selected`."""
        scope = self._scope
        if not self._query:
            return []
        own = scope.key_in(self._query, key)
        keys = [own.value if own else None]
        for tenancy in self._tenancies:
            rows = scope.sampler.rows(
                f"subject.{scope.kind}", f"SELECT {tenancy.of_subject}::text", key
            )
            keys.append(rows[0][0] if rows else None)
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


def _tenancies(own: Owners) -> list[Tenancy]:
    if own.tenancy:
        return [own.tenancy]
    # Where the tenant is part of a key, one address can have an account with each.
    return [
        Tenancy(own.paths, tenant.column)
        for tenant in own.paths.tenants
        if any({*tenant.columns} < {*key} for key in tenant.table.unique_keys)
    ]
