"""The SQL that the manual gives an operator, run as it is printed."""

import json
import re
import shutil
from pathlib import Path

from provibr.proof.signature import SigningKey
from tests.support.proof import Download

REFERENCE = Path(__file__).resolve().parents[2] / "docs" / "reference"


def statement(page, naming):
    text = (REFERENCE / page).read_text(encoding="utf-8")
    return re.search(f"```sql\n(.*{naming}.*)\n```", text)[1]


def test_writing_off_a_lost_directory_spares_the_new_one(site):
    lost = site.build()
    site.worker.stop()
    shutil.rmtree(site.exports)
    site.start_worker()
    kept = site.build(id="2")

    site.sql(statement("reliability.md", "write_off_store").replace("MARKER", str(lost["marker"])))
    assert ["file_deleted" in site.events(row["id"]) for row in (lost, kept)] == [True, False]
    assert site.run("expire").returncode == 0
    assert site.files() == [site.file(kept).name]


def test_a_withdrawn_key_is_no_longer_trusted(site):
    leaked = site.build()
    site.worker.stop()
    SigningKey.create(site.folder / "next_key")
    site.start_worker(signing_key=site.folder / "next_key")
    later = site.build(id="2")

    public_key = SigningKey.load(site.settings["signing_key"]).public_key
    site.sql(
        statement("verifying.md", "signing_keys").replace("ssh-ed25519 AAAAC3Nza…", public_key)
    )
    verdicts = []
    for row in (leaked, later):
        download = Download.of(site, row, site.folder / "download")
        report = download.verify("--json", "--signers", download.signers)
        verdicts.append(json.loads(report.stdout)["outcome"])
    assert verdicts == ["untrusted", "trusted"]
