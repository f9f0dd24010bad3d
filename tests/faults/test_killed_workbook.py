"""The workbook's temporary files have names, so a killed worker leaves them behind."""

import signal

import pytest

from tests.support import shop
from tests.support.site import PROVIBR
from tests.support.waiting import wait_for

MANY_NOTES = """
    INSERT INTO notes SELECT n, 1, repeat('private ', 150) FROM generate_series(1000, 20000) n;
"""


@pytest.mark.long
def test_expire_alone_sweeps_them_once_the_worker_is_dead(
    make_site, in_store, monkeypatch, tmp_path
):
    site = make_site(shop.SCHEMA + MANY_NOTES, row_cap=20_000, **in_store)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    site.queue()
    worker = site.spawn("worker", command=PROVIBR)

    def written():
        return [file for file in scratch.glob("*/*") if b"private" in file.read_bytes()]

    (file,) = wait_for(written)
    worker.pause()
    assert file.parent.stat().st_mode & 0o777 == 0o700
    assert site.run("expire").returncode == 0
    assert written() == [file]

    worker.stop(signal.SIGKILL)
    result = site.run("expire")
    assert (result.returncode, list(scratch.iterdir())) == (0, [])
    assert str(file.parent) in result.stdout
