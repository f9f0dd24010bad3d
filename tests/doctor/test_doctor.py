import subprocess
import sys

import psycopg
import pytest

from provibr.config.settings import Settings
from provibr.doctor import examine
from provibr.proof.signature import SigningKey
from tests.support import shop
from tests.support.pooler import pgbouncer
from tests.support.roles import grant_roles, url_of

OPERATIONS = """
CREATE INDEX ON notes (user_id);
CREATE VIEW operations AS
SELECT 1 AS id, 'org:1' AS scope, 'servers' AS module, 'Rebuild' AS title, 'running' AS state,
       1 AS done, 2 AS total, now() AS started_at;
CREATE VIEW too_narrow AS SELECT id, scope FROM operations;
"""
ADDRESSES = {
    "public_url": "https://example.com/privacy",
    "sign_in_url": "https://app.example.com/sign-in",
}


@pytest.fixture(scope="module")
def healthy(make_module_site):
    """A worker under least privilege that has built one export."""
    site = make_module_site(shop.SCHEMA + OPERATIONS, operations_view="operations", **ADDRESSES)
    site.roles = grant_roles(site)
    site.as_worker = {
        "database_url": url_of(site, site.roles["worker"]),
        "source_url": url_of(site, site.roles["source"]),
    }
    site.start_worker(**site.as_worker)
    site.built = site.build()
    return site


def findings(site, role="all", **settings):
    return list(examine(Settings(**site.settings | settings), role))


def said(site, level, check, role="all", **settings):
    found = findings(site, role, **settings)
    return "\n".join(f.message for f in found if (f.level, f.check) == (level, check))


def test_a_healthy_worker_has_nothing_to_mend(healthy):
    found = findings(healthy, "worker", secret=None, **healthy.as_worker)
    assert [finding for finding in found if finding.level != "ok"] == []
    checks = {"pooler", "schema", "grants", "worker", "connections", "directory", "key", "catalog"}
    assert {finding.check for finding in found} == checks


def test_web_needs_no_catalog_key_or_source(healthy):
    absent = {"catalog": "absent", "signing_key": "absent", "source_url": "host=/absent"}
    result = healthy.run(
        "doctor", "--role=web", database_url=url_of(healthy, healthy.roles["web"]), **absent
    )
    assert (result.returncode, result.stderr) == (0, "")
    checks = [
        "pooler",
        "schema",
        "grants",
        "worker",
        "connections",
        "directory",
        "secret",
        "address",
    ]
    lines = [line.split()[:2] for line in result.stdout.splitlines()]
    assert lines == [["ok", check] for check in (*checks, "operations")] + [["note", "checklist"]]
    assert "Files opened: 1." in result.stdout


def test_it_follows_the_checklist_to_the_cases_that_are_overdue(site):
    site.sql(
        "SELECT provibr.open_case('user', n::text, 'owner', 'agent', 'A letter.',"
        " current_date - days, 'letter') FROM unnest('{3, 40}'::int[]) WITH ORDINALITY t (days, n)"
    )
    assert said(site, "warning", "cases").startswith("Open cases past their deadline: 1.")


def test_the_longest_name_of_a_check_stands_apart_from_its_message(healthy):
    role = grant_roles(healthy)["source"]
    healthy.sql(f"ALTER ROLE {role} CONNECTION LIMIT 3")
    result = healthy.run("doctor", "--role=worker", source_url=url_of(healthy, role))
    assert "warning connections The CONNECTION LIMIT" in result.stdout


def test_it_loads_neither_web_nor_worker():
    script = "import sys, provibr.doctor; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "provibr.doctor" in loaded
    assert not {"provibr.web", "provibr.worker"} & set(loaded)


def test_before_the_first_start_it_makes_nothing(site):
    result = site.run("doctor")
    assert (result.returncode, result.stderr) == (1, "")
    assert "No worker is alive. Start `provibr worker`" in result.stdout
    assert "No worker has used" in result.stdout and "There is no key" in result.stdout
    assert "is a superuser" in result.stdout
    assert list(site.folder.iterdir()) == [site.catalog]


