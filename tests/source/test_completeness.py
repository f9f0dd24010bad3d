"""An export is exactly the subject's rows, or fails, or has an open check."""

import json
import uuid

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

from provibr.adopt.grants import source_grants
from provibr.catalog.load import parse_catalog
from provibr.config import Settings
from provibr.doctor.source import catalog as examine_catalog
from provibr.errors import ExportFailure
from provibr.source.plan import plan_export
from tests.support import shop
from tests.support.drafting import Host

CATALOG = """
subject.user = { table = "users", key = "id" }
section.users = { table = "users", columns = ["id"], rows.user = "id = :subject" }
[section.orders]
table = "orders"
columns = ["owner", "item"]
rows.user = "owner = :subject"
"""
CITEXT = "CREATE SCHEMA extensions; CREATE EXTENSION citext SCHEMA extensions;"
CASELESS = f"""{CITEXT} CREATE COLLATION extensions.caseless
    (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"""


def tables(key_type, owner_type):
    return (
        f"CREATE TABLE users (id {key_type} PRIMARY KEY);"
        f"CREATE TABLE orders (owner {owner_type}, item text);"
    )


def least_privilege(host, catalog=CATALOG):
    """The same database, under a new role that has only what `provibr grants` gives."""
    role, loaded = f"reader_{uuid.uuid4().hex}", parse_catalog(catalog)
    with host.connect() as connection:
        grants = "\n".join(source_grants(connection, role, loaded))
    host.execute(f"{grants}\nALTER ROLE {role} LOGIN")
    return role, Host(make_conninfo(host.url, user=role))


@pytest.mark.parametrize(
    ("number", "others"),
    [("int", ["007", "+7"]), ("numeric", ["007", "7.0"]), ("float8", ["007", "7e0", "-0"])],
)
def test_a_key_is_never_turned_into_another_to_fit_a_column(host, number, others):
    host.execute(tables("text", number) + "INSERT INTO orders VALUES (7, 'lamp')")
    host.execute(f"INSERT INTO users SELECT unnest(ARRAY{['7', *others]})")
    assert host.counts(CATALOG, id="7")["orders"] == 1
    for key in others:
        with pytest.raises(ExportFailure, match="would become a different one"):
            host.rows(CATALOG, id=key)
    assert host.counts(CATALOG.replace("owner =", "owner::text ="), id="007")["orders"] == 0


def test_citext_off_the_search_path_ignores_case_or_fails(host):
    host.execute(CITEXT + "CREATE DOMAIN address AS extensions.citext;")
    host.execute(tables("extensions.citext", "address"))
    host.execute("INSERT INTO users VALUES ('a'); INSERT INTO orders VALUES ('a'), ('A'), ('b')")
    role, reader = least_privilege(host)
    assert host.counts(CATALOG, id="a") == reader.counts(CATALOG, id="a")
    assert reader.counts(CATALOG, id="A")["orders"] == 2
    host.execute(f"REVOKE USAGE ON SCHEMA extensions FROM {role}")
    with pytest.raises(ExportFailure):
        reader.rows(CATALOG, id="a")


def test_a_join_on_a_type_whose_operators_are_out_of_reach_fails(host, tmp_path):
    host.execute(CITEXT + tables("int", "extensions.citext"))
    host.execute("ALTER TABLE users ADD email extensions.citext; INSERT INTO users VALUES (1, 'a')")
    host.execute("INSERT INTO orders VALUES ('A')")
    text = CATALOG.replace("owner = ", "owner IN (SELECT u.email FROM users u WHERE u.id = ")
    text = text.replace('u.id = :subject"', 'u.id = :subject)"')
    role, reader = least_privilege(host, text)
    assert reader.counts(text)["orders"] == 1
    host.execute(f"REVOKE USAGE ON SCHEMA extensions FROM {role}")
    with pytest.raises(ExportFailure, match='USAGE on "extensions"'):
        reader.rows(text)
    (catalog := tmp_path / "catalog.toml").write_text(text)
    said = examine_catalog(Settings(source_url=reader.url, catalog=catalog), False)
    assert any(f.level == "error" and 'USAGE on "extensions"' in f.message for f in said)


