"""Confirms or drops references that were guessed from names, and finds those that no name shows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.sampling import column_sql
from provibr.catalog.names import quote
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.reference import Basis, Reference
from provibr.schema.references.words import words

_ENOUGH = 3
# By a key's family, its type and how it prints. Cast to text, the key could not use its index.
_PRINTED = {
    "number": ("bigint", "0|-?[1-9][0-9]{0,17}"),
    "uuid": ("uuid", "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
}


@dataclass(frozen=True)
class Fit:
    """How many of a column's different values are keys of the target."""

    values: int
    found: int
    # Any small number is some row's id, so finding one shows little.
    is_telling: bool

    @property
    def is_good(self) -> bool:
        # With no constraint, some rows outlive what they refer to.
        return self.values > 0 and self.found >= 0.9 * self.values

    @property
    def is_poor(self) -> bool:
        return self.found < 0.5 * self.values


def fit(reader: Reader, reference: Reference) -> Fit:
    table, cast = reference.table, "::text" if reference.as_text else ""
    own = column_sql(table, reference.column)
    key = f"provibr_target.{quote(reference.target_columns[0])}"
    match = f"{key}{cast} = {own}{cast}"
    family = reader.graph.type_of(reference.target, reference.target_columns[0]).family
    if cast and family in _PRINTED:
        type_, pattern = _PRINTED[family]
        is_key = f"{own}::text COLLATE \"C\" ~ '^({pattern})$'"
        match = f"{key} = CASE WHEN {is_key} THEN {own}::text::{type_} END"
    exists = f"EXISTS (SELECT FROM {reference.target.name.sql} provibr_target WHERE {match}"
    is_number = reader.graph.type_of(table, reference.column).family == "number" and not cast
    where = f"{own} IS NOT NULL"
    if reference.type_column:
        where += f" AND {reader.conditions.of_type(reference, f'{table.name.sql}.')}"
    next_exists = f"{exists}::bigint + 1)" if is_number else "true"
    rows = set(reader.scan(table, [f"{own}::text", f"{exists})", next_exists], where))
    found = [(value, has_next) for value, is_found, has_next in rows if is_found]
    by_chance = sum(has_next and value.isdigit() for value, has_next in found)
    return Fit(len(rows), len(found), len(found) >= _ENOUGH and by_chance <= len(found) / 4)


def refuted(reference: Reference) -> Reference:
    return replace(reference, doubt=f"most of its values are not in {reference.target.name}")


def revise_references(reader: Reader) -> None:
    for table in reader.graph.tables:
        reader.graph.replace_references(table, _tested(reader, reader.graph.references[table]))
    _add_uuid_references(reader)


def _tested(reader: Reader, references: list[Reference]) -> list[Reference]:
    plain = [r for r in references if not (r.declared or r.type_column or r.is_array)]
    fits = {reference: fit(reader, reference) for reference in plain}
    guesses = Counter(reference.column for reference in fits)
    standing = Counter(reference.column for reference, found in fits.items() if not found.is_poor)
    kept = []
    for reference in references:
        found = fits.get(reference)
        if found and found.is_good and standing[reference.column] == 1:
            has_won = guesses[reference.column] > 1 and not reference.as_text
            is_shown = found.is_telling or has_won or not reference.doubt
            kept.append(replace(reference, basis=Basis.ROWS, doubt=None) if is_shown else reference)
        elif not (found and found.is_poor):
            kept.append(reference)
        elif found.found or found.values < _ENOUGH:
            kept.append(refuted(reference))
    return kept


def _add_uuid_references(reader: Reader) -> None:
    """A UUID is in another table only if it refers to it, whatever the column is called."""
    graph = reader.graph
    loose = {
        (table, column): values
        for table in graph.tables
        for column in table.columns
        if _is_a_uuid(reader, table, column) and (column,) != table.primary_key
        if not any(column in reference.columns for reference in graph.references[table])
        if (values := reader.profile(table, column).few)
    }
    wanted = ",".join(sorted({value for values in loose.values() for value in values}))
    targets: dict[tuple[Relation, str], list[Reference]] = {place: [] for place in loose}
    for target in graph.tables if loose else ():
        if (key := graph.key_of(target)) and _is_a_uuid(reader, target, key):
            source = f"{target.name.sql} WHERE {quote(key)} = ANY ('{{{wanted}}}'::uuid[])"
            statement = f"SELECT {quote(key)}::text FROM {source}"
            keys = {value for (value,) in reader.sampler.rows(str(target.name), statement) or []}
            for (table, own), values in loose.items():
                if table is not target and len(values & keys) >= 0.9 * len(values):
                    targets[table, own].append(Reference(table, (own,), target, (key,), Basis.ROWS))
    for (table, _), found in targets.items():
        if len(found) == 1:
            graph.replace_references(table, graph.references[table] + found)


def chance_references(reader: Reader, table: Relation, subject: Relation) -> Iterator[Reference]:
    """Where no key is declared, a column of any name may hold a subject's."""
    graph = reader.graph
    if any(reference.declared for reference in graph.references[table]):
        return
    taken = {graph.key_of(table), *(reference.column for reference in graph.references[table])}
    for column in table.columns:
        reference = graph.reference_to(table, column, subject, graph.subjects[subject])
        is_free = column not in taken and nouns.MEASURE.isdisjoint(words(column))
        if reference and is_free and not reference.doubt and reader.filled(table, column):
            found = fit(reader, reference)
            if found.is_good and found.values >= _ENOUGH:
                yield replace(reference, basis=Basis.ROWS, doubt="chance can explain that")


def _is_a_uuid(reader: Reader, table: Relation, column: str) -> bool:
    data_type = reader.graph.type_of(table, column)
    return data_type.family == "uuid" and not data_type.is_array
