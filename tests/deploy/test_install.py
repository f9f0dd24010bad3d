"""An installed copy, away from the checkout, does the main job."""

import shutil
import subprocess
import sys

import pytest

from provibr.config.resources import CHECKOUT
from tests.support.archive import Archive

# Each test builds a wheel before it starts.
pytestmark = pytest.mark.timeout(420)

PACKAGED = ("provibr", "sql", "templates")
WARNING = "PROVIBR_EXPORT_DIR is not set"


def pip(*arguments):
    """The dependencies are the test environment's."""
    command = [sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps"]
    subprocess.run(command, check=True)


@pytest.fixture
def source(tmp_path):
    """The checkout as it is now, committed or not."""
    source = tmp_path / "source"
    for name in PACKAGED:
        shutil.copytree(CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, source)
    return source


def command_of(target, site):
    """The installed `provibr`, once it is sure to run the installed code."""
    environment = ["env", f"PYTHONPATH={target}", f"XDG_STATE_HOME={site.folder / 'state'}"]
    script = "from provibr.config.resources import *; print(SQL, TEMPLATES, sep='\\n')"
    found = subprocess.check_output([*environment, sys.executable, "-c", script], cwd=site.folder)
    assert found.decode().splitlines() == [
        str(target / "provibr" / name) for name in ("sql", "templates")
    ]
    return [*environment, sys.executable, target / "bin" / "provibr"]


def do_the_main_job(site, worker_command, web_command):
    migration = site.spawn("migrate", command=worker_command)
    assert migration.wait(120) == 0, migration.log
    worker = site.spawn("worker", command=worker_command)
    web = site.spawn("web", "--port", site.port, command=web_command)
    web.wait_for_log("Serving")
    worker.wait_for_log("Worker started")
    person = site.sign_in(locale="it")
    export = person.ready()
    archive = Archive(person.download(export).content)
    assert archive.rows("profile")[0]["name"] == "Owner"
    assert b'lang="it"' in archive.read("README.html")
    for path in ("/", export["receipt_url"], "/verify", "/static/embed.js", "/api/openapi.json"):
        assert person.get(path).status_code == 200
    return worker, web


@pytest.mark.long
def test_a_wheel_whose_worker_has_no_web_code(source, tmp_path, make_site, database):
    pip("wheel", source, "--wheel-dir", tmp_path)
    shutil.rmtree(source)
    pip("install", *tmp_path.glob("provibr-*.whl"), "--target", tmp_path / "web")
    shutil.copytree(tmp_path / "web", tmp_path / "worker")
    shutil.rmtree(tmp_path / "worker" / "provibr" / "web")
    site = make_site(database_url=database, export_dir=None, signing_key=None)
    without_web = command_of(tmp_path / "worker", site)

    worker, web = do_the_main_job(site, without_web, command_of(tmp_path / "web", site))

    state = site.folder / "state" / "provibr"
    assert len(list(state.glob("exports/*.zip"))) == 1 and (state / "signing_key").exists()
    assert worker.log.count(WARNING) == web.log.count(WARNING) == 1
    doctor = site.spawn("doctor", "--role=worker", command=without_web)
    refused = site.spawn("web", command=without_web)
    assert doctor.wait(120) == 0, doctor.log
    assert refused.wait(120) == 1 and "lacks provibr.web" in refused.log


@pytest.mark.long
def test_an_install_from_a_git_url(source, tmp_path, make_site, database, require):
    git = [
        require("git"),
        "-C",
        source,
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
    ]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    pip("install", f"git+{source.as_uri()}", "--target", tmp_path / "installed")
    shutil.rmtree(source)
    site = make_site(database_url=database)
    command = command_of(tmp_path / "installed", site)
    do_the_main_job(site, command, command)
    assert len(site.files()) == 1 and WARNING not in site.logs()
