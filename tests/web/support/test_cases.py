"""Cases, and requests that support makes for someone."""

import html
import re

import pytest

from tests.support.desk import Desk, alert, forms, listed_cases, text
from tests.support.waiting import wait_for


def download(client, export):
    assert client.download(client.status(export)).status_code == 200
    client.wait(export, link="sent")


def expire_link(desk, export):
    desk.site.sql("UPDATE provibr.links SET expires_at = now() WHERE export_id = %s", export["id"])


def test_self_service_opens_and_closes_a_case_unseen(desk):
    client = desk.customer()
    first, second = client.ready("user", "2"), client.ready("user", "2")
    case = desk.case_of(first)
    assert (case["id"], case["channel"]) == (desk.case_of(second)["id"], "self_service")
    assert case["id"] not in desk.attention()
    download(client, second)
    assert desk.case_of(first)["ending"] == "delivered"
    assert "downloaded a complete copy" in text(desk.get(f"/trail/cases/{case['id']}"))
    assert desk.case_of(client.ready("user", "2"))["id"] != case["id"]


def test_a_cut_copy_leaves_the_case_open_until_the_full_one_is_downloaded(desk):
    client = desk.customer(["user:1"])
    download(client, cut := client.ready())
    assert desk.case_of(cut)["standing"] == "incomplete"
    assert desk.case_of(cut)["id"] in desk.attention()
    full = client.ready(full=True)
    assert desk.case_of(cut)["id"] not in desk.attention()
    download(client, full)
    assert desk.case_of(cut)["ending"] == "delivered"

    for export in (cut, full):
        page = desk.get(f"/trail/{export['id']}").text
        again = html.unescape(re.search(r'href="(/trail/request\?.*?)"', page)[1])
        assert "full" in forms(desk.get(again))["/trail/request"]


def test_a_complete_copy_through_a_new_link_on_an_earlier_export_ends_the_case(desk):
    client = desk.customer()
    earlier, later = client.ready("user", "2"), client.ready("user", "2")
    expire_link(desk, earlier)
    expire_link(desk, later)
    assert desk.case_of(later)["id"] in desk.attention()
    desk.send(f"/trail/{earlier['id']}", "/issue")
    assert desk.case_of(later)["id"] not in desk.attention()
    download(client, earlier)
    assert desk.case_of(later)["ending"] == "delivered"


def test_attention_has_what_is_stuck_or_failed_with_the_first_date_and_the_deadline(desk):
    site, unlucky = desk.site, desk.customer(["user:99"])
    failed = desk.request(unlucky.sub, "99", received=desk.days_ago(20), channel="letter")
    site.wait(failed)
    case = desk.case_of(unlucky.wait(unlucky.ask("user", "99")))
    assert (case["received_on"], case["standing"]) == (desk.days_ago(20), "failed")
    with site.gate():
        waiting = desk.customer().ask("user", "2")
        stuck = desk.case_of(waiting)["id"]
        assert stuck not in desk.attention()
        site.sql(
            "WITH e AS (UPDATE provibr.exports SET requested_at = now() - interval '40 days'"
            " WHERE id = %s RETURNING *)"
            " UPDATE provibr.cases c SET received_at = requested_at FROM e WHERE c.id = case_id",
            waiting["id"],
        )
        page = desk.get("/trail/attention")
    assert listed_cases(page)[:2] == [stuck, case["id"]]
    received = f"{desk.days_ago(20).day} {desk.days_ago(20):%b}"
    assert re.search(
        rf"Stuck.* (9|10|11|12) days overdue #\d+ {received}"
        r".*Letter.*Failed.* (8|9|10|11) days left",
        text(page),
    )


@pytest.mark.parametrize(
    ("received", "due", "extended"),
    [("2026-01-31", "2026-02-28", "2026-04-30"), ("2024-01-30", "2024-02-29", "2024-04-30")],
)
def test_a_month_is_the_calendars_in_any_time_zone(desk, received, due, extended):
    with desk.site.connect() as connection:
        connection.execute("SET TimeZone = 'Pacific/Honolulu'")
        opening = "SELECT provibr.open_case('user', '2', 'r', 'a', 'Why', %s, 'letter') AS id"
        case = connection.execute(opening, [received]).fetchone()["id"]
        read = (
            "SELECT received_on::text, due_on::text FROM provibr.case_facts WHERE id = %s",
            [case],
        )
        assert connection.execute(*read).fetchone() == {"received_on": received, "due_on": due}
        extend = "UPDATE provibr.cases SET is_extended = true, extended_at = %s WHERE id = %s"
        for at, then_due in ((f"{due} 23:59Z", extended), (f"{due} 24:00Z", due)):
            connection.execute(extend, [at, case])
            assert connection.execute(*read).fetchone()["due_on"] == then_due
        connection.rollback()


def test_only_cancelling_a_first_request_withdraws_it(desk):
    once, twice = desk.customer(), desk.customer(["user:1"])
    twice.ready()
    with desk.site.gate():
        for client, key, ending in ((once, "2", "withdrawn"), (twice, "1", None)):
            export = client.ask("user", key)
            client.post(f"/api/exports/{export['id']}/cancel")
            assert desk.case_of(export)["ending"] == ending


