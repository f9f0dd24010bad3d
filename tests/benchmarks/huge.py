"""An archive above 4 GiB, with a member above 4 GiB, put before outside judges."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.building import MEMORY_TARGET, ONE_SECTION
from tests.benchmarks.harness import Bench, peak_megabytes, timed_export

_TABLES = """
CREATE TABLE organisation AS SELECT 1 AS id;
CREATE TABLE value AS SELECT * FROM (VALUES (1, 1, 'huge'), (2, 1, 'small')) v (id, owner, content)
"""
_MEBIBYTES = 4300


def above_4_gib(bench: Bench) -> None:
    source, catalog = bench.source("files", "-c", _TABLES), ONE_SECTION + 'attachments = "content"'
    with tempfile.TemporaryDirectory(prefix="provibr-bench-") as folder:
        Path(folder, "small").write_text("Lies past the 4 GiB mark.")
        noise = os.urandom(2**20)
        with Path(folder, "huge").open("wb") as file:
            file.writelines(noise for _ in range(_MEBIBYTES))

        with bench.site(source, catalog, attachment_dir=folder) as site:
            took, export = timed_export(site)
            archive, signers = site.file(export), Path(folder, "signers")
            assert archive.stat().st_size == export["size"] > 2**32
            signers.write_text(site.run("signers").stdout)
            verify = [sys.executable, "-m", "provibr", "verify", archive, "--signers", signers]
            for judge in (["unzip", "-tq", archive], verify):
                subprocess.run(judge, check=True, stdout=subprocess.DEVNULL)

            site.start_web()
            client = site.sign_in(export["requester"], ["organisation:1"])
            response = client.download(client.status(export), stream=True)
            assert hashlib.file_digest(response.raw, "sha256").hexdigest() == export["sha256"]

            detail = f"{export['size'] / 1e9:.2f} GB in {took:.0f} s; unzip -t and verify pass"
            for name, process in (("worker", site.worker), ("web", site.web)):
                memory = peak_megabytes(process)
                bench.report(
                    f"Peak memory of {name} above 4 GiB, MB", memory, MEMORY_TARGET, detail
                )
