"""Promises 5 to 9. tests/source/test_values.py has promise 10."""

import hashlib
import json
from datetime import datetime

import pytest

from tests.support import shop
from tests.support.archive import Archive
from tests.support.waiting import wait_for


def test_5_only_listed_columns_and_the_subjects_rows(site):
    archive = site.export()
    assert archive.rows("profile") == [
        {"id": 1, "org_id": 1, "name": "Owner", "settings": {"theme": "dark"}}
    ]
    assert [order["id"] for order in archive.rows("orders")] == [1, 2, 3, 4, 5]
    assert [section["name"] for section in archive.envelope["sections"]] == [
        *("profile", "notes", "orders")
    ]
    assert b"SECRET" not in archive.everything()
    assert b"STRANGER" not in archive.everything()
    assert (archive.envelope["complete"], archive.envelope["open_checks"]) == (True, [])


def test_5_an_organisation_gets_its_own_sections_and_is_told_what_was_skipped(site):
    archive = site.export("org", "1")
    assert archive.rows("organisation") == [{"id": 1, "name": "First organisation"}]
    assert b"Owner" not in archive.everything()
    assert archive.envelope["skipped"][0]["reason"] == "Members export their own profiles."


def test_5_a_key_that_several_people_share_exports_nobody(make_site):
    catalog = shop.CATALOG.replace('table = "users"\nkey = "id"', 'table = "users"\nkey = "org_id"')
    assert make_site(catalog=catalog).build()["reason"]["code"] == "ambiguous_subject"


def test_5_a_change_of_the_catalog_holds_from_the_next_export(site):
    assert "item" in site.export().rows("orders")[0]
    site.catalog.write_text(
        shop.CATALOG.replace('"item", "price", "at"]', '"price", "at"]\nomit.item = "Private."')
    )
    assert "item" not in site.export().rows("orders")[0]


def test_6_the_recipient_gets_each_exclusion_with_its_reason_and_date(site):
    archive = site.export()
    assert archive.envelope["exclusions"] == [
        {
            "table": "probes",
            "title": "Probes",
            "reason": "One row per probe that we sent.",
            "decided": "2026-01-15",
            "reconsider_if": "An invoice rests on them.",
        }
    ]
    readme = archive.read("README.html").decode()
    for words in ("One row per probe", "15 Jan 2026", "An invoice rests", "Holds a credential."):
        assert words in readme


@pytest.mark.parametrize("connections", [1, 3])
def test_7_all_sections_come_from_one_snapshot(make_site, connections):
    # Each reader waits in a gated section, so the later sections are read after the change.
    gated = '[section.gated_{}]\ntable = "notes"\ncolumns = ["id", "user_id", "body"]\n'
    gated += 'rows.user = "user_id = :subject AND gate()"\n'
    later = gated.replace("gated", "later").replace(" AND gate()", "")
    first = "".join(gated.format(n) for n in range(3)) + "".join(later.format(n) for n in range(9))
    site = make_site(catalog=first + shop.CATALOG, source_connections=connections)
    site.start_worker()
    with site.gate() as reached:
        export = site.queue()
        wait_for(lambda: len(reached()) == connections)
        changed_at = site.sql(
            "WITH n AS (UPDATE notes SET body = 'CHANGED'), o AS (DELETE FROM orders)"
            " UPDATE users SET name = 'CHANGED' RETURNING clock_timestamp() AS at"
        )[0]["at"]
    row = site.wait(export)
    archive = Archive(site.file(row).read_bytes())
    assert b"CHANGED" not in archive.everything()
    assert len(archive.rows("orders")) == 5
    assert (
        row["requested_at"] < datetime.fromisoformat(archive.envelope["snapshot_at"]) < changed_at
    )


def test_8_and_9_a_section_stops_at_25000_rows_and_says_so(site):
    sizes = {11: 24_999, 12: 25_000, 13: 25_001, 14: 25_005}
    for user, size in sizes.items():
        site.sql("INSERT INTO users (id) VALUES (%s)", user)
        site.sql(
            "INSERT INTO orders (id, user_id) SELECT %s * 100000 + n, %s"
            " FROM generate_series(1, %s) n ORDER BY md5(n::text)",
            *(user, user, size),
        )
    site.start()
    for user, size in sizes.items():
        client = site.sign_in(f"person-{user}", [f"user:{user}"])
        export = client.ready("user", user)
        download = client.download(export)
        assert hashlib.sha256(download.content).hexdigest() == export["sha256"]
        assert client.download(export).status_code == 410

        archive, kept = Archive(download.content), range(1, min(size, 25_000) + 1)
        assert [row["id"] - user * 100000 for row in archive.rows("orders")] == list(kept)
        assert len(archive.csv("orders")) == len(kept) + 1
        cut = {"kind": "truncated", "section": "orders", "exported": 25_000, "total": size}
        receipt = client.get(export["receipt_url"] + ".json").json()
        for account in (export, archive.envelope, receipt):
            assert account["open_checks"] == ([cut] if size > 25_000 else [])
    assert "Get the full copy" in receipt["what_to_do"]
    assert "25,000 of 25,005 rows" in client.get(export["receipt_url"]).text

    full = client.wait(client.post(f"/api/exports/{export['id']}/full-copy").json())
    assert full["open_checks"] == []
    assert len(Archive(client.download(full).content).rows("orders")) == 25_005
    pointer = client.get(full["receipt_url"] + ".json").json()["full_copy_of"]
    assert pointer == {"export_id": export["id"], "sha256": export["sha256"]}


