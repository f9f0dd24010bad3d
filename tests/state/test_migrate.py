import procrastinate.schema
import pytest

from provibr.db import connect
from provibr.errors import ProvibrError
from provibr.state.migrate import migrate, require_current

OUTSIDE = """
    SELECT relname AS name FROM pg_class WHERE relnamespace = 'public'::regnamespace
    UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
    UNION ALL SELECT typname FROM pg_type WHERE typnamespace = 'public'::regnamespace
    UNION ALL SELECT extname FROM pg_extension ORDER BY 1
"""


def test_three_runs_at_once_beside_a_hosts_own_procrastinate(make_site, database):
    site = make_site(procrastinate.schema.SchemaManager.get_schema(), database_url=database)
    before = site.sql(OUTSIDE)
    runs = [site.spawn("migrate") for _ in range(3)]
    assert [run.wait(60) for run in runs] == [0, 0, 0], site.logs()
    assert sum("Steps applied: 0." in run.log for run in runs) == 2
    assert site.sql(OUTSIDE) == before

    site.sql("SELECT provibr.enqueue_notice(gen_random_uuid())")
    assert site.sql("SELECT 1 FROM public.procrastinate_jobs") == []
    assert len(site.sql("SELECT 1 FROM provibr.procrastinate_jobs")) == 1


def test_changed_definitions_are_applied_over_stored_data(site):
    export = site.queue()
    site.sql("UPDATE provibr.migrations SET name = 'definitions/old' WHERE name ^@ 'definitions'")
    with connect(site.database_url, "") as connection:
        with pytest.raises(ProvibrError, match="provibr migrate"):
            require_current(connection)
        assert len(migrate(connection)) == 1
        assert migrate(connection) == []
    assert site.row(export)["state"] == "queued"


def test_there_is_no_way_back_from_a_newer_version(site):
    site.sql("INSERT INTO provibr.migrations VALUES ('provibr/999_later')")
    with connect(site.database_url, "") as connection, pytest.raises(ProvibrError, match="newer"):
        migrate(connection)


def test_a_role_that_owns_only_the_schema_can_migrate(cluster, database):
    with connect(database, "") as admin:
        admin.execute("CREATE ROLE migrator LOGIN")
        url = cluster.url(admin.info.dbname, "migrator")
        with connect(url, "") as connection:
            with pytest.raises(ProvibrError, match="as the owner"):
                migrate(connection)
            admin.execute("CREATE SCHEMA provibr AUTHORIZATION migrator")
            assert migrate(connection)


def test_a_host_that_publishes_all_tables_can_change_each_of_ours(site):
    site.sql("CREATE PUBLICATION everything FOR ALL TABLES")
    for table in site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'provibr'"):
        site.sql(f"DELETE FROM provibr.{table['tablename']} WHERE false")
    export = site.queue()
    assert site.sql("SELECT provibr.forget('user', '1') AS ids") == [{"ids": [export]}]
