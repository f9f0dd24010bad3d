"""SQL that makes Postgres render a value of any type, so that Python touches only long ones."""

from typing import NamedTuple

from psycopg import sql

from provibr.catalog.names import quote
from provibr.formats.spreadsheet import (
    CELL_BREAKS,
    FORMULA_AFTER_BREAK,
    FORMULA_AT_START,
    FORMULA_IN_JSON,
    FORMULA_SIGNS,
    SEMICOLON_ESCAPED,
)
from provibr.schema.value_types import Form, ValueType
from provibr.source.spatial import spatial_value


def exact(value: str, type_: ValueType, depth: int = 0) -> str:
    """What to give to_json: bytea as base64, money free of any locale, and shapes as text."""
    if not type_.needs_conversion:
        return value
    if type_.element:
        return _exact_array(value, type_.element, depth)
    if type_.fields:
        fields = ", ".join(
            f"{exact(f'({value}).{quote(name)}', part, depth + 1)} AS {quote(name)}"
            for name, part in type_.fields
        )
        return f"(SELECT to_json(f.*) FROM (SELECT {fields}) f WHERE num_nonnulls({value}) = 1)"
    if type_.spatial:
        return spatial_value(value, type_)
    if type_.builtin == "money":
        return f"{value}::numeric"
    return f"replace(encode({value}, 'base64'), E'\\n', '')"


def _exact_array(value: str, element: ValueType, depth: int) -> str:
    """Unnesting flattens, so the items are put back into a template of the array's shape."""
    alias = f"a{depth}"
    item = exact(f"{alias}.item", element, depth + 1)
    items = (
        f"ARRAY(SELECT coalesce(to_json({item})::text, 'null')"
        f" FROM (SELECT unnest({value}) AS item) {alias})"
    )
    lengths = (
        f"ARRAY(SELECT array_length({value}, d) FROM generate_series(1, array_ndims({value})) d)"
    )
    template = f"replace(to_json(array_fill(0, {lengths}))::text, '0', '%s')"
    return f"CASE WHEN {value} IS NOT NULL THEN format({template}, VARIADIC {items})::json END"


class Rendering(NamedTuple):
    """A value is turned into `text` once. Its JSON and its CSV field are made from that."""

    text: str
    json: str
    csv: str


def render(value: str, type_: ValueType, text: str) -> Rendering:
    """`text` is the name under which the rendering's own text will be found.

    The JSON is what to_json gives. Common types get there without it, as it looks their type up
    anew for each value.
    """
    value = exact(value, type_)
    as_json = f"to_json({value})::text"
    if type_.table_schema in ("integer", "boolean"):
        return Rendering(f"{value}::text", text, text)
    if type_.builtin == "numeric":
        # NaN and the infinities have no scale, and are strings in JSON.
        number = f"CASE WHEN scale({value}) IS NULL THEN {as_json} ELSE {value}::text END"
        return Rendering(number, text, text)
    if type_.form is Form.BARE:
        return Rendering(as_json, text, text)
    if type_.form is Form.UUID:
        return Rendering(f"{value}::text", f"""'"' || {text} || '"'""", text)
    if type_.form in (Form.TEXT, Form.BASE64):
        return Rendering(f"{value}::text", f"to_json({text})::text", _csv_text(text))
    if type_.form is Form.JSONB:
        return Rendering(f"{value}::text", text, _csv_json(text))
    # json keeps the line breaks that it was written with, and a custom type may cast to it.
    one_line = f"replace(replace({as_json} COLLATE \"C\", E'\\n', ' '), E'\\r', ' ')"
    # Of all JSON only a negative number starts like a formula, and it stays a number.
    if type_.form is Form.JSON:
        # json also keeps its tabs, where they stand for spaces.
        return Rendering(one_line, text, _csv_json(f"replace({text} COLLATE \"C\", E'\\t', ' ')"))
    return Rendering(one_line, text, _csv_text(f"({text}::json #>> '{{}}')"))


def _csv_quoted(text: str) -> str:
    return f"""'"' || replace({text}, '"', '""') || '"'"""


def _csv_text(text: str) -> str:
    """The twin of `spreadsheet.as_text`. Cheaper tests spare most text the patterns."""
    # Searching is not defined under every collation.
    text = f'{text} COLLATE "C"'
    after_breaks = _replaced(text, FORMULA_AFTER_BREAK, r"\1'\2")
    at_start_too = _replaced(after_breaks, FORMULA_AT_START, r"'\1")
    return _csv_quoted(
        f"CASE WHEN {_starts_oddly(text)} THEN {at_start_too}"
        f" WHEN {_has_any(text, CELL_BREAKS)} AND {_has_any(text, FORMULA_SIGNS)}"
        f" THEN {after_breaks} ELSE {text} END"
    )


def with_json_at_hand(rendering: Rendering, text: str, json: str) -> Rendering:
    """For a text whose JSON has a name too. Where nothing was escaped, that is also its field."""
    text = f'{text} COLLATE "C"'
    is_plain = (
        f"octet_length({json}) = octet_length({text}) + 2"
        f" AND NOT ({_starts_oddly(text)}) AND strpos({text}, ';') = 0"
    )
    return Rendering(
        rendering.text, json, f"CASE WHEN {is_plain} THEN {json} ELSE {rendering.csv} END"
    )


def _starts_oddly(text: str) -> str:
    # "+", "-" and what may precede them sort before the digits, "=" and "@" before the letters.
    return f"{text} < 'A' AND ({text} < '0' OR {text} >= '=')"


def _has_any(text: str, characters: str) -> str:
    patterns = ",".join(f'"%{character}%"' for character in characters)
    return f"{text} LIKE ANY ('{{{patterns}}}'::text[])"


def _csv_json(text: str) -> str:
    """The twin of `spreadsheet.as_json`."""
    text = f'{text} COLLATE "C"'
    guarded = _replaced(text, FORMULA_IN_JSON, SEMICOLON_ESCAPED)
    # Quicker than `_csv_quoted`. No JSON is a plain name, which this would leave bare.
    return f"quote_ident(CASE WHEN strpos({text}, ';') > 0 THEN {guarded} ELSE {text} END)"


def _replaced(text: str, pattern: str, replacement: str) -> str:
    return f"regexp_replace({text}, {sql.quote(pattern)}, {sql.quote(replacement)}, 'g')"
