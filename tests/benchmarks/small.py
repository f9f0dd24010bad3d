"""Small exports, one at a time and in bursts, against the first release."""

import statistics
import subprocess
from datetime import date
from itertools import cycle, islice

import tomlkit

from tests.benchmarks.harness import HERE, Bench, queue_at_once, timed_export
from tests.support.site import Site
from tests.support.waiting import wait_for

# Each has 25 rows in each section.
_SMALL_ORGANISATIONS = range(2, 1002)


def small_account(bench: Bench) -> None:
    source = bench.workload()
    with bench.site(source) as site, bench.site(source, released=True) as release:

        def alone(site: Site) -> float:
            return statistics.median(timed_export(site, 2)[0] for _ in range(3))

        def beside_a_big_one() -> float:
            big = site.queue("organisation", 1, full=True)
            wait_for(lambda: site.row(big)["sections_done"])
            took, small = timed_export(site, 2)
            assert site.wait(big)["ended_at"] > small["ended_at"]
            site.sql("UPDATE provibr.exports SET counts_today = false")
            return took

        now, before = bench.in_turns(lambda: alone(site), lambda: alone(release))
        detail = f"{now:.2f} s against {before:.2f} s"
        bench.report("Small account / the release", now / before, 1, detail)
        (beside,) = bench.in_turns(beside_a_big_one, runs=max(1, bench.runs // 2))
        bench.report("Small account beside a full-size export, s", beside, 2)


def burst(bench: Bench) -> None:
    # With all 70 sections, 2,000 exports would take each side over ten minutes.
    for exports, sections in ((2000, 3), (60, 70)):
        now, before = (_rate(bench, exports, sections, released=each) for each in (False, True))
        measure = f"{exports:,} at once, {sections} sections: rate / the release"
        detail = f"{now:.1f} a second against {before:.1f}"
        bench.report(measure, now / before, 2, detail, least=True)


def _rate(bench: Bench, exports: int, sections: int, *, released: bool) -> float:
    catalog = tomlkit.parse(subprocess.check_output([HERE / "catalog"], text=True)).unwrap()
    # The organisation's own section comes first.
    left_out = list(catalog["section"])[1 + sections :]
    if tables := [catalog["section"].pop(name)["table"] for name in left_out]:
        catalog["exclude"] = {
            table: {"reason": "Not in this benchmark.", "decided": date(2026, 1, 1)}
            for table in tables
        }
    with bench.site(bench.workload(), tomlkit.dumps(catalog), released=released) as site:
        timed_export(site, 2)
        rows = queue_at_once(site, list(islice(cycle(_SMALL_ORGANISATIONS), exports)))
    took = max(row["ended_at"] for row in rows) - min(row["started_at"] for row in rows)
    return float(exports / took.total_seconds())
