"""Runs the hosts of docs/examples, and plays a requester in one."""

import hashlib
import socket
import subprocess
import venv
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from tests.support.archive import Archive
from tests.support.site import Process
from tests.support.waiting import wait_for

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"


def host_environment(site, port=0):
    return site.environment() | {
        "PORT": str(port),
        "HOST_SECRET": "the-hosts-own-secret",
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def example_environment(site, port=0):
    """An example is told Provibr's address and the secret, and none of its other settings."""
    return {
        name: value
        for name, value in host_environment(site, port).items()
        if name in ("PROVIBR_PUBLIC_URL", "PROVIBR_SECRET")
        or not name.startswith(("PROVIBR_", "PYTHONPATH"))
    } | {"no_proxy": "127.0.0.1"}


def python_with_only(folder, *names):
    """The interpreter of a new environment that has these packages and what they require.

    They are linked from the tests' own environment, so nothing is downloaded.
    """
    venv.create(folder / "venv", symlinks=True)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    for name in names:
        _link(metadata.distribution(name), packages)
    python = folder / "venv" / "bin" / "python"
    probe = subprocess.run([python, "-I", "-c", "import provibr"], capture_output=True, text=True)
    assert "No module named 'provibr'" in probe.stderr
    return python


def _link(distribution, packages):
    for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
        if not (packages / top).exists():
            (packages / top).symlink_to(distribution.locate_file(top))
    for required in map(Requirement, distribution.requires or []):
        if not required.marker or required.marker.evaluate({"extra": ""}):
            _link(metadata.distribution(required.name), packages)


def start_host(site, command, port, **options):
    """Returns once the program listens. The site stops it."""
    log = site.folder / f"host-{len(site.processes)}.log"
    process = Process(command, log, **{"env": host_environment(site, port), **options})
    site.processes.append(process)
    wait_until_listening(process, port)
    return process


def wait_until_listening(process, port):
    def is_listening():
        assert process.poll() is None, process.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(is_listening)


def start_nginx(program, site, port, host_port):
    example = (EXAMPLES / "nginx.conf").read_text()
    for written, here in {
        "listen 80;": f"listen 127.0.0.1:{port};",
        "127.0.0.1:3000;": f"127.0.0.1:{host_port};",
        "127.0.0.1:8080;": f"127.0.0.1:{site.port};",
        "/var/log/nginx": str(site.folder),
    }.items():
        assert written in example
        example = example.replace(written, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    spools = "".join(f"{kind}_temp_path {site.folder}/spool;" for kind in kinds)
    (site.folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; error_log error.log info; events {{}}\n"
        f"http {{ access_log access.log; {spools}\n{example} }}"
    )
    start_host(site, [program, "-p", site.folder, "-e", "error.log", "-c", "nginx.conf"], port)


def download_from_the_drawer(page, site):
    """From the host's page to the file. Only the event stream can bring the button."""
    page.get_by_role("button", name="Your data").click()
    drawer = page.frame_locator("provibr-drawer iframe")
    drawer.get_by_role("button", name="Request a copy").click()
    with page.expect_download() as download:
        drawer.get_by_role("button", name="Download").click()
    content = Path(download.value.path()).read_bytes()
    drawer.locator("article[data-state=sent]").wait_for()
    (export,) = site.sql("SELECT sha256 FROM provibr.exports WHERE delivered_at IS NOT NULL")
    assert hashlib.sha256(content).hexdigest() == export["sha256"]
    return Archive(content)


def sign_out_from_our_page(page):
    """Coming back must meet the host's own sign-in, and not a silent hand-off."""
    address = page.url
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("button", name="Log in").wait_for()
    policy = page.goto(address).headers["content-security-policy"]
    page.get_by_role("button", name="Log in").wait_for()
    # So the hand-off and the sign-out have both gone by themselves under a strict policy.
    assert policy.startswith("default-src 'self'") and "unsafe" not in policy
