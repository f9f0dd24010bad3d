"""The register: its lists and CSV, owners and notes, and many cases at once."""

import csv
import io
import re

from tests.support.desk import Desk, alert, forms, listed_cases, text
from tests.support.waiting import wait_for


def saved(desk, name="cases", **query):
    content = desk.get(f"/trail/{name}.csv", params=query).content.decode("utf-8-sig")
    return [*csv.DictReader(io.StringIO(content))]


def counts(page):
    found = re.findall(r'<a class="(\w*)" href[^>]*>[^<]*<strong>(.*?)<', page.text)
    return {name: int(count) for name, count in found}


def test_lists_count_filter_and_save_what_they_show(desk):
    maria = Desk(desk.site, "agent-7", name="Maria Conti")
    ours = {"q": "Listed"}
    late, soon, closed = (
        desk.request(client.sub, received=desk.days_ago(days), channel="letter", case_only="on")
        for days in (40, 26, 3)
        for client in [desk.customer(name="=Listed;@SUM(A1)")]
    )
    maria.send(f"/trail/cases/{closed}", "/close", ending="answered")
    desk.send(f"/trail/cases/{late}", "/assign", owner="agent-7")
    client = desk.customer(name="Anna Listed", email="anna@example.com")
    client.download(export := client.ready("user", "2"))
    client.wait(export, link="sent")

    attention = desk.get("/trail/attention", params=ours)
    assert counts(attention) == {"": 2, "overdue": 1, "soon": 1, "open": 2, "no_export": 2}
    assert re.findall('<tr class="(.*?)"', attention.text) == ["overdue", "soon"]
    assert "then start the export. Maria Conti" in text(attention)
    for query, wanted in (
        ({"status": "overdue"}, [late]),
        ({"status": "answered"}, [closed]),
        ({"owner": "agent-7"}, [late]),
        ({"owner": "-", "open": "on"}, [soon]),
        ({"q": f"#{desk.case(soon)['number']}"}, [soon]),
    ):
        assert listed_cases(desk.get("/trail/cases", params=ours | query)) == wanted
        numbers = [int(row["number"]) for row in saved(desk, **ours | query)]
        assert numbers == [desk.case(case)["number"] for case in wanted]
    assert desk.get("/trail/cases", params={"status": "x'"}).status_code == 400
    assert len(saved(desk, "attention", **ours)) == 2

    delivered, answered, *_ = saved(desk, **ours)
    case = desk.case_of(export)
    assert delivered == {
        **{"number": str(case["number"]), "person": "Anna Listed <anna@example.com>"},
        **{"channel": "self_service", "received": str(case["received_on"])},
        **{"due": str(case["due_on"]), "extended": "no", "ended": str(case["ended_on"])},
        **{"how": "delivered", "by_whom": "requester", "sha256": export["sha256"]},
    }
    assert answered["person"].startswith("'=Listed;'@SUM(A1)")
    assert (answered["how"], answered["by_whom"]) == ("answered", "Maria Conti")


def test_a_note_is_kept_once_and_an_owner_goes_when_either_person_is_forgotten(desk):
    client, leaver = desk.customer(), Desk(desk.site, "leaver", name="Lea Ver")
    path = f"/trail/cases/{(case := desk.request(client.sub, case_only='on'))}"
    for _ in range(2):
        page = leaver.send(path, "/note", reason="Rang her.\r\n<b>No answer</b>")
    assert page.text.count("&lt;b&gt;No answer") == 1 and "By Lea Ver" in page.text
    assert "changed" in alert(desk.send(path, "/assign", owner=client.sub))

    desk.send(path, "/assign", owner="leaver")
    desk.site.sql("SELECT provibr.forget('user', '', 'leaver')")
    assert desk.case(case)["owner"] is None and "Lea Ver" not in desk.get(path).text

    page = desk.send(path, "/assign", owner="agent")
    desk.site.sql("SELECT provibr.forget('user', '', %s)", client.sub)
    assert [desk.send(page, action).status_code for action in ("/note", "/assign")] == [409, 409]
    left = "SELECT c::text || v::text AS all FROM provibr.cases c, provibr.case_events v"
    rows = desk.site.sql(f"{left} WHERE c.id = %s AND v.case_id = c.id", case)
    assert len(rows) == 4 and not re.search("agent|leaver|Rang", str(rows))


def test_all_are_exported_again_or_closed_at_once_but_for_those_that_changed(desk):
    colleague, ours = Desk(desk.site, "colleague"), "?q=Manyfold"
    *clients, unproved = (desk.customer(["user:1"], name="Manyfold") for _ in range(4))
    cases = [desk.case_of(client.ready())["id"] for client in clients]
    letter = desk.request(unproved.sub, "1", case_only="on")

    page = desk.get(f"/trail/attention/export-all{ours}")
    assert listed_cases(page) == cases
    colleague.send(f"/trail/cases/{cases[0]}", "/close", ending="answered")
    for _ in range(2):
        result = desk.send(page, ours)
        assert re.search("done: 2.*page: 1", alert(result))
        assert [case for case in cases if case in result.text] == cases[:1]
        for client in clients[1:]:
            assert client.wait(client.get("/api/exports").json()[0])["full"]
    assert [len(client.get("/api/exports").json()) for client in clients] == [1, 2, 2]

    page = desk.get(f"/trail/cases/close-all{ours}")
    ((action, form),) = forms(page).items()
    del form[f"case-{letter}"]
    refused = desk.post(action, data=form | {"reason": "Why", "ending": "refused"})
    assert refused.status_code == 400 and f"case-{letter}" not in forms(refused)[action]
    for _ in range(2):
        assert "The cases were closed." in text(desk.send(refused, ours, ending="answered"))
    assert [desk.case(case)["ending"] for case in (*cases, letter)] == [*["answered"] * 3, None]


def test_a_writer_who_has_never_signed_in_is_listed_by_the_name_that_support_gives(desk):
    for _ in range(2):
        case = desk.request("never-seen", name=" Ottla  Unseen ", case_only="on", checked="on")
    assert [row["person"] for row in saved(desk, q="unseen")] == ["Ottla Unseen"]
    assert text(desk.get(f"/trail/cases/{case}")).count("Their name") == 1
    desk.site.sql("SELECT provibr.forget('user', '', 'never-seen')")
    assert "Ottla" not in desk.get(f"/trail/cases/{case}").text


def test_a_cases_notes_and_owner_go_when_it_expires(desk):
    owner = Desk(desk.site, "expiring-owner")
    path = f"/trail/cases/{(case := desk.request(desk.customer().sub, case_only='on'))}"
    owner.send(path, "/note", reason="Rang Expiring Edna")
    owner.send(path, "/assign", owner="expiring-owner")
    desk.send(path, "/close", ending="answered")
    kept = "SELECT v.id FROM provibr.case_events v WHERE v::text ~* 'expiring'"
    for days, cases, events in ((89, [case], 2), (91, [], 0)):
        desk.site.sql(
            "UPDATE provibr.cases SET ended_at = now() - %s * interval '1 day' WHERE id = %s",
            *(days, case),
        )
        for query in ({"q": "Edna"}, {"owner": "expiring-owner"}):
            assert listed_cases(desk.get("/trail/cases", params=query)) == cases
        desk.site.sql("SELECT provibr.expire_cases()")
        # The worker's own sweep may have taken the case first.
        wait_for(lambda events=events: len(desk.site.sql(kept)) == events)
    assert desk.get(path).status_code == 404
