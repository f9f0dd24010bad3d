"""The command's KIND=TABLE arguments, and the key of each table."""

import re
from typing import NamedTuple

from provibr.adopt import lexicon
from provibr.adopt.draft.proposal import Proposal
from provibr.catalog.names import TableName
from provibr.errors import ProvibrError, nearest
from provibr.schema.datatypes import DataTypes
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.graph import single_key
from provibr.schema.references.words import words

KIND = "[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
_ARGUMENT = re.compile(rf'(?P<kind>{KIND})=(?P<table>(?:"[^"]*"|[^":])+)(?::(?P<key>.+))?')


class SubjectTable(NamedTuple):
    table: Relation
    key: str


def parse_subjects(
    arguments: list[str], schema: Schema, types: DataTypes
) -> dict[str, SubjectTable]:
    subjects: dict[str, SubjectTable] = {}
    for argument in arguments:
        if not (match := _ARGUMENT.fullmatch(argument)):
            raise ProvibrError(
                f"{argument!r} is not KIND=TABLE. Name a kind of subject, in letters, digits and "
                "_, and the table that has one row for each, like user=users or user=auth.users."
            )
        if match["kind"] in subjects:
            raise ProvibrError(f"Kind {match['kind']} is given twice. Give each kind one table.")
        table = _find_table(match["table"], schema).partition_root
        column = match["key"] or _find_key(table, types)
        if column is None:
            raise ProvibrError(
                f"Table {table.name} has no key of one column. Name the column that tells one "
                f"subject from all others: {match['kind']}={match['table']}:COLUMN."
            )
        if column not in table.columns:
            raise ProvibrError(
                f"Table {table.name} has no column {column}."
                + (nearest(column, table.columns) or f" Use one of: {', '.join(table.columns)}.")
            )
        subjects[match["kind"]] = SubjectTable(table, column)
    return subjects


def _find_table(text: str, schema: Schema) -> Relation:
    # A shell eats the quotes of user="User", so the name as typed counts too.
    for name, table in schema.items():
        as_typed = (f"{name.schema}.{name.name}", name.name if name.schema == "public" else None)
        if text in as_typed:
            return table
    try:
        return schema[TableName.parse(text)]
    except ValueError as error:
        raise ProvibrError(f"{error}.") from None
    except KeyError:
        alike = [name for name in schema if name.name.lower() == text.lower()]
        hint = f" Did you mean {alike[0]}?" if alike else nearest(text, map(str, schema))
        remedy = " Check the name, and that PROVIBR_SOURCE_URL is the host's database."
        raise ProvibrError(f"The source database has no table {text}.{hint or remedy}") from None


def _find_key(table: Relation, types: DataTypes) -> str | None:
    for holder in (table, *table.ancestors()):
        if column := single_key(holder):
            return column
    # A partitioned table's key has to include the date that it is partitioned by.
    ids = [c for c in table.primary_key if types[table.columns[c].type_oid].family != "plain"]
    if table.children and len(ids) == 1:
        return ids[0]
    return "id" if "id" in table.columns and not table.unique_keys else None


def find_label(account: Proposal, address: str | None, *, is_organisation: bool) -> str | None:
    """The column that gives a subject a readable name. Only one that the draft would export."""
    safe = {" ".join(words(v.column)): v.column for v in account.columns if not v.doubt}
    names = lexicon.THING_LABELS if is_organisation else lexicon.PERSON_LABELS
    fallback = address if address in safe.values() else None
    return next((safe[name] for name in names if name in safe), fallback)
