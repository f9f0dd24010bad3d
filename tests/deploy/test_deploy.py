"""The files of deploy/, laid out under a scratch root, with neither systemd nor Docker running."""

import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
import yaml

from provibr.config.resources import CHECKOUT
from provibr.config.settings import Settings
from provibr.config.variables import variable
from provibr.db.embedded import Cluster
from provibr.proof.signature import SigningKey
from tests.support import shop
from tests.support.roles import grant_roles, url_of
from tests.support.site import SECRET, Process

# One test sets up a whole deployment, its Postgres included.
pytestmark = pytest.mark.timeout(420)

DEPLOY = CHECKOUT / "deploy"
UNITS = ("provibr-worker.service", "provibr-web.service")
IS_ROOT = os.geteuid() == 0
# Numbers are enough for the kernel, so the machine gets no new accounts.
IDS = {"provibr": 61000, "provibr-worker": 61001, "provibr-web": 61002, "outsiders": 61003}


class Machine:
    def __init__(self, root):
        self.root = root
        self.program = root / "opt/provibr/.venv/bin/provibr"
        for folder in (self.program.parent, root / "etc/provibr", root / "var/lib/provibr"):
            folder.mkdir(parents=True)
        self.program.touch(0o755)
        shutil.copytree(CHECKOUT / "bin", root / "opt/provibr/bin")
        for path in (root, *root.rglob("*")):
            path.chmod(0o755)

    def text(self, name):
        return re.sub(
            r"/(etc|opt|var/lib)/provibr", rf"{self.root}\g<0>", (DEPLOY / name).read_text()
        )

    def unit(self, name):
        return dict(re.findall(r"(?m)^(\w+)=(.*)$", self.text(f"provibr-{name}.service")))

    def give(self, path, user, mode):
        path.chmod(mode)
        if IS_ROOT:
            os.chown(path, IDS[user], IDS["provibr"])

    def write_settings(self, name, **settings):
        text = self.text(f"{name}.env")
        for setting, value in settings.items():
            text, found = re.subn(f"(?m)^({variable(setting)}=').*'$", rf"\g<1>{value}'", text)
            assert found == 1
        path = self.root / "etc/provibr" / f"{name}.env"
        path.write_text(text)
        self.give(path, f"provibr-{name}", 0o600)

    def identity(self, user, group="provibr"):
        ids = {"user": IDS[user], "group": IDS[group], "extra_groups": []} if IS_ROOT else {}
        return {"cwd": "/", **ids}

    def install(self):
        """In place of a virtual environment, a script that runs the checkout."""
        paths = os.pathsep.join([str(CHECKOUT), sysconfig.get_path("purelib")])
        # The tests' own interpreter may lie in root's home.
        for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
            run = shlex.join(["env", f"PYTHONPATH={paths}", python, "-B", "-m", "provibr"])
            self.program.write_text(f'#!/bin/sh\nexec {run} "$@"\n')
            options = self.identity("provibr-web")
            if subprocess.run([self.program, "web", "--help"], **options).returncode == 0:
                return
        pytest.skip("no user but root can read this interpreter or this checkout")

    def as_unit(self, name, group=None):
        """What systemd makes of the unit's user, group, umask and environment file."""
        unit = self.unit(name)
        lines = re.findall(r"(?m)^(\w+)='(.*)'$", Path(unit["EnvironmentFile"]).read_text())
        return {
            "env": {"PATH": os.defpath, **dict(lines)},
            "umask": int(unit["UMask"], 8),
            **self.identity(unit["User"], group or unit["Group"]),
        }

    def start(self, site, name):
        command = shlex.split(self.unit(name)["ExecStart"].replace("8080", str(site.port)))
        site.processes.append(Process(command, site.folder / f"{name}.log", **self.as_unit(name)))
        return site.processes[-1]

    def doctor(self, name, group=None):
        command = [self.program, "doctor", "--role", name]
        return subprocess.run(command, capture_output=True, text=True, **self.as_unit(name, group))


@pytest.fixture
def machine():
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory(prefix="provibr-deploy-") as root:
        yield Machine(Path(root))


@pytest.fixture
def deployed(machine, make_site):
    with Cluster(fsync="off") as cluster:
        cluster.directory.chmod(0o711)
        site = make_site(database_url=cluster.create_database("app"))
        assert site.run("migrate").returncode == 0
        urls = {part: url_of(site, role) for part, role in grant_roles(site).items()}
        machine.install()
        machine.write_settings("worker", database_url=urls["worker"], source_url=urls["source"])
        addresses = {"public_url": site.url, "sign_in_url": f"{site.url}/sign-in"}
        machine.write_settings("web", database_url=urls["web"], secret=SECRET, **addresses)
        etc, unit = machine.root / "etc/provibr", machine.unit("worker")
        (etc / "catalog.toml").write_text(shop.CATALOG)
        SigningKey.create(etc / "signing_key")
        for name in ("catalog.toml", "signing_key"):
            machine.give(etc / name, "provibr-worker", 0o600)
        state = machine.root / "var/lib" / unit["StateDirectory"]
        machine.give(state, unit["User"], int(unit["StateDirectoryMode"], 8))
        site.exports = state / "exports"
        yield site
        site.close()