def test_a_letter_is_recorded_corrected_extended_and_closed_with_who_and_why(desk):
    client, sent = desk.customer(name="Lettie Writer"), desk.days_ago(9)
    case = desk.request(client.sub, received=sent, channel="letter", case_only="on")
    path = f"/trail/cases/{case}"
    assert case in desk.attention() and client.get("/api/exports").json() == []
    assert listed_cases(desk.get("/trail/cases", params={"q": "writer", "open": "on"})) == [case]

    future = desk.send(path, "/correct", received=desk.days_ago(-9), reason="Misread")
    assert (future.status_code, "future" in alert(future)) == (400, True)
    assert future.text.count("Misread") == 1
    assert forms(future)[f"{path}/correct"]["reason"] == "Misread"
    desk.send(path, "/correct", received=desk.days_ago(19), reason="Misread")

    preview = desk.send(path, "/extension", reason="Many systems")
    for _ in range(2):
        extended = desk.send(preview, "/extend", reason="Many systems")
        assert text(extended).count("By agent: “Many systems”") == 1
    assert re.search(r"\b(70|71|72|73) days left", text(extended))

    page = desk.get(path)
    assert desk.send(page, "/close", ending="delivered").status_code == 400
    for _ in range(2):
        closed = desk.send(page, "/close", ending="answered", reason="Sent by post")
        assert re.search("Answered another way [^“]*By agent: “Sent by post”", text(closed))
    assert "already ended" in alert(desk.send(page, "/close", ending="refused"))
    assert case not in desk.attention() and [*forms(closed)] == [f"{path}/assign", f"{path}/note"]


@pytest.mark.parametrize(("ending", "status"), [("refused", 410), ("answered", 200)])
def test_a_request_that_was_not_granted_keeps_no_file(desk, ending, status):
    export = (client := desk.customer()).ready("user", "2")
    desk.send(f"/trail/cases/{desk.case_of(export)['id']}", "/close", ending=ending)
    assert client.download(export).status_code == status
    assert desk.case_of(export)["ending"] == ending


def test_support_picks_a_person_confirms_once_and_gets_nothing_itself(desk):
    client = desk.customer(name="Pia Picked", email="pia@example.com", labels={"user:2": "Pia’s"})
    for query in ("picked", "(PIA@example.com)", client.sub):
        page = desk.get("/trail/request", params={"q": query}).text
        (pick,) = re.findall(r'href="(/trail/request\?.*?)"', page)
    page = desk.get(html.unescape(pick))
    assert re.search("Pia’s user:2 Who gets it Pia Picked c-", text(page))
    assert client.get("/api/exports").json() == []

    blank = desk.send(page, "/request", reason=" ", channel="phone", full="on")
    kept = forms(blank)["/trail/request"]
    assert (blank.status_code, kept["channel"], "full" in kept) == (400, "phone", True)

    started = desk.send(page, "/request", reason="Asked by letter")
    assert "By agent: “Asked by letter”" in started.text
    export = client.wait({"id": started.url.rsplit("/", 1)[1]})
    assert desk.send(page, "/request", reason="Asked by letter").url == started.url
    assert len(client.get("/api/exports").json()) == 1
    assert desk.site.row(export["id"])["counts_today"] is False
    assert desk.post(export["download_url"]).status_code == 404
    assert client.download(export).status_code == 200


def test_a_slip_is_caught_and_the_wrong_person_is_never_mailed(desk):
    client = desk.customer(email="slip@example.com")
    right_pick = f"id=2&amp;requester={client.sub}"
    for requester, key, doubt in (
        ("slip@example.com", "2", "address"),
        (client.sub, "1", "no_right"),
    ):
        page = desk.confirming(requester, key)
        assert f'data-doubt="{doubt}"' in page.text and right_pick in page.text
        assert desk.send(page, "/request").status_code == 409
    assert 'data-doubt="unknown"' in desk.confirming("nobody").text
    assert "Support cannot be the requester" in alert(desk.confirming("agent"))
    assert "use one of" in alert(desk.confirming(client.sub, kind="usr"))
    assert client.get("/api/exports").json() == []

    export = desk.site.wait(desk.request(client.sub, "1", checked="on"))
    skipped = "SELECT detail FROM provibr.events WHERE export_id = %s AND kind ^@ 'notice'"
    assert desk.site.sql(skipped, export["id"]) == [
        {"detail": {"channel": "mail", "why": "no_right"}}
    ]


def test_support_cancels_an_export_while_it_is_built_or_after(desk):
    client = desk.customer()
    with desk.site.gate():
        page = desk.get(f"/trail/{(building := desk.request(client.sub))}")
        assert [desk.send(page, "/cancel").status_code for _ in range(2)] == [200, 200]
    assert "Our support cancelled this export." in client.get("/").text
    ready = client.wait({"id": desk.request(client.sub)})
    desk.send(f"/trail/{ready['id']}", "/cancel")
    assert client.download(ready).status_code == 410
    wait_for(lambda: client.status(ready)["file_deleted_at"])
    assert desk.diagnosis(ready)[0] == "stopped"
    assert desk.case_of(building)["id"] == desk.case_of(ready)["id"] in desk.attention()


def test_an_auditor_is_shown_no_form_that_changes_anything(desk):
    export, auditor = desk.customer().ready("user", "2"), Desk(desk.site, "reader", "auditor")
    for path in (f"/{export['id']}", f"/cases/{desk.case_of(export)['id']}", "/holds"):
        page = auditor.get(f"/trail{path}")
        assert (page.status_code, forms(page), "/trail/request" in page.text) == (200, {}, False)
