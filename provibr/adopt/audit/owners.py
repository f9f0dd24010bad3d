"""Which subjects a row names by its own keys, directly or through the rows that it refers to."""

from collections.abc import Iterator
from dataclasses import dataclass

from psycopg import sql

from provibr.adopt.audit.addresses import address_sql
from provibr.adopt.audit.scope import Scope
from provibr.adopt.sampling import column_sql
from provibr.catalog.names import quote
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import Reference, is_a_deed, stem

_MOST_HOPS = 3
_MOST_PATHS = 8
_CREATES = frozenset({"create", "created", "creator"})

Path = tuple[Reference, ...]


@dataclass(frozen=True)
class Claim:
    column: str
    # Gives the keys of the subjects that the row names, as text[].
    sql: str
    # A weak claim, such as `approved_by`, explains why a subject gets a row, and accuses nobody.
    is_strong: bool
    # A weak one that, like `created_by`, should name the subject in at least some of their rows.
    is_likely: bool = False


def is_sure(reference: Reference) -> bool:
    return not (reference.doubt or reference.type_column or reference.is_array)


def claims(scope: Scope, table: Relation) -> list[Claim]:
    if not scope.table:
        # With several, as on a gift, the row belongs to whoever any of them names.
        columns = scope.addresses.get(table, {})
        return [Claim(c, f"ARRAY[nullif({address_sql(table, c)}, '')]", True) for c in columns]
    if table is scope.table:
        key = scope.key_column
        return [Claim(key, f"ARRAY[{column_sql(table, key)}::text]", True)]
    paths = sorted(_paths(scope, table.partition_root, ()), key=len)
    # The nearest owner counts: a comment is its author's, whoever wrote the post.
    nearest = min((len(path) for path in paths if _owns(path)), default=_MOST_HOPS)
    paths = [path for path in paths if len(path) <= nearest or nearest > 1]
    return [
        Claim(
            path[0].column,
            _sql(scope, table, path),
            _owns(path) and len(path) == nearest,
            len(path) == 1 and _is_likely(path[0]),
        )
        for path in paths[:_MOST_PATHS]
        if _is_readable(scope, table, path)
    ]


def _paths(scope: Scope, table: Relation, walked: Path) -> Iterator[Path]:
    for reference in scope.graph.references.get(table, []):
        if reference.target is scope.table:
            if _holds_the_key(scope, reference) or (is_sure(reference) and not reference.as_text):
                yield (*walked, reference)
        elif (
            len(walked) + 1 < _MOST_HOPS
            and is_sure(reference)
            and not reference.as_text
            and reference.target not in scope.graph.homes
            and reference.target not in (table, *(step.table for step in walked))
        ):
            yield from _paths(scope, reference.target, (*walked, reference))


def _owns(path: Path) -> bool:
    return all(is_sure(reference) and not is_a_deed(reference) for reference in path)


def _is_likely(reference: Reference) -> bool:
    is_an_author = not is_a_deed(reference) or not _CREATES.isdisjoint(stem(reference.column))
    return is_an_author and not reference.type_table and (reference.as_text or not reference.doubt)


def _holds_the_key(scope: Scope, reference: Reference) -> bool:
    """Text is looked up where it can be, since its type may ignore letter case."""
    if scope.homes:
        return True
    is_text = scope.graph.type_of(reference.target, scope.key_column).family == "text"
    is_looked_up = is_text and is_sure(reference) and not reference.as_text
    return reference.target_columns == (scope.key_column,) and not is_looked_up


def _joins(scope: Scope, path: Path) -> Path:
    return path[:-1] if _holds_the_key(scope, path[-1]) else path


def _is_readable(scope: Scope, table: Relation, path: Path) -> bool:
    own = (*path[0].columns, *filter(None, [path[0].type_column]))
    needed = [(table, own), *((reference.table, reference.columns) for reference in path[1:])]
    needed += [(reference.target, reference.target_columns) for reference in _joins(scope, path)]
    return all(scope.sampler.readable(each, columns) == list(columns) for each, columns in needed)


def _sql(scope: Scope, table: Relation, path: Path) -> str:
    holder, tables, conditions = table.name.sql, [], []
    for number, reference in enumerate(joins := _joins(scope, path)):
        tables.append(f"{reference.target.name.sql} hop{number}")
        conditions += [
            f"hop{number}.{quote(theirs)} = {holder}.{quote(own)}"
            for own, theirs in zip(reference.columns, reference.target_columns, strict=True)
        ]
        holder = f"hop{number}"
    key = f"{holder}.{quote(scope.key_column if joins == path else path[-1].column)}"
    keys = f"{key}::text[]" if path[-1].is_array else f"ARRAY[{key}::text]"
    if not joins:
        return _if_of_type(table, path[0], keys)
    return f"(SELECT {keys} FROM {', '.join(tables)} WHERE {' AND '.join(conditions)} LIMIT 1)"


def _if_of_type(table: Relation, reference: Reference, keys: str) -> str:
    """A polymorphic id names a subject only beside the right type."""
    if not reference.type_column or reference.type_table or reference.doubt:
        return keys
    types = ", ".join(map(sql.quote, reference.type_values))
    return (
        f"CASE WHEN {column_sql(table, reference.type_column)}::text IN ({types}) THEN {keys} END"
    )
