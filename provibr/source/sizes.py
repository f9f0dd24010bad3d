"""SQL that tells long values from short ones without unpacking them, and hands them over raw.

Rendering a value costs Postgres up to twenty times its size in memory. So it renders only short
rows, and the worker encodes the others.
"""

from provibr.config.settings import MAX_VALUE_MB
from provibr.schema.value_types import Form, ValueType
from provibr.source.values import exact, render

# A row is long when its texts together have more bytes.
SHORT_BYTES = 4096
# Postgres cannot hand over more as one value.
_MOST_BYTES = 1_000_000_000
_SORTED_CHARACTERS = 1_000_000
# Equal values of these types print alike, so their own order leaves no visible tie.
_SORTABLE = {"int2", "int4", "int8", "timestamp", "timestamptz", "date", "uuid", "bool", "bytea"}

_STAND_IN = f"repeat(' ', {SHORT_BYTES + 1})"


def short_text(value: str, type_: ValueType, text: str) -> str:
    """The value's `text`, or a stand-in that makes its row long if that may be costly."""
    if _is_small(type_) or type_.form is Form.TEXT:
        return text
    return f"CASE WHEN {_is_costly(value, type_)} THEN {_STAND_IN} ELSE {text} END"


def short_json(text: str) -> str:
    return f"CASE WHEN octet_length({text}) <= {SHORT_BYTES} THEN to_json({text})::text END"


def is_long(texts: list[tuple[str, ValueType]]) -> str:
    """`texts` are a row's `short_text`."""
    sizes = [f"coalesce(octet_length({t}), 0)" for t, type_ in texts if not type_.has_fixed_size]
    return f"({' + '.join(['0::int8', *sizes])} > {SHORT_BYTES})"


def is_too_large(value: str, type_: ValueType, most_bytes: int) -> str:
    if _is_small(type_):
        return "false"
    most_bytes = min(most_bytes // _weight(type_), _MOST_BYTES)
    if type_.form in (Form.TEXT, Form.BASE64):
        return f"octet_length({value}) > {most_bytes}"
    # No function gives the size before compression. Being put in an array undoes that, and the
    # subquery frees the memory at once.
    unpacked = f"array_cat({value}, NULL)" if type_.element else f"ARRAY[{value}]"
    return (
        f"pg_column_size({value}) > {most_bytes} OR"
        f" ({_is_compressed(value)} AND (SELECT pg_column_size({unpacked})) > {most_bytes})"
    )


def raw(value: str, type_: ValueType) -> str:
    """The bytes that `encoding` starts from, with as few copies as the type allows."""
    if type_.form is Form.BASE64:
        return f"byteasend({value})"
    if type_.builtin in ("json", "jsonb"):
        return f"{type_.builtin}_send({value})"
    if type_.form in (Form.JSON, Form.OTHER):
        return f"json_send(to_json({exact(value, type_)}))"
    return f"textsend({render(value, type_, '').text})"


def sort_key(value: str, type_: ValueType) -> str:
    """An order for a column of any type, the same under every collation."""
    if type_.builtin in _SORTABLE:
        return value
    if _is_small(type_) or type_.form is Form.TEXT:
        return f'{value}::text COLLATE "C"'
    # A sort would keep several copies of the whole text.
    start = f"left(whole, {_SORTED_CHARACTERS})"
    shortened = (
        f"SELECT CASE WHEN {start} = whole THEN whole ELSE {start} || hashtext(whole) END"
        f' FROM (SELECT {value}::text COLLATE "C" AS whole OFFSET 0) printed'
    )
    return (
        f"CASE WHEN ({_is_costly(value, type_)}) IS NOT TRUE THEN {value}::text"
        f" WHEN {is_too_large(value, type_, MAX_VALUE_MB * 1_000_000)}"
        f' THEN pg_column_size({value})::text ELSE ({shortened}) END COLLATE "C"'
    )


def _is_small(type_: ValueType) -> bool:
    return type_.has_fixed_size or type_.form is Form.BARE


def _is_costly(value: str, type_: ValueType) -> str:
    if type_.form is Form.BASE64:
        return f"octet_length({value}) > {SHORT_BYTES}"
    return f"pg_column_size({value}) > {SHORT_BYTES} OR {_is_compressed(value)}"


def _weight(type_: ValueType) -> int:
    """How many times a value counts. Only Postgres can print some types, with 4 to 13 copies."""
    if type_.form in (Form.TEXT, Form.BASE64) or type_.builtin == "json":
        return 1
    if type_.form is Form.JSONB:
        return 10
    return 80 if type_.needs_conversion else 40


def _is_compressed(value: str) -> str:
    return f"pg_column_compression({value}) IS NOT NULL"
