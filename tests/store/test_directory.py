import hashlib
import os
import resource
import shutil
import subprocess

import pytest

from provibr.store.directory import DirectoryStore
from tests.support import shop
from tests.support.faults import LARGE_USER, QUICK, bound_by_permissions, published_once


def assert_failed_cleanly(site, row, code):
    assert (row["state"], row["reason"]["code"]) == ("failed", code), site.logs()
    assert site.files() == []
    assert not site.sql("SELECT 1 FROM provibr.links WHERE export_id = %s", row["id"])


@pytest.fixture
def small_disk(make_site):
    """A site with a worker, and a function that sets how many bytes of disk it has."""
    site = make_site(shop.SCHEMA + LARGE_USER, **QUICK, daily_limit=1)
    site.exports.mkdir()

    def mount(options):
        command = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", site.exports]
        return os.geteuid() == 0 and subprocess.run(command, capture_output=True).returncode == 0

    def limit_files(size):
        hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        resource.prlimit(site.worker.pid, resource.RLIMIT_FSIZE, (size, hard))

    is_mounted = mount("size=1m")
    try:
        site.start_worker()
        yield site, (lambda size: mount(f"remount,size={size}")) if is_mounted else limit_files
    finally:
        if is_mounted:
            site.close()
            subprocess.run(["umount", site.exports], check=True)


def test_a_full_disk_is_a_named_failure_that_leaves_nothing(small_disk):
    site, leave_room = small_disk
    # The first fills up under the sections, the second under the archive.
    for subject, room in ((3, 2**20), (1, 8192)):
        leave_room(room)
        assert_failed_cleanly(site, site.build(id=subject, requester="owner"), "disk_full")
    leave_room(2**20)
    published_once(site, site.queue())


@pytest.mark.long
def test_a_disk_that_fills_while_sections_are_read_is_not_blamed_on_the_source(make_site):
    # Each copy of the notes fits, the archive of both does not, and the orders are still hanging.
    slow = "user_id = :subject AND (SELECT true FROM pg_sleep(3600))"
    catalog = shop.CATALOG.replace('rows.user = "user_id = :subject"', f'rows.user = "{slow}"')
    site = make_site(shop.SCHEMA + LARGE_USER, catalog, **QUICK, max_attempts=1)
    resource.prlimit(site.start_worker().pid, resource.RLIMIT_FSIZE, (16_100_000, 16_100_000))
    assert_failed_cleanly(site, site.build(id=3), "disk_full")


@pytest.mark.long
def test_a_read_only_directory_fails_exports_by_name_and_stops_a_new_worker(site, require):
    command = bound_by_permissions(require)
    site.worker = site.spawn("worker", command=command)
    site.worker.wait_for_log("Worker started")
    site.exports.chmod(0o550)
    row = site.build()
    assert_failed_cleanly(site, row, "directory")
    assert "PROVIBR_EXPORT_DIR" in row["reason"]["message"]

    newcomer = site.spawn("worker", command=command)
    assert newcomer.wait(60) == 1
    assert "read-only" in newcomer.log
    site.exports.chmod(0o750)
    published_once(site, site.queue())


@pytest.mark.long
def test_web_serves_a_read_only_directory_and_waits_out_an_unreadable_file(site, require):
    export = site.build(requester="owner")
    site.exports.chmod(0o550)
    site.spawn("web", "--port", site.port, command=bound_by_permissions(require)).wait_for_log(
        "Serving"
    )
    owner, file = site.sign_in(), site.file(export)
    url = owner.status(export)["download_url"]

    site.exports.chmod(0o750)
    file.rename(site.folder / "aside")
    file.symlink_to(file)
    assert owner.download(url).json()["type"].endswith(":unreadable_file")
    (site.folder / "aside").replace(file)
    site.exports.chmod(0o550)
    assert hashlib.sha256(owner.download(url).content).hexdigest() == export["sha256"]
    site.exports.chmod(0o750)


def test_a_directory_removed_in_mid_export_is_made_again(site):
    with site.gate() as reached:
        site.start_worker()
        export = site.queue()
        reached()
        shutil.rmtree(site.exports)
    published_once(site, export)
    assert site.row(export)["attempt"] == 2


@pytest.mark.parametrize("elsewhere", ["missing", "another deployment's"])
def test_an_unshared_directory_is_named_and_spends_nothing(site, elsewhere):
    other = site.folder / "other"
    export = site.build(requester="owner")
    if elsewhere != "missing":
        shutil.copytree(site.exports, other)
        (other / ".provibr-marker").write_text("00000000-0000-4000-8000-000000000000\n")
    web = site.start_web(export_dir=other)
    owner = site.sign_in()
    url = owner.status(export)["download_url"]

    assert owner.download(url).status_code == 503
    assert f"export={export['id']} The export directory {other} is not shared" in web.log
    assert owner.get("/healthz").json()["directory_shared"] is False
    assert "not shared" in site.support().get(f"/trail/{export['id']}").text
    assert (owner.status(export)["link"], site.row(export["id"])["damaged_at"]) == ("live", None)
    if elsewhere == "missing":
        doctor = site.run("doctor", "--role", "web", export_dir=other)
        assert (doctor.returncode, "not shared" in doctor.stdout) == (1, True), doctor
        assert not other.exists()
    else:
        shutil.rmtree(other)

    other.symlink_to(site.exports)
    assert hashlib.sha256(owner.download(url).content).hexdigest() == export["sha256"]


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="Only Linux has files without a name.")
@pytest.mark.parametrize("path", ["exports", "link"])
def test_a_scratch_file_never_has_a_name_that_a_kill_could_leave(tmp_path, path):
    (exports := tmp_path / "exports").mkdir()
    (tmp_path / "link").symlink_to(exports)
    # Even a name that is removed at once changes the directory's time.
    os.utime(exports, (0, 0))
    with DirectoryStore(tmp_path / path).scratch():
        assert exports.stat().st_mtime == 0