def test_rows_are_matched_in_the_keys_own_collation(host):
    host.execute(CASELESS + tables("text COLLATE extensions.caseless", "text"))
    host.execute("INSERT INTO users VALUES ('Al'); INSERT INTO orders VALUES ('AL'), ('al'), ('b')")
    assert least_privilege(host)[1].counts(CATALOG, id="al")["orders"] == 2


def test_a_collation_that_takes_two_subjects_for_one_fails_their_exports(host):
    host.execute(CASELESS + tables("text", "text COLLATE extensions.caseless"))
    host.execute("INSERT INTO users VALUES ('a'), ('A'), ('b'); INSERT INTO orders TABLE users")
    assert "loose_key" in [warning.kind for warning in host.check(CATALOG).warnings]
    assert host.counts(CATALOG, id="b")["orders"] == 1
    with pytest.raises(ExportFailure, match="matches another subject too"):
        host.rows(CATALOG, id="a")
    exact = CATALOG.replace('"owner = :subject"', """'owner COLLATE "C" = :subject'""")
    assert host.rows(exact, id="a")["orders"] == [{"owner": "a", "item": None}]


@pytest.mark.parametrize("setting", ["zero_damaged_pages", "ignore_checksum_failure"])
def test_a_server_that_passes_over_damage_fails_the_export(host, setting):
    host.execute(tables("int", "int") + "INSERT INTO users VALUES (1)")
    with pytest.raises(ExportFailure, match=setting):
        Host(make_conninfo(host.url, options=f"-c{setting}=on")).rows(CATALOG)


def test_row_security_with_no_policy_for_the_role_fails_until_one_applies(host):
    members = f"members_{uuid.uuid4().hex}"
    host.execute(f"""{tables("int", "int")}
        INSERT INTO users VALUES (1); INSERT INTO orders VALUES (1), (1), (2);
        ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE ROLE {members};
        CREATE POLICY own ON orders TO {members} USING (owner::text = current_setting('app.id'))""")
    text = CATALOG.replace('"id" }', '"id", row_security.settings."app.id" = ":subject" }', 1)
    role, reader = least_privilege(host, text)
    with pytest.raises(ExportFailure, match="No policy on orders"):
        reader.rows(text)
    host.execute(f"GRANT {members} TO {role}")
    assert reader.counts(text)["orders"] == 2


@pytest.mark.parametrize(
    ("table", "policies", "said"),
    [
        ("orders", "USING (item = 'public'); {own} TO {role} USING ({is_own})", "No policy on"),
        ("orders", "USING (owner::text = current_setting('app.other', true))", "app.other"),
        ("users", "TO {role} USING (id::text = current_setting('app.id'))", "No policy on users"),
        ("orders", "USING (item IS NULL)", None),
        ("orders", "USING ({is_own}); {own} TO {role} USING (true)", None),
    ],
)
def test_policies_that_cannot_show_a_subjects_rows_fail_the_export(host, table, policies, said):
    other = f"other_{uuid.uuid4().hex}"
    own, is_own = f"CREATE POLICY own ON {table}", "owner::text = current_setting('app.id')"
    host.execute(f"""{tables("int", "int")} CREATE ROLE {other};
        INSERT INTO users VALUES (1); INSERT INTO orders VALUES (1), (1), (2);
        ALTER TABLE {table} ENABLE ROW LEVEL SECURITY;
        CREATE POLICY one ON {table} {policies.format(own=own, role=other, is_own=is_own)}""")
    text = CATALOG.replace('"id" }', '"id", row_security.settings."app.id" = ":subject" }', 1)
    reader = least_privilege(host, text)[1]
    if said:
        with pytest.raises(ExportFailure, match=said):
            reader.rows(text)
        assert "row_security" in [warning.kind for warning in reader.check(text).warnings]
    else:
        assert reader.counts(text)["orders"] == 2


