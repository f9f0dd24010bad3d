"""Small exports, one at a time and in a burst."""

import statistics
import subprocess
from functools import partial

from tests.benchmarks.harness import HERE, Bench, queue_at_once, seconds, timed_export
from tests.support.site import Site
from tests.support.waiting import wait_for

# Each has 25 rows in each section.
_SMALL_ORGANISATIONS = range(2, 102)


def _alone(site: Site) -> float:
    return statistics.median(timed_export(site, 2)[0] for _ in range(3))


def small_account(bench: Bench) -> None:
    source = bench.workload()
    with bench.site(source) as site:

        def beside_a_big_one() -> float:
            big = site.queue("organisation", 1, full=True)
            wait_for(lambda: site.row(big)["sections_done"])
            took, small = timed_export(site, 2)
            assert site.wait(big)["ended_at"] > small["ended_at"]
            site.sql("UPDATE provibr.exports SET counts_today = false")
            return took

        pipeline = [HERE / "baseline", source, site.folder / "baseline.gz", "2"]
        baseline = partial(subprocess.check_output, pipeline)
        took, by_hand = bench.in_turns(lambda: _alone(site), lambda: seconds(baseline))
        detail = f"{took:.2f} s against {by_hand:.2f} s"
        bench.report("Small account / baseline", took / by_hand, 2.5, detail)
        (beside,) = bench.in_turns(beside_a_big_one, runs=max(1, bench.runs // 2))
        bench.report("Small account beside a full-size export, s", beside, 2)


def burst(bench: Bench) -> None:
    with bench.site(bench.workload()) as site:
        (alone,) = bench.in_turns(lambda: _alone(site))
        rows = queue_at_once(site, list(_SMALL_ORGANISATIONS))
    took = max(row["ended_at"] for row in rows) - min(row["started_at"] for row in rows)
    rate = len(rows) / took.total_seconds()
    detail = f"{rate:.1f} a second against {1 / alone:.1f}"
    bench.report(
        "100 small accounts at once / one at a time", rate * alone, 1.6, detail, least=True
    )
