"""How long an export takes, how large it is, and how much memory the worker needs."""

import statistics
import subprocess
from functools import partial

from tests.benchmarks.harness import (
    FULL_SIZE,
    HERE,
    Bench,
    peak_megabytes,
    queue_at_once,
    rows_in,
    seconds,
    timed_export,
)
from tests.support.site import Site

MEMORY_TARGET = 150
SECTIONS = 70

ONE_SECTION = """
[subject.organisation]
table = "organisation"
key = "id"

[section.values]
table = "value"
columns = ["id", "owner", "content"]
rows.organisation = "owner = :subject"
"""


def _time(site: Site, rows: int, *, full: bool = False) -> float:
    took, export = timed_export(site, full=full)
    assert rows_in(export) == SECTIONS * rows + 1
    site.file(export).unlink()
    return took


def full_size(bench: Bench) -> None:
    source = bench.workload()
    with bench.site(source, csv=False) as plain, bench.site(source) as with_csv:
        output = plain.folder / "baseline.gz"
        baseline = partial(subprocess.check_output, [HERE / "baseline", source, output])
        by_hand, json, csv = bench.in_turns(
            lambda: seconds(baseline),
            lambda: _time(plain, FULL_SIZE),
            lambda: _time(with_csv, FULL_SIZE),
        )
        against = f"s against {by_hand:.2f} s"
        bench.report(
            "Full size, JSON Lines only / baseline", json / by_hand, 0.42, f"{json:.2f} {against}"
        )
        bench.report(
            "Full size, default settings / baseline", csv / by_hand, 0.55, f"{csv:.2f} {against}"
        )
        size, gzipped = timed_export(plain)[1]["size"], output.stat().st_size
        detail = f"{size / 1e6:.1f} MB against {gzipped / 1e6:.1f} MB"
        bench.report("Archive size, JSON Lines only / baseline", size / gzipped, 1.15, detail)
        bench.report("Peak memory at full size, MB", peak_megabytes(with_csv.worker), MEMORY_TARGET)


def four_at_once(bench: Bench) -> None:
    # One place is kept for short exports.
    with bench.site(bench.workload(), concurrency=5) as site:
        exports = queue_at_once(site, [1] * 4)
        assert max(e["started_at"] for e in exports) < min(e["ended_at"] for e in exports)
        memory = peak_megabytes(site.worker)
        bench.report("Peak memory with four at full size, MB", memory, MEMORY_TARGET)


def ten_times(bench: Bench) -> None:
    with (
        bench.site(bench.workload()) as once,
        bench.site(bench.workload(10 * FULL_SIZE)) as tenfold,
    ):
        short, long = bench.in_turns(
            lambda: statistics.median(_time(once, FULL_SIZE) for _ in range(3)),
            lambda: _time(tenfold, 10 * FULL_SIZE, full=True),
            runs=max(1, bench.runs // 2),
        )
        detail = f"{long:.1f} s against {short:.2f} s"
        bench.report("Time at ten times the rows / at full size", long / short, 11, detail)
        memory = peak_megabytes(tenfold.worker)
        bench.report("Peak memory at ten times the rows, MB", memory, MEMORY_TARGET)


def audit(bench: Bench) -> None:
    with bench.site(bench.workload()) as site:

        def run(*subjects: str) -> None:
            result = site.run("audit", *subjects)
            assert result.returncode == 0, result.stdout + result.stderr

        export, sample, largest = bench.in_turns(
            lambda: _time(site, FULL_SIZE),
            lambda: seconds(run),
            lambda: seconds(partial(run, "organisation", "1")),
        )
        for whom, took in (("20 subjects", sample), ("the largest subject", largest)):
            detail = f"{took:.1f} s against {export:.1f} s"
            bench.report(f"Audit of {whom} / one export", took / export, 3, detail)
