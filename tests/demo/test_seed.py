"""The sample platform and its catalog."""

import json

import psycopg
import pytest
from psycopg import sql

from provibr.catalog.load import load_catalog
from provibr.demo.seed import CATALOG, seed
from tests.support.demo import SECRET_MARKER


@pytest.fixture(scope="module")
def platform(make_module_site):
    site = make_module_site(schema=None, catalog=CATALOG.read_text("utf-8"))
    seed(site.database_url, site.folder / "attachments")
    return site


def contents(url):
    with psycopg.connect(url) as connection:
        connection.execute("SET TimeZone = 'UTC'")
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        dump = sql.SQL("SELECT json_agg(t ORDER BY t::text)::text FROM {} AS t")
        return {
            table: connection.execute(dump.format(sql.Identifier(table))).fetchone()[0]
            for (table,) in tables.fetchall()
        }


def test_the_catalog_passes_the_check_without_a_warning(platform):
    result = platform.run("check", "--json", attachment_dir=platform.folder / "attachments")
    assert result.returncode == 0, result.stdout + result.stderr
    assert json.loads(result.stdout)["warnings"] == []


def test_seeding_gives_the_same_rows_in_any_time_zone(platform, database, tmp_path):
    seed(f"{database}&options=-cTimeZone%3DAsia/Tokyo", tmp_path)
    assert contents(database) == contents(platform.database_url)


def test_what_is_withheld_carries_the_marker_that_tests_search_for(platform):
    tables = contents(platform.database_url)
    unmarked = {
        column
        for section in load_catalog(CATALOG).sections.values()
        for column in [*section.omit, *section.mask]
        if SECRET_MARKER not in str([row[column] for row in json.loads(tables[section.table.name])])
    }
    assert unmarked == {"technician", "assigned_to"}