def test_a_citext_column_ignores_case_beside_a_text_key(host):
    host.execute(CITEXT + tables("varchar(9)", "extensions.citext"))
    host.execute("INSERT INTO users VALUES ('a'), ('b'), ('B')")
    host.execute("INSERT INTO orders VALUES ('a'), ('A'), ('b'), ('B')")
    assert least_privilege(host)[1].counts(CATALOG, id="a")["orders"] == 2
    with pytest.raises(ExportFailure, match="another subject too"):
        host.rows(CATALOG, id="b")
    assert host.counts(CATALOG.replace("owner =", "owner::text ="), id="b")["orders"] == 1


def test_check_warns_where_a_citext_key_is_compared_as_text(host):
    host.execute(CITEXT + tables("extensions.citext", "text"))
    assert "exact_key" in [warning.kind for warning in host.check(CATALOG).warnings]


def test_a_cast_of_the_key_fails_only_where_it_merges_two_subjects(host):
    host.execute(tables("text", "int") + "INSERT INTO users VALUES ('007'), ('7'), ('008'), ('x')")
    host.execute("INSERT INTO orders VALUES (7), (8)")
    text = CATALOG.replace("owner = :subject", "owner = :subject::int")
    assert host.counts(text, id="008")["orders"] == 1
    with pytest.raises(ExportFailure, match="another subject too"):
        host.rows(text, id="007")


def test_via_needs_the_whole_key_and_follows_only_the_parents_rows(host):
    host.execute("""
        CREATE TABLE users AS SELECT 1 AS id;
        CREATE TABLE orders (owner int, shop int, item int, PRIMARY KEY (shop, item))
          PARTITION BY LIST (shop);
        CREATE TABLE open PARTITION OF orders DEFAULT;
        CREATE TABLE hidden PARTITION OF orders FOR VALUES IN (3);
        CREATE TABLE lines (shop int, item int, FOREIGN KEY (shop, item) REFERENCES orders);
        INSERT INTO orders VALUES (1, 1, 100), (2, 2, 100), (1, 3, 101);
        INSERT INTO lines SELECT shop, item FROM orders""")
    text = f"""{CATALOG}
        [exclude.hidden]
        reason = "Left out."
        decided = 2026-01-01
        [section.lines]
        table = "lines"
        columns = ["shop", "item"]
        rows.user = """
    whole = text + '{ via = ["shop", "item"], to = ["orders.shop", "orders.item"] }'
    assert host.rows(whole)["lines"] == [{"shop": 1, "item": 100}]
    half = text + '{ via = "item", to = "orders.item" }'
    assert "ambiguous_via" in [error.kind for error in host.check(half).errors]
    with pytest.raises(ExportFailure, match="whole key: shop, item"):
        host.rows(half)


def test_a_materialised_view_is_outside_the_snapshot(host):
    host.execute("""CREATE TABLE users AS SELECT 1 AS id;
        CREATE MATERIALIZED VIEW orders AS SELECT 1 AS owner, 'lamp' AS item""")
    with host.connect() as connection:
        plan = plan_export(connection, parse_catalog(CATALOG), "user", "1")
    assert plan.outside_snapshot == ["orders"]


def test_the_servers_settings_do_not_change_the_rows(host):
    host.execute(f"""{tables("int", "int[]")}
        INSERT INTO users VALUES (1); CREATE INDEX ON orders USING gin (owner);
        INSERT INTO orders SELECT '{{1}}' FROM generate_series(1, 2000);
        SELECT gin_clean_pending_list('orders_owner_idx')""")
    options = "-cgin_fuzzy_search_limit=100 -cenable_seqscan=off -ctransform_null_equals=on"
    odd = Host(make_conninfo(host.url, options=f"{options} -cexit_on_error=on"))
    text = CATALOG.replace("owner = :subject", "owner @> ARRAY[:subject]")
    assert odd.counts(text)["orders"] == 2000
    assert odd.counts(CATALOG.replace("owner =", "owner[1]::text ="))["orders"] == 2000
    text = CATALOG.replace("owner = :subject", "owner[1] = :subject AND item = NULL")
    assert odd.counts(text)["orders"] == 0


