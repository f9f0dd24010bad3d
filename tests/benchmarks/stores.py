"""An export and its download in each store, against the plain directory."""

import os
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click
import pytest

from tests.benchmarks.building import MEMORY_TARGET, SECTIONS
from tests.benchmarks.harness import Bench, peak_megabytes, rows_in, timed_export
from tests.benchmarks.serving import timed_download
from tests.support.site import Site
from tests.support.stores import KEY, seaweedfs


def each_store(bench: Bench) -> None:
    source, newest = bench.workload(bench.rows), {}

    def export(site: Site) -> float:
        took, newest[site] = timed_export(site)
        assert rows_in(newest[site]) == SECTIONS * bench.rows + 1
        return took

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="provibr-bench-")))
        try:
            s3 = stack.enter_context(seaweedfs(folder))
        except pytest.skip.Exception as lacking:
            raise click.ClickException(f"SeaweedFS is not installed; {lacking.msg}") from None
        os.environ.update(s3.environment)
        plain = stack.enter_context(bench.site(source))
        sites = {
            name: stack.enter_context(bench.site(source, store=store, storage_key=KEY))
            for name, store in (("Postgres", "postgres"), ("S3", s3.new_url()))
        }
        directory, *times = bench.in_turns(*(partial(export, s) for s in (plain, *sites.values())))
        for (name, site), took in zip(sites.items(), times, strict=True):
            detail = f"{took:.2f} s against {directory:.2f} s"
            bench.report(f"{name}: export / directory", took / directory, 1.25, detail)
            site.start_web()
            megabytes = newest[site]["size"] / 1e6
            (took,) = bench.in_turns(partial(timed_download, site, newest[site]))
            detail = f"{megabytes:.0f} MB"
            bench.report(f"{name}: download, MB/s", megabytes / took, 200, detail, least=True)
            for part, process in (("worker", site.worker), ("web", site.web)):
                memory = peak_megabytes(process)
                bench.report(f"{name}: {part}'s peak memory, MB", memory, MEMORY_TARGET)
