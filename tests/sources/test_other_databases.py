import json
from datetime import datetime

import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError
from tests.support.sources import DESK_CATALOG, MAIN_CATALOG, make_shop, run_in


def ids(archive, section):
    return [row["id"] for row in archive.rows(section)]


def test_one_archive_holds_every_source_and_nobody_else(make_site, database, handler):
    site = make_shop(make_site, database, handler)
    archive = site.export()
    envelope = archive.envelope

    assert [ids(archive, name) for name in ("tickets", "replies", "calls")] == [[1], [1], [1]]
    assert archive.csv("calls") == [
        ["id", "customer_number", "summary"],
        ["1", "C-2", "VALUE-call"],
    ]
    assert b"STRANGER" not in archive.everything() and b"SECRET" not in archive.everything()
    assert envelope["complete"]
    times = {source["name"]: source["as_of"] for source in envelope["sources"]}
    assert list(times) == ["main", "desk", "fetch:payments"] and len({*times.values()}) == 3
    assert datetime.fromisoformat(envelope["snapshot_at"]) == datetime.fromisoformat(times["main"])
    assert [(s["name"], s["as_of"]) for s in envelope["sections"]] == [
        *((name, times["main"]) for name in ("profile", "notes", "orders")),
        *((name, times["desk"]) for name in ("tickets", "replies", "calls")),
        ("payments", times["fetch:payments"]),
    ]
    assert [e.get("source") for e in envelope["exclusions"]] == [None, "desk"]
    (file := site.folder / "export.zip").write_bytes(archive.content)
    assert site.run("verify", file, "--no-signer").returncode == 0

    # A condition that would take the rows with no number, were the key bound as null.
    loose = '"customer_number IS NOT DISTINCT FROM :subject"'
    site.catalog.write_text(site.catalog.read_text().replace('"customer_number = :subject"', loose))
    for number in (None, " "):
        site.sql("UPDATE users SET customer_number = %s WHERE id = 3", number)
        newcomer = site.export(id="3")
        assert newcomer.rows("calls") == [] and newcomer.envelope["complete"]


def test_a_key_that_two_subjects_share_fails_the_export(make_site, database):
    site = make_shop(make_site, database)
    site.sql("ALTER TABLE users DROP CONSTRAINT users_customer_number_key")
    site.sql("UPDATE users SET customer_number = 'C-2' WHERE id = 2")
    assert site.build()["reason"]["code"] == "ambiguous_subject"

    site.sql("UPDATE users SET customer_number = 'C_2' WHERE id = 2")
    like = site.catalog.read_text().replace("customer_number = :", "customer_number LIKE :")
    site.catalog.write_text(like)
    assert site.build(id="2")["reason"]["code"] == "ambiguous_subject"
    assert ids(site.export(), "calls") == [1]


def test_keys_that_a_condition_takes_for_one_fail_the_export(make_site, database):
    site = make_shop(make_site, database)
    run_in(
        database,
        """CREATE EXTENSION citext; CREATE COLLATION blind
        (provider = icu, locale = 'und-u-ks-level2', deterministic = false)""",
    )
    site.sql("UPDATE users SET customer_number = 'c-2' WHERE id = 2")
    catalog = site.catalog.read_text()
    for condition in (
        "lower(customer_number) = lower(:subject)",
        "lower(trim(customer_number)) = :subject",
        "customer_number::citext = :subject::citext",
        "customer_number COLLATE blind = :subject",
    ):
        site.catalog.write_text(catalog.replace("customer_number = :subject", condition))
        assert "matches another subject too" in site.run("preview", "user", "2").stderr, condition
    site.sql("UPDATE users SET customer_number = 'c-9' WHERE id = 2")
    assert site.run("preview", "user", "2").returncode == 0

    by_name = 'key = "customer_number"\n[section.own]\ntable = "users"\ncolumns = ["id"]\n'
    by_name += 'rows.user = "upper(customer_number) = upper(:subject)"'
    site.catalog.write_text(f'[subject.user]\ntable = "users"\n{by_name}')
    assert site.run("preview", "user", "C-2").returncode == 0
    site.sql("UPDATE users SET customer_number = 'c-2' WHERE id = 2")
    assert "matches another subject too" in site.run("preview", "user", "C-2").stderr