@pytest.mark.long
def test_the_units_and_the_cron_line_do_the_job(machine, deployed):
    site = deployed
    worker, web = machine.start(site, "worker"), machine.start(site, "web")
    worker.wait_for_log("Worker started")
    web.wait_for_log("Serving")
    person = site.sign_in()
    export = person.ready()
    file = site.file(export)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (site.exports, file)] == [0o750, 0o640]
    assert person.download(export).content == file.read_bytes()
    for name in ("worker", "web"):
        result = machine.doctor(name)
        assert result.returncode == 0, result.stdout + result.stderr
    if IS_ROOT:
        assert file.stat().st_uid == IDS["provibr-worker"]
        for kept in (site.exports, machine.root / "etc/provibr/signing_key"):
            right = "-w" if kept.is_dir() else "-r"
            assert subprocess.run(["test", right, kept], **machine.as_unit("web")).returncode == 1
        outside = machine.doctor("web", group="outsiders")
        assert outside.returncode == 1 and "member of the worker's group" in outside.stdout
    assert (worker.stop(), web.stop()) == (0, 0)

    *_, user, line = machine.text("cron").splitlines()[-1].split(maxsplit=6)

    def cron():
        options = {"env": {"PATH": "/usr/bin:/bin"}, **machine.identity(user)}
        result = subprocess.run(["/bin/sh", "-c", line], capture_output=True, text=True, **options)
        return result.returncode, result.stdout + result.stderr

    assert cron() == (0, "") and file.exists()
    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    assert cron() == (0, f"export={export['id']} file deleted\n") and not file.exists()


def test_systemd_accepts_the_units_and_finds_them_hardened(machine, require):
    analyze = require("systemd-analyze")
    paths = [machine.root / name for name in UNITS]
    for path in paths:
        path.write_text(machine.text(path.name))
    verdict = subprocess.run([analyze, "verify", *paths], capture_output=True, text=True)
    assert verdict.returncode == 0 and "provibr" not in verdict.stderr, verdict.stderr
    # An exposure of at most 2.0 on its scale to 10.
    subprocess.run([analyze, "security", "--offline=true", "--threshold=20", *paths], check=True)


def test_sysusers_makes_the_units_users_in_one_group(machine, require):
    command = [require("systemd-sysusers"), f"--root={machine.root}", DEPLOY / "sysusers.conf"]
    plan = subprocess.run([*command, "--dry-run"], capture_output=True, text=True, check=True)
    made = dict(re.findall(r"Creating user '?([\w-]+).* GID (\d+)", plan.stderr))
    assert made.keys() == {machine.unit(name)["User"] for name in ("worker", "web")}
    assert set(made.values()) == set(re.findall(r"group '?provibr'? with GID (\d+)", plan.stderr))


def composed(machine, require, name):
    """The worker and web, as Compose reads them."""
    machine.write_settings("worker")
    machine.write_settings("web")
    file = machine.root / "opt/provibr/deploy" / name
    file.parent.mkdir()
    file.write_text((DEPLOY / file.name).read_text().replace(": /etc/", f": {machine.root}/etc/"))
    resolved = subprocess.check_output([require("docker-compose"), "-f", file, "config"])
    worker, web = (yaml.safe_load(resolved)["services"][name] for name in ("worker", "web"))
    # A file that is mounted alone would stay the old one after an edit.
    assert "/etc/provibr" in targets(worker) and "catalog.toml" not in str(worker["volumes"])
    return worker, web


def targets(service):
    mounts = service.get("volumes", [])
    return [m["target"] if isinstance(m, dict) else m.split(":")[:2][-1] for m in mounts]


def test_compose_with_archives_in_postgres_shares_no_volume(machine, require):
    worker, web = composed(machine, require, "compose.postgres.yaml")
    assert (sorted(targets(worker)), targets(web)) == (["/etc/provibr", "/tmp"], [])
    assert {service["environment"]["PROVIBR_STORE"] for service in (worker, web)} == {"postgres"}


def test_compose_mounts_the_directory_read_only_for_web(machine, require):
    worker, web = composed(machine, require, "compose.yaml")
    directory = "/var/lib/provibr/exports"
    (mount,) = web["volumes"]
    # Compose 1 prints a mount as a string, Compose 2 as a mapping.
    assert mount == f"exports:{directory}:ro" or (mount["target"], mount["read_only"]) == (
        directory,
        True,
    )
    assert "PROVIBR_SECRET" not in worker["environment"]
    assert not {"PROVIBR_SOURCE_URL", "PROVIBR_SIGNING_KEY"} & web["environment"].keys()
    stages = re.findall(r"(?m)^FROM \S+ AS (\S+)$", (DEPLOY / "Dockerfile").read_text())
    for service in (worker, web):
        assert service["environment"]["PROVIBR_EXPORT_DIR"] == f"{machine.root}{directory}"
        assert service["environment"].keys() <= set(map(variable, Settings.model_fields))
        assert service["build"]["target"] in stages
