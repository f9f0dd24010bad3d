"""The Procfile, as a platform runs it: variables, a port, and no disk in common."""

import hashlib
import os
import sys
from pathlib import Path

import pytest

from provibr.config.resources import CHECKOUT
from provibr.proof.signature import SigningKey
from tests.support.site import Process
from tests.support.stores import KEY


@pytest.mark.long
def test_from_the_release_command_to_a_download(make_site, database, tmp_path):
    key = SigningKey.create(tmp_path / "key")
    site = make_site(
        database_url=database,
        store="postgres",
        storage_key=KEY,
        signing_key=(tmp_path / "key").read_text(),
        export_dir=None,
    )
    site.settings["public_url"] = site.url
    lines = (CHECKOUT / "deploy" / "Procfile").read_text().splitlines()
    commands = dict(line.split(": ", 1) for line in lines)
    environment = site.environment(database_url=None) | {
        "DATABASE_URL": database.replace("postgresql:", "postgres:"),
        "PORT": str(site.port),
        "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
    }

    def start(name):
        (disk := tmp_path / name).mkdir()
        options = {"cwd": disk, "env": environment | {"HOME": str(disk), "TMPDIR": str(disk)}}
        command = ["/bin/sh", "-c", commands[name]]
        site.processes.append(Process(command, tmp_path / f"{name}.log", **options))
        return site.processes[-1]

    assert start("release").wait(60) == 0, site.logs()
    worker, web = start("worker"), start("web")
    web.wait_for_log("Serving")
    owner = site.sign_in()
    export = owner.ready()
    content = owner.post(f"/exports/{export['download_url'].partition('/exports/')[2]}").content
    assert hashlib.sha256(content).hexdigest() == export["sha256"]
    assert key.public_key in owner.get("/allowed_signers").text
    assert (worker.stop(), web.stop()) == (0, 0)
    assert list(tmp_path.glob("*/*")) == []
    assert "WARNING" not in site.logs() and "PRIVATE" not in site.logs()
