"""How many connections a deployment takes from a database that has few."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from provibr.db import connect
from provibr.db.embedded import Cluster
from provibr.state.migrate import migrate
from tests.support import shop
from tests.support.roles import grant_roles, url_of
from tests.support.stores import KEY
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

OURS = """
SELECT count(*) FROM pg_stat_activity
WHERE datname = current_database() AND application_name = 'provibr'
"""
PLAN = """
CREATE ROLE tenant LOGIN CONNECTION LIMIT {};
ALTER DATABASE postgres OWNER TO tenant; GRANT ALL ON SCHEMA public TO tenant
"""


def held(site):
    return site.sql(OURS)[0]["count"]


def at_once(work, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(work, items))


def browse(visitor):
    for path in ("/", "/api/exports") * 3:
        assert visitor.get(path).status_code == 200


@pytest.mark.parametrize(("server", "role"), [(20, -1), (100, 20)], ids=["server", "role"])
def test_a_plan_of_twenty_serves_ten_visitors_and_the_host(make_site, server, role):
    with Cluster(fsync="off", max_connections=str(server)) as cluster:
        with connect(cluster.url(), "") as admin:
            admin.execute(PLAN.format(role))
        url = cluster.url(user="tenant")
        with connect(url, "") as owner:
            migrate(owner)
        site = make_site(database_url=url, store="postgres", storage_key=KEY, tick="60m")
        site.start()
        visitors = at_once(site.sign_in, [f"visitor-{n}" for n in range(10)])
        with site.gate() as reached:
            first = visitors[0].ask()
            reached()
            at_once(browse, visitors)
            psycopg.connect(url).close()
        assert visitors[0].wait(first)["state"] == "ready"
        assert site.row(first["id"])["attempt"] == 1
        # The pools shrink alike under either limit.
        if role > 0:
            wait_for(lambda: held(site) == 5)
        site.close()


def test_further_exports_wait_rather_than_take_the_last_fifth_of_a_limit(site):
    role = grant_roles(site)["source"]
    site.sql(f"ALTER ROLE {role} CONNECTION LIMIT 10")
    url = url_of(site, role)
    opened = "SELECT sessions FROM pg_stat_database WHERE datname = current_database()"
    site.start_worker(source_url=url, source_connections=1)
    with site.gate() as reached, ExitStack() as host:
        for _ in range(4):
            host.enter_context(psycopg.connect(url))
        exports = [site.queue(requester=f"person-{n}") for n in range(3)]
        wait_for(lambda: len(reached()) == 2)
        # The third, in another process, keeps looking for room.
        (before,) = site.sql(opened)
        wait_for(lambda: site.sql(opened)[0]["sessions"] > before["sessions"] + 6)
        assert len(reached()) == 2
        host.close()
        wait_for(lambda: len(reached()) == 3)
    assert [site.wait(export)["attempt"] for export in exports] == [1] * 3


def test_a_workers_exports_share_the_further_readers(make_site):
    gated = '[section.gated_{}]\ntable = "notes"\ncolumns = ["id", "user_id", "body"]\n'
    gated += 'rows.user = "user_id = :subject AND gate()"\n'
    site = make_site(catalog="".join(map(gated.format, range(30))) + shop.CATALOG)
    site.start_worker()
    exports = []

    def one_more(readers):
        exports.append(export := site.queue(requester=f"person-{len(exports)}"))
        wait_for(lambda: site.row(export)["sections_total"] and len(reached()) >= readers)
        assert len(reached()) == readers

    with site.gate() as reached:
        # The last two run in another process.
        for readers in (3, 4, 5, 6):
            one_more(readers)
    assert [site.wait(export)["state"] for export in exports] == ["ready"] * 4
    with site.gate() as reached:
        one_more(3)


def test_doctor_adds_up_the_processes_that_run_and_names_settings_that_fit(site):
    def verdict(**settings):
        lines = site.run("doctor", database_url=url, **settings).stdout.splitlines()
        (line,) = [line for line in lines if line.split()[1:2] == ["connections"]]
        return line

    roles = grant_roles(site)
    site.sql(f"GRANT {roles['source']}, {roles['web']} TO {roles['worker']}")
    site.sql(f"ALTER ROLE {roles['worker']} CONNECTION LIMIT 45")
    url = url_of(site, roles["worker"])
    site.start_web(database_url=url)
    site.start_worker(database_url=url)
    announced = "SELECT 1 FROM pg_locks l JOIN pg_stat_activity USING (pid) WHERE objsubid = 2"
    wait_for(lambda: len(site.sql(f"{announced} AND datname = current_database()")) == 3)
    assert verdict().startswith("ok")
    site.start_worker(database_url=url, concurrency=2)
    said = verdict()
    assert said.startswith("warning")
    assert "2 workers and 1 web process would use up to 47" in said
    assert (
        "to 52, or give each worker PROVIBR_CONCURRENCY=1 and PROVIBR_SOURCE_CONNECTIONS=3" in said
    )
