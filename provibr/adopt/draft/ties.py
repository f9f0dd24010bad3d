"""Conditions for rows that only an e-mail address ties to a subject, such as a guest's orders."""

from functools import cached_property

from provibr.adopt.draft.claims import Claim
from provibr.adopt.draft.survey import Survey
from provibr.catalog.model import Catalog
from provibr.schema.introspect import Relation
from provibr.schema.judge.accounts import Accounts
from provibr.schema.references.people import address_columns
from provibr.schema.references.reference import Reference
from provibr.schema.references.words import words

_CONFIRMED = {"verified", "confirmed"}
_MOST_HOPS = 3


class Ties:
    def __init__(self, survey: Survey, catalog: Catalog) -> None:
        self._survey, self._catalog = survey, catalog
        self._graph, self._name = survey.graph, survey.conditions.name

    @cached_property
    def _accounts(self) -> Accounts:
        return Accounts(self._survey.connection, self._catalog, self._survey.schema)

    def columns(self, table: Relation, kind: str) -> list[str]:
        """By their values, or by their names where there are no values to go by."""
        addresses, is_guest = self._survey.addresses, self._catalog.subjects[kind].address
        if table in self._graph.subjects or not (is_guest or self._own(kind)):
            return []
        named = [c for c in address_columns(table) if self._is_text(table, c)]
        unseen = [c for c in named if not self._survey.reader.profile(table, c).filled]
        found = addresses.columns(table, with_lists=True)
        if table in self._graph.people and found and not is_guest:
            return [column for column in found if addresses.has_a_subjects(table, column)]
        return unseen + [c for c in found if c in named or addresses.are_peoples(table, c)]

    def _is_text(self, table: Relation, column: str) -> bool:
        data_type = self._graph.type_of(table, column)
        return data_type.family == "text" and not data_type.is_array

    def _own(self, kind: str) -> str | None:
        cast = self._survey.cast(kind)
        if kind not in self._catalog.table_subjects or cast.is_organisation:
            return None
        table = cast.root.table
        named = (column for column in address_columns(table) if self._is_text(table, column))
        return self._survey.addresses.column_of(table) or next(named, None)

    def compared(self, table: Relation, column: str) -> str:
        return f"lower({self._address(table, column)})"

    def _address(self, table: Relation, column: str) -> str:
        """Of a list, such as a mail's recipients, only the first."""
        value = f"{self._name(table.name.name)}.{self._name(column)}"
        if self._graph.type_of(table, column).is_array:
            return f"{value}[1]"
        return value if self._is_text(table, column) else f"({value} ->> 0)"

    def of_unowned(self, table: Relation, column: str, kind: str, own: list[str]) -> str | None:
        """For the rows that name nobody by a key. None if the sample shows that there are none."""
        people = self._survey.cast(kind).person_references(table)
        is_guest = self._catalog.subjects[kind].address
        people = [reference for reference in people if not self._survey.names_staff(reference)]
        keys = [*own, *(r.column for r in people if not r.doubt and r.column != column)]
        optional = [k for k in keys if k in table.columns and not table.columns[k].not_null]
        prefix = self._name(table.name.name)
        terms = [f"{prefix}.{self._name(key)} IS NULL" for key in dict.fromkeys(optional)]
        where = " AND ".join([*terms, f"{self.compared(table, column)} <> ''"])
        reader = self._survey.reader
        if own and reader.profile(table, column).filled and not reader.scan(table, ["1"], where):
            return None
        if is_guest:
            terms += self._accounts.ruling_out(table)
            return " AND ".join([f"{self.compared(table, column)} = :subject", *terms])
        return " AND ".join([*terms, self._same_address(table, column, kind)])

    def of_others(self, main: Claim, column: str, kind: str) -> str | None:
        """For other subjects' rows that name this one, if the sample has any."""
        cast = self._survey.cast(kind)
        if not (self._own(kind) and self._survey.addresses.names_another(cast, main, column)):
            return None
        theirs = self._survey.conditions.of(main, nested=True)
        return f"{self._same_address(main.table, column, kind)} AND ({theirs}) IS NOT TRUE"

    def _same_address(self, table: Relation, column: str, kind: str) -> str:
        """An empty address would match every row that has none."""
        root, own = self._survey.cast(kind).root, f"s.{self._name(self._own(kind) or '')}"
        terms = [f"s.{self._name(root.key or '')} = :subject", f"{own} <> ''"]
        if confirmed := self.confirmation(kind):
            is_flag = root.table.columns[confirmed].type_name == "boolean"
            terms.append(f"s.{self._name(confirmed)}{'' if is_flag else ' IS NOT NULL'}")
        # The first can use an index. The second keeps a locale from taking İ for i.
        forms = ("lower({})", 'lower({} COLLATE "C")')
        pairs = {form.format(self._address(table, column)): form.format(own) for form in forms}
        tenant = self.tenant(kind)
        if tenant and (theirs := self.tenant_of(table, self._name(table.name.name), tenant)):
            pairs[theirs] = f"s.{self._name(tenant.column)}"
        source = f"{self._survey.conditions.table(root.table)} s WHERE {' AND '.join(terms)}"
        return f"({', '.join(pairs)}) = (SELECT {', '.join(pairs.values())} FROM {source})"

    def confirmation(self, kind: str) -> str | None:
        """The column of the subject's row that says that its address was confirmed."""
        for column in self._survey.cast(kind).root.table.columns.values():
            name = set(words(column.name)) - {"is", "at", "email", "mail", "e", "has"}
            if name and name <= _CONFIRMED and column.type_name.startswith(("boolean", "time")):
                return column.name
        return None

    def tenant(self, kind: str) -> Reference | None:
        """As the catalog says, or else a key within which alone an address is unique."""
        table = self._survey.cast(kind).root.table
        named = getattr(self._catalog.subjects[kind], "tenant", None)
        beside = {c for key in table.unique_keys if self._own(kind) in key for c in key}
        columns = {named} if named else beside
        return next((r for r in self._graph.references[table] if r.column in columns), None)

    def tenant_of(self, table: Relation, row: str, tenant: Reference, hops: int = 0) -> str | None:
        """SQL for the tenant of a row, by its own column or by that of a row that it needs."""
        references = [r for r in self._graph.references.get(table, ()) if len(r.columns) == 1]
        references = [r for r in references if not (r.doubt or r.type_column or r.as_text)]
        for reference in references:
            if reference.target is tenant.target:
                return f"{row}.{self._name(reference.column)}"
        for reference in references if hops < _MOST_HOPS else ():
            hop, target = f"t{hops}", reference.target
            is_required = table.columns[reference.column].not_null
            if is_required and (found := self.tenant_of(target, hop, tenant, hops + 1)):
                key, own = self._name(reference.target_columns[0]), self._name(reference.column)
                source = f"{self._survey.conditions.table(target)} {hop}"
                return f"(SELECT {found} FROM {source} WHERE {hop}.{key} = {row}.{own})"
        return None
