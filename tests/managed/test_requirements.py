import psycopg
import pytest

from tests.support import shop
from tests.support.programs import server_of
from tests.support.roles import grant_roles, url_of
from tests.support.site import assertion

REFUSE_EXTENSIONS = """
CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql
AS $$ BEGIN RAISE 'extension is not allow-listed' USING ERRCODE = '0A000'; END $$;
CREATE EVENT TRIGGER refuse ON ddl_command_start WHEN TAG IN ('CREATE EXTENSION')
EXECUTE FUNCTION refuse()
"""


def test_the_whole_install_needs_no_superuser_and_no_extension(cluster, new_database, make_site):
    with psycopg.connect(cluster.url()) as provider:
        provider.execute("CREATE ROLE tenant LOGIN CREATEROLE")
    url = new_database("OWNER tenant")
    with psycopg.connect(url) as provider:
        provider.execute(REFUSE_EXTENSIONS)
    site = make_site(database_url=url.replace("postgres@", "tenant@"))
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        site.sql("CREATE EXTENSION IF NOT EXISTS plpgsql")

    assert site.run("migrate").returncode == 0
    parts = ("source", "worker", "web", "host")
    site.sql(site.run("grants", *(f"--{part}-role=tenant_{part}" for part in parts)).stdout)
    source, worker, web, _ = (url.replace("postgres@", f"tenant_{part}@") for part in parts)
    site.start_worker(database_url=worker, source_url=source)
    site.start_web(database_url=web)
    owner = site.sign_in()
    assert owner.download(owner.ready()).status_code == 200


@pytest.mark.long
@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_state_database_that_is_not_utf_8_is_named(new_database, database, make_site, encoding):
    url = new_database(f"ENCODING {encoding} TEMPLATE template0") + "&client_encoding=UTF8"
    site = make_site(database_url=url, source_url=database)
    assert f"has the encoding {encoding}" in site.run("migrate").stderr

    site.catalog.write_text(shop.CATALOG.replace("Il tuo account", "Ваш запис"))
    refused = site.run("worker")
    assert (refused.returncode, "ENCODING 'UTF8'" in refused.stderr) == (1, True)
    site.catalog.write_text(shop.CATALOG.replace("A credential.", "Пароль."))
    assert site.build()["reason"]["code"] == "state_encoding"
    site.start_web()
    form = {"assertion": assertion(labels={"user:1": "Олена"})}
    assert "UTF8" in site.client().post("/session", data=form).json()["detail"]


@pytest.mark.long
def test_the_sources_transaction_timeout_does_not_end_an_export(make_site):
    pause = "CREATE FUNCTION pause() RETURNS bool LANGUAGE sql AS 'SELECT true FROM pg_sleep(3)'"
    slow = '[section.slow]\ntable = "orgs"\ncolumns = ["id", "name"]\n'
    slow += 'rows.org = "id = :subject AND pause()"\n'
    with server_of(17) as new:
        site = make_site(shop.SCHEMA + pause, shop.CATALOG + slow, source_url=new.url())
        with psycopg.connect(new.url()) as provider:
            provider.execute("ALTER ROLE ALL SET transaction_timeout = '2s'")
        site.start_worker(max_attempts=1)
        row = site.wait(site.queue("org"))
        assert (row["state"], row["attempt"]) == ("ready", 1), row["reason"]


@pytest.mark.long
def test_postgresql_13_is_named_as_the_cause(make_site):
    with server_of(13) as old:
        site = make_site(shop.SCHEMA, source_url=old.url())
        for result in (site.run("migrate", database_url=old.url()), site.run("check")):
            assert result.returncode == 1
            assert "is PostgreSQL 13, and Provibr needs 14" in result.stderr
        row = site.build()
        assert (row["attempt"], "is PostgreSQL 13" in row["reason"]["message"]) == (1, True)


def test_an_export_reads_with_the_connections_that_its_role_may_have(site):
    role = grant_roles(site)["source"]
    site.sql(f"ALTER ROLE {role} CONNECTION LIMIT 2")
    site.start_worker(source_url=url_of(site, role))
    row = site.wait(site.queue())
    assert (row["state"], row["attempt"]) == ("ready", 1), row["reason"]
    assert [section["rows"] for section in row["contents"]["sections"]] == [1, 1, 5]
