"""Reads which tables a polymorphic pair really refers to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.draft.sample.references import fit, refuted
from provibr.adopt.sampling import TABLE_ROWS, column_sql
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.reference import Basis, Reference
from provibr.schema.references.spelling import tables_spelled
from provibr.schema.references.words import words

# A column with more different values than this holds no types.
_MOST_TYPES = 200


class Pair(NamedTuple):
    column: str
    type_column: str
    type_table: Relation | None = None


def resolve_types(reader: Reader) -> None:
    for table in reader.graph.tables:
        guessed: dict[Pair, list[Reference]] = defaultdict(list)
        for each in reader.graph.references[table]:
            if each.type_column and not each.declared:
                guessed[Pair(each.column, each.type_column, each.type_table)].append(each)
        for pair in [*guessed, *_unnamed_pairs(reader, table)]:
            others = [each for each in reader.graph.references[table] if each not in guessed[pair]]
            found = _resolved(reader, table, pair, guessed[pair])
            reader.graph.replace_references(table, others + found)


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
        spelled = (tables_spelled(value, reader.graph.tables) for value in seen.few)
        if len(partners) == 1 and len(seen.few) >= needed and all(spelled):
            yield Pair(partners[0], type_column)


def _resolved(reader: Reader, table: Relation, pair: Pair, old: list[Reference]) -> list[Reference]:
    """What the rows make of the `old` guesses."""
    graph, value = reader.graph, column_sql(table, pair.type_column)
    if pair.type_table:
        source = f"{pair.type_table.name.sql} ct WHERE ct.id = {value}"
        value = f"(SELECT ct.app_label || '_' || ct.model FROM {source})"
    rows = reader.scan(table, [f"left({value}::text, 200)"], limit=TABLE_ROWS)
    if not 0 < len(values := {value for (value,) in rows if value}) <= _MOST_TYPES:
        return old
    by_target: dict[Relation, list[str]] = defaultdict(list)
    for value in sorted(values):
        exact = [each for each in graph.tables if each.name.name == value]
        if len(named := exact if pair.type_table else tables_spelled(value, graph.tables)) == 1:
            by_target[named[0]].append(value)
    # One value alone may only describe the row, as a `room_type` of 'user' does.
    is_shown = pair.type_table or len(by_target) > 1
    doubt = None if is_shown or not old else old[0].doubt
    references = []
    for target, spellings in by_target.items():
        if new := graph.reference_to(table, pair.column, target, graph.key_of(target)):
            new = replace(new, type_column=pair.type_column, type_table=pair.type_table)
            new = replace(new, basis=Basis.ROWS, type_values=tuple(spellings), doubt=doubt)
            references.append(refuted(new) if fit(reader, new).is_poor else new)
    found = {reference.target for reference in references}
    unseen = "no sampled row has that type"
    return references + [replace(each, doubt=unseen) for each in old if each.target not in found]
