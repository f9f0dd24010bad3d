"""Conditions that are valid SQL and still match other people's rows."""

import pytest
from psycopg.conninfo import make_conninfo

from tests.support import shop
from tests.support.drafting import Host

# The subquery's own table has a user_id too, so the bare name is not the note's.
BROKEN_JOIN = "EXISTS (SELECT FROM orders o WHERE o.user_id = user_id AND o.user_id = :subject)"
SOUND_JOIN = BROKEN_JOIN.replace("= user_id", "= notes.user_id")


def with_notes(condition):
    return shop.CATALOG.replace('"user_id = :subject AND gate()"', f"'''{condition} '''")


@pytest.fixture
def host(host):
    host.execute(shop.SCHEMA + 'ALTER TABLE probes ADD "end" int')
    return host


def reach(host, condition):
    """The other errors' kinds, and the SQL that each `same_rows` quotes."""
    errors = host.check(with_notes(condition)).errors
    quoted = [
        error.message.split(": ", 1)[1].split(" gives every subject")[0]
        for error in errors
        if error.kind == "same_rows"
    ]
    return [error.kind for error in errors if error.kind != "same_rows"], quoted


def test_a_subquery_that_ignores_the_row_is_an_error(host):
    for condition in (
        BROKEN_JOIN,
        f"user_id = :subject OR {BROKEN_JOIN}",
        f"body <> '' AND (({BROKEN_JOIN}))",
        "(SELECT count(*) > 0 FROM orders WHERE user_id = :subject)",
        "EXISTS (SELECT FROM orders o, users u WHERE o.user_id = :subject AND u.id = notes.user_id"
        " GROUP BY o.id, u.id HAVING o.id > 0 AND u.id > 0)",
    ):
        assert reach(host, condition) == (["broken_join"], []), condition


def test_a_branch_that_is_the_same_for_everyone_is_quoted(host):
    for condition, branch in (
        ("user_id = :subject OR body = 'public'", "body = 'public'"),
        ("user_id = :subject AND id < 5 or id > 9", "id > 9"),
        ("id > 0 AND (user_id IS NULL /* :subject */ OR user_id = :subject)", "user_id IS NULL"),
        (":subject = 1", ":subject = 1"),
    ):
        assert reach(host, condition) == ([], [branch]), condition


def test_sound_conditions_give_no_finding(host):
    for condition in (
        SOUND_JOIN,
        "user_id = :subject AND gate()",
        "user_id = :subject AND (id < 5 OR id > 9)",
        f"user_id = :subject AND {BROKEN_JOIN}",
        "user_id = :subject OR id = :subject -- or anything",
        "user_id = :subject AND body <> 'this or that'",
        "user_id IN (SELECT o.user_id + 0 FROM orders o GROUP BY 1"
        " HAVING o.user_id + 0 = :subject)",
        "user_id BETWEEN :subject AND :subject",
        "CASE WHEN id < 5 OR id > 9 THEN user_id END = :subject",
        "ARRAY[user_id = :subject, id < 5 OR id > 9] = '{t,t}'",
        "(SELECT u.id = notes.user_id FROM users u WHERE u.id = :subject OR u.id < 0)",
        "user_id IN (SELECT p.end FROM probes p WHERE p.id = :subject OR p.end = :subject)",
    ):
        assert reach(host, condition) == ([], []), condition


def test_a_role_with_no_grants_finds_a_broken_join(host):
    host.execute("CREATE ROLE reviewer LOGIN")
    reviewer = Host(make_conninfo(host.url, user="reviewer"))
    assert reach(reviewer, BROKEN_JOIN) == (["broken_join"], [])
    assert reach(reviewer, SOUND_JOIN) == ([], [])


def test_a_broken_join_exports_nothing(site):
    site.catalog.write_text(with_notes(BROKEN_JOIN))
    reason = site.build()["reason"]
    assert (reason["section"], "uses no column" in reason["message"]) == ("notes", True)
    site.catalog.write_text(with_notes(SOUND_JOIN))
    assert [row["body"] for row in site.export().rows("notes")] == ["VALUE-note"]
