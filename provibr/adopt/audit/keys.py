"""Translates between subjects and the keys by which another database knows them."""

from functools import cache, partial

from provibr.adopt.databases import Connect
from provibr.adopt.sampling import Sampler
from provibr.catalog.names import quote
from provibr.config.settings import MAIN
from provibr.errors import ExportFailure
from provibr.schema.binding import Key
from provibr.source.identity import Identity, key_types, key_values
from provibr.source.plan import Plan


class OtherKeys:
    def __init__(self, main: Sampler, plan: Plan, connect: Connect) -> None:
        """`plan` is the main database's."""
        self._main, self._plan, self._connect = main, plan, connect
        self._types = key_types(main.connection, plan.catalog, plan.schema)
        self._subject = plan.catalog.table_subjects[plan.kind]
        self._of = cache(self._read)
        # Why an export would fail for an audited subject.
        self.failures: dict[str, None] = {}

    def for_planning(self) -> Identity:
        """With some value for each key. For a null one, the plan would hold no condition."""
        plan, connect = self._plan, partial(self._connect, MAIN)
        own = self._of(plan.subject.key.value)
        values = {
            c: own.get(c) or self._first(f"{quote(c)}::text", f"trim({quote(c)}::text) <> ''")
            for c in plan.catalog.key_columns(plan.kind)
        }
        return Identity(plan.catalog, plan.kind, plan.subject, values, self._types, connect)

    def key(self, subject_id: str, column: str) -> Key | None:
        value = self._of(subject_id).get(column)
        sql_type = self._types[self._plan.kind][column].sql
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

    def _read(self, subject_id: str) -> dict[str, str | None]:
        connection, plan = self._main.connection, self._plan
        try:
            with connection.transaction(force_rollback=True):
                key = plan.for_subject(connection, subject_id).subject.key
                return key_values(connection, plan.catalog, plan.schema, plan.kind, key)
        except ExportFailure as failure:
            self.failures[str(failure.reason["message"])] = None
            return {}
