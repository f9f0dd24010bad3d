"""The keys that make a new section more useful to its reader. None of them needs a decision."""

from collections.abc import Callable, Iterator
from typing import Any

from provibr.adopt import lexicon
from provibr.adopt.draft.document import Place
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.sample.meanings import shown_values
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.draft.survey import Survey
from provibr.catalog.sections import Lookup
from provibr.schema.introspect import Relation
from provibr.schema.references import people
from provibr.schema.references.reference import Basis, Reference
from provibr.schema.references.spelling import is_content_types
from provibr.schema.references.words import words
from provibr.schema.secrecy import secret_evidence

# Postgres cuts a longer name.
_LONGEST_NAME = 63

Keys = Iterator[tuple[Place, Any]]


def _attachments(survey: Survey, table: Relation, columns: list[str]) -> Keys:
    files = [column for column in columns if survey.reader.profile(table, column).is_files]
    yield ("attachments",), files[0] if len(files) == 1 else files


def _lookups(survey: Survey, table: Relation, columns: list[str]) -> Keys:
    free, taken, owners = set(columns), set(table.columns), survey.owners.values()
    for reference in survey.graph.references[table]:
        target = reference.target
        if reference.column not in free or any(
            target in owner.cast.personal or target in owner.sure for owner in owners
        ):
            continue
        if label := _label(survey.reader, reference):
            entry = {"to": f"{target.name}.{reference.target_columns[0]}", "column": label}
            name = Lookup.model_validate(entry).name_beside(reference.column)
            if name not in taken and len(name.encode()) <= _LONGEST_NAME:
                taken.add(name)
                free.remove(reference.column)
                yield ("lookup", reference.column), entry


def _known_by(survey: Survey, table: Relation, columns: list[str]) -> Keys:
    """Only for a parent, since it is children that would otherwise show an id."""
    if table in survey.graph.subjects or not survey.graph.incoming.get(table):
        return
    noun = people.noun(table)
    named = {" ".join(words(column)).removeprefix(f"{noun} "): column for column in columns}
    names = [*lexicon.RECORD_LABELS, *lexicon.THING_LABELS, *["id"] * (noun in lexicon.NUMBERED)]
    for column in (named[name] for name in names if name in named):
        if survey.graph.type_of(table, column).family in ("text", "number"):
            yield ("label",), column
            return


# Each is given the table and the columns that its section lists.
_PROPOSERS: list[Callable[[Survey, Relation, list[str]], Keys]] = [
    _known_by,
    _lookups,
    _attachments,
    shown_values,
]


def extras(survey: Survey, table: Relation, columns: list[str]) -> dict[Place, Any]:
    return {key: value for each in _PROPOSERS for key, value in each(survey, table, columns)}


def _label(reader: Reader, reference: Reference) -> str | None:
    """The column that names the row referred to, if it surely names no person."""
    target = reference.target
    if (
        reference.doubt
        or reference.type_column
        or reference.as_text
        or reference.basis is Basis.NAME
    ):
        return None
    if len(reference.columns) > 1 or reference.target_columns not in target.unique_keys:
        return None
    if "." in reference.target_columns[0] or role(reference) is Role.ACTOR:
        return None
    if is_content_types(target):
        return "model" if reader.profile(target, "model").filled else None
    profiles = reader.profiles(target)
    if any(seen.is_addresses or people.identifies(column) for column, seen in profiles.items()):
        return None
    labels = {
        " ".join(words(column)): column
        for column, seen in profiles.items()
        if seen.is_labels and not seen.is_random and (column,) != reference.target_columns
        if (data_type := reader.graph.type_of(target, column)).family == "text"
        if not secret_evidence(target, target.columns[column], data_type)
    }
    named = next((labels[name] for name in lexicon.THING_LABELS if name in labels), None)
    is_a_person = named and words(named) != ("title",) and profiles[named].is_full_names
    return None if is_a_person else named
