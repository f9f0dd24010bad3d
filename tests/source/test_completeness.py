"""An export is exactly the subject's rows, or fails, or has an open check."""

import json
import uuid

import pytest
from psycopg.conninfo import make_conninfo

from provibr.catalog.load import parse_catalog
from provibr.errors import ExportFailure
from provibr.source.plan import plan_export
from tests.support import shop
from tests.support.drafting import Host
from tests.support.orders import CATALOG, least_privilege, tables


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
    assert planned(host).outside_snapshot == ["orders"]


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
    with pytest.raises(ExportFailure, match="item = NULL is never true"):
        odd.counts(text)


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
    assert [(error.kind, error.table) for error in report.errors] == [
        ("vanished_schema", None),
        ("uncovered_table", "billing.cards"),
    ]


def test_large_objects_come_with_their_content_or_as_an_open_check(make_site):
    site = make_site(
        f"""{tables("int", "int")} ALTER TABLE orders ALTER item TYPE oid[] USING NULL;
        INSERT INTO users VALUES (1);
        SELECT lo_from_bytea(70001, repeat('letter', 400000)::bytea), lo_from_bytea(70002, ''),
               lo_from_bytea(70003, 'STRANGER');
        INSERT INTO orders VALUES (1, '{{70001, 70002, NULL, 70009}}'), (2, '{{70003}}')""",
        text := CATALOG + 'oid.item = "large_object"',
    )
    archive = site.export()
    assert archive.read("data/large-objects/orders/70001") == b"letter" * 400000
    assert archive.read("data/large-objects/orders/70002") == b""
    assert archive.envelope["attachments"]["orders"]["missing"] == ["large object 70009"]
    missing = {"kind": "missing_files", "section": "orders", "files": 1}
    assert archive.envelope["open_checks"] == [missing]
    role, reader = least_privilege(Host(site.database_url), text)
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


# Neither Debian nor conda-forge has these extensions, so the tests make what they would.
@pytest.mark.parametrize(
    "elsewhere",
    [
        """SET allow_system_table_mods = on;
        CREATE TABLE pg_catalog.pg_dist_partition AS SELECT 'orders'::regclass AS logicalrelid""",
        "INSERT INTO pg_subscription_rel VALUES (1, 'orders'::regclass, 'r', NULL)",
    ],
    ids=["Citus", "a subscription"],
)
def test_a_table_with_rows_from_other_servers_is_outside_the_snapshot(host, elsewhere):
    host.execute(f"{tables('int', 'int')} INSERT INTO users VALUES (1)")
    assert planned(host).outside_snapshot == []
    host.execute(elsewhere)
    assert planned(host).outside_snapshot == ["orders"]


def test_the_internal_tables_of_timescaledb_need_no_decision(host):
    host.execute(
        f"""{tables("int", "int")} INSERT INTO users VALUES (1); CREATE TABLE readings (n int);
        CREATE SCHEMA _timescaledb_internal; SET search_path = _timescaledb_internal, public;
        CREATE TABLE _hyper_1_1_chunk () INHERITS (orders);
        CREATE TABLE _hyper_2_2_chunk () INHERITS (readings);
        CREATE TABLE compress_hyper_3_3_chunk (owner int, item bytea);
        CREATE TABLE _materialized_hypertable_4 (owner int, total int); RESET search_path"""
    )
    assert [str(gap.table) for gap in planned(host).gaps] == ["readings"]
    assert [error.table for error in host.check(CATALOG).errors] == ["readings"]


def planned(host):
    with host.connect() as connection:
        return plan_export(connection, parse_catalog(CATALOG), "user", "1")
