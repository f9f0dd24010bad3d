"""What a released version stored must open in this one."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.archive import Archive
from tests.support.stores import KEY

VERSIONS = sorted(Path(__file__).parent.glob("v*/"))


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def stored(request):
    return request.param


def migrated(make_site, database, stored):
    site = make_site(shop.SCHEMA, (stored / "catalog.toml").read_text(), database_url=database)
    site.sql((stored / "state.sql").read_text())
    assert site.run("migrate").returncode == 0
    # The dump's deadlines have passed since it was made.
    site.sql("""
        UPDATE provibr.exports SET trail_expires_at = now() + '1 day' WHERE ended_at IS NOT NULL;
        UPDATE provibr.exports SET file_expires_at = now() + '1 day' WHERE state = 'ready';
        UPDATE provibr.links SET expires_at = now() + '1 day'
    """)
    shutil.copy(stored / "test_key", site.settings["signing_key"])
    if (stored / "storage_key").exists():
        site.settings["storage_key"] = (stored / "storage_key").read_text().strip()
    return site


@pytest.mark.parametrize("name", ["archive.zip", "unpacked"])
def test_its_archive_and_receipt_verify(site, stored, name, tmp_path):
    shutil.unpack_archive(shutil.copy(stored / "archive.zip", tmp_path), tmp_path / "unpacked")
    result = site.run(
        *("verify", tmp_path / name, "--receipt", stored / "receipt.json"),
        *("--signers", stored / "allowed_signers", "--json"),
    )
    verdict = json.loads(result.stdout)
    assert (verdict["outcome"], verdict["receipt_checked"]) == ("trusted", True)
    assert [check["kind"] for check in verdict["open_checks"]] == ["truncated"]


@pytest.mark.parametrize("store", [None, "postgres"])
def test_its_state_catalog_and_key_go_on_working(make_site, database, stored, store):
    receipt = json.loads((stored / "receipt.json").read_bytes())
    export = {"id": receipt["export_id"]}
    site = migrated(make_site, database, stored)
    # From version 2, the dump holds the archive itself.
    if stored.name == "v1":
        site.exports.mkdir()
        (site.exports / ".provibr-marker").write_text(str(site.row(export["id"])["marker"]))
        shutil.copy(stored / "archive.zip", site.file(export))
    site.settings = {"storage_key": store and KEY, **site.settings, "store": store}
    site.start()

    client = site.sign_in()
    assert client.get(f"/exports/{export['id']}/receipt.json").content == (
        (stored / "receipt.json").read_bytes()
    )
    for page in (
        client.get(f"/exports/{export['id']}/receipt"),
        site.support().get(f"/trail/{export['id']}"),
    ):
        assert "3 of 5" in page.text
    link = site.url + (stored / "link").read_text().strip()
    assert hashlib.sha256(client.download(link).content).hexdigest() == receipt["sha256"]
    assert client.get("/allowed_signers").text == (stored / "allowed_signers").read_text()

    (queued,) = site.sql("SELECT id FROM provibr.exports WHERE requester = 'waiting'")
    row = site.wait(queued["id"])
    waiting = site.sign_in("waiting", [f"{row['kind']}:{row['subject_id']}"])
    archive = Archive(waiting.download(waiting.status(row)).content)
    assert hashlib.sha256(archive.content).hexdigest() == row["sha256"]
    assert len(archive.rows("orders")) == 5


def test_the_cases_and_the_hold_of_version_2_stand(make_site, database):
    site = migrated(make_site, database, Path(__file__).parent / "v2")
    cases = "SELECT requester, channel, ending, is_extended FROM provibr.cases ORDER BY 1"
    assert [tuple(case.values()) for case in site.sql(cases)] == [
        ("held", "self_service", "delivered", False),
        ("letter", "letter", None, True),
        ("owner", "self_service", None, False),
        ("waiting", "self_service", None, False),
    ]
    site.start_web()
    assert "The account may be stolen." in site.support().get("/trail/holds").text
    refused = site.sign_in("held", ["user:2"]).post(
        "/api/exports", json={"kind": "user", "id": "2"}
    )
    assert (refused.status_code, refused.json()["type"]) == (403, "urn:provibr:problem:on_hold")