def test_8_a_table_with_no_key_is_cut_at_the_same_rows_however_it_is_stored(make_site):
    site = make_site(row_cap=3)
    site.sql("ALTER TABLE orders DROP CONSTRAINT orders_pkey; UPDATE orders SET id = 1")
    before = site.export().rows("orders")
    site.sql("UPDATE orders SET id = 1 WHERE item IN ('VALUE-1', 'VALUE-2')")
    assert site.export().rows("orders") == before
    assert [row["item"] for row in before] == ["VALUE-1", "VALUE-2", "VALUE-3"]


def test_8_ties_of_order_by_are_settled_by_the_key(make_site):
    ordered = 'table = "orders"\norder_by = "price > 3 DESC"'
    site = make_site(catalog=shop.CATALOG.replace('table = "orders"', ordered), row_cap=4)
    assert [row["id"] for row in site.export().rows("orders")] == [3, 4, 5, 1]


def test_9_a_count_that_hangs_gives_a_null_total_and_holds_nothing_up(make_site):
    hanging = """
        CREATE FUNCTION hangs_in_a_count() RETURNS boolean LANGUAGE sql VOLATILE
        AS $$ SELECT pg_sleep(3600) WHERE current_query() LIKE 'SELECT count%'; SELECT true $$
    """
    condition = 'rows.user = "user_id = :subject AND hangs_in_a_count()"'
    catalog = shop.CATALOG.replace('rows.user = "user_id = :subject"', condition)
    archive = make_site(shop.SCHEMA + hanging, catalog, row_cap=2, count_timeout="1s").export()
    assert archive.envelope["open_checks"] == [
        {"kind": "truncated", "section": "orders", "exported": 2, "total": None}
    ]
    assert "only the first 2 rows are included" in archive.read("README.html").decode()


def test_9_what_nobody_decided_stays_out_and_is_an_open_check(site):
    site.sql("""
        ALTER TABLE users ADD totp_secret text DEFAULT 'SECRET-totp';
        ALTER TABLE orgs ADD owner_id int REFERENCES users;
        CREATE TABLE cards AS SELECT 1 AS user_id, 'SECRET-card' AS number
    """)
    row = site.build()
    archive = Archive(site.file(row).read_bytes())
    assert b"SECRET" not in archive.everything()
    assert archive.envelope["complete"] is False
    assert json.loads(row["receipt"])["open_checks"] == archive.envelope["open_checks"]
    assert archive.envelope["open_checks"] == [
        {"kind": "undecided_table", "table": "cards"},
        {
            "kind": "undecided_column",
            "section": "profile",
            "table": "users",
            "column": "totp_secret",
        },
        {"kind": "undecided_rows", "section": "organisation", "table": "orgs"},
    ]
    assert "This export is not complete" in archive.read("README.html").decode()


def test_a_listed_table_or_column_that_is_gone_fails_with_its_name(site):
    site.sql("ALTER TABLE users DROP password; DROP TABLE probes")
    assert site.build()["state"] == "ready"
    site.sql("ALTER TABLE orders DROP price")
    assert "Column orders.price does not exist" in site.build()["reason"]["message"]
    site.sql("DROP TABLE notes")
    reason = site.build()["reason"]
    assert reason["section"] == "notes"
    assert "Table notes does not exist" in reason["message"]


def test_the_full_copy_can_be_reserved_for_support(make_site):
    site = make_site(row_cap=2, full_copy="support").start()
    client = site.sign_in()
    cut = client.ready()
    assert "ask our support for the full copy" in client.get("/").text
    assert "Get the full copy" not in client.get("/").text
    assert client.post(f"/api/exports/{cut['id']}/full-copy").status_code == 403
    assert (
        client.post("/api/exports", json={"kind": "user", "id": 1, "full": True}).status_code == 403
    )

    result = site.run("request", "user", "1", "--requester", "owner", "--full", "--wait", "--json")
    full = json.loads(result.stdout)
    assert (full["full_copy_of"], full["open_checks"]) == (cut["id"], [])
