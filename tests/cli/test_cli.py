"""Bad input gets one clear message, no traceback and no half-made export."""

import os
import socket
import subprocess

import pytest

from provibr import RequestRefused, request_export
from tests.support.site import PROVIBR

REQUEST = ("request", "user", "1", "--requester", "owner")


def assert_refused(result, words):
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1, result.stderr
    assert words in result.stderr


@pytest.mark.parametrize(
    "command", [REQUEST, ("worker",), ("web",), ("expire",)], ids=lambda c: c[0]
)
def test_a_deployment_that_is_not_ready(site, database, cluster, command):
    if command == ("web",):
        command = ("web", "--port", site.port)
    assert_refused(site.run(*command, database_url=None), "PROVIBR_DATABASE_URL is not set")
    assert_refused(site.run(*command, database_url=database), "Run `provibr migrate`")
    unreachable = cluster.url().replace("5432", "1")
    assert_refused(site.run(*command, database_url=unreachable), "Check that Postgres is running")
    assert_refused(site.run(*command, tick="soon"), "PROVIBR_TICK: write a duration")


def test_what_one_command_needs(site, cluster):
    assert_refused(site.run("web", "--port", site.port, secret=None), "PROVIBR_SECRET is not set")
    with socket.create_server(("127.0.0.1", site.port)):
        assert_refused(site.run("web", "--port", site.port), "Choose another --port")
    assert_refused(site.run("worker", export_dir=site.catalog / "x"), "PROVIBR_EXPORT_DIR")
    assert_refused(site.run(*REQUEST, source_url=cluster.url("none")), "PROVIBR_SOURCE_URL")
    assert_refused(site.run(*REQUEST[:-1], ""), "needs a kind")
    site.catalog.write_text("[subject")
    for command in (REQUEST, ("worker",)):
        assert_refused(site.run(*command), "catalog.toml: is not valid TOML")
    assert site.sql("SELECT 1 FROM provibr.exports") == []


@pytest.mark.parametrize(
    "command", ["request user 1 --requester X", "request user X --requester me", "forget X 1"]
)
def test_an_argument_that_is_not_utf_8(site, command):
    result = site.run(*command.replace("X", os.fsdecode(b"caf\xe9")).split())
    assert result.returncode == 2 and "not valid UTF-8" in result.stderr, result.stderr
    with site.connect() as host, pytest.raises(RequestRefused, match="valid UTF-8"):
        request_export(host, "user", 1, os.fsdecode(b"caf\xe9"))


def test_a_path_that_is_not_utf_8_is_printed_as_it_is(site):
    # What Python does in a locale such as en_US.UTF-8, which may not be installed.
    strict = site.environment(catalog=os.fsdecode(b"caf\xe9")) | {"PYTHONIOENCODING": "utf-8"}
    result = subprocess.run([*PROVIBR, "check"], env=strict, cwd=site.folder, capture_output=True)
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"caf\xe9: No such file" in result.stdout


@pytest.mark.parametrize("command", ["check", "preview user 1", "decide --json"])
def test_a_number_of_5000_digits_in_the_catalog(site, command):
    site.catalog.write_text(site.catalog.read_text().replace("2026-01-15", "9" * 5000))
    result = site.run(*command.split())
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "number that is too long" in result.stdout + result.stderr


def test_a_key_is_queued_as_the_source_spells_it(site):
    site.sql("INSERT INTO users (id) VALUES (-7)")
    for typed in (" 001 ", "-7"):
        assert site.run("request", "user", typed, "--requester", "owner").returncode == 0
    assert {row["subject_id"] for row in site.sql("TABLE provibr.exports")} == {"1", "-7"}


def test_forget_takes_a_uuid_in_either_case(site):
    key = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
    exports = [site.queue("user", spelling) for spelling in (key, key.upper())]
    assert "forgotten: 2" in site.run("forget", "user", key.upper()).stdout
    assert [site.row(export)["state"] for export in exports] == ["cancelled"] * 2


@pytest.mark.long
def test_drain_exits_when_there_is_nothing_to_do(site):
    workers = [site.spawn("worker", "--drain") for _ in range(8)]
    assert [worker.wait(90) for worker in workers] == [0] * 8
    assert site.logs().count("Worker stopped") == 8