def test_a_table_that_reaches_a_kind_by_name_or_in_two_steps_is_undecided_for_it(host):
    host.execute(f"""{tables("int", "int REFERENCES users")}
        ALTER TABLE orders ADD id int PRIMARY KEY; INSERT INTO users VALUES (1);
        CREATE TABLE orgs (id int PRIMARY KEY); CREATE TABLE plans (org_id int);
        CREATE TABLE notes (org_id int, user_id int);
        CREATE TABLE refunds (org_id int, purchase int REFERENCES orders);
        CREATE TABLE tags (org_id int, user_id text);
        CREATE TABLE lists (org_id int, user_ids int[]);
        CREATE TABLE products (id int PRIMARY KEY, updated_by int REFERENCES users);
        CREATE TABLE stock (org_id int, product_id int REFERENCES products)""")
    text = 'subject.org = { table = "orgs", key = "id" }' + CATALOG
    text = text.replace(
        "[section.orders]",
        "".join(
            f'section.{name} = {{ table = "{name}", columns = ["org_id"],'
            ' rows.org = "org_id = :subject" }\n'
            for name in ("notes", "refunds", "plans", "tags", "lists", "stock")
        )
        + "[section.orders]",
    )

    def undecided(text):
        with host.connect() as connection:
            gaps = plan_export(connection, parse_catalog(text), "user", "1").gaps
        return {gap.section for gap in gaps if gap.kind == "undecided_rows"}

    assert undecided(text) == {"notes", "refunds", "tags", "lists"}
    skipped = text.replace('rows.user = "owner = :subject"', 'skip.user = "The organisation\'s."')
    assert undecided(skipped) == {"notes", "tags", "lists"}


def test_only_the_catalog_describes_a_column(site):
    archive = site.export()
    assert b"remark for developers" not in archive.everything()
    assert b"In euros." in archive.read("data/datapackage.json")


def test_another_tenants_schema_is_counted_and_named_only_to_support(make_site):
    tenant = "CREATE SCHEMA rival; CREATE TABLE rival.a (); CREATE TABLE rival.b (u int)"
    site = make_site(shop.SCHEMA + tenant).start()
    row = site.build()
    archive = site.export()
    assert archive.envelope["open_checks"] == [{"kind": "undecided_elsewhere", "tables": 2}]
    assert b"2 tables in other parts" in archive.read("README.html")
    assert "rival" not in f"{archive.everything()}{bytes(row['receipt'])}"
    person = site.sign_in()
    export = person.ready()
    assert "rival" not in json.dumps(export) + person.get(export["receipt_url"]).text
    assert "rival.a" in site.support().get(f"/trail/{row['id']}").text
    site.catalog.write_text('schemas = ["public"]\n' + shop.CATALOG)
    assert site.export().envelope["complete"]


def test_check_names_what_the_list_of_schemas_leaves_out_by_mistake(host):
    host.execute(tables("int", "int") + "CREATE SCHEMA billing;")
    host.execute("CREATE TABLE billing.cards (owner int REFERENCES users)")
    assert [error.table for error in host.check(CATALOG).errors] == ["billing.cards"]
    report = host.check('schemas = ["public", "biling"]' + CATALOG)
    assert [error.kind for error in report.errors] == ["vanished_schema"]
    assert ("uncovered_table", "billing.cards") in [(w.kind, w.table) for w in report.warnings]


