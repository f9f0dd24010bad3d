"""How one kind's sections hang together, by declared keys and by the catalog's conditions.

Nothing is guessed from names here: a wrong guess would put one order's lines under another.
"""

from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section, Via
from provibr.catalog.via import target_of
from provibr.schema.introspect import ForeignKey, Relation, Schema
from provibr.schema.ownership import terms
from provibr.source.collected import Kin, SectionReference


def kin_of(
    sections: dict[str, Section], catalog: Catalog, schema: Schema, kind: str
) -> dict[str, Kin]:
    """For each of `sections`. Only columns that are exported as they are stored take part."""
    found = {name: Kin() for name in sections}
    plain = {name: {*each.columns} - each.mask.keys() for name, each in sections.items()}
    own = {name: _holding_the_subject(each, kind) for name, each in sections.items()}
    for name, section in sections.items():
        table = schema[section.table]
        keys = (key for key in (table.primary_key, *table.unique_keys) if {*key} <= plain[name])
        found[name].key = [*next(filter(None, keys), ())]
        followed = _in_conditions(section, catalog.sections, kind)
        for key in dict.fromkeys([*_declared(table), *followed]):
            if key.columns == own[name] or not {*key.columns} <= plain[name]:
                continue
            for other, parent in sections.items():
                to = key.target_columns
                # Everything belongs to the subject's own row, so that says nothing.
                if parent.table != key.target or to == own[other] or not {*to} <= plain[other]:
                    continue
                if _tells_rows_apart(to, schema[parent.table]):
                    found[name].references.append(
                        SectionReference(
                            columns=[*key.columns],
                            section=other,
                            to=[*to],
                            labelled=parent.label is not None,
                        )
                    )
                    found[other].referred += [[*to]] * ([*to] not in found[other].referred)
    return found


def _holding_the_subject(section: Section, kind: str) -> tuple[str] | None:
    """The column that holds the subject's key in every row."""
    match _branches(section, kind):
        case [(_, terms.IsSubject(column))]:
            return (column,)
    return None


def _tells_rows_apart(columns: tuple[str, ...], table: Relation) -> bool:
    """A view has no keys, so there the catalog is believed."""
    return not table.unique_keys or any({*key} <= {*columns} for key in table.unique_keys)


def _declared(table: Relation) -> Iterator[ForeignKey]:
    for key in table.foreign_keys:
        # Partitions may disagree on what a column refers to.
        rivals = {other.target for other in table.foreign_keys if other.columns == key.columns}
        if len(rivals) == 1 or not table.children:
            yield key


def _branches(section: Section, kind: str) -> list[tuple[set[str], Via | terms.Term]]:
    """Each alternative of the condition, with the names in it."""
    found: list[tuple[set[str], Via | terms.Term]] = []
    for part in section.conditions[kind]:
        if isinstance(part, Via):
            found.append(({*part.via}, part))
        else:
            found += [(terms.names_in(sql), term) for sql, term in terms.branches(part)]
    return found


def _in_conditions(
    section: Section, sections: dict[str, Section], kind: str
) -> Iterator[ForeignKey]:
    branches = _branches(section, kind)
    for number, (_, branch) in enumerate(branches):
        elsewhere = set().union(*(names for n, (names, _) in enumerate(branches) if n != number))
        # Beside a further test, the id may be polymorphic: it means something else in other rows.
        is_narrowed = branch.where if isinstance(branch, Via) else isinstance(branch, terms.Both)
        if len(branches) > 1 and is_narrowed:
            continue
        for key in _followed(branch, sections):
            if elsewhere.isdisjoint(key.columns):
                yield key


def _followed(branch: Via | terms.Term, sections: dict[str, Section]) -> Iterator[ForeignKey]:
    match branch:
        case Via():
            targets = [target_of(target, sections) for target in branch.to]
            table, to = sections[targets[0][0]].table, tuple(column for _, column in targets)
            for columns in [tuple(branch.via)] if len(to) > 1 else [(own,) for own in branch.via]:
                yield ForeignKey(columns, table, to)
        case terms.Among(column, name, key, _):
            tables = {each.table for each in sections.values() if each.table[-len(name) :] == name}
            if len(tables) == 1:
                yield ForeignKey((column,), tables.pop(), (key,))
        case terms.Both(parts):
            for part in parts:
                yield from _followed(part, sections)
