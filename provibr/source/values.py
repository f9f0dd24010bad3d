"""SQL that makes Postgres print a value of any type, exactly."""

from provibr.catalog.names import quote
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


def printed(value: str, type_: ValueType) -> str:
    """What `columns` and `encoding` start from. It is text, unless the type's size is fixed.

    Common types are spared to_json, which looks a type up anew for each value.
    """
    value = exact(value, type_)
    if type_.form in (Form.JSON, Form.OTHER):
        return f"to_json({value})::text"
    # A boolean would come as t or f.
    return value if type_.has_fixed_size and type_.builtin != "bool" else f"{value}::text"
