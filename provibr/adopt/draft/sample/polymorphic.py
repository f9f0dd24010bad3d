"""Reads which tables a polymorphic pair really refers to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from provibr.adopt.audit.scope import TABLE_ROWS
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.draft.sample.references import fit
from provibr.adopt.sampling import column_sql
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.reference import Basis, Reference
from provibr.schema.references.spelling import tables_spelled
from provibr.schema.references.words import words

# A column with more different values than this holds no types.
_MOST_TYPES = 200


class Pair(NamedTuple):
    table: Relation
    column: str
    type_column: str
    type_table: Relation | None = None


def resolve_types(reader: Reader) -> None:
    for table in reader.graph.tables:
        guessed: dict[Pair, list[Reference]] = defaultdict(list)
        for reference in reader.graph.references[table]:
            if reference.type_column and not reference.declared:
                guessed[
                    Pair(table, reference.column, reference.type_column, reference.type_table)
                ].append(reference)
        for pair in [*guessed, *_unnamed_pairs(reader, table)]:
            others = [
                reference
                for reference in reader.graph.references[table]
                if reference not in guessed[pair]
            ]
            reader.graph.replace_references(table, others + _resolved(reader, pair, guessed[pair]))


def _unnamed_pairs(reader: Reader, table: Relation) -> Iterator[Pair]:
    """A column of tables' names, beside one that shares a word with it and refers to nothing."""
    taken = {column for reference in reader.graph.references[table] for column in reference.columns}
    taken |= {key[0] for key in table.unique_keys if len(key) == 1}
    for type_column, seen in reader.profiles(table).items():
        partners = [
            column
            for column in table.columns
            if column != type_column and column not in taken
            if set(words(column)) & set(words(type_column))
            if reader.graph.type_of(table, column).family in ("number", "uuid")
        ]
        needed = 1 if nouns.TYPE.intersection(words(type_column)[-1:]) else 2
        if len(partners) == 1 and len(seen.few) >= needed:
            spelled = (tables_spelled(value, reader.graph.tables) for value in seen.few)
            if all(spelled):
                yield Pair(table, partners[0], type_column)


def _types(reader: Reader, pair: Pair) -> set[str]:
    value = column_sql(pair.table, pair.type_column)
    if pair.type_table:
        value = (
            f"(SELECT ct.app_label || '_' || ct.model FROM {pair.type_table.name.sql} ct"
            f" WHERE ct.id = {value})"
        )
    rows = reader.scan(pair.table, [f"left({value}::text, 200)"], limit=TABLE_ROWS)
    return {value for (value,) in rows if value}


def _resolved(reader: Reader, pair: Pair, guesses: list[Reference]) -> list[Reference]:
    graph, values = reader.graph, _types(reader, pair)
    if not 0 < len(values) <= _MOST_TYPES:
        return guesses
    by_target: dict[Relation, list[str]] = defaultdict(list)
    for value in sorted(values):
        if pair.type_table:
            named = [table for table in graph.tables if table.name.name == value]
        else:
            named = tables_spelled(value, graph.tables)
        if len(named) == 1:
            by_target[named[0]].append(value)
    # One value alone may only describe the row, as a `room_type` of 'user' does.
    is_shown = pair.type_table or len(by_target) > 1
    doubt = None if is_shown or not guesses else guesses[0].doubt
    references = []
    for target, spellings in by_target.items():
        if reference := graph.reference_to(pair.table, pair.column, target, graph.key_of(target)):
            reference = replace(
                reference,
                basis=Basis.ROWS,
                type_column=pair.type_column,
                type_values=tuple(spellings),
                type_table=pair.type_table,
                doubt=doubt,
            )
            if fit(reader, reference).is_poor:
                reference = replace(reference, doubt=f"most of its values are not in {target.name}")
            references.append(reference)
    found = {reference.target for reference in references}
    unseen = "no sampled row has that type"
    return references + [replace(old, doubt=unseen) for old in guesses if old.target not in found]
