"""The kinds of subject: [subject.KIND]."""

from typing import Annotated, Literal

from pydantic import (
    Field,
    PlainValidator,
)

from provibr.catalog.fields import (
    Entry,
    Expression,
    Table,
    Text,
)


class RowSecurity(Entry):
    settings: dict[str, Expression] = Field(min_length=1)


class Kind(Entry):
    title: Text | None = None
    row_security: RowSecurity | None = None


class Subject(Kind):
    table: Table
    key: str
    label: str | None = None
    tenant: str | None = None
    address: Literal[False] = False


class AddressSubject(Kind):
    """A kind with no table, whose key is an e-mail address."""

    address: Literal[True]


class KeyType(Entry):
    sql: str
    oid: int
    # The main database compares it without regard to case, and another would not.
    is_caseless: bool = False
    is_unique: bool = False
    # Row security keeps the other subjects' values from the role that exports.
    is_hidden: bool = False


class SubjectElsewhere(Kind):
    """A kind as another database sees it. No catalog file holds one: its table is not there."""

    home: Subject
    # By column of the subject's row.
    key_types: dict[str, KeyType]
    address: Literal[False] = False

    def key_type(self, column: str | None) -> KeyType:
        return self.key_types[column or self.home.key]


def _subject(value: object) -> Subject | AddressSubject:
    entry = value if isinstance(value, dict) else {}
    if not isinstance(entry.get("address", False), bool):
        raise ValueError("write address = true, with no quotes")
    if not entry.get("address"):
        return Subject.model_validate(value)
    if extra := sorted(entry.keys() & {"table", "key", "label", "tenant"}):
        raise ValueError(f"with address = true, the subject is in no table. Remove {extra[0]}")
    return AddressSubject.model_validate(value)


AnySubject = Annotated[
    Subject | AddressSubject | SubjectElsewhere, PlainValidator(_subject, Subject | AddressSubject)
]
