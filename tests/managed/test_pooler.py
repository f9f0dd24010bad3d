"""PgBouncer in transaction mode, where the next statement of a session may be the host's."""

import psycopg
import pytest

from tests.support import shop
from tests.support.pooler import pgbouncer

pytestmark = pytest.mark.long


OPERATIONS = """
CREATE VIEW operations AS
SELECT 1 AS id, 'org:1' AS scope, 'servers' AS module, 'Rebuild' AS title, 'running' AS state,
       1 AS done, 2 AS total, now() AS started_at;
"""
LEFT_BEHIND = """
SELECT name FROM pg_settings
WHERE source = 'session' AND name NOT IN ('application_name', 'client_encoding')
UNION ALL SELECT name FROM pg_prepared_statements
UNION ALL SELECT 'app.user' WHERE current_setting('app.user', true) <> ''
"""
POOL = 4


@pytest.fixture(scope="module")
def site(make_module_site):
    opt_in = 'label = "name"\nrow_security.settings = { "app.user" = ":subject" }'
    return make_module_site(
        shop.SCHEMA + OPERATIONS, shop.CATALOG.replace('label = "name"', opt_in)
    )


@pytest.fixture
def pooled(site, require):
    """Its URL. Afterwards, each of the pool's sessions must be as the host expects it."""
    with pgbouncer(require("pgbouncer"), site, "transaction", round_robin=1, size=POOL) as url:
        yield url
        hosts = [psycopg.connect(url) for _ in range(POOL)]
        for host in hosts:
            assert host.execute(LEFT_BEHIND).fetchall() == []
            host.execute("UPDATE probes SET id = id")
        for host in hosts:
            host.close()


@pytest.mark.parametrize(
    "command",
    ["preview user 1", "check", "grants", "draft user=users", "decide --json", "audit"],
)
def test_a_command_that_reads_the_source_works_and_leaves_nothing(site, pooled, command):
    direct, through = site.run(*command.split()), site.run(*command.split(), database_url=pooled)
    assert direct.stdout and (through.stdout, through.stderr) == (direct.stdout, direct.stderr)


def test_an_export_and_the_operations_view_work_and_leave_nothing(site, pooled):
    site.start_worker(source_url=pooled)
    site.start_web(operations_url=pooled, operations_view="operations")
    archive = site.export()
    assert len(archive.rows("orders")) == 5 and b"STRANGER" not in archive.everything()
    colleague = site.sign_in("colleague", [], modules={"org:1": ["servers"]})
    # psycopg prepares a statement at its sixth use.
    for _ in range(8):
        assert "Rebuild" in colleague.get("/").text
    site.worker.stop()


def test_exports_leave_the_pools_servers_to_be_used_again(site, pooled):
    servers = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
    hosts = [psycopg.connect(pooled) for _ in range(POOL)]
    before = {host.execute("SELECT pg_backend_pid()").fetchone()[0] for host in hosts}
    for host in hosts:
        host.rollback()
        host.close()
    site.start_worker(source_url=pooled)
    assert [site.build()["state"] for _ in range(3)] == ["ready"] * 3
    site.worker.stop()
    assert before <= {row["pid"] for row in site.sql(servers)}


def test_every_command_refuses_it_for_the_state(site, pooled):
    commands = ("migrate", "worker", "web --port 0", "expire", "signers", "forget user 1")
    for command in (*commands, "request user 1 --requester me"):
        result = site.run(*command.split(), database_url=pooled)
        assert result.returncode == 1 and "Use the database's direct address" in result.stderr


def test_statement_mode_is_refused_for_the_source(site, require):
    with pgbouncer(require("pgbouncer"), site, "statement") as url:
        result = site.run("preview", "user", "1", source_url=url)
    assert "PROVIBR_SOURCE_URL leads to a pooler in statement mode" in result.stderr
