"""Translates between subjects and the keys by which another database knows them."""

from dataclasses import replace

from provibr.adopt.sampling import Sampler
from provibr.catalog.names import quote
from provibr.errors import ExportFailure
from provibr.schema.binding import Key
from provibr.source.identity import Identity, key_values
from provibr.source.plan import Plan


class OtherKeys:
    def __init__(self, main: Sampler, plan: Plan, identity: Identity) -> None:
        """All three are the main database's."""
        self._main, self._plan, self._identity = main, plan, identity
        self._subject = plan.catalog.table_subjects[plan.kind]
        self._values: dict[str, dict[str, str | None]] = {}
        # Why an export would fail for an audited subject.
        self.failures: dict[str, None] = {}

    def for_planning(self) -> Identity:
        """With some value for each key. For a null one, the plan would hold no condition."""
        values = {
            column: self._first(f"{quote(column)}::text", f"trim({quote(column)}::text) <> ''")
            for column in self._plan.catalog.key_columns(self._plan.kind)
        }
        own = self._of(self._identity.subject.key.value)
        return replace(self._identity, values={c: own.get(c) or values[c] for c in values})

    def key(self, subject_id: str, column: str) -> Key | None:
        value = self._of(subject_id).get(column)
        sql_type = self._identity.types[self._plan.kind][column].sql
        return None if value is None else Key(value, sql_type)

    def holder(self, column: str | None, value: str) -> str | None:
        """The subject who has this value."""
        where = f"{quote(column or self._subject.key)}::text = :subject"
        return self._first(f"{quote(self._subject.key)}::text", where, value)

    def _first(self, value: str, where: str, key: str = "") -> str | None:
        table = self._subject.table
        statement = f"SELECT {value} FROM {table.sql} WHERE {where} LIMIT 1"
        rows = self._main.rows(str(table), statement, Key(key, "text"))
        return rows[0][0] if rows else None

    def _of(self, subject_id: str) -> dict[str, str | None]:
        if subject_id not in self._values:
            connection, plan = self._main.connection, self._plan
            self._values[subject_id] = {}
            try:
                with connection.transaction(force_rollback=True):
                    key = plan.for_subject(connection, subject_id).subject.key
                    found = key_values(connection, plan.catalog, plan.schema, plan.kind, key)
                    self._values[subject_id] = found
            except ExportFailure as failure:
                self.failures[str(failure.reason["message"])] = None
        return self._values[subject_id]
