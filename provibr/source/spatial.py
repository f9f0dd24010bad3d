"""SQL that gives PostGIS's values as text that is exact, which their own casts are not.

Cast to JSON, a geometry is rounded and loses its measures, and a curve is an error. A geography
and a raster come as hexadecimal.
"""

from provibr.schema.value_types import ValueType

# Enough for any double. PostGIS writes no more digits than it needs.
_DECIMALS = 25


def spatial_value(value: str, type_: ValueType) -> str:
    home = type_.schema
    if type_.spatial == "raster":
        # A band that is kept in a file has that file's path, and no values.
        bands = (
            "SELECT coalesce(jsonb_agg(to_jsonb(band.*) || jsonb_build_object('values', CASE"
            f" WHEN NOT band.isoutdb THEN {home}.st_dumpvalues({value}, n, false) END)"
            f" ORDER BY n), '[]') FROM generate_series(1, {home}.st_numbands({value})) n,"
            f" {home}.st_bandmetadata({value}, n) band"
        )
        return (
            f"(SELECT to_json(grid.*)::jsonb || jsonb_build_object('bands', ({bands}))"
            f" FROM {home}.st_metadata({value}) grid WHERE num_nonnulls({value}) = 1)"
        )
    if type_.spatial in ("box2d", "box3d"):
        name, axes = ("BOX", "xy") if type_.spatial == "box2d" else ("BOX3D", "xyz")
        low, high = (
            " || ' ' || ".join(f"{home}.st_{axis}{end}({value})" for axis in axes)
            for end in ("min", "max")
        )
        return f"('{name}(' || {low} || ',' || {high} || ')')"
    return f"{home}.st_asewkt({value}, {_DECIMALS})"
