"""Which columns of a section are safe to list, and the evidence against the others."""

from dataclasses import dataclass

from provibr.adopt import lexicon
from provibr.adopt.draft.claims import Claim
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.roles import Role, role
from provibr.formats.unreadable import Sort
from provibr.schema.introspect import Relation
from provibr.schema.oids import is_plain_oid
from provibr.schema.references import people
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import Reference, stem
from provibr.schema.references.words import table_words, words
from provibr.schema.secrecy import opaque_evidence, secret_evidence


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


def judge_columns(graph: Graph, claims: list[tuple[Ownership, Claim]]) -> list[Verdict]:
    """A section's columns serve all its kinds, so a doubt for one kind holds for all."""
    each = [_Judge(graph, ownership, claim).verdicts() for ownership, claim in claims]
    return [next((v for v in column if v.doubt), column[0]) for column in zip(*each, strict=True)]


class _Judge:
    def __init__(self, graph: Graph, ownership: Ownership, claim: Claim) -> None:
        self._graph, self._table = graph, claim.table
        references = [step.reference for step in claim.steps]
        self._followed = {column for step in claim.steps for column in step.own} | {claim.key}
        if claim.address and graph.type_of(claim.table, claim.address).family == "text":
            self._followed.add(claim.address)
        joins_selves = {
            step.reference for known in ownership.selves.values() for step in known.steps
        }
        self._strangers = {
            reference.column: reference
            for reference in ownership.cast.person_references(claim.table)
            if reference not in joins_selves and reference.column not in self._followed
        }
        self._guests = [
            reference.table
            for reference in graph.incoming[claim.table]
            if reference.table in graph.people and reference.table not in ownership.selves
            if not (reference.type_column or reference.doubt)
        ]
        self._references = {
            reference.column: reference for reference in graph.references[claim.table]
        }
        self._is_self = claim.table in ownership.selves or claim.upward
        self._own_words = frozenset(
            word for table in ownership.selves for word in table_words(table.name.name)
        ).union(*(stem(reference.column) for reference in references))

    def verdicts(self) -> list[Verdict]:
        return [self._verdict(column) for column in self._table.columns]

    def _secret(self, table: Relation, column: str) -> str | None:
        return secret_evidence(table, table.columns[column], self._graph.type_of(table, column))

    def _borrowed_secret(self, reference: Reference) -> str | None:
        key = reference.target_columns[reference.columns.index(reference.column)]
        if reference.type_column or not self._secret(reference.target, key):
            return None
        return f"it holds {reference.target.name}.{key}"

    def _verdict(self, column: str) -> Verdict:
        reference = self._references.get(column)
        secret = self._borrowed_secret(reference) if reference else None
        is_known_id = (
            reference and not reference.doubt and (reference.declared or column in self._followed)
        )
        if secret := secret or (None if is_known_id else self._secret(self._table, column)):
            return Verdict(column, f"looks secret: {secret}", is_secret=True)
        data_type = self._graph.type_of(self._table, column)
        if is_plain_oid(self._table.columns[column], data_type):
            return Verdict(column, "is an oid: a number, or a large object", is_oid=True)
        if column in self._followed:
            return Verdict(column)
        opaque = opaque_evidence(self._table, self._table.columns[column], data_type)
        if (doubt := self._of_someone_else(column)) or not opaque:
            return Verdict(column, doubt)
        return Verdict(column, f"opaque: {opaque}", is_opaque=True)

    def _of_someone_else(self, column: str) -> str | None:
        if reference := self._strangers.get(column):
            return f"may be another person: {reference.evidence}"
        family, parts = self._graph.type_of(self._table, column).family, words(column)
        if lexicon.BY_STAFF.intersection(parts[:-1]) and parts[-1] in lexicon.OPINION:
            return "may be what staff wrote about the subject"
        if family == "text" and people.names_a_role(column, but=self._own_words):
            return "may be another person: its name has a role"
        is_quoted = not lexicon.QUOTED.isdisjoint(parts[:1])
        if family == "text" and is_quoted and people.noun(self._table) in lexicon.COMPLAINT:
            return "may be another person's: it quotes what was reported"
        if family == "text" and parts[-1:] == ("by",):
            return "may be another person: it names who acted"
        is_detail = people.identifies(column) and (family == "text" or "ip" in parts)
        if self._is_self or not is_detail:
            return None
        if people.noun(self._table) in lexicon.ABOUT_SOMEONE_ELSE:
            return f"may be another person's: the row is a {people.noun(self._table)}"
        if self._guests:
            return f"may be another person's: the row has people in {self._guests[0].name}"
        for stranger in self._strangers.values():
            if role(stranger) is not Role.ACTOR and not (stranger.doubt and stranger.as_text):
                return f"may be another person's: the row also has {stranger.column}"
        return None
