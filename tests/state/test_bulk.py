"""Thousands of requests or forgets in one of the host's transactions."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from provibr.db import connect
from provibr.state.migrate import migrate
from tests.support.waiting import held_up_by

READ = """
SELECT sum(pg_stat_get_xact_tuples_returned(oid))::int AS rows FROM pg_class
WHERE relnamespace = 'provibr'::regnamespace
"""
LOCKS = "SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory'"
REQUEST = "provibr.request_export('user', n::text, 'person-' || n)"
FORGET = "provibr.forget('user', n::text)"


def rows_read(host, call, first, last):
    """For each call, of tables and of indexes."""
    before = host.execute(READ).fetchone()["rows"]
    host.execute(f"SELECT {call} FROM generate_series({first}, {last}) n")
    return (host.execute(READ).fetchone()["rows"] - before) / (last - first + 1)


@pytest.mark.long
@pytest.mark.parametrize(
    ("subject", "requester", "form"),
    [
        ("n::text", "'person-' || n", None),
        ("n::text", "'person-' || n", "address"),
        ("n::text", "'operator'", "number"),
        ("'1'", "'person-' || n", "number"),
        ("'1'", "'person'", "number"),
    ],
)
def test_a_call_reads_no_more_for_all_the_calls_before_it(site, subject, requester, form):
    site.sql("SELECT provibr.notice_copy()")
    if form:
        site.sql("SELECT provibr.record_key_form('user', %s)", form)
        site.sql("ANALYZE")
    request = f"provibr.request_export('user', {subject}, {requester})"
    with site.connect() as host:
        early, late = (rows_read(host, request, n + 1, n + 120) for n in (0, 120))
        later = rows_read(host, request, 241, 360)
        # A request counts up to 100 of its requester's unfinished exports.
        assert early <= 250 and later <= late + 10
        asked = host.execute("SELECT count(*) FROM provibr.exports").fetchone()["count"]
        host.commit()
        if subject == "'1'":
            assert rows_read(host, FORGET, 1, 1) <= 100 * asked
        else:
            assert max(rows_read(host, FORGET, n + 1, n + 120) for n in (0, 120, 240)) <= 120
    assert not site.sql("SELECT 1 FROM provibr.exports WHERE forgotten_at IS NULL")


@pytest.mark.parametrize("call", ["provibr.request_export('user', n::text, 'one')", FORGET])
def test_a_subject_takes_no_place_in_the_table_of_locks_and_leaves_no_row(site, call):
    with site.connect() as host:
        host.execute(f"SELECT {call} FROM generate_series(1, 20) n")
        assert host.execute(LOCKS).fetchone()["count"] <= 1
    assert site.sql("SELECT key FROM provibr.subject_locks") == []


@pytest.mark.parametrize("setting", ["", "SET CONSTRAINTS ALL IMMEDIATE"])
def test_a_transaction_holds_up_its_own_subjects_and_no_other(site, setting):
    site.sql("SELECT provibr.record_key_form('user', 'number'), provibr.notice_copy()")
    with ThreadPoolExecutor() as pool, site.connect() as host:
        host.execute(setting)
        (row,) = host.execute(f"SELECT {REQUEST} AS id FROM generate_series(1, 1) n")
        site.queue(id=2)
        forgetting = pool.submit(site.sql, "SELECT provibr.forget('user', '1') AS ids")
        held_up_by(host)
    assert forgetting.result() == [{"ids": [row["id"]]}]


@pytest.fixture(scope="module", params=["C", "C.UTF-8"])
def state(request, new_database):

    url = new_database(f"TEMPLATE template0 LOCALE '{request.param}'")
    with connect(url, "") as connection:
        migrate(connection)
        yield connection
    new_database.drop(url)


@pytest.mark.long
@given(st.text("0179aAiIıİ\u0307σΣςéÉe\u0301\u212ak@.-+_{} ", max_size=8))
@example(" +007_0.500 ")
@example("-0")
@example("{0A1B2C3D-0000-4000-8000-00000000FFFF}")
@example("İΟΣ@E\u0301.example ")
def test_a_key_has_one_loose_key_however_it_is_written(state, key):
    spellings = """
    SELECT DISTINCT provibr.loose_key(provibr.plain_key(form, %s))
    FROM unnest('{exact,number,uuid,caseless,address,padded}'::text[]) form
    """
    assert len(state.execute(spellings, [key]).fetchall()) == 1


def test_the_arguments_may_come_from_a_column_that_ignores_letter_case(site):
    site.sql(
        "CREATE COLLATION any_case"
        " (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
        "CREATE TABLE leavers (email text COLLATE any_case)"
    )
    site.sql("INSERT INTO leavers VALUES ('zoë@example.com')")
    (asked,) = site.sql("SELECT provibr.request_export('user', email, email) AS id FROM leavers")
    forgotten = site.sql("SELECT provibr.forget('user', email, email) AS ids FROM leavers")
    assert forgotten == [{"ids": [asked["id"]]}]
