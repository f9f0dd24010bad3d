"""However a review ends, it has one true result, and nothing of it is kept."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import reviews
from tests.support.reviews import MARK, NAME, Review, every_table, reviewer
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


def first_note(archive):
    return archive.rows("notes")[0]["note"]


def test_two_reviewers_and_double_clicks_make_one_release_with_every_strike_accepted(desk, review):
    people = [review.reviewer, reviewer(desk, "second")] * 4
    texts = [NAME, NAME, "rude", "on time"]
    acts = [("redact", {"text": text}) for text in texts] + [("release", {})] * 4
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda by, act: review.post(act[0], by, **act[1]), people, acts))
    assert {answer.status_code for answer in answers} <= {303, 409}
    # A release that a strike overtook was refused.
    notes = str(review.released().rows("notes"))
    accepted = {t for t, answer in zip(texts, answers, strict=False) if answer.status_code == 303}
    assert {text for text in texts if text not in notes} == accepted
    events = desk.events(review.id)
    assert (events.count("released"), events.count("prepared")) == (1, 1)
    assert review.post("redact", text="Paid").status_code == 409
    assert "was released" in review.page() and "Paid" not in review.page()


def test_a_release_is_refused_if_a_strike_was_undone_since_its_preview(desk, review):
    review.do("redact", text=NAME)
    seen = re.search(r'name="seen" value="(\w+)"', review.page("preview"))[1]
    strike = re.search(r'<li id="s(\w+)"', review.page())[1]
    review.do("undo", reviewer(desk, "second"), strike=strike)
    answer = review.post("release", seen=seen)
    assert answer.status_code == 409 and "have changed" in answer.text
    assert review.state() == "in_review"


ENDINGS = {
    "requester": lambda r: r.owner.post(f"/exports/{r.id}/cancel"),
    "support": lambda r: r.site.support().post(f"{r.path}/cancel", {"reason": "Stop"}),
    "hold": lambda r: r.site.sql("SELECT provibr.place_hold(%s, 'agent', 'Stolen')", r.sub),
    "forget": lambda r: r.site.sql("SELECT provibr.forget('user', '9', %s)", r.sub),
}


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("ending", ENDINGS)
def test_it_can_be_stopped_before_and_just_after_the_release(desk, review, ending, is_released):
    review.do("redact", text=NAME)
    # While this is held, no attempt gets as far as a file.
    with desk.connect() as gate:
        gate.execute("LOCK provibr.signing_keys IN EXCLUSIVE MODE")
        if is_released:
            review.do("release")
        ENDINGS[ending](review)
        assert review.state() == "cancelled"
    wait_for(lambda: not [name for name in desk.files() if name.startswith(review.id)])
    review.wait_until_nothing_is_held()
    assert not desk.sql("SELECT 1 FROM provibr.links WHERE export_id = %s", review.id)
    assert review.post("release").status_code == 409
    assert review.reviewer.get(f"{review.path}/review").status_code == 409


def test_when_the_term_passes_the_case_says_so_and_a_new_request_starts_afresh(desk, review):
    review.do("redact", text=NAME)
    desk.sql("UPDATE provibr.exports SET held_until = now() WHERE id = %s", review.id)
    # Whether or not a sweep has run.
    assert review.reviewer.get(f"{review.path}/review").status_code == 409
    assert review.post("release").status_code == 409
    case = desk.support().get(f"/trail/cases/{desk.row(review.id)['case_id']}").text
    assert "Not reviewed in time" in case
    assert desk.run("expire").returncode == 0
    assert desk.row(review.id)["reason"]["code"] == "review_expired"
    review.wait_until_nothing_is_held()

    again = review.owner.wait(review.owner.ask(), state="in_review")
    assert desk.row(again["id"])["case_id"] == desk.row(review.id)["case_id"]
    desk.sql("UPDATE provibr.exports SET held_until = now() WHERE id = %s", again["id"])
    assert review.owner.ask()["id"] not in (review.id, again["id"])


def test_a_sweep_leaves_what_is_held_and_a_restore_keeps_the_review(desk, review):
    review.do("redact", text=NAME)
    desk.sql("SELECT provibr.take_over(true)")
    assert desk.run("expire").returncode == 0
    review.reviewer, review.owner = reviewer(desk), desk.sign_in(review.sub)
    assert first_note(review.released()).startswith(MARK)
    # The original may still be reviewing the same files, until their term.
    assert desk.run("expire").returncode == 0
    assert len([name for name in desk.files() if name.startswith(review.id)]) == 3
    desk.sql("UPDATE provibr.exports SET held_until = now() WHERE id = %s", review.id)
    assert desk.run("expire").returncode == 0
    review.wait_until_nothing_is_held()


@pytest.mark.parametrize("suffix", ["zip", "dossier"])
def test_a_held_file_that_has_changed_is_not_released(desk, review, suffix):
    (file,) = desk.exports.glob(f"{review.id}*.{suffix}")
    file.write_bytes(file.read_bytes().replace(b"e", b"a", 1)[:-1] + b"x")
    if suffix == "dossier":
        assert review.reviewer.get(f"{review.path}/review").status_code == 410
    else:
        review.do("release")
        assert desk.wait(review.id)["reason"]["code"] == "held_file"
        review.wait_until_nothing_is_held()


def test_a_worker_killed_during_the_release_is_followed_by_another(make_site):
    site = make_site(reviews.SCHEMA, reviews.CATALOG).start()
    review = Review(site)
    assert site.run("worker", "--drain").returncode == 0
    review.do("redact", text=NAME)
    with site.connect() as gate:
        gate.execute("LOCK provibr.signing_keys IN EXCLUSIVE MODE")
        review.do("release")
        wait_for(lambda: any(name.endswith("-2.zip.part") for name in site.files()))
        site.worker.kill()
        site.worker.wait()
    site.start_worker()
    assert first_note(review.downloaded()).startswith(MARK)
    assert site.run("expire").returncode == 0
    review.wait_until_nothing_is_held()
    assert site.events(review.id).count("prepared") == 1 and "Quenby" not in every_table(site)
