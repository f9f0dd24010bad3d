"""No later act rewrites what the report has counted, or undoes more than it was meant to."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.desk import Desk, alert, forms, text
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def colleague(desk):
    return Desk(desk.site, "colleague")


def letter(desk, client, days=0, **typed):
    typed = {"channel": "letter", "case_only": "on"} | typed
    return desk.request(client.sub, received=desk.days_ago(days), **typed)


def own(desk, client):
    return desk.case_of(client.ready("user", "2"))["id"]


def overdue_in_report(desk):
    tallies = "SELECT coalesce(sum(cases), 0) AS n FROM provibr.case_tallies WHERE is_overdue"
    return desk.site.sql(tallies)[0]["n"]


@pytest.mark.parametrize(
    ("opened", "action", "status"),
    [
        *[(letter, "extend", 409), (letter, "correct", 200), (letter, "undo", 200)],
        *[(letter, "close", 200), (own, "extend", 409), (own, "correct", 409), (own, "close", 409)],
    ],
)
def test_a_missed_deadline_stays_missed(desk, opened, action, status):
    case = opened(desk, client := desk.customer(), *([60] if opened is letter else []))
    desk.age(case, 4 if opened is letter else 64)
    due, counted = desk.case(case)["due_on"], overdue_in_report(desk)
    assert f"/trail/cases/{case}/extension" not in forms(desk.get(f"/trail/cases/{case}"))
    form = {"reason": "Why", "received": desk.days_ago(4), "channel": "email", "ending": "in_error"}
    assert desk.post(f"/trail/cases/{case}/{action}", data=form).status_code == status
    assert desk.post(f"/trail/cases/{case}/extend", data=form).status_code == 409
    desk.site.sql("SELECT provibr.forget('user', '', %s)", client.sub)
    assert (desk.case(case)["due_on"], desk.case(case)["is_overdue"]) == (due, True)
    assert overdue_in_report(desk) == counted


def test_a_slip_in_the_date_can_be_mended_but_buys_no_late_extension(desk):
    path = f"/trail/cases/{(case := letter(desk, desk.customer(), 40))}"
    desk.send(path, "/correct", received=desk.days_ago(4))
    assert not desk.case(case)["is_overdue"]
    desk.post(f"{path}/extend", data={"reason": "Why"})
    desk.send(path, "/correct", received=desk.days_ago(40))
    assert (desk.case(case)["is_extended"], desk.case(case)["is_overdue"]) == (True, True)


@pytest.mark.parametrize("is_letter_first", [False, True])
def test_opened_in_error_takes_back_the_letter_alone(desk, is_letter_first):
    client = desk.customer()
    if is_letter_first:
        letter(desk, client, 40)
    theirs = client.ready("user", "2")
    path = f"/trail/cases/{(case := letter(desk, client, 40))}"
    ours = client.wait({"id": desk.request(client.sub, case=case)})
    assert desk.case(case)["is_overdue"]

    page = desk.get(path)
    for _ in range(2):
        assert text(desk.send(page, "/undo")).count("Entry taken back") == 1
    now = desk.case(case)
    assert (now["ending"], now["channel"], now["is_overdue"]) == (None, "self_service", False)
    assert now["received_at"] == now["asked_at"] and f"{path}/undo" not in forms(desk.get(path))
    assert [client.download(export).status_code for export in (ours, theirs)] == [410, 200]


def test_an_export_that_both_asked_for_outlives_the_entry(desk):
    client = desk.customer()
    with desk.site.gate():
        export = desk.request(client.sub, channel="letter")
        assert client.ask("user", "2")["id"] == export
        desk.send(f"/trail/cases/{desk.case_of(export)['id']}", "/undo")
    assert client.download(client.wait({"id": export})).status_code == 200


def test_of_two_letters_one_is_taken_back_and_then_the_other(desk):
    case = letter(desk, client := desk.customer(), 5)
    letter(desk, client, 9, channel="phone")
    desk.send(f"/trail/cases/{case}", "/undo")
    now = desk.case(case)
    assert (now["ending"], now["channel"], now["received_on"]) == (None, "letter", desk.days_ago(5))
    desk.send(f"/trail/cases/{case}", "/undo")
    assert desk.case(case)["ending"] == "in_error"


def test_an_export_for_a_case_that_has_ended_meanwhile_opens_no_other(desk, colleague):
    case = letter(desk, client := desk.customer())
    form = {"kind": "user", "id": "2", "requester": client.sub, "case": case}
    page = desk.get("/trail/request", params=form)
    colleague.send(f"/trail/cases/{case}", "/close", ending="withdrawn")
    assert "already ended" in alert(desk.send(page, "/request"))
    assert client.get("/api/exports").json() == []


@pytest.mark.parametrize(
    ("action", "typed"),
    [
        ("close", {"ending": "answered"}),
        ("correct", {"channel": "phone"}),
        ("undo", {}),
        ("assign", {}),
    ],
)
def test_of_two_agents_at_once_the_second_is_told_that_nothing_was_done(
    desk, colleague, action, typed
):
    path = f"/trail/cases/{letter(desk, desk.customer())}"
    pages = {desk: desk.get(path), colleague: colleague.get(path)}

    def send(agent, owner):
        return agent.send(pages[agent], f"/{action}", **typed, owner=owner).status_code

    with ThreadPoolExecutor() as pool:
        statuses = [*pool.map(send, pages, ("agent", "colleague"))]
    assert sorted(statuses) == [200, 409]
    assert [*map(send, pages, ("agent", "colleague"))] == statuses
    assert len(re.findall("By (agent|colleague)", text(desk.get(path)))) == 2


def test_a_second_agents_earlier_letter_starts_the_clock_though_it_builds_nothing(desk, colleague):
    page = colleague.confirming((client := desk.customer()).sub)
    export = desk.request(client.sub)
    assert export in colleague.send(page, "/request", received=desk.days_ago(9)).url
    assert desk.case_of(export)["received_on"] == desk.days_ago(9)


def test_a_form_drawn_before_a_new_export_does_not_delete_it(desk):
    page = desk.get(f"/trail/cases/{letter(desk, client := desk.customer())}")
    export = client.ready("user", "2")
    assert "has changed" in alert(desk.send(page, "/close", ending="withdrawn"))
    assert client.download(export).status_code == 200


def test_an_operators_copy_opens_no_case_until_the_person_asks(desk):
    site, client = desk.site, desk.customer()
    command = ("request", "user", "2", f"--requester={client.sub}", "--wait", "--output=copy.zip")
    assert site.run(*command).returncode == 0
    (export,) = client.get("/api/exports").json()
    assert desk.get(f"/trail/{export['id']}").status_code == 200
    site.sql("SELECT provibr.report_damage(%s, 'gone')", export["id"])
    wait_for(lambda: [e["state"] for e in client.get("/api/exports").json()] == ["ready"] * 2)
    assert site.sql("SELECT id FROM provibr.cases WHERE requester = %s", client.sub) == []

    with site.gate():
        site.sql("SELECT provibr.request_for_operator('user', '2', %s, false, 9)", client.sub)
        assert desk.case_of(client.ask("user", "2"))["channel"] == "self_service"
