"""Promises 11 to 15."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from provibr.config.resources import CHECKOUT
from provibr.store.directory import DirectoryStore
from tests.support.waiting import wait_for


def test_11_the_file_is_a_part_until_it_is_whole_and_ready_only_after(site):
    site.start_worker()
    with site.connect() as holder:
        with site.gate() as reached:
            export = site.queue()
            reached()
            holder.execute("LOCK provibr.links IN SHARE MODE")
            assert site.files() == [f"{export}-1.zip.part"]
        wait_for(lambda: site.files() == [f"{export}-1.zip"])
        assert site.row(export)["state"] == "packaging"
    assert site.wait(export)["state"] == "ready"
    assert site.file({"id": export}).stat().st_mode & 0o027 == 0


def test_11_file_and_directory_are_synced_around_the_rename(tmp_path, monkeypatch):
    seen, fsync = [], os.fsync

    def watched(descriptor):
        seen.append((os.fstat(descriptor).st_ino, [path.name for path in tmp_path.iterdir()]))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watched)
    with DirectoryStore(tmp_path).write("a.zip") as file:
        file.write(b"content")
    assert seen == [
        ((tmp_path / "a.zip").stat().st_ino, ["a.zip.part"]),
        (tmp_path.stat().st_ino, ["a.zip"]),
    ]


def test_12_the_receipt_gives_the_size_and_checksum_of_the_bytes_sent(running):
    client = running.sign_in()
    export = client.ready()
    content = client.download(export).content
    receipt = client.get(export["receipt_url"] + ".json").json()
    assert (receipt["size"], receipt["sha256"]) == (
        len(content),
        hashlib.sha256(content).hexdigest(),
    )
    assert receipt["catalog_sha256"] == hashlib.sha256(running.catalog.read_bytes()).hexdigest()
    assert receipt["subject"] == {"kind": "user", "id": "1", "label": "Owner"}
    assert {s["name"]: s["rows"] for s in receipt["sections"]} == {
        "profile": 1,
        "notes": 1,
        "orders": 5,
    }
    assert receipt["sha256"] in client.get(export["receipt_url"]).text


def test_13_web_never_writes_and_the_trail_says_deleted_only_after_the_unlink(site):
    export = site.build(requester="owner")
    # Left to the next worker, the notice could be the trail's last event.
    wait_for(lambda: "notice_skipped" in site.events(export["id"]))
    site.worker.stop()
    site.start_web()
    client = site.sign_in()
    link = client.status(export)["download_url"]
    before = site.exports.stat().st_mtime_ns

    assert client.post(f"/exports/{export['id']}/delete").status_code == 200
    assert client.download(link).status_code == 410
    assert "file_deleted" not in site.events(export["id"])
    assert (site.exports.stat().st_mtime_ns, len(site.files())) == (before, 1)

    assert site.run("worker", "--drain").returncode == 0
    assert site.files() == []
    assert site.events(export["id"])[-1] == "file_deleted"


def test_14_with_no_directory_each_process_warns_once_and_uses_the_checkout(site, tmp_path):
    for part in ("provibr", "sql", "templates"):
        shutil.copytree(CHECKOUT / part, tmp_path / part)
    site.folder, site.exports = tmp_path, tmp_path / "var" / "exports"
    site.settings["export_dir"] = None
    client = site.start().sign_in()
    for _ in range(2):
        assert client.download(client.ready()).status_code == 200
    assert len(site.files()) == 2
    for process in (site.worker, site.web):
        assert process.log.count("WARNING PROVIBR_EXPORT_DIR is not set") == 1


def test_15_an_unshared_directory_is_named_and_spends_nothing(make_site, tmp_path):
    site = make_site()
    export = site.build(requester="owner")
    site.start_web(export_dir=tmp_path)
    client = site.sign_in()
    link = client.status(export)["download_url"]
    assert client.download(link).status_code == 503
    assert "is not shared with the worker" in site.web.log
    assert "not shared" in site.support().get(f"/trail/{export['id']}").text

    site.web.stop()
    site.start_web()
    assert client.download(link).status_code == 200

    site.worker.stop()
    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    result = site.run("expire", export_dir=tmp_path)
    assert (result.returncode, "not shared" in result.stderr) == (1, True)
    assert site.row(export["id"])["file_deleted_at"] is None


@pytest.mark.long
def test_the_cron_script_runs_from_anywhere_and_is_silent_with_nothing_to_do(site, tmp_path):
    export = site.build()
    site.worker.stop()
    (tmp_path / "link").symlink_to(CHECKOUT / "bin" / "expire-exports")
    (tmp_path / "bin").mkdir()
    shutil.copy(CHECKOUT / "bin" / "expire-exports", tmp_path / "bin")
    environment = site.environment() | {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}

    def start(script):
        return subprocess.Popen(
            [script], cwd="/", env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )

    idle = start(tmp_path / "link")
    assert (idle.communicate()[0], idle.returncode) == (b"", 0)
    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    # The copy has no checkout beside it, and takes provibr from PATH.
    sweeps = [start(tmp_path / script) for script in ("link", "bin/expire-exports") * 2]
    output = b"".join(sweep.communicate()[0] for sweep in sweeps)
    assert [sweep.returncode for sweep in sweeps] == [0] * 4
    assert output.count(f"export={export['id']} file deleted".encode()) == 1
    assert (site.files(), site.events(export["id"]).count("file_deleted")) == ([], 1)
