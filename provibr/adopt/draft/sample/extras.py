"""What makes a section more useful to its reader: look-ups and attachments."""

from collections.abc import Iterator

from provibr.adopt import lexicon
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.proposal import Lookup, Place, Proposal
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.sample.reader import Reader
from provibr.catalog import sections
from provibr.schema.introspect import Relation
from provibr.schema.references import people
from provibr.schema.references.reference import Basis, Reference
from provibr.schema.references.spelling import is_content_types
from provibr.schema.references.words import words
from provibr.schema.secrecy import secret_evidence

# Postgres cuts a longer name.
_LONGEST_NAME = 63


def find_attachments(reader: Reader, proposal: Proposal) -> tuple[str, ...]:
    safe = (verdict.column for verdict in proposal.columns if not verdict.doubt)
    return tuple(column for column in safe if reader.profile(proposal.table, column).is_files)


def find_lookups(
    reader: Reader, proposal: Proposal, kinds: dict[str, Ownership], places: dict[Relation, Place]
) -> Iterator[Lookup]:
    safe = {verdict.column for verdict in proposal.columns if not verdict.doubt}
    taken = set(proposal.table.columns)
    for reference in reader.graph.references[proposal.table]:
        is_impersonal = places.get(
            reference.target, Place.QUESTION
        ) is not Place.QUESTION and not any(
            reference.target in owner.cast.personal or reference.target in owner.sure
            for owner in kinds.values()
        )
        if is_impersonal and reference.column in safe and (lookup := _lookup(reader, reference)):
            entry = sections.Lookup.model_validate({"to": lookup.to, "column": lookup.column})
            name = entry.name_beside(reference.column)
            if name not in taken and len(name.encode()) <= _LONGEST_NAME:
                taken.add(name)
                safe.remove(reference.column)
                yield lookup


def _lookup(reader: Reader, reference: Reference) -> Lookup | None:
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
        return Lookup(reference, "model")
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
    if named and words(named) != ("title",) and profiles[named].is_full_names:
        return Lookup(reference, named, "its values could be people's names")
    if named:
        return Lookup(reference, named)
    if labels:
        return Lookup(reference, next(iter(labels.values())), "check that it names no person")
    return None
