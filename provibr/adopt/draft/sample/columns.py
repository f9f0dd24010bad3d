"""Holds back a column for what its values look like, or releases an opaque one."""

from dataclasses import replace

from provibr.adopt.draft.columns import Verdict
from provibr.adopt.draft.sample.reader import Reader
from provibr.schema import secret_words
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import is_named_as_a_reference
from provibr.schema.references.words import vocabulary, words
from provibr.schema.secrecy import secret_evidence

_ENCRYPTED = vocabulary("encrypted crypted enc cipher ciphertext")


def revise_columns(reader: Reader, table: Relation, verdicts: list[Verdict]) -> list[Verdict]:
    return [_revised(reader, table, verdict) for verdict in verdicts]


def _revised(reader: Reader, table: Relation, verdict: Verdict) -> Verdict:
    column = verdict.column
    seen, name = reader.profile(table, column), words(column)
    is_a_hash = seen.is_unique_words and seen.secret == "a password hash"
    is_a_secret = verdict.is_secret and not _is_only_encrypted(reader, table, column)
    if not is_a_secret and (found := reader.unreadable(table, column)):
        if verdict.doubt and not (verdict.is_secret or verdict.is_opaque):
            return replace(verdict, doubt=f"{verdict.doubt}, and is {found}")
        return Verdict(column, f"is {found}", is_opaque=True, unreadable=found.sort)
    if verdict.is_secret:
        is_named = bool(name and secret_words.BEYOND_DOUBT.search(name[-1]))
        return replace(verdict, is_proven=is_a_hash or (is_named and seen.is_unique_words))
    if evidence := _secret_evidence(reader, table, column):
        return Verdict(column, f"looks secret: {evidence}", is_secret=True, is_proven=is_a_hash)
    if seen.is_serialised and not (seen.is_plain or verdict.doubt):
        return Verdict(column, "opaque: its values are JSON or the like", is_opaque=True)
    if not verdict.doubt and (key := _key_before(reader, table, column)):
        return Verdict(column, f"looks secret: a sampled {key} names a secret", is_secret=True)
    # In a table of settings, it is the key beside a value that shows it to be a secret.
    is_keyed = any(other.names_a_secret for other in reader.profiles(table).values())
    return Verdict(column) if verdict.is_opaque and seen.is_plain and not is_keyed else verdict


def _is_only_encrypted(reader: Reader, table: Relation, column: str) -> bool:
    """Whether nothing makes it look secret but a word that says that it is encrypted."""
    rest = [word for word in words(column) if word not in _ENCRYPTED]
    renamed = replace(table.columns[column], name="_".join(rest) or "value")
    is_renamed = len(rest) < len(words(column))
    return is_renamed and not secret_evidence(table, renamed, reader.graph.type_of(table, column))


def _key_before(reader: Reader, table: Relation, column: str) -> str | None:
    """The key of a pair of key and value, if it names a password in some row."""
    texts = [c for c in reader.profiles(table) if reader.graph.type_of(table, c).family == "text"]
    if column not in texts[1:] or secret_words.DESCRIPTIVE.intersection(words(column)):
        return None
    key = texts[texts.index(column) - 1]
    return key if reader.profile(table, key).names_a_password else None


def _secret_evidence(reader: Reader, table: Relation, column: str) -> str | None:
    seen, name = reader.profile(table, column), words(column)
    if _is_an_id(reader, table, column):
        return None
    if seen.secret:
        return f"a sampled value holds {seen.secret}"
    is_explained = name != ("id",) and not secret_words.RANDOM_BUT_HARMLESS.isdisjoint(name[-1:])
    if seen.is_random and not is_explained:
        return "its sampled values are long and random"
    is_linked = any(column in reference.columns for reference in reader.graph.references[table])
    is_an_id = is_linked or column in table.primary_key or secret_words.ID.intersection(name)
    if seen.is_uuids and not (is_an_id or is_named_as_a_reference(column)):
        return "its sampled values are UUIDs that refer to nothing"
    if seen.is_unguessable_references and secret_words.PICTURE.isdisjoint(name):
        return "its sampled values are addresses that cannot be guessed"
    for other, theirs in reader.profiles(table).items():
        # As `body_html` does beside `body_text`, even where the sample has none.
        is_a_twin = (
            len(name) > 1 and name[-1] in secret_words.FORMAT and words(other)[:1] == name[:1]
        )
        if is_a_twin and theirs.secret:
            return f"it may repeat {other}, which holds {theirs.secret}"
    return None


def _is_an_id(reader: Reader, table: Relation, column: str) -> bool:
    """Some applications make all their ids random. In the others, a random key is a token."""
    graph = reader.graph
    is_a_key = (column,) == table.primary_key or any(
        column in reference.columns for reference in graph.references[table]
    )
    return is_a_key and any(
        reader.profile(subject, key).is_random for subject, key in graph.subjects.items()
    )
