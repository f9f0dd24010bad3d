"""What the e-mail addresses in a table say about whose rows and columns they are."""

from dataclasses import replace
from functools import cached_property

from provibr.adopt.audit.scope import TABLE_ROWS, as_text
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.proposal import Condition, Place, Proposal, Rows
from provibr.adopt.draft.sample.profile import addresses_in
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.sampling import column_sql
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.people import noun

_UNCONFIRMED = "someone else could sign up with it, unless you confirm addresses"


class Addresses:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._graph = reader, reader.graph

    def columns(self, table: Relation) -> list[str]:
        return [
            column
            for column, seen in self._reader.profiles(table).items()
            if seen.is_addresses and self._graph.type_of(table, column).family == "text"
        ]

    def column_of(self, table: Relation) -> str | None:
        """Of several, the one that is filled most often: a manager's or a pending one is not."""
        columns = self.columns(table)
        return max(columns, key=lambda c: self._reader.profile(table, c).filled, default=None)

    def _read(self, table: Relation, column: str) -> set[str]:
        value = f"lower({column_sql(table, column)})"
        return {text for (text,) in self._reader.scan(table, [value], limit=TABLE_ROWS) if text}

    @cached_property
    def _of_subjects(self) -> set[str]:
        columns = {table: self.column_of(table) for table in self._graph.subjects}
        return set().union(*(self._read(table, c) for table, c in columns.items() if c))

    def tables_of_people(self) -> set[Relation]:
        """Tables that belong to nobody and have other people's addresses, such as employees."""
        known, found = self._graph.people | self._graph.subjects.keys(), set()
        for table in self._graph.tables:
            is_owned = any(reference.target in known for reference in self._graph.references[table])
            is_a_thing = noun(table) in nouns.MAY_REPEAT_THE_OWNERS_NAME | nouns.ORGANISATION
            if not (table in known or is_owned or is_a_thing) and (column := self.column_of(table)):
                addresses = self._read(table, column)
                if len(addresses - self._of_subjects) > len(addresses) / 2:
                    found.add(table)
        return found

    def _stranger(self, owner: Ownership, claim: Claim, column: str) -> str | None:
        table, seen = claim.table, self._reader.profile(claim.table, column)
        if owner.cast.is_organisation or not seen.has_addresses:
            return None
        if not (own := self.column_of(owner.root.table)):
            return None
        whose = f"lower({self._reader.owner(claim, table.name.sql, own)})"
        rows = self._reader.scan(table, [whose, as_text(column_sql(table, column))])
        pairs = [(mine, addresses_in(text)) for mine, text in rows if mine and text]
        if any((found - {mine}) & self._of_subjects for mine, found in pairs):
            return "it holds another subject's e-mail address"
        is_never_own = bool(pairs) and not any(mine in found for mine, found in pairs)
        # The same address in every text is the host's own, as in a mail's footer.
        is_varied = len(set().union(*(found for _, found in pairs))) > max(2, len(pairs) / 2)
        if (seen.is_addresses or is_varied) and is_never_own and table not in owner.selves:
            return "its e-mail addresses are not the subject's"
        return None

    def lists_strangers(self, owner: Ownership, step: Step) -> bool:
        claim = Claim(step.table, "", steps=[step])
        return any(self._stranger(owner, claim, column) for column in self.columns(step.table))

    def without_strangers(self, proposal: Proposal, kinds: dict[str, Ownership]) -> Proposal:
        """Holds back the columns that have other people's addresses."""
        columns = proposal.columns
        for kind, rows in proposal.rows.items():
            owner = kinds[kind]
            claims = owner.received if proposal.side else owner.sure
            if rows.is_sure and (claim := claims.get(proposal.table)):
                columns = [
                    replace(verdict, doubt=f"may be another person: {why}")
                    if not verdict.doubt and (why := self._stranger(owner, claim, verdict.column))
                    else verdict
                    for verdict in columns
                ]
        return replace(proposal, columns=columns)

    def with_ties(self, proposal: Proposal, kinds: dict[str, Ownership]) -> Proposal:
        """Suggests rows that only an address ties to the subject, such as a guest's orders."""
        table, rows = proposal.table, dict(proposal.rows)
        if proposal.side or proposal.place in (Place.SUBJECT, Place.BOOKKEEPING):
            return proposal
        for kind, owner in kinds.items():
            for column in self.columns(table):
                if not (tie := self._tie(owner, column)):
                    continue
                claim = owner.sure.get(table)
                if kind not in rows and not proposal.rows:
                    evidence = f"{column} may be their e-mail address, but {_UNCONFIRMED}"
                    rows[kind] = Rows([Condition(tie)], evidence, is_sure=False)
                elif claim and (unowned := self._unowned(owner, claim, column)):
                    why = f"tied only by e-mail address: {_UNCONFIRMED}"
                    optional = rows[kind].optional | {f"{unowned} AND {tie}": why}
                    rows[kind] = replace(rows[kind], optional=optional)
        if rows and not proposal.rows:
            return replace(proposal, rows=rows, place=Place.QUESTION, notes=[])
        if proposal.place is Place.UNRELATED:
            for column, seen in self._reader.profiles(table).items():
                if seen.has_addresses:
                    note = f"No path leads to a subject, but {column} has e-mail addresses."
                    return replace(proposal, place=Place.QUESTION, notes=[note])
        return replace(proposal, rows=rows)

    def _tie(self, owner: Ownership, column: str) -> str | None:
        for table, claim in () if owner.cast.is_organisation else owner.selves.items():
            if own := self.column_of(table):
                return self._reader.conditions.same_address(column, claim, own)
        return None

    def _unowned(self, owner: Ownership, claim: Claim, column: str) -> str | None:
        """SQL for the rows that name no subject, if some of them have an address."""
        table = claim.table
        if table in owner.selves or claim.upward or claim.steps[0].parent.table not in owner.selves:
            return None
        empty = f"{self._reader.conditions.name(claim.steps[0].reference.column)} IS NULL"
        where = f"{empty} AND {column_sql(table, column)} LIKE '%@%'"
        return empty if self._reader.scan(table, ["true"], where) else None
