import base64
import csv
import html
import io
import re

import pytest

from tests.support import shop
from tests.support.waiting import wait_for


def listed(response):
    assert response.status_code == 200, response.text
    return re.findall(r'href="/trail/([0-9a-f-]{36})"', response.text)


def diagnosis(support, export):
    page = support.get(f"/trail/{export['id']}").text
    reply = html.unescape(re.search(r'id="reply"[^>]*>(.*?)</textarea>', page, re.DOTALL)[1])
    assert len(reply) > 20
    return re.search(r'data-diagnosis="(\w+)"', page)[1]


@pytest.fixture(scope="module")
def history(make_module_site):
    """A delivered export of user 1, a waiting one of user 2 from March, and a failed one."""
    site = make_module_site().start()
    owner = site.sign_in("=owner", email="Owner@Example.com")
    delivered = owner.ready()
    owner.post(delivered["download_url"])
    owner.wait(delivered, link="sent")
    waiting = site.sign_in("other", ["user:2"]).ready("user", "2")
    site.sql(
        "UPDATE provibr.exports SET requested_at = '2026-03-31 23:59Z' WHERE id = %s", waiting["id"]
    )
    failed = site.build("user", "99", "third")
    site.sign_in("=owner", email="moved@example.com")
    return site.support(), delivered, waiting, {"id": str(failed["id"])}


def test_with_no_search_the_newest_come_first_and_the_reach_is_stated(history):
    support, delivered, waiting, failed = history
    assert listed(support.get("/trail")) == [failed["id"], delivered["id"], waiting["id"]]
    nothing = support.get("/trail", params={"q": "%' OR true --"})
    assert (listed(nothing), "The trail reaches back to" in nothing.text) == ([], True)


def test_an_export_is_found_however_it_was_pasted(history):
    support, export, *_ = history
    checksum, id_ = export["sha256"], export["id"]
    digest = base64.b64encode(bytes.fromhex(checksum)).decode()
    for pasted in (
        *("user:1", "User 1", "1", "=owner", id_.upper(), f"export-{id_} (1).zip"),
        *("owner@example.com", "The Owner <OWNER@example.com>", "mailto:moved@example.com"),
        *(
            f" {checksum.upper()}\n",
            f"sha256:{checksum}",
            f"{checksum}  data.zip",
            checksum[:12] + "…",
        ),
        *(f"SHA256 (data.zip) = {checksum}", f"sha-256=:{digest}:", digest, f"\u200b{checksum}"),
        *(" ".join(re.findall("..", checksum)), ":".join(re.findall("..", checksum))),
        f"{checksum[:30]}\n{checksum[30:]}",
    ):
        assert listed(support.get("/trail", params={"q": pasted})) == [id_], pasted


def test_a_pasted_link_finds_its_export_and_its_token_is_dropped(history):
    support, export, *_ = history
    response = support.get("/trail", params={"q": export["download_url"]})
    assert listed(response) == [export["id"]]
    assert export["download_url"].rsplit("/", 1)[1] not in response.text + response.url


def test_dates_and_outcomes_narrow_the_search(history):
    support, delivered, waiting, failed = history
    for search, expected in (
        ({"from": "2026-03-01", "to": "2026-03-31"}, [waiting]),
        ({"to": "2026-03-30"}, []),
        ({"outcome": "delivered"}, [delivered]),
        ({"outcome": "waiting"}, [waiting]),
        ({"outcome": "failed"}, [failed]),
        ({"outcome": "failed", "q": "user:1"}, []),
    ):
        assert listed(support.get("/trail", params=search)) == [e["id"] for e in expected], search


@pytest.mark.parametrize(
    ("search", "words"),
    [
        ({"from": "01/02/2026"}, "YYYY-MM-DD"),
        ({"from": "2026-02-01", "to": "2026-01-01"}, "earlier one first"),
        ({"q": "x" * 501}, "too long"),
        ({"outcome": "x"}, "use one of"),
        ({"before": "x"}, "could not read"),
    ],
)
def test_a_bad_search_names_its_cause(history, search, words):
    response = history[0].get("/trail", params=search)
    assert (response.status_code, words in response.json()["detail"]) == (400, True)


def test_the_csv_has_the_result_and_runs_no_formula(history):
    support, export, *_ = history
    content = support.get("/trail.csv", params={"q": "user:1"}).content
    assert content.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["requester"], row["sha256"]) == ("'=owner", export["sha256"])


