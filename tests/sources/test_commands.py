import json
import re

import pytest

from tests.support.deciding import deciding, including_paths
from tests.support.roles import grant_roles, url_of
from tests.support.sources import MAIN_CATALOG, PAYMENT, make_shop, run_in, whole

pytestmark = pytest.mark.long


NOWHERE = "postgresql://postgres@/nothing?host=/nonexistent"


def findings(site, *command, **settings):
    report = json.loads(site.run(*command, "--json", **settings).stdout)
    return {
        (found["kind"], found["source"], found["table"], found["column"])
        for found in report["errors"] + report["warnings"]
    }


def reword(site, old, new):
    text = site.catalog.read_text()
    assert old in text
    site.catalog.write_text(text.replace(old, new))


def test_check_covers_every_source(make_site, database, handler):
    site = make_shop(make_site, database, handler)
    before = findings(site, "check")
    assert {source for _, source, _, _ in before} <= {"main"}

    run_in(database, "CREATE TABLE chats (id int); ALTER TABLE replies DROP body")
    reword(site, '"subject"]\nomit.access_token = "A credential."', '"subject", "access_token"]')
    reword(site, '"created"]\nomit.client_secret = "A credential."', '"client_secret"]')
    reword(site, "customer_number = :subject", "customer = :subject")
    site.sql("ALTER TABLE users DROP CONSTRAINT users_customer_number_key")
    secret = ("looks_secret", "desk", "tickets", "access_token")
    assert findings(site, "check", source_url_old=NOWHERE) - before == {
        secret,
        ("undecided_table", "desk", "chats", None),
        ("vanished_column", "desk", "replies", "body"),
        ("does_not_compile", "desk", "calls", None),
        ("looks_secret", "main", None, "client_secret"),
        ("loose_key", "main", "users", "customer_number"),
        ("unused_source", "old", None, None),
    }

    accept = '[[accept]]\nkind = "looks_secret"\ntable = "tickets"\ncolumn = "access_token"\n'
    reword(site, "[source.desk]", f'{accept}reason = "Spent."\n[source.desk]')
    assert secret in findings(site, "check")
    reword(site, 'reason = "Spent."', 'reason = "Spent."\nsource = "desk"')
    assert secret not in findings(site, "check")
    assert ("not_checked", "desk", None, None) in findings(site, "check", source_url_desk=NOWHERE)


def test_check_knows_a_keys_type_and_who_has_rows_elsewhere(make_site, database):
    site = make_shop(make_site, database)
    site.sql("CREATE EXTENSION citext; ALTER TABLE users ALTER customer_number TYPE citext")
    run_in(database, "ALTER TABLE tickets ADD org_id int")
    assert findings(site, "check") >= {
        ("exact_key", "desk", "calls", None),
        ("undecided_rows", "desk", "tickets", None),
        ("undecided_rows", "desk", "replies", None),
    }
    reword(site, 'key = "customer_number"', 'key = "customer_no"')
    assert ("vanished_column", "main", "users", "customer_no") in findings(site, "check")


def test_check_and_the_export_refuse_what_means_something_else_in_another_database(
    make_site, database, tmp_path
):
    site = make_shop(make_site, database, attachment_dir=tmp_path)
    run_in(
        database,
        """CREATE TABLE people (id bigint PRIMARY KEY, external_id int);
        INSERT INTO people VALUES (1, 2), (2, 1);
        ALTER TABLE tickets ADD FOREIGN KEY (user_id) REFERENCES people""",
    )
    reword(site, 'table = "replies"', 'table = "replies"\nattachments = "body"')
    local_key = ("local_key", "desk", "tickets", "user_id")
    assert findings(site, "check") >= {local_key, ("shared_folder", "desk", "replies", None)}
    assert site.build()["reason"]["code"] == "local_key"
    through = "user_id IN (SELECT id FROM people WHERE people.external_id = :subject)"
    reword(site, '"user_id = :subject"\n\n[section.replies]', f'"{through}"\n[section.replies]')
    assert local_key not in findings(site, "check")
    assert site.build()["reason"]["code"] == "shared_folder"
    mask = """mask.body = { as = "'desk/' || body", reason = "Its folder." }"""
    reword(site, 'attachments = "body"', f'attachments = "body"\n{mask}')
    assert "shared_folder" not in {kind for kind, *_ in findings(site, "check")}