def test_without_a_database_the_other_checks_still_run(site):
    result = site.run("doctor", database_url="host=/absent password=hunter2", secret=None)
    assert (result.returncode, result.stderr) == (1, "")
    assert "Cannot connect to the database of PROVIBR_DATABASE_URL" in result.stdout
    assert "PROVIBR_SECRET is not set" in result.stdout and "hunter2" not in result.stdout
    assert "is not set" in said(site, "error", "database", database_url=None)
    assert "PROVIBR_SOURCE_URL" in said(site, "error", "source", source_url="host=/absent")


def test_a_schema_that_is_missing_older_newer_or_read_only(site, database):
    assert "provibr migrate" in said(site, "error", "schema", "web", database_url=database)
    read_only = site.database_url + "&options=-cdefault_transaction_read_only%3Don"
    assert "Name the primary" in said(site, "error", "database", "web", database_url=read_only)
    site.sql("DELETE FROM provibr.migrations WHERE starts_with(name, 'definitions/')")
    assert "provibr migrate" in said(site, "error", "schema", "web")
    site.sql("INSERT INTO provibr.migrations (name) VALUES ('provibr/999_later')")
    assert "Upgrade" in said(site, "error", "schema", "web")


def test_gaps_in_the_catalog_are_named(site):
    assert "no index" in said(site, "warning", "catalog")
    site.sql("CREATE INDEX ON notes (user_id); ALTER TABLE users ADD totp_secret text")
    assert "totp_secret" in said(site, "error", "catalog")
    site.sql("".join(f"CREATE TABLE new_{n} (id int);" for n in range(20)))
    assert said(site, "error", "catalog").endswith("11 more. Run `provibr check` for all.")
    site.catalog.write_text(shop.CATALOG.replace("gate()", "no_such_function()"))
    site.sql("".join(f"DROP TABLE new_{n};" for n in range(20)))
    assert "does not compile" in said(site, "error", "catalog")
    site.catalog.write_text("[section")
    assert str(site.catalog) in said(site, "error", "catalog")
    assert "PROVIBR_CATALOG" in said(site, "error", "catalog", catalog=site.folder / "absent")


@pytest.mark.parametrize(
    ("part", "right", "named"),
    [
        ("worker", "DELETE ON provibr.notices", "DELETE on notices"),
        ("worker", "EXECUTE ON FUNCTION provibr.tick", "EXECUTE on tick"),
        ("source", "SELECT (price) ON orders", "SELECT on orders.price"),
        ("web", "SELECT ON provibr.drawer", "SELECT on drawer"),
        ("web", "EXECUTE ON FUNCTION provibr.spend_link", "EXECUTE on spend_link"),
        ("web", "SELECT ON operations", "permission denied for view operations"),
        ("web", "USAGE ON SCHEMA provibr", "may not read schema provibr"),
    ],
)
def test_a_missing_grant_is_named(healthy, part, right, named):
    role, web = healthy.roles[part], {"database_url": url_of(healthy, healthy.roles["web"])}
    process, settings = ("web", web) if part == "web" else ("worker", healthy.as_worker)
    healthy.sql(f"REVOKE {right} FROM {role}")
    try:
        found = findings(healthy, process, **settings)
    finally:
        healthy.sql(f"GRANT {right} TO {role}")
    errors = "".join(finding.message for finding in found if finding.level == "error")
    assert named in errors and "provibr grants" in errors


def test_row_security_that_would_fail_exports_is_an_error(site):
    source_url = url_of(site, grant_roles(site)["source"])
    site.sql("ALTER TABLE orders ENABLE ROW LEVEL SECURITY")
    assert "BYPASSRLS" in said(site, "error", "catalog", source_url=source_url)


def test_a_check_that_breaks_does_not_stop_the_others(healthy):
    found = findings(healthy, signing_key="no\0path")
    assert [finding.check for finding in found if finding.level == "error"] == ["key"]
    assert found[-1].check == "operations"


def test_keys(healthy, tmp_path):
    path = tmp_path / "key"
    assert "does not exist" in said(healthy, "error", "key", signing_key=path)
    assert not path.exists()
    SigningKey.create(path)
    path.chmod(0o644)
    warnings = said(healthy, "warning", "key", signing_key=path)
    assert "Restart the workers" in warnings and "chmod 600" in warnings
    path.write_text("not a key")
    assert "ssh-keygen" in said(healthy, "error", "key", signing_key=path)


