import re

import psycopg
import pytest

from provibr.config.resources import CHECKOUT, SQL
from tests.support import shop
from tests.support.archive import Archive
from tests.support.roles import grant_roles, url_of

SCHEMA = """
CREATE SCHEMA "Back Office";
CREATE TABLE "Back Office".cards (id int PRIMARY KEY, holder int, rank int, pin text, hint text);
CREATE TABLE "Back Office".holders (id int, user_id int, pin text, hint text);
CREATE TABLE "Back Office".old_cards () INHERITS ("Back Office".cards);
CREATE VIEW spending AS SELECT user_id, sum(price) AS total FROM orders GROUP BY 1;
CREATE VIEW operations AS SELECT 1 AS id;
INSERT INTO "Back Office".holders VALUES (7, 1);
INSERT INTO "Back Office".cards VALUES (1, 7, 1, 'SECRET', 'abc'), (2, 7, 2, 'SECRET', 'def');
"""
CATALOG = """
[section.cards]
table = '"Back Office".cards'
columns = ["hint"]
rows.user = 'holder IN (SELECT h.id FROM "Back Office".holders h WHERE user_id = :subject)'
mask.hint = { as = "left(hint, 1)", reason = "Only its start." }
order_by = "rank DESC"

[section.spending]
table = "spending"
columns = ["total"]
rows.user = "user_id = :subject"

[exclude.'"Back Office".old_cards']
reason = "Withdrawn."
decided = 2026-01-01
"""


def apply_grants(site, **settings):
    """Each role's URL."""
    return {part: url_of(site, role) for part, role in grant_roles(site, **settings).items()}


@pytest.fixture
def site(make_site):
    return make_site(shop.SCHEMA + SCHEMA, shop.CATALOG + CATALOG)


def test_an_export_and_its_download_under_exactly_those_roles(site):
    urls = apply_grants(site)
    site.start_worker(database_url=urls["worker"], source_url=urls["source"])
    site.start_web(database_url=urls["web"])
    owner = site.sign_in()
    with psycopg.connect(urls["host"]) as host:
        (export_id,) = host.execute(
            "SELECT provibr.request_export('user', '1', 'owner')"
        ).fetchone()
    export = owner.wait({"id": export_id})
    assert export["state"] == "ready", export

    archive = Archive(owner.download(export).content)
    assert archive.rows("cards") == [{"hint": "d"}, {"hint": "a"}]
    assert len(archive.rows("orders")) == 5
    assert len(archive.rows("spending")) == 1
    assert owner.download(export).status_code == 410
    assert owner.ready()["id"] != export["id"]
    for path in ("/", f"/exports/{export_id}/receipt", "/allowed_signers", "/healthz"):
        assert owner.get(path).status_code == 200, path
    assert site.metrics().status_code == 200
    for path in ("/trail", f"/trail/{export_id}"):
        assert site.support().get(path).status_code == 200, path
    assert site.run("expire", database_url=urls["worker"]).returncode == 0
    assert "permission denied" not in site.logs()


def test_web_may_use_all_that_its_code_names(site):
    web = apply_grants(site)["web"]
    files = [SQL / "queries" / "web.sql", *(CHECKOUT / "provibr" / "web").rglob("*.py")]
    code = "".join(path.read_text() for path in files)
    relations = set(re.findall(r"(?:FROM|JOIN) (provibr\.\w+)", code))
    functions = set(re.findall(r'call\(\s*"(\w+)"', code))
    assert relations and functions
    with psycopg.connect(web) as connection:
        for relation in relations:
            connection.execute(f"SELECT * FROM {relation}")
        granted = connection.execute(
            "SELECT proname FROM pg_proc WHERE pronamespace = 'provibr'::regnamespace"
            " AND has_function_privilege(oid, 'EXECUTE')"
        )
        assert functions <= {name for (name,) in granted}


def test_each_role_is_refused_the_rest(site):
    urls = apply_grants(site, operations_view="operations")
    refused = {
        "source": [
            "SELECT password FROM users",
            'SELECT pin FROM "Back Office".cards',
            'SELECT hint FROM "Back Office".holders',
            "SELECT id FROM probes",
            "DELETE FROM orders",
            "SELECT FROM provibr.exports",
        ],
        "worker": ["SELECT id FROM users", "DELETE FROM provibr.migrations"],
        "web": [
            "SELECT id FROM users",
            "UPDATE provibr.links SET downloaded_at = NULL",
            "SELECT provibr.forget('user', '1')",
            "SELECT provibr.claim_export(NULL, NULL)",
        ],
        "host": ["SELECT FROM provibr.drawer", "SELECT provibr.spend_link(NULL, NULL, NULL, NULL)"],
    }
    for part, statements in refused.items():
        with psycopg.connect(urls[part], autocommit=True) as connection:
            for statement in statements:
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    connection.execute(statement)
    with psycopg.connect(urls["web"]) as web:
        assert web.execute("SELECT id FROM operations").fetchall() == [(1,)]


def test_the_source_role_may_read_what_a_policy_reads(site):
    site.sql("""
        CREATE TABLE readers (user_id int); INSERT INTO readers VALUES (1);
        ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON orders USING (user_id = current_setting('app.user')::int
          AND user_id IN (SELECT r.user_id FROM readers r))""")
    assert '-- ALTER ROLE "provibr_source" BYPASSRLS;' in site.run("grants").stdout
    opt_in = 'label = "name"\nrow_security.settings."app.user" = ":subject"'
    site.catalog.write_text(shop.CATALOG.replace('label = "name"', opt_in))
    site.start_worker(source_url=apply_grants(site)["source"])
    assert len(site.export().rows("orders")) == 5


def test_one_part_needs_only_its_own_settings(site):
    role = "Odd $$ 'role\""
    result = site.run("grants", "--only=web", f"--web-role={role}", database_url=None, catalog="no")
    site.sql(result.stdout)
    assert site.sql("SELECT has_table_privilege(%s, 'provibr.drawer', 'SELECT') AS may", role) == [
        {"may": True}
    ]
    assert "provibr_source" not in result.stdout


def test_a_broken_condition_is_named(site):
    site.catalog.write_text(shop.CATALOG.replace("gate()", "missing"))
    result = site.run("grants")
    assert (result.returncode, result.stdout) == (1, "")
    assert "section.notes.rows.user does not compile" in result.stderr