def test_large_objects_come_with_their_content_or_as_an_open_check(make_site):
    site = make_site(
        f"""{tables("int", "int")} ALTER TABLE orders ALTER item TYPE oid[] USING NULL;
        INSERT INTO users VALUES (1);
        SELECT lo_from_bytea(70001, repeat('letter', 400000)::bytea), lo_from_bytea(70002, ''),
               lo_from_bytea(70003, 'STRANGER');
        INSERT INTO orders VALUES (1, '{{70001, 70002, NULL, 70009}}'), (2, '{{70003}}')""",
        CATALOG,
    )
    archive = site.export()
    assert archive.read("data/large-objects/orders/70001") == b"letter" * 400000
    assert archive.read("data/large-objects/orders/70002") == b""
    assert archive.envelope["attachments"]["orders"]["missing"] == ["large object 70009"]
    missing = {"kind": "missing_files", "section": "orders", "files": 1}
    assert archive.envelope["open_checks"] == [missing]
    role, reader = least_privilege(Host(site.database_url))
    site.settings["source_url"] = reader.url
    site.close()
    assert site.export().envelope["open_checks"] == [missing]
    site.sql("SELECT lo_from_bytea(70009, 'made after the grants')")
    assert site.export().envelope["open_checks"] == [missing]
    assert "may not read some large objects" in site.run("doctor").stdout
    site.sql(f"ALTER ROLE {role} SET lo_compat_privileges = on")
    assert site.export().envelope["complete"]
    assert "large objects" not in site.run("doctor").stdout


def test_the_envelope_names_the_sections_that_read_a_foreign_table(make_site):
    site = make_site(
        """CREATE TABLE users (id int PRIMARY KEY); INSERT INTO users VALUES (1);
        CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
        CREATE FOREIGN TABLE far (owner int, item text) SERVER files
          OPTIONS (program 'echo 1,lamp', format 'csv');
        CREATE VIEW orders AS SELECT * FROM far""",
        CATALOG + '[exclude.far]\nreason = "Read through orders."\ndecided = 2026-01-01',
    )
    archive = site.export()
    assert (len(archive.rows("orders")), archive.envelope["outside_snapshot"]) == (1, ["orders"])
    assert b"Orders: read from a copy or from another system" in archive.read("README.html")


KEYS = {
    "int": ["7", "8"],
    "text": ["7", "007", " 7", "7.0", "a", "A"],
    "varchar(9)": ["7", "07", "a"],
    "numeric": ["7", "70"],
    "uuid": [str(uuid.UUID(int=number)) for number in (10, 11)],
    "extensions.citext": ["a", "b", "7", "07"],
    'text COLLATE "C"': ["a", "A", "7"],
    "text COLLATE extensions.caseless": ["a", "b", "7"],
}


@pytest.fixture(scope="module")
def generated(new_database):
    host = Host(new_database())
    host.execute(CASELESS)
    return host


@settings(max_examples=25)
@given(
    key_type=st.sampled_from(sorted(KEYS)),
    owner_type=st.sampled_from(
        [None, "text", "bigint", "numeric", "text COLLATE extensions.caseless"]
    ),
    condition=st.sampled_from(
        [
            "owner = :subject",
            "owner IN (SELECT u.id FROM users u WHERE u.id = :subject)",
            "EXISTS (SELECT FROM users WHERE id = :subject AND id = owner)",
            "owner IN (SELECT owner FROM users WHERE id = :subject)",
        ]
    ),
    is_restricted=st.booleans(),
)
def test_generated_schemas_give_the_owners_rows_or_fail(
    generated, key_type, owner_type, condition, is_restricted
):
    keys = KEYS[key_type]
    # A number column can refer only to the keys that are plain numbers.
    is_number = owner_type in ("bigint", "numeric")
    owners = [key for key in keys if not is_number or key in ("7", "8", "70")]
    generated.execute(
        f"DROP TABLE IF EXISTS users, orders; {tables(key_type, owner_type or key_type)}"
        + "".join(f"INSERT INTO users VALUES ('{key}');" for key in keys)
        + "".join(f"INSERT INTO orders VALUES ('{key}', '{key}');" for key in owners)
    )
    text = CATALOG.replace("owner = :subject", condition)
    reader = generated
    if is_restricted:
        reader = least_privilege(generated)[1]
    for key in keys:
        try:
            items = [row["item"] for row in reader.rows(text, id=key)["orders"]]
        except (ExportFailure, psycopg.DataError, psycopg.errors.IndeterminateCollation):
            assert owner_type or "SELECT owner" in condition, "only a mismatch may fail"
        else:
            assert items == [key] * (key in owners)
