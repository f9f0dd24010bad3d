import io
import re
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from tests.soak import source
from tests.soak.audit import judge_endings, judge_people, judge_store
from tests.soak.browser import Experience
from tests.soak.cron import judge_drain, judge_sweep
from tests.soak.deliveries import Delivery, holds_struck_text, judge_rows
from tests.soak.excuses import Excuses

ROOT = Path(__file__).parents[2]


@pytest.mark.long
@pytest.mark.timeout(500)
def test_a_short_soak_with_every_kind_of_fault_finds_no_breach(require):
    require("pgbouncer")
    arguments = "--seed 7 --exports 150 --visitors 70 --faults 34 --racers 1000 --seconds 450"
    command = [sys.executable, "-m", "tests.soak", *arguments.split()]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    for wanted in (
        r"Requests: 150 ",
        r"Requesters: .*guest",
        r"Faults that began: 34 .*during another",
        r"Files stored: .*directory .*postgres .*s3",
        r"Attempts repeated: .*worker_lost",
        r"Reviews: .*ready",
        r"Events lost in failovers: .*download_started.*requested",
        r"With cron alone, files deleted: [1-9]",
        r"With cron alone, exports built: [1-9]",
        r"Racers on one link: 1000 \(got the transfer 1, refused 999\)",
    ):
        assert re.search(wanted, run.stdout), run.stdout


@pytest.mark.parametrize(
    ("spoil", "finding"),
    [
        (lambda sections: None, None),
        (lambda sections: sections["notes"][0].update(account_id=2), "subject's rows alone"),
        (lambda sections: sections["replies"][0].update(version=4), "mixes instants"),
        (lambda sections: sections["entries"].pop(), "wrong number of rows"),
        (lambda sections: sections["payments"].pop(), "rows of payments"),
        (lambda sections: sections.pop("payments"), "other sections"),
        (lambda sections: sections["clients"][0].update(written_at="2027-01-01T00:00Z"), "newer"),
    ],
)
def test_the_audit_finds_what_is_wrong_with_a_file(spoil, finding):
    row = {"account_id": 1, "version": 3, "written_at": "2026-01-01T00:00Z"}
    counts = {"payments": source.PAYMENTS}
    for names in source.DATABASES.values():
        counts |= zip(names, source.rows_at(3), strict=True)
    sections = {name: [dict(row) for _ in range(count)] for name, count in counts.items()}
    spoil(sections)
    origins = [{"name": name, "as_of": "2026-01-02T00:00Z"} for name in source.DATABASES]
    delivery = Delivery("", "account", "1", b"", b"", b"", tuple(source.SOURCES))
    receipt = {"open_checks": [], "sources": origins, "redactions": []}
    assert_finds(judge_rows(sections, receipt, delivery), finding)


def assert_finds(sentences, finding):
    assert [finding in sentence for sentence in sentences] == ([True] if finding else [])


@pytest.mark.parametrize(
    ("check", "facts", "finding"),
    [
        (None, {}, None),
        (None, {"sources": None}, "catalog that was cut off"),
        ("undecided_table", {"may_be_behind": True}, "no fault explains"),
        ("replica_behind", {}, "no fault explains"),
        ("replica_behind", {"may_be_behind": True}, None),
    ],
)
def test_the_audit_finds_a_file_that_is_short_for_no_good_reason(check, facts, finding):
    delivery = replace(Delivery("", "guest", "a@example.com", b"", b"", b"", ("main",)), **facts)
    receipt = {"open_checks": [{"kind": check}] if check else [], "sources": []}
    letters = [{"email": "a@example.com"}] * source.LETTERS
    assert_finds(judge_rows({"letters": letters}, receipt, delivery), finding)


def test_the_audit_finds_struck_text_in_any_member():
    def zipped(name, content):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
        return file.getvalue()

    name = source.COLLEAGUE
    assert holds_struck_text(zipped("a.html", name.upper())) and holds_struck_text(zipped(name, ""))
    assert holds_struck_text(zipped("a.xlsx", zipped("sheet.xml", name * 9)))
    assert not holds_struck_text(zipped("a.xlsx", zipped("sheet.xml", "Nobody")))