def test_preview_counts_every_source_and_names_one_that_is_down(make_site, database, handler):
    site = make_shop(make_site, database, handler)
    handler.usual = whole(PAYMENT + b'{"id": 2, "fee": 1}')
    result = json.loads(site.run("preview", "user", "1", "--json").stdout)
    assert [(s["name"], s["source"], s["rows"]) for s in result["sections"][2:]] == [
        ("orders", "main", 5),
        *((name, "desk", 1) for name in ("tickets", "replies", "calls")),
        ("payments", "fetch:payments", 2),
    ]
    down = site.run("preview", "user", "1", source_url_desk=NOWHERE)
    assert down.returncode == 1 and "Source desk" in down.stderr
    assert "orders" in down.stdout and "payments.fee" in down.stdout


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ('"customer_number = :', '"customer_number <> :',
         ("others_rows", "calls", "customer_number")),
        ('{ via = "ticket_id", to = "tickets.id" }', '"id <> :subject"',
         ("others_rows", "replies", "ticket_id")),
        ('key = "customer_number"\n', "", ("empty_section", "calls", None)),
    ],
)  # fmt: skip
def test_audit_finds_a_slip_in_another_database(make_site, database, old, new, found):
    site = make_shop(make_site, database)
    reword(site, old, new)
    # Such a condition also leaves the subject's own rows behind.
    kinds = [found[0], *["unreached_rows"] * (found[0] == "others_rows")]
    assert {f for f in findings(site, "audit", "user") if f[1] == "desk"} == {
        (kind, "desk", *found[1:]) for kind in kinds
    }


def test_audit_knows_people_in_another_database_by_their_address(make_site, database):
    site = make_shop(make_site, database)
    assert findings(site, "audit") == set()
    site.sql("UPDATE users SET name = 'user' || id || '@example.com'")
    run_in(database, "UPDATE calls SET summary = 'Asked about user2@example.com' WHERE id = 1")
    assert findings(site, "audit", "user") == {
        ("other_person", "desk", "calls", "summary"),
        ("missed_rows", "desk", "calls", "summary"),
    }


def test_the_printed_grants_suffice_and_doctor_names_what_is_missing(make_site, database, handler):
    site = make_shop(make_site, database, handler)
    reword(
        site,
        ', "customer_number"]\nrows.user = "id',
        ']\nomit.customer_number = "-"\nrows.user = "id',
    )
    assert "`provibr grants --source desk`" in site.run("grants").stdout
    role = grant_roles(site)["source"]
    printed = site.run("grants", "--source", "desk", "--source-role", role).stdout
    run_in(database, printed)
    assert "access_token" not in printed and "users" not in printed
    site.settings["source_url"] = url_of(site, role)
    site.settings["source_url_desk"] = database.replace("postgres@", f"{role}@")
    assert site.export().envelope["complete"]

    def doctor(**settings):
        return " ".join(site.run("doctor", "--role", "worker", **settings).stdout.split())

    assert "decides every table and column of source desk" in doctor()
    run_in(database, f"REVOKE SELECT (summary) ON calls FROM {role}")
    reword(site, handler.url, "http://app.invalid/payments")
    said = doctor()
    assert re.search("PROVIBR_SOURCE_URL_DESK[^.]*calls.summary", said) and "over http" in said
    said = doctor(fetch_secret=None, source_url_desk=None)
    assert "PROVIBR_FETCH_SECRET is not set" in said and "_URL_DESK is not set" in said
    assert "no source other" in site.run("grants", "--source", "other").stderr


@pytest.mark.parametrize("sample", [False, True])
def test_decide_asks_about_another_database_and_recommends_none_of_it(make_site, database, sample):
    site = make_shop(make_site, database)
    desk = {"source_urls": {"desk": database}}
    with deciding(site.database_url, MAIN_CATALOG, sample=sample, **desk) as session:
        tickets = session.about("tickets")
        assert (tickets["id"], tickets["recommended"]) == ("table:desk/tickets", "exclude")
        site.catalog.write_text(session.finish(including_paths))

    archive = site.export()
    found = [archive.rows(f"desk_{name}")[0]["id"] for name in ("tickets", "replies", "calls")]
    assert found == [1] * 3
    assert b"STRANGER" not in archive.everything() and b"SECRET" not in archive.everything()
    assert archive.envelope["complete"]

    run_in(database, "ALTER TABLE calls ADD minutes int")
    (question,) = json.loads(site.run("decide", "--json").stdout)
    assert question["id"] == "column:desk_calls.minutes"


def test_decide_doubts_an_id_that_may_be_the_other_databases_own(make_site, database):
    site = make_shop(make_site, database)
    run_in(database, "CREATE TABLE users (id int PRIMARY KEY, name text)")
    site.catalog.write_text(MAIN_CATALOG)
    assert "may refer to this database's own users" in site.run("decide", "--json").stdout
