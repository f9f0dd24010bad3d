"""The requests that version 1 stored become cases, and those of version 2 count as they did."""

from pathlib import Path

from provibr.db import connect
from provibr.state.migrate import migrate

# For each requester, their exports: the day asked, the day of the first unanswered request, the
# state, and the days on which it was downloaded and taken as answered.
STORED = {
    "retried": [(1, 1, "failed", None, None), (3, 1, "failed", None, None)],
    "served": [(1, 1, "failed", None, 4), (3, 1, "ready", 4, 4), (9, 9, "failed", None, None)],
    "relinked": [(1, 1, "ready", 6, 6), (3, 1, "failed", None, None), (8, 1, "failed", None, None)],
    "undecided": [(1, 1, "cancelled", None, None), (2, 2, "failed", None, None)],
    None: [(5, 5, "failed", None, None), (6, 5, "cancelled", None, None)],
}
# The requester, the day received, how and when it ended, and the number of exports.
CASES = [
    ("relinked", 1, "delivered", 6, 2),
    ("relinked", 8, None, None, 1),
    ("retried", 1, None, None, 2),
    ("served", 1, "delivered", 4, 2),
    ("served", 9, None, None, 1),
    ("undecided", 1, "withdrawn", 1, 1),
    ("undecided", 2, None, None, 1),
    (None, 5, "withdrawn", 20, 2),
]


def day(number):
    return number and f"2026-11-{number:02} 12:00Z"


def test_each_request_becomes_one_case(database):
    with connect(database, "") as connection:
        connection.execute((Path(__file__).parent / "v1" / "state.sql").read_text())
        connection.execute("ALTER TABLE provibr.exports DROP CONSTRAINT ready_has_file")
        for requester, exports in STORED.items():
            for asked, first, state, delivered, answered in exports:
                connection.execute(
                    "INSERT INTO provibr.exports (kind, subject_id, requester, requested_at,"
                    " first_asked_at, state, reason, ended_at, trail_expires_at, delivered_at,"
                    " answered_at, forgotten_at)"
                    " VALUES ('old', %s, %s, %s, %s, %s, %s, %s, now(), %s, %s, %s)",
                    [
                        *(requester and "1", requester, day(asked), day(first), state),
                        *(None if state == "ready" else "{}", day(asked), day(delivered)),
                        *(day(answered), None if requester else day(20)),
                    ],
                )
    with connect(database, "") as connection:
        migrate(connection)
        cases = connection.execute(
            "SELECT c.requester, extract(day FROM received_at) AS received, ending,"
            " extract(day FROM c.ended_at) AS ended, count(*)"
            " FROM provibr.cases c JOIN provibr.exports e ON e.case_id = c.id"
            " WHERE c.kind = 'old' GROUP BY c.id ORDER BY 1, 2"
        )
        assert [tuple(case.values()) for case in cases] == CASES
        dumped = (
            "SELECT requester FROM provibr.cases WHERE kind = 'user' AND ending IS NULL ORDER BY 1"
        )
        assert [c["requester"] for c in connection.execute(dumped)] == [
            "owner",
            "unlucky",
            "waiting",
        ]


def test_stored_cases_get_numbers_and_count_as_before(database):
    tallies = "SELECT * FROM provibr.case_tallies ORDER BY 1, 2, 3, 4, 5, 6"
    with connect(database, "") as connection:
        connection.execute((Path(__file__).parent / "v2" / "state.sql").read_text())
        # One was extended too late, and one was overdue when it was closed in error.
        connection.execute(
            "INSERT INTO provibr.cases (kind, subject_id, requester, opened_at, received_at,"
            " is_extended, ending, ended_at)"
            " SELECT 'old', ending, 'r', at, at, is_extended, ending, at + interval '70 days'"
            " FROM (VALUES (true, 'answered'), (false, 'in_error')) late (is_extended, ending),"
            " CAST('2026-01-05Z' AS timestamptz) at"
        )
        before = connection.execute(tallies).fetchall()
    with connect(database, "") as connection:
        migrate(connection)
        assert connection.execute(tallies).fetchall() == before
        connection.execute("SELECT provibr.request_export('user', '1', 'newcomer')")
        cases = connection.execute("SELECT * FROM provibr.cases ORDER BY number").fetchall()
    assert [case["number"] for case in cases] == [*range(1, len(cases) + 1)]
    assert [case["requester"] for case in cases if case["asked_at"] is None] == ["letter"]
    assert [case["requester"] for case in cases if case["delivered_sha256"]] == ["held"]
    assert [case["kind"] for case in cases[:2]] == ["old", "old"]
