"""The keys that make a new section more useful to its reader. None of them needs a decision."""

from collections.abc import Iterator
from typing import Any

from provibr.adopt import lexicon
from provibr.adopt.draft.document import Place
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.sample.meanings import LONGEST_NAME, shown_as
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.draft.survey import Survey
from provibr.adopt.sampling import looks_secret
from provibr.catalog.sections import Lookup
from provibr.schema.introspect import Relation
from provibr.schema.ownership.paths import can_be_followed
from provibr.schema.references import people
from provibr.schema.references.reference import Basis, Reference
from provibr.schema.references.spelling import is_content_types
from provibr.schema.references.words import words


def extras(survey: Survey, table: Relation, columns: list[str]) -> dict[Any, Any]:
    """`columns` are those that the section lists."""
    files = [column for column in columns if survey.reader.profile(table, column).is_files]
    return {
        "label": _known_by(survey, table, columns),
        **dict(_lookups(survey, table, columns)),
        "attachments": files[0] if len(files) == 1 else files,
        **{("show", c): shown_as(survey.reader, table, c, columns) for c in columns},
    }


def _lookups(survey: Survey, table: Relation, columns: list[str]) -> Iterator[tuple[Place, Any]]:
    free, taken = set(columns), set(table.columns)
    for reference in survey.graph.references[table]:
        target = reference.target
        if reference.column not in free or any(target in c.personal for c in survey.casts.values()):
            continue
        if label := _label(survey.reader, reference):
            entry = {"to": f"{target.name}.{reference.target_columns[0]}", "column": label}
            name = Lookup.model_validate(entry).name_beside(reference.column)
            if name not in taken and len(name.encode()) <= LONGEST_NAME:
                taken.add(name)
                free.remove(reference.column)
                yield ("lookup", reference.column), entry


def _known_by(survey: Survey, table: Relation, columns: list[str]) -> str | None:
    """Only for a parent, since it is children that would otherwise show an id."""
    graph, noun = survey.graph, people.noun(table)
    if table in graph.subjects or not graph.incoming.get(table):
        return None
    names = [*lexicon.RECORD_LABELS, *lexicon.THING_LABELS, *["id"] * (noun in lexicon.NUMBERED)]
    found = lexicon.named(columns, names, prefix=noun)
    return next((c for c in found if graph.type_of(table, c).family in ("text", "number")), None)


def _label(reader: Reader, reference: Reference) -> str | None:
    """The column that names the row referred to, if it surely names no person."""
    target, (key, *more) = reference.target, reference.target_columns
    is_shown = can_be_followed(reference) and reference.basis is not Basis.NAME
    if not is_shown or more or "." in key or role(reference) is Role.ACTOR:
        return None
    if is_content_types(target):
        return "model" if reader.profile(target, "model").filled else None
    profiles, graph = reader.profiles(target), reader.graph
    if any(seen.is_addresses or people.identifies(column) for column, seen in profiles.items()):
        return None
    labels = [
        column
        for column, seen in profiles.items()
        if seen.is_labels and not seen.is_random and column != key
        if graph.type_of(target, column).family == "text"
        and not looks_secret(graph, target, column)
    ]
    named = next(iter(lexicon.named(labels, lexicon.THING_LABELS)), None)
    is_a_person = named and words(named) != ("title",) and profiles[named].is_full_names
    return None if is_a_person else named
