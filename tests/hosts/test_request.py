"""`provibr.request_export`, from Python and from SQL, under the host's own role."""

import asyncio
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

import provibr
from tests.support.hosts import EXAMPLES
from tests.support.roles import grant_roles, url_of


def from_python(connection):
    try:
        provibr.request_export(connection, "user", 1, requester=1)
    except provibr.DailyLimitReached as refusal:
        assert timedelta(hours=23) < refusal.lifts_at - datetime.now(UTC) < timedelta(hours=25)


def from_sql(connection):
    connection.execute((EXAMPLES / "request.sql").read_text())


@pytest.fixture
def host(site):
    role = grant_roles(site)["host"]
    site.sql(f"GRANT INSERT ON probes TO {role}")
    with psycopg.connect(url_of(site, role)) as connection:
        yield connection


def count(site, table):
    return site.sql(f"SELECT count(*) FROM {table}")[0]["count"]


@pytest.mark.parametrize("ask", [from_python, from_sql])
def test_it_follows_the_callers_transaction_and_the_limit_does_not_spoil_it(site, host, ask):
    def queued():
        return count(site, "provibr.exports"), count(site, "provibr.exports WHERE state = 'queued'")

    ask(host)
    assert queued() == (0, 0)
    host.rollback()
    assert queued() == (0, 0)
    ask(host)
    host.commit()
    assert queued() == (1, 1)
    assert site.run("worker", "--drain", daily_limit=1).returncode == 0

    host.execute("INSERT INTO probes VALUES (1)")
    ask(host)
    host.execute("INSERT INTO probes VALUES (2)")
    host.commit()
    assert count(site, "probes") == 2
    assert site.sql("SELECT state, requester FROM provibr.exports") == [
        {"state": "ready", "requester": "1"}
    ]


def test_in_autocommit_it_commits_and_asking_again_gives_the_same(site):
    with site.connect(autocommit=True) as connection:
        export_id = provibr.request_export(connection, "user", 1, "owner")
        assert site.row(export_id)["state"] == "queued"
        assert provibr.request_export(connection, "user", "1", "owner") == export_id


def test_a_bad_request_is_refused_and_the_transaction_goes_on(site):
    with site.connect() as connection:
        for id, requester in [("", "a"), (None, "a"), (1, None), ("x" * 1001, "a"), ("\0", "a")]:
            with pytest.raises(provibr.RequestRefused):
                provibr.request_export(connection, "user", id, requester)
        provibr.request_export(connection, "user", 1, "owner")
    assert count(site, "provibr.exports") == 1


def test_another_kind_of_connection_is_told_what_to_use(site):
    async def ask():
        async with await psycopg.AsyncConnection.connect(site.database_url) as connection:
            provibr.request_export(connection, "user", 1, "owner")

    with pytest.raises(TypeError, match="SQL function"):
        asyncio.run(ask())