@pytest.mark.long
def test_under_row_security_a_key_must_be_provably_one_subjects(make_site, database):
    site = make_shop(make_site, database)
    role = f"reader_{site.port}"
    site.sql(
        f"""CREATE ROLE {role} LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role};
        ALTER TABLE users ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON users USING (id = current_setting('app.user')::int)"""
    )
    site.settings["source_url"] = site.database_url.replace("postgres@", f"{role}@")
    opt_in = 'label = "name"\nrow_security.settings."app.user" = ":subject"'
    site.catalog.write_text(catalog := site.catalog.read_text().replace('label = "name"', opt_in))
    assert ids(site.export(), "calls") == [1]

    site.catalog.write_text(catalog.replace("number = :subject", "number ILIKE :subject"))
    assert "Compare it exactly" in site.build()["reason"]["message"]
    site.catalog.write_text(catalog)
    site.sql("ALTER TABLE users DROP CONSTRAINT users_customer_number_key")
    assert "unique constraint" in site.build()["reason"]["message"]


def test_drift_in_another_database_is_an_open_check_and_a_misfit_fails(make_site, database):
    site = make_shop(make_site, database)
    run_in(database, "CREATE TABLE chats (id int); ALTER TABLE calls ADD rating text DEFAULT 'NEW'")
    archive = site.export()
    assert archive.envelope["open_checks"] == [
        {"kind": "undecided_table", "table": "chats", "source": "desk"},
        {"kind": "undecided_column", "section": "calls", "table": "calls", "column": "rating",
         "source": "desk"},
    ]  # fmt: skip
    assert "rating" not in archive.rows("calls")[0]

    run_in(database, "ALTER TABLE calls DROP summary")
    assert site.build()["reason"]["code"] == "vanished_column"


@pytest.mark.long
def test_another_database_is_read_from_one_snapshot(make_site, database):
    site = make_shop(make_site, database, source_connections=1)
    gated = '"user_id = :subject AND gate()"\n\n[section.replies]'
    text = site.catalog.read_text().replace('"user_id = :subject"\n\n[section.replies]', gated)
    site.catalog.write_text(text)
    site.start_worker()
    with site.gate(database) as reached:
        export_id = site.queue()
        reached()
        run_in(database, "INSERT INTO calls VALUES (9, 'C-2', 'Too late')")
    assert site.wait(export_id)["contents"]["sections"][-1]["rows"] == 1


@pytest.mark.long
def test_row_security_in_another_database_takes_its_own_settings(make_site, database):
    site = make_shop(make_site, database)
    role = f"reader_{site.port}"
    run_in(
        database,
        f"""CREATE ROLE {role} LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role};
        ALTER TABLE tickets ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON tickets USING (user_id = current_setting('desk.user')::int)""",
    )
    site.settings["source_url_desk"] = database.replace("postgres@", f"{role}@")
    assert site.build()["reason"]["code"] == "row_security"
    opt_in = '[source.desk]\nrow_security.user.settings."desk.user" = ":subject"'
    site.catalog.write_text(site.catalog.read_text().replace("[source.desk]", opt_in))
    assert ids(site.export(), "replies") == [1]
    assert json.loads(site.run("audit", "--json").stdout)["errors"] == []


def test_a_worker_does_not_start_without_an_address_or_the_secret(make_site, database, handler):
    site = make_shop(make_site, database, handler)
    for setting in ("source_url_desk", "fetch_secret"):
        refused = site.run("worker", **{setting: None})
        assert refused.returncode and f"PROVIBR_{setting.upper()} is not set" in refused.stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('to = "tickets.id"', 'to = "orders.id"', "in another database, which via cannot reach"),
        ('table = "replies"', 'table = "replies"\nkey = "name"', ":subject would mean two things"),
        ('source = "desk"\ntable = "calls"', 'table = "calls"', "key is for a section in another"),
        ('key = "customer_number"', 'key.org = "name"', "key.org is for a kind that has no rows"),
        ('tables = ["probes"]', 'tables = ["calls"]', "calls is also excluded"),
        ("[source.desk]", "[source.main]", "the main database needs no entry"),
        ("[source.desk]", '[source."help desk"]', "a source's name has up to 40 letters"),
        ('table = "calls"', 'table = "calls"\nfetch = "http://x/"', "with fetch takes no"),
    ],
)
def test_a_catalog_that_mixes_up_its_sources_is_refused(old, new, said):
    with pytest.raises(CatalogError, match=said):
        parse_catalog(MAIN_CATALOG + DESK_CATALOG.replace(old, new))
