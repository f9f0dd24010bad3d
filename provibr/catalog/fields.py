"""The sorts of value that the catalog's keys hold, and how each is checked."""

import re
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
)

from provibr.catalog.fragments import check_expression, tokens
from provibr.catalog.names import TableName


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def text(value: object) -> object:
    versions: dict[str, Any] = value if isinstance(value, dict) else {"en": value}
    if not versions or not all(isinstance(each, str) for each in versions.values()):
        raise ValueError('write text in quotes, or one for each language: { en = "…", it = "…" }')
    if not all(each.strip() for each in versions.values()):
        raise ValueError("this is empty. Write it out: the recipient reads it")
    if any("\x00" in each for each in versions.values()):
        raise ValueError("remove the \\u0000, which Postgres cannot store")
    for language in versions:
        if not re.fullmatch("[a-z]{2,3}", language):
            raise ValueError(f"{language} is not a language code such as en or it")
    return value


def table_name(value: object) -> TableName:
    if not isinstance(value, str):
        raise ValueError("write the table's name in quotes")
    name = TableName.parse(value)
    if name.schema == "provibr":
        raise ValueError("schema provibr is Provibr's own, not the host's data. Remove this entry")
    return name


def subject_condition(fragment: str) -> str:
    if ":subject" not in tokens(check_expression(fragment)):
        raise ValueError(
            "the condition does not use :subject, so it would export everyone's rows. "
            'Write it like "user_id = :subject"'
        )
    return fragment


def _name(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}", value):
        raise ValueError("a name has up to 100 letters (a to z), digits, _, - and dots. Rename it")
    return value


def _source_name(value: str) -> str:
    """In lower case, since PROVIBR_SOURCE_URL_DESK could not tell Desk from desk."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", value):
        raise ValueError(
            "a source's name has up to 40 letters (a to z), digits and _, like desk. "
            "Its address goes in PROVIBR_SOURCE_URL_DESK"
        )
    return value.lower()


def _key_columns(value: object) -> object:
    names = value.values() if isinstance(value, dict) else [value]
    if not all(isinstance(name, str) and name for name in names):
        raise ValueError('name a column of the subject\'s table, like "customer_number"')
    return value


def _order(value: object) -> list[str]:
    terms: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(term, str) for term in terms):
        raise ValueError('write columns or SQL, like "created_at DESC" or ["day", "id"]')
    return terms


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _columns(value: object) -> list[str]:
    names: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise ValueError('write one column or several, like "photo" or ["photo", "scans"]')
    return [name for name in names if name]


def _table_and_column(value: object) -> tuple[TableName, str]:
    table, _, column = value.rpartition(".") if isinstance(value, str) else ("", "", "")
    if not (table and column):
        raise ValueError('write a table and its key column, like "products.id"')
    return table_name(table), column


Text = Annotated[str | dict[str, str], PlainValidator(text, str | dict[str, str])]
Table = Annotated[TableName, PlainValidator(table_name, str)]
Expression = Annotated[str, AfterValidator(check_expression)]
Name = Annotated[str, AfterValidator(_name)]
SourceName = Annotated[str, AfterValidator(_source_name)]
KeyColumns = Annotated[str | dict[str, str], PlainValidator(_key_columns, str | dict[str, str])]
OneOrMore = Annotated[list[str], Field(min_length=1), BeforeValidator(_as_list, str | list[str])]
Columns = Annotated[list[str], PlainValidator(_columns, str | list[str])]
OrderBy = Annotated[list[str], PlainValidator(_order, str | list[str])]
TableAndColumn = Annotated[tuple[TableName, str], PlainValidator(_table_and_column, str)]
