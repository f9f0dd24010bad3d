"""PostGIS's values are exact and readable, wherever the extension is installed."""

import json
from decimal import Decimal

import pytest

from provibr.db import connect
from provibr.source.sizes import SHORT_BYTES
from tests.support.drafting import Host
from tests.support.shared import lacking

# Each is its own right result.
SHAPES = [
    "SRID=4326;POINT(9.1895 45.4642)",
    "POINT(0.30000000000000004 -0.00000012345678901234566)",
    "POINT(1e-300 1.7976931348623157e+308)",
    "POINTM(1 2 3)",
    "POINT(1 2 3 4)",
    "POINT EMPTY",
    "CIRCULARSTRING(0 0,1 1,2 0)",
    "COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,1 0),(1 0,0 1))",
    "CURVEPOLYGON(CIRCULARSTRING(0 0,4 0,4 4,0 4,0 0))",
    "MULTICURVE((0 0,5 5),CIRCULARSTRING(4 0,4 4,8 4))",
    "MULTISURFACE(((0 0,1 0,1 1,0 0)))",
    "TIN(((0 0 0,0 0 1,0 1 0,0 0 0)))",
    "POLYHEDRALSURFACE(((0 0 0,0 0 1,0 1 1,0 0 0)))",
    "GEOMETRYCOLLECTION(POINT(1 2),GEOMETRYCOLLECTION(TRIANGLE((0 0,0 9,9 0,0 0))))",
    f"LINESTRING({','.join(f'{n} 0.1' for n in range(SHORT_BYTES))})",
]
GRID = {
    **{"upperleftx": Decimal("0.5"), "upperlefty": 0, "width": 2, "height": 1, "srid": 0},
    **{"scalex": 1, "scaley": -1, "skewx": 0, "skewy": 0, "numbands": 1},
}
OTHERS = {
    "'POINT(9.1895 45.4642)'::geography": "SRID=4326;POINT(9.1895 45.4642)",
    "'POINT(1 2)'::spot": "POINT(1 2)",
    "ARRAY['CIRCULARSTRING(0 0,1 1,2 0)'::geometry, NULL]": ["CIRCULARSTRING(0 0,1 1,2 0)", None],
    "ROW('a', 'POINT(1 2)')::stop": {"name": "a", "place": "SRID=4326;POINT(1 2)"},
    "'BOX(0.30000000000000004 1,2 3)'::box2d": "BOX(0.30000000000000004 1,2 3)",
    "'BOX3D(0 1 2,3 4 5.000000000000001)'::box3d": "BOX3D(0 1 2,3 4 5.000000000000001)",
    "NULL::box2d": None,
    "NULL::raster": None,
}
SCHEMA = f"""
CREATE SCHEMA "Geo"; CREATE EXTENSION postgis SCHEMA "Geo";
CREATE EXTENSION postgis_raster SCHEMA "Geo"; SET search_path = public, "Geo";
CREATE DOMAIN spot AS geometry; CREATE TYPE stop AS (name text, place geography);
CREATE TABLE users (id int PRIMARY KEY); INSERT INTO users VALUES (1);
CREATE TABLE shapes AS SELECT 1 AS user_id, n, shape::geometry
FROM json_array_elements_text('{json.dumps(SHAPES)}') WITH ORDINALITY listed (shape, n);
CREATE TABLE others AS SELECT 1 AS user_id,
  ST_AddBand(ST_MakeEmptyRaster(2, 1, 0.5, 0, 1), '8BUI'::text, 7, 0) AS grid,
  {", ".join(f"{value} AS c{number}" for number, value in enumerate(OTHERS))};
"""
CATALOG = f"""
subject.user = {{ table = "users", key = "id" }}
section.users = {{ table = "users", columns = ["id"], rows.user = "id = :subject" }}
[section.shapes]
table = "shapes"
columns = ["user_id", "n", "shape"]
rows.user = "user_id = :subject"
[section.others]
table = "others"
columns = {["user_id", "grid", *(f"c{number}" for number in range(len(OTHERS)))]}
rows.user = "user_id = :subject"
"""


@pytest.mark.long
def test_every_type_comes_out_exact_and_readable(database, make_site):
    with connect(database, "") as connection:
        if not connection.execute(
            "SELECT 1 FROM pg_available_extensions WHERE name = 'postgis'"
        ).rowcount:
            lacking("PostGIS is not installed")

    site = make_site(SCHEMA, CATALOG)
    archive = site.export()
    assert archive.envelope["complete"]
    assert [row["shape"] for row in archive.rows("shapes")] == SHAPES
    assert [row[2] for row in archive.csv("shapes")[1:]] == SHAPES
    _, grid, *others = archive.rows("others")[0].values()
    assert others == [*OTHERS.values()]
    (band,) = grid.pop("bands")
    assert (grid, band["pixeltype"], band["values"]) == (GRID, "8BUI", [[7, 7]])
    assert Host(site.database_url).check(CATALOG).errors == []
