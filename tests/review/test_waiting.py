"""An export in review: what each person gets of it."""

import json
import re

import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError
from tests.support import reviews
from tests.support.reviews import MARK, NAME, Review, reviewer
from tests.support.waiting import wait_for


def test_an_export_with_no_marked_value_goes_straight_through(desk):
    archive = desk.export("user", "2")
    assert len(archive.rows("notes")) == 2 and archive.envelope["redactions"] == []


def test_review_must_name_an_exported_column():
    with pytest.raises(CatalogError, match=r"review names notes, which is not in columns.*note"):
        parse_catalog(reviews.CATALOG.replace('["note"]', '["notes"]'))


def test_the_requester_waits_with_no_link_mail_or_receipt_and_staff_are_told(desk):
    review = Review(desk, email="ada@example.com")
    owner, status = review.owner, review.owner.status(review.export)
    assert status["state"] == "in_review"
    assert [status[key] for key in ("download_url", "link", "sha256", "ended_at")] == [None] * 4
    assert owner.ask()["id"] == review.id
    assert owner.get(f"/exports/{review.id}/receipt.json").status_code == 404
    assert owner.post(f"/exports/{review.id}/new-link").status_code == 409
    (case,) = desk.sql("SELECT * FROM provibr.cases WHERE requester = %s", review.sub)
    card = owner.get("/").text
    assert "A person is checking" in card and f"answer by {case['due_at']:%-d %b %Y}" in card

    support = desk.support()
    assert str(case["id"]) in support.get("/trail/attention").text
    assert review.id in support.get("/trail?outcome=in_review").text
    page = support.get(review.path).text
    assert "waits for a reviewer" in page and "Quenby" not in page
    assert support.post(f"{review.path}/issue", {"reason": "Now"}).status_code == 409
    assert re.search(r"exports_in_review [1-9]", desk.metrics().text)

    def told():
        events = [json.loads(body) for body, _ in desk.webhooks.received]
        return [event["type"] for event in events if event["data"]["id"] == review.id]

    wait_for(told)
    assert "notice_skipped" not in desk.events(review.id)
    # The link's time and the file's start at the release.
    desk.sql(
        "UPDATE provibr.exports SET held_at = held_at - interval '3d' WHERE id = %s", review.id
    )
    review.released()
    (term,) = desk.sql(
        "SELECT l.expires_at - e.ended_at AS link, e.ended_at >= e.released_at AS is_after"
        " FROM provibr.links l JOIN provibr.exports e ON e.id = l.export_id WHERE e.id = %s",
        review.id,
    )
    assert (term["link"].total_seconds(), term["is_after"]) == (24 * 3600, True)
    wait_for(lambda: told() == ["export.in_review", "export.ready"])


def test_the_command_line_does_not_get_round_it(desk):
    output = desk.folder / "copy.zip"
    result = desk.run("request", "user", "1", "--requester", "op", "--wait", "--output", output)
    assert result.returncode == 1 and "until a reviewer releases it" in result.stderr
    assert not output.exists() and ".zip" not in result.stdout


def test_a_reviewer_sees_the_marked_values_once_each_and_nothing_else(desk, review):
    page = review.page()
    assert page.count("Paid on time.") == 1 and "2 places" in page and "1 Jun 2026" in page
    assert "unmarked topic" not in page
    assert re.findall("<mark>(.*?)</mark>", page) == ["zq@example.org", "020 7946 0958"]
    assert review.id in review.reviewer.get("/trail/reviews").text
    for path in ("/trail", review.path):
        assert review.reviewer.get(path).status_code == 403
    for path in ("", "/download", "/receipt.json"):
        assert review.reviewer.get(f"/exports/{review.id}{path}").status_code == 404


def test_each_viewing_is_in_the_trail(desk, review):
    for path in ("review?changes", "review?changes", "review", "preview", "review"):
        review.page(path)
    viewed = (
        "SELECT actor, detail FROM provibr.events WHERE export_id = %s AND kind = %s ORDER BY id"
    )
    assert [
        (e["actor"], e["detail"]["what"]) for e in desk.sql(viewed, review.id, "review_viewed")
    ] == [("reviewer", what) for what in ("changes", "values", "preview", "values")]
    assert desk.support().get(review.path).text.count("Seen by a reviewer") == 4


def test_who_may_review(desk, review):
    people = {
        "support": (desk.support(), 403),
        "both": (reviewer(desk, "both", role=["support", "reviewer"]), 200),
        "requester": (reviewer(desk, review.sub), 403),
        "subject": (reviewer(desk, "the subject", ["user:1"]), 403),
    }
    for who, (client, status) in people.items():
        answer = client.get(f"{review.path}/review")
        assert (who, answer.status_code, "Quenby" in answer.text) == (who, status, status == 200)
        if status != 200:
            assert review.post("release", client).status_code == 403
    assert people["both"][0].get("/trail").status_code == 200
    # The newest hand-off governs.
    desk.sign_in("both", [], role="support")
    assert people["both"][0].get(f"{review.path}/review").status_code == 403
    assert review.state() == "in_review"


def test_a_search_ignores_accents_and_is_in_no_address(review):
    answer = review.reviewer.post(f"{review.path}/review", {"q": "zoe quenby"})
    assert answer.text.count("<article") == 1 and "rude" in answer.text
    assert "quenby" not in answer.url.lower()
    answer = review.reviewer.post(f"{review.path}/review", {"only": "highlighted"})
    assert answer.text.count("<article") == 1 and "zq@example.org" in answer.text


def test_bad_input_is_refused_and_kept(review):
    item = review.item("Paid")
    for form, status, says in (
        ({"text": ""}, 400, "Select or type"),
        ({"text": "a."}, 400, "at least three"),
        ({"text": "x" * 2001}, 400, "2,000"),
        ({"text": f"a {MARK}"}, 400, "Select or type"),
        ({"text": NAME, "reason": ""}, 400, "Give a reason"),
        ({"text": NAME, "item": item}, 400, "not in this value"),
        ({"text": NAME, "item": "0"}, 404, "nothing here"),
    ):
        answer = review.post("redact", **form)
        assert answer.status_code == status and says in answer.json()["detail"]
    assert review.post("release", reason="").status_code == 400
    form = {"act": "strike", "text": "<b>", "reason": "", "words": "Mine"}
    page = review.reviewer.post(f"{review.path}/redact", form, headers={"Accept": "text/html"}).text
    assert 'value="&lt;b&gt;"' in page and 'value="Mine"' in page and "Nothing is struck" in page


def test_a_strike_that_finds_no_marked_value_says_so(review):
    review.do("redact", text=NAME)
    # The name is in a value that this page does not show.
    assert "in no marked value" not in review.page("review?from=1")
    review.do("redact", text="Zoë Quimby")
    for name in ("review", "preview"):
        assert len(re.findall(r"Quimby(?:(?!Quenby).)*in no marked", review.page(name), re.S)) == 1


def test_each_kind_of_strike_can_be_undone(review):
    review.do("redact", text=NAME)
    review.do("redact", text="time", item=review.item("Paid"))
    review.do("withhold", item=review.item("zq@"))
    assert review.page("preview").count(MARK) == 3
    for strike in re.findall(r'<li id="s(\w+)"', review.page()):
        review.do("undo", strike=strike)
        review.do("undo", strike=strike)
    archive = review.released()
    assert archive.envelope["redactions"] == [] and NAME in archive.rows("notes")[0]["note"]
