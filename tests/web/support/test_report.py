"""The report's counts, and what is left of a case after `forget` and expiry."""

import csv
import io
import json

import pytest

from tests.support.desk import Desk, alert, text

# Received, ended, how, and whether it was extended. All are older than the trail.
CASES = [
    ("2025-01-01", "2025-01-01", "delivered", False),
    ("2025-01-10", "2025-02-10", "answered", False),
    ("2025-01-10", "2025-02-11", "refused", False),
    ("2025-01-31", "2025-04-30", "delivered", True),
    ("2025-03-05", "2025-03-06", "withdrawn", False),
    ("2025-03-05", "2025-06-01", "in_error", False),
    ("2025-03-31", None, None, False),
]
JANUARY = {
    **{"month": "2025-01", "received": 4, "delivered": 2, "answered": 1, "refused": 1},
    **{"extended": 1, "overdue": 1, "median_days": 31.5, "longest_days": 89, "by_letter": 4},
}
MARCH = {
    **{"month": "2025-03", "received": 3, "withdrawn": 1, "in_error": 1},
    **{"overdue": 1, "by_letter": 3},
}


@pytest.fixture(scope="module")
def site(make_module_site):
    """With no worker, so that nothing is swept unasked."""
    site = make_module_site()
    site.start_web()
    return site


def figures(row):
    return {name: value for name, value in row.items() if value}


def tables_with(site, word):
    tables = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'provibr'")
    search = "SELECT 1 FROM provibr.{} t WHERE t::text ~* %s"
    return [name for (name,) in map(dict.values, tables) if site.sql(search.format(name), word)]


def test_the_counts_agree_everywhere_and_outlive_the_cases(site):
    for number, (received, ended, ending, is_extended) in enumerate(CASES):
        site.sql(
            "INSERT INTO provibr.cases (kind, subject_id, requester, channel, opened_at,"
            " received_at, ended_at, ending, is_extended)"
            " VALUES ('user', %s, 'olden', 'letter', %s, %s, %s, %s, %s)",
            *(number, f"{received} 23:59Z", f"{received} 23:59Z", ended and f"{ended} 23:59Z"),
            *(ending, is_extended),
        )
    months, auditor = {"from": "2025-01", "to": "2025-03"}, Desk(site, "reader", "auditor")

    def command(*flags):
        return site.run("report", "--from=2025-01", "--to=2025-03", *flags).stdout

    made = json.loads(command("--json"))
    assert [*map(figures, made["months"])] == [JANUARY, {"month": "2025-02"}, MARCH | {"open": 1}]
    assert (made["total"]["received"], made["total"]["overdue"]) == (7, 2)

    site.sql("SELECT provibr.expire_rows()")
    assert tables_with(site, "olden") == []
    saved = auditor.get("/trail/report.csv", params=months).content
    assert saved.decode().split() == command("--csv").split()
    january, _, march = csv.DictReader(io.StringIO(saved.decode("utf-8-sig")))
    assert {name: january[name] for name in JANUARY} == {k: str(v) for k, v in JANUARY.items()}
    assert (march["open"], march["lapsed"], march["overdue"]) == ("0", "1", "1")
    page = auditor.get("/trail/report", params=months)
    assert "2025-01 4 2 1 1 0 0 0 0 1 1 31.5 89" in text(page)
    assert page.text.count("<rect") == 6
    assert "Total 7 2 1 1 1 1 1 0 2 31.5 89" in " ".join(command().split())


def test_a_bad_month_is_refused_and_stays_in_the_form(site):
    page = Desk(site).get("/trail/report", params={"from": "2026-05", "to": "2026-01"})
    assert (page.status_code, "YYYY-MM" in alert(page), '"2026-05"' in page.text) == (
        400,
        True,
        True,
    )
    result = site.run("report", "--from=May")
    assert (result.returncode, "YYYY-MM" in result.stderr) == (2, True)


@pytest.mark.parametrize("is_form_known", [False, True])
def test_forget_leaves_no_name_in_a_case_or_a_hold_and_keeps_the_counts(site, is_form_known):
    desk, kind = Desk(site), f"kind{is_form_known:d}"
    record_form = ("SELECT provibr.record_key_form(%s, 'caseless')", kind)
    if is_form_known:
        site.sql(*record_form)
    site.sign_in("named-sub", [f"{kind}:named"], name="Named Person", email="named@example.com")
    export = site.queue(kind, "named", "named-sub")
    why = {"reason": "Named wrote"}
    case_page = f"/trail/cases/{desk.case_of(str(export))['id']}"
    desk.send(desk.send(case_page, "/extension", **why), "/extend", **why)
    desk.send(case_page, "/note", **why)
    desk.send(desk.confirming("named-too", "NAMED", kind), "/request", case_only="on", **why)
    desk.hold("named-sub", **why)
    assert {"cases", "case_events", "requester_holds"} <= {*tables_with(site, "named")}

    def counts():
        return [*csv.DictReader(io.StringIO(desk.get("/trail/report.csv").text))][-1]

    before = counts()
    site.sql("SELECT provibr.forget(%s, 'named')", kind)
    site.sql(*record_form)
    assert tables_with(site, "named") == site.sql("SELECT 1 FROM provibr.requester_holds") == []
    assert counts() == before | {"open": "0", "withdrawn": str(int(before["withdrawn"]) + 2)}
    assert "account was deleted" in text(
        desk.get(f"/trail/cases/{desk.case_of(str(export))['id']}")
    )


def test_an_open_case_outlives_its_exports_trail(site):
    desk, export = Desk(site), site.queue(requester="patient")
    case = desk.case_of(str(export))["id"]
    site.sql("SELECT provibr.cancel_export(%s, 'support')", export)
    site.sql("UPDATE provibr.exports SET trail_expires_at = now() WHERE id = %s", export)
    site.sql("SELECT provibr.expire_rows()")
    assert case in desk.attention()
