"""What the e-mail addresses in a table say about whose rows and columns they are."""

from functools import cached_property

from provibr.adopt.draft.cast import Cast
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.sample.profile import addresses_in
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.sampling import TABLE_ROWS, as_text, column_sql
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.people import noun


class Addresses:
    def __init__(self, reader: Reader) -> None:
        self.reader, self._graph = reader, reader.graph

    def columns(self, table: Relation, *, with_lists: bool = False) -> list[str]:
        found = []
        for column, seen in self.reader.profiles(table).items():
            data_type = self._graph.type_of(table, column)
            is_a_list = data_type.is_array or table.columns[column].type_name in ("json", "jsonb")
            if (with_lists and seen.lists_addresses) if is_a_list else seen.is_addresses:
                found += [column] * (is_a_list or data_type.family == "text")
        return found

    def column_of(self, table: Relation) -> str | None:
        """Of several, the one that is filled most often: a manager's or a pending one is not."""
        columns = self.columns(table)
        return max(columns, key=lambda c: self.reader.profile(table, c).filled, default=None)

    def _read(self, table: Relation, column: str) -> set[str]:
        value = f"lower({column_sql(table, column)})"
        return {text for (text,) in self.reader.scan(table, [value], limit=TABLE_ROWS) if text}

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

    def has_a_subjects(self, table: Relation, column: str) -> bool:
        rows = self.reader.recall(table, as_text(column_sql(table, column)))
        return any(addresses_in(text) & self._of_subjects for (text,) in rows if text)

    def are_peoples(self, table: Relation, column: str) -> bool:
        """One address in every row is the host's own, as a mail's sender is."""
        is_varied = len(self.reader.profile(table, column).few) > 2
        return is_varied or self.has_a_subjects(table, column)

    def _pairs(self, cast: Cast, claim: Claim, column: str) -> list[tuple[str, set[str]]]:
        """For each sampled row, its subject's address and those in the column."""
        if not (cast.root.table.oid and (own := self.column_of(cast.root.table))):
            return []
        whose = f"lower({self.reader.owner(claim, claim.table.name.sql, own)})"
        rows = self.reader.recall(claim.table, whose, as_text(column_sql(claim.table, column)))
        return [(mine, addresses_in(text)) for mine, text in rows if mine and text]

    def names_another(self, cast: Cast, claim: Claim, column: str) -> bool:
        pairs = self._pairs(cast, claim, column)
        return any((found - {mine}) & self._of_subjects for mine, found in pairs)

    def stranger(self, cast: Cast, claim: Claim, column: str, is_sure: bool) -> str | None:
        """Why the column's addresses may be other people's. `is_sure` is said of the claim."""
        table, seen = claim.table, self.reader.profile(claim.table, column)
        if cast.is_organisation or not seen.has_addresses or column == claim.address:
            return None
        if self.names_another(cast, claim, column):
            return "it holds another subject's e-mail address"
        pairs = self._pairs(cast, claim, column)
        if not (pairs or is_sure):
            return "it holds e-mail addresses, and nothing shows whose"
        is_never_own = bool(pairs) and not any(mine in found for mine, found in pairs)
        # The same address in every text is the host's own, as in a mail's footer.
        is_varied = len(set().union(*(found for _, found in pairs))) > max(2, len(pairs) / 2)
        if (seen.is_addresses or is_varied) and is_never_own and table not in cast.selves:
            return "its e-mail addresses are not the subject's"
        return None

    def lists_strangers(self, cast: Cast, step: Step) -> bool:
        claim = Claim(step.table, steps=[step])
        return any(self.stranger(cast, claim, column, False) for column in self.columns(step.table))
