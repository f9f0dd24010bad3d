"""What the demo's people get when they ask for their data."""

import hashlib
import json
from decimal import Decimal

import pytest

from provibr.catalog.load import load_catalog
from provibr.demo.seed import CATALOG
from tests.support.archive import Archive
from tests.support.demo import IDS_PER_ORGANISATION, SECRET_MARKER

pytestmark = pytest.mark.long

CUT = {"kind": "truncated", "section": "backups", "exported": 25_000, "total": 25_005}
ORGANISATIONS = {1: b"aurora", 2: b"boreal"}


def download(client, export):
    response = client.download(export)
    assert response.status_code == 200
    return Archive(response.content)


@pytest.fixture(scope="module")
def owner(demo):
    return demo.sign_in("owner")


@pytest.fixture(scope="module")
def capped(owner):
    export = owner.ready("organisation", "1")
    return export, download(owner, export)


@pytest.fixture(scope="module")
def full(owner, capped):
    export = owner.ready("organisation", "1", full=True)
    return export, download(owner, export)


def test_the_large_account_is_cut_and_says_so(owner, capped):
    export, archive = capped
    receipt = owner.get(f"/exports/{export['id']}/receipt.json").json()

    assert len(archive.rows("backups")) == 25_000
    for holder in (export, archive.envelope, receipt):
        (check,) = holder["open_checks"]
        assert CUT.items() <= check.items()
    assert hashlib.sha256(archive.content).hexdigest() == export["sha256"] == receipt["sha256"]
    assert len(archive.content) == export["size"]
    assert owner.download(export).status_code == 410


def test_the_full_copy_has_every_row_and_no_open_check(full):
    export, archive = full
    assert len({row["id"] for row in archive.rows("backups")}) == 25_005
    assert export["open_checks"] == archive.envelope["open_checks"] == []


def assert_holds_only(archive, organisation, kind):
    """Returns each section's rows. The sample has some for everyone, so none may be empty."""
    everything = archive.everything()
    assert SECRET_MARKER.encode() not in everything
    assert ORGANISATIONS[organisation] in everything
    assert ORGANISATIONS[3 - organisation] not in everything.lower()
    sections = {name: archive.rows(name) for name in load_catalog(CATALOG).sections_of(kind)}
    assert [name for name, rows in sections.items() if not rows] == []
    return sections


def assert_is_organisations(archive, organisation):
    for name, rows in assert_holds_only(archive, organisation, "organisation").items():
        keys = {row.get("id") or row.get("monitor_id") or row["organisation_id"] for row in rows}
        assert {key // IDS_PER_ORGANISATION or key for key in keys} == {organisation}, name


def test_an_organisation_gets_no_secret_and_no_row_of_the_other(demo, capped, full):
    other = demo.sign_in("other-owner")
    export = other.ready("organisation", "2")
    assert export["open_checks"] == []
    assert_is_organisations(download(other, export), 2)
    assert_is_organisations(capped[1], 1)
    assert_is_organisations(full[1], 1)


@pytest.mark.parametrize(
    ("who", "person", "organisation"), [("owner", 1, 1), ("member", 2, 1), ("other-owner", 3, 2)]
)
def test_a_person_gets_no_secret_and_no_row_of_anyone_else(demo, who, person, organisation):
    client = demo.sign_in(who)
    archive = download(client, client.ready("person", str(person)))
    for name, rows in assert_holds_only(archive, organisation, "person").items():
        key = "id" if name == "profile" else "person_id"
        assert {row[key] for row in rows} == {person}, name


@pytest.mark.parametrize("who", ["member", "other-owner", "support"])
def test_only_its_owner_may_export_an_organisation(demo, capped, who):
    client = demo.sign_in(who)
    assert client.post("/api/exports", json={"kind": "organisation", "id": "1"}).status_code == 403
    assert client.download(capped[0]).status_code == 404


def test_monitoring_has_its_totals_and_explains_the_rest(capped):
    archive = capped[1]
    assert len(archive.rows("monitoring_hourly")) == 3 * 720
    assert len(archive.rows("monitoring_limits")) == 1
    left_out = {entry["table"]: entry for entry in archive.envelope["exclusions"]}
    three = [left_out[table] for table in ("probe_dispatch", "probe_attempt", "scheduler_tick")]
    assert len({json.dumps(entry["reason"]) for entry in three}) == 3
    assert all(entry["decided"] for entry in three)
    assert "invoice line" in json.dumps(left_out["probe_dispatch"]["reconsider_if"])


def test_the_forum_and_the_processor_are_sources_too(owner, capped):
    assert [row["id"] for row in capped[1].rows("card_charges")][:2] == ["ch_1_2", "ch_1_3"]
    personal = download(owner, owner.ready("person", "1"))
    assert [row["person_id"] for row in personal.rows("forum_posts")] == [1, 1]
    assert personal.envelope["complete"] and "Our forum" in personal.read("README.html").decode()


def test_awkward_values_and_attachments_arrive(capped):
    archive = capped[1]
    notes = [row["note"] for row in archive.rows("server_notes")]
    assert {"=1+1", "Не перезавантажувати у п'ятницю", "每周日凌晨进行维护"} <= set(notes)
    assert any(note.startswith("<iframe") for note in notes)
    assert b"&lt;iframe" in archive.read("data/pages/server_notes.html")
    assert b"<iframe" not in archive.read("data/pages/server_notes.html")
    assert Decimal("-45.50") in [row["amount"] for row in archive.rows("invoice_lines")]
    assert len([name for name in archive.names if name.startswith("data/files/")]) == 3


def test_a_note_that_names_a_colleague_waits_for_the_reviewer_and_the_auditor_sees_that(demo):
    member, reviewer = demo.sign_in("other-member"), demo.sign_in("reviewer")
    export = member.wait(member.ask("person", "4"), state="in_review")
    path = f"/trail/{export['id']}"
    assert "<mark>+33 1 99 00 12 34</mark>" in reviewer.get(f"{path}/review").text
    reviewer.post(f"{path}/redact", {"text": "night-shift lead", "reason": "other_person"})
    reviewer.post(f"{path}/release", {"reason": "Read."})
    archive = download(member, member.wait(export))
    assert b"night-shift" not in archive.everything() and archive.envelope["complete"]
    assert [each["column"] for each in archive.envelope["redactions"]] == ["note", "topic"]
    assert "Seen by a reviewer" in demo.sign_in("auditor").get(path).text
