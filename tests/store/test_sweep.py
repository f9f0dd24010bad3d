import os
import uuid

import pytest

from tests.support.faults import bound_by_permissions, hold, published_once


@pytest.fixture
def expired(site):
    """Two exports whose files are due, with no worker left to delete them."""
    rows = [site.build(), site.build()]
    site.worker.stop()
    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    return rows


def deleted(site, rows):
    return ["file_deleted" in site.events(row["id"]) for row in rows]


def test_one_file_that_cannot_be_deleted_does_not_stop_the_sweep(site, expired):
    stuck = site.file(expired[0])
    stuck.unlink()
    stuck.mkdir()
    has_no_row = site.exports / f"{uuid.uuid4()}-1.zip"
    old_part, not_ours = site.exports / "tmp.part", site.exports / "notes.txt"
    for path in (has_no_row, old_part, not_ours):
        path.touch()
        os.utime(path, (0, 0))

    sweep = site.run("expire")
    assert sweep.returncode == 1
    assert f"Cannot delete {stuck}" in sweep.stderr
    assert site.files() == [stuck.name, not_ours.name]
    assert deleted(site, expired) == [False, True]

    stuck.rmdir()
    stuck.touch()
    assert site.run("expire").returncode == 0
    assert (site.files(), deleted(site, expired)) == ([not_ours.name], [True, True])


def test_a_sweep_that_cannot_reach_the_files_records_nothing(site, expired, require):
    site.exports.chmod(0o550)
    read_only = site.spawn("expire", command=bound_by_permissions(require))
    assert (read_only.wait(60), "Cannot delete" in read_only.log) == (1, True)
    site.exports.chmod(0o750)

    other = site.folder / "other"
    other.mkdir()
    foreign = other / f"{uuid.uuid4()}-1.zip"
    foreign.touch()
    unshared = site.run("expire", export_dir=other)
    assert (unshared.returncode, "not shared" in unshared.stderr) == (1, True)
    assert foreign.exists()
    assert (len(site.files()), deleted(site, expired)) == (2, [False, False])


def test_a_sweep_spares_the_file_of_a_running_attempt(site):
    with hold(site, "rename") as reached:
        # Being held stops its heartbeat, so its lease must outlast the sweep.
        site.start_worker(tick="60s")
        export = site.queue()
        reached()
        os.utime(site.exports / f"{export}-1.zip.part", (0, 0))
        assert site.run("expire").returncode == 0
    published_once(site, export)
    assert site.row(export)["attempt"] == 1