def test_paging_shows_each_export_once_and_a_csv_is_never_cut(site):
    fill = (
        "INSERT INTO provibr.exports (kind, subject_id, requester, requested_at)"
        " SELECT 'user', n, 'someone', now() FROM generate_series(%s::int, %s::int) n"
    )
    site.sql(fill, 1, 120)
    site.start_web()
    support, path, seen = site.support(), "/trail?q=someone", []
    while path:
        response = support.get(path)
        seen += listed(response)
        older = re.search(r'rel="next" href="(.*?)"', response.text)
        path = older and html.unescape(older[1])
    assert len(seen) == len(set(seen)) == 120
    site.sql(fill, 121, 10_001)
    assert "shorter range" in support.get("/trail.csv").json()["detail"]


def test_the_page_shows_the_export_as_it_was_and_no_content(make_site):
    site = make_site(row_cap=3).start()
    client = site.sign_in()
    export = client.ready()
    client.post(export["download_url"])
    client.wait(export, link="sent")
    client.post(export["download_url"])
    client.post(f"/api/exports/{export['id']}/delete")
    wait_for(lambda: client.status(export)["file_deleted_at"])
    site.catalog.write_text(shop.CATALOG.replace("One row per probe", "Changed"))
    site.build()

    page = site.support().get(f"/trail/{export['id']}").text
    steps = ("Prepared", "Download started", "All bytes sent", "Download refused", "File deleted")
    assert [step for step in re.findall("<strong>(.*?)</strong>", page) if step in steps] == list(
        steps
    )
    for words in ("already used", "3 of 5", "One row per probe"):
        assert words in page
    assert "VALUE" not in page


def test_each_trouble_with_a_link_has_its_diagnosis(site):
    site.start_web()
    support, client = site.support(), site.sign_in()
    export = client.ask()
    assert diagnosis(support, export) == "no_worker"
    site.start_worker()
    link = client.wait(export)["download_url"]
    assert diagnosis(support, export) == "live"
    wait_for(lambda: "notice_skipped" in site.events(export["id"]))
    site.sign_in("stranger").get(link)
    assert diagnosis(support, export) == "someone_else"
    site.sign_in(subjects=[])
    assert diagnosis(support, export) == "no_right"
    site.sign_in()
    site.sql("UPDATE provibr.links SET expires_at = now()")
    assert diagnosis(support, export) == "expired"
    support.post(f"/trail/{export['id']}/issue", data={"reason": "Late"})
    support.post(f"/trail/{export['id']}/revoke", data={"reason": "Wrong ticket"})
    assert diagnosis(support, export) == "revoked"
    client.post(f"/api/exports/{export['id']}/delete")
    assert diagnosis(support, export) == "file_deleted"
    assert diagnosis(support, site.build(requester="unseen")) == "never_signed_in"
    assert diagnosis(support, site.build("user", "99")) == "failed"


def test_attention_lists_what_has_no_complete_answer_with_the_days_left(make_site):
    site = make_site(row_cap=4).start()
    support = site.support()
    cut_client = site.sign_in("cut")
    cut = cut_client.ready()
    cut_client.post(cut["download_url"])
    uncollected = site.build("user", "2", "late")
    site.build("user", "2", "still-in-time")
    site.sql("UPDATE provibr.links SET expires_at = now() WHERE export_id = %s", uncollected["id"])
    site.build("user", "99", "unlucky")
    site.sql(
        "UPDATE provibr.exports SET first_asked_at = now() - interval '40 days'"
        " WHERE state = 'failed'"
    )
    failed_again = site.build("user", "99", "unlucky")

    page = support.get("/trail/attention")
    assert listed(page) == [str(failed_again["id"]), cut["id"], str(uncollected["id"])]
    assert re.search(r"\b(9|10|11|12) days overdue", page.text)
    assert re.search(r"\b(27|28|29|30|31) days left", page.text)

    full = cut_client.ready(full=True)
    cut_client.post(full["download_url"])
    cut_client.wait(full, link="sent")
    assert listed(support.get("/trail/attention")) == [
        str(failed_again["id"]),
        str(uncollected["id"]),
    ]


def test_support_asks_on_someones_behalf_and_gets_nothing_itself(make_site):
    site = make_site(daily_limit=1).start()
    support, client = site.support(), site.sign_in()
    client.ready()
    form = {"kind": "user", "id": " 1 ", "requester": "owner", "reason": "Asked by letter"}
    no_reason = support.post("/trail/request", data=form | {"reason": ""})
    assert (no_reason.status_code, 'value="owner"' in no_reason.text) == (400, True)
    assert support.post("/trail/request", data=form | {"requester": "agent"}).status_code == 403

    page = support.post("/trail/request", data=form)
    assert "By agent: “Asked by letter”" in page.text
    export = client.wait({"id": page.url.rsplit("/", 1)[1]})
    assert support.post(export["download_url"]).status_code == 404
    assert client.post(export["download_url"]).status_code == 200