def test_a_directory_that_is_not_the_workers(healthy, tmp_path):
    for path in (tmp_path, tmp_path / "absent"):
        error = said(healthy, "error", "directory", "web", export_dir=path)
        assert "is not shared with the worker" in error and str(healthy.exports) in error
    assert list(tmp_path.iterdir()) == []
    assert "not a directory" in said(healthy, "error", "directory", export_dir=healthy.catalog)


def test_with_no_worker_the_files_still_tell_the_directory(site, tmp_path):
    built = site.build()
    site.worker.stop()
    assert str(built["id"]) in said(site, "error", "directory", "web", export_dir=tmp_path)
    site.file(built).unlink()
    assert built["file_name"] in said(site, "error", "directory", "web")


@pytest.mark.parametrize(
    ("level", "check", "settings", "words"),
    [
        ("warning", "secret", {"secret": "x" * 32}, "openssl rand"),
        ("error", "address", {"public_url": None}, "PROVIBR_PUBLIC_URL"),
        ("warning", "address", {"public_url": None, "sign_in_url": None}, "through no proxy"),
        ("warning", "address", {"sign_in_url": None}, "PROVIBR_SIGN_IN_URL"),
        ("warning", "address", {"public_url": "http://example.com", "sign_in_url": None}, "https"),
        ("error", "address", {"public_url": "https://example.org"}, "not on one site"),
        ("error", "operations", {"operations_view": "absent"}, "does not exist"),
        ("error", "operations", {"operations_view": "too_narrow"}, "v.module does not exist"),
        ("error", "operations", {"operations_view": "a b"}, "not a table name"),
        ("error", "operations", {"operations_url": "host=/absent"}, "PROVIBR_OPERATIONS_URL"),
    ],
)
def test_webs_settings(healthy, level, check, settings, words):
    assert words in said(healthy, level, check, "web", **settings)


def test_a_pooler_in_session_mode_is_fine(healthy, require):
    with pgbouncer(require("pgbouncer"), healthy, "session") as url:
        found = findings(healthy, database_url=url)
    assert [finding for finding in found if finding.level == "error"] == []
    assert "session mode" in found[0].message


@pytest.mark.parametrize(
    ("mode", "round_robin"), [("transaction", 0), ("transaction", 1), ("statement", 0)]
)
def test_a_pooler_that_shares_sessions_is_not_for_the_state(healthy, require, mode, round_robin):
    with pgbouncer(require("pgbouncer"), healthy, mode, round_robin) as url:
        if round_robin:
            with psycopg.connect(url) as first, psycopg.connect(url) as second:
                first.execute("SELECT"), second.execute("SELECT")
        refused = ("source_url", "operations_url") if mode == "statement" else ()
        for name in ("database_url", *refused):
            error = said(healthy, "error", "pooler", **{name: url})
            assert name.upper() in error and "pool_mode = session" in error
        if not refused:
            found = findings(healthy, source_url=url, operations_url=url)
            assert [finding for finding in found if finding.level == "error"] == []
        with psycopg.connect(url, autocommit=True) as host:
            left = host.execute("SELECT name FROM pg_settings WHERE source = 'session'").fetchall()
        assert {name for (name,) in left} <= {"application_name", "client_encoding"}


@pytest.mark.parametrize(
    ("limit", "level", "words"),
    [
        (1, "error", "needs 2 connections"),
        (3, "warning", "Raise the limit to 12, or give"),
        (12, "ok", ""),
    ],
)
def test_a_low_connection_limit_is_named(healthy, limit, level, words):
    role = grant_roles(healthy)["source"]
    healthy.sql(f"ALTER ROLE {role} CONNECTION LIMIT {limit}")
    found = findings(healthy, "worker", source_url=url_of(healthy, role))
    (named,) = [each for each in found if each.check == "connections"]
    assert named.level == level, found
    assert f"CONNECTION LIMIT of role {role} is {limit}" in named.message
    assert "1 worker would use up to 10" in named.message and words in named.message
