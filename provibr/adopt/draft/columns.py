"""Which columns of a section are safe to list, and the evidence against the others."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from provibr.adopt import lexicon
from provibr.adopt.draft.claims import Claim
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.draft.survey import Survey
from provibr.adopt.sampling import looks_secret
from provibr.formats.unreadable import Sort
from provibr.schema import secret_words
from provibr.schema.introspect import Relation
from provibr.schema.oids import is_plain_oid
from provibr.schema.references import people
from provibr.schema.references.reference import is_named_as_a_reference, stem
from provibr.schema.references.words import table_words, vocabulary, words
from provibr.schema.secrecy import opaque_evidence, secret_evidence

_ENCRYPTED = vocabulary("encrypted crypted enc cipher ciphertext")


@dataclass(frozen=True)
class Verdict:
    column: str
    doubt: str | None = None
    is_secret: bool = False
    is_opaque: bool = False
    is_oid: bool = False
    # Both its name and its values say that it is a secret, so there is nothing to ask.
    is_proven: bool = False
    # Set if only the application can read its values.
    unreadable: Sort | None = None


def judge_columns(survey: Survey, claims: Iterable[tuple[str, Claim]]) -> list[Verdict]:
    """A section's columns serve all its kinds, so a doubt for one kind holds for all."""
    judges = [_Judge(survey, kind, claim) for kind, claim in claims]
    each = ([judge.verdict(column) for judge in judges] for column in judges[0].table.columns)
    return [next((v for v in verdicts if v.doubt), verdicts[0]) for verdicts in each]


class _Judge:
    def __init__(self, survey: Survey, kind: str, claim: Claim) -> None:
        graph, cast = survey.graph, survey.cast(kind)
        self._survey, self._graph, self.table = survey, graph, claim.table
        self._cast, self._claim, self._is_sure = cast, claim, survey.doubts(kind).is_sure(claim)
        self._followed = {column for step in claim.steps for column in step.own} | {claim.key}
        if claim.address and graph.type_of(claim.table, claim.address).family == "text":
            self._followed.add(claim.address)
        joins_selves = {step.reference for known in cast.selves.values() for step in known.steps}
        self._strangers = {
            reference.column: reference
            for reference in cast.person_references(claim.table)
            if reference not in joins_selves and reference.column not in self._followed
        }
        self._guests = [
            reference.table
            for reference in graph.incoming[claim.table]
            if reference.table in graph.people and reference.table not in cast.selves
            if not (reference.type_column or reference.doubt)
        ]
        self._references = {each.column: each for each in graph.references[claim.table]}
        self._is_self = claim.table in cast.selves or claim.upward
        names = [table_words(table.name.name) for table in cast.selves]
        names += [stem(step.reference.column) for step in claim.steps]
        self._own_words = frozenset[str]().union(*names)

    def verdict(self, column: str) -> Verdict:
        verdict = _by_rows(self._survey.reader, self.table, self._by_names(column))
        if verdict.doubt:
            return verdict
        why = self._survey.addresses.stranger(self._cast, self._claim, column, self._is_sure)
        return Verdict(column, f"may be another person: {why}") if why else verdict

    def _by_names(self, column: str) -> Verdict:
        graph, reference = self._graph, self._references.get(column)
        if reference and not reference.type_column:
            key = reference.target_columns[reference.columns.index(column)]
            if looks_secret(graph, reference.target, key):
                held = f"{reference.target.name}.{key}"
                return Verdict(column, f"looks secret: it holds {held}", is_secret=True)
        is_known_id = (
            reference and not reference.doubt and (reference.declared or column in self._followed)
        )
        if not is_known_id and (secret := looks_secret(graph, self.table, column)):
            return Verdict(column, f"looks secret: {secret}", is_secret=True)
        data_type = self._graph.type_of(self.table, column)
        if is_plain_oid(self.table.columns[column], data_type):
            return Verdict(column, "is an oid: a number, or a large object", is_oid=True)
        if column in self._followed:
            return Verdict(column)
        opaque = opaque_evidence(self.table, self.table.columns[column], data_type)
        if (doubt := self._of_someone_else(column)) or not opaque:
            return Verdict(column, doubt)
        return Verdict(column, f"is opaque: {opaque}", is_opaque=True)

    def _of_someone_else(self, column: str) -> str | None:
        if reference := self._strangers.get(column):
            return f"may be another person: {reference.evidence}"
        family, parts = self._graph.type_of(self.table, column).family, words(column)
        if lexicon.BY_STAFF.intersection(parts[:-1]) and parts[-1] in lexicon.OPINION:
            return "may be what staff wrote about the subject"
        if family == "text" and people.names_a_role(column, but=self._own_words):
            return "may be another person: its name has a role"
        is_quoted = not lexicon.QUOTED.isdisjoint(parts[:1])
        if family == "text" and is_quoted and people.noun(self.table) in lexicon.COMPLAINT:
            return "may be another person's: it quotes what was reported"
        if family == "text" and parts[-1:] == ("by",):
            return "may be another person: it names who acted"
        is_detail = people.identifies(column) and (family == "text" or "ip" in parts)
        if self._is_self or not is_detail:
            return None
        if people.noun(self.table) in lexicon.ABOUT_SOMEONE_ELSE:
            return f"may be another person's: the row is a {people.noun(self.table)}"
        if self._guests:
            return f"may be another person's: the row has people in {self._guests[0].name}"
        for stranger in self._strangers.values():
            if role(stranger) is not Role.ACTOR and not (stranger.doubt and stranger.as_text):
                return f"may be another person's: the row also has {stranger.column}"
        return None


def _by_rows(reader: Reader, table: Relation, verdict: Verdict) -> Verdict:
    """Holds back a column for what its values look like, or releases an opaque one."""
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
        return Verdict(column, "is opaque: its values are JSON or the like", is_opaque=True)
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
    is_linked = any(column in reference.columns for reference in reader.graph.references[table])
    # Some applications make all their ids random. In the others, a random key is a token.
    has_random_ids = any(reader.profile(*key).is_random for key in reader.graph.subjects.items())
    if has_random_ids and (is_linked or (column,) == table.primary_key):
        return None
    if seen.secret:
        return f"a sampled value holds {seen.secret}"
    is_explained = name != ("id",) and not secret_words.RANDOM_BUT_HARMLESS.isdisjoint(name[-1:])
    if seen.is_random and not is_explained:
        return "its sampled values are long and random"
    is_an_id = is_linked or column in table.primary_key or secret_words.ID.intersection(name)
    if seen.is_uuids and not (is_an_id or is_named_as_a_reference(column)):
        return "its sampled values are UUIDs that refer to nothing"
    if seen.is_unguessable_links and secret_words.PICTURE.isdisjoint(name):
        return "its sampled values are addresses that cannot be guessed"
    # As `body_html` does beside `body_text`, even where the sample has none.
    is_a_format = len(name) > 1 and name[-1] in secret_words.FORMAT
    for other, theirs in reader.profiles(table).items():
        if is_a_format and theirs.secret and words(other)[:1] == name[:1]:
            return f"it may repeat {other}, which holds {theirs.secret}"
    return None