ID, OTHER = (f"{digit * 8}-0000-4000-8000-000000000000" for digit in "12")
FILE = f"{ID}-1.zip"


def of_person(**facts):
    usual = {"asked": [ID], "received": {OTHER: "at once"}}
    exports = facts.pop("exports", {ID: {"state": "ready", "is_delivered": False}})
    person = Experience("Ann", "account", "1", facts.pop("email", None), **usual | facts)
    return lambda excuses: judge_people([person], exports, {}, excuses)


def of_ending(code):
    export = {"id": ID, "state": "failed" if code else "queued", "reason": code and {"code": code}}
    return lambda excuses: judge_endings([export], excuses)


def of_store(location, *, is_kept):
    kept = [{"id": ID, "file_name": FILE, "damaged_at": None}] * is_kept
    return lambda excuses: judge_store(location, kept, set() if is_kept else {FILE}, excuses)


def excusing(export_id, *names):
    """Each name is a set of `Excuses`, or the kind of an event that was lost."""
    sets = {name: {export_id} for name in names if hasattr(Excuses(), name)}
    lost = {*names} - sets.keys()
    return Excuses(lost={export_id: lost} if lost else {}, **sets)


EVERY_EXCUSE = {"inherited", "unannounced", "aged", "harmed"}
EVERY_EXCUSE |= {"requested", "prepared", "download_started", "deletion_asked"}


@pytest.mark.parametrize(
    ("judge", "finding", "excuses"),
    [
        (of_person(links=Counter(link=2)), "worked twice", []),
        (of_person(exports={}), "is lost", ["requested"]),
        (of_person(email="ann@example.com"), "not told by mail", ["unannounced"]),
        (of_person(abandoned={ID}), "had to ask again", ["inherited", "aged"]),
        (
            of_person(not_found={ID}),
            "404",
            ["requested", "prepared", "download_started", "deletion_asked"],
        ),
        (of_ending(None), "still queued", []),
        (of_ending("unknown_subject"), "failed for no fault", []),
        (of_ending("held_file"), "failed for no fault", ["prepared"]),
        (of_ending("review_expired"), "failed for no fault", ["aged"]),
        (of_store("directory", is_kept=False), "Stray", ["inherited", "requested"]),
        (of_store("postgres", is_kept=False), "Stray", []),
        (of_store("directory", is_kept=True), "Missing", ["deletion_asked"]),
    ],
)
def test_the_audit_excuses_only_what_that_very_export_has_lost(judge, finding, excuses):
    assert_finds(judge(excusing(OTHER, *EVERY_EXCUSE)), finding)
    for excuse in EVERY_EXCUSE:
        assert_finds(judge(excusing(ID, excuse)), None if excuse in excuses else finding)


@pytest.mark.parametrize(
    ("facts", "is_left", "hours", "finding"),
    [
        ({"is_due": True, "is_recorded": True}, False, 0, None),
        ({"is_unwanted": True}, False, 0, None),
        ({}, True, 3, None),
        ({"is_due": True, "is_recorded": True}, True, 0, "past its term"),
        ({"is_due": True}, False, 0, "past its term"),
        ({}, False, 0, "before its term"),
        ({}, True, 8, "8 hours old"),
    ],
)
def test_the_audit_finds_a_file_that_cron_deletes_late_or_early(facts, is_left, hours, finding):
    file = {"file_name": FILE, "is_due": False, "is_unwanted": False, "is_recorded": False} | facts
    assert_finds(judge_sweep([file], {FILE}, {FILE} if is_left else set(), {FILE: hours}), finding)


@pytest.mark.parametrize(
    ("state", "has_notice", "mailed", "finding"),
    [
        ("ready", False, ID, None),
        ("queued", False, "", "is queued"),
        ("failed", True, "", "was not sent"),
        ("ready", False, OTHER, "was not sent"),
    ],
)
def test_the_audit_finds_what_a_draining_worker_has_left(state, has_notice, mailed, finding):
    export = {"id": ID, "state": state, "has_notice": has_notice}
    assert_finds(judge_drain([export], {ID}, mailed), finding)
