"""What four full-size exports cost the host's own queries, and what sparing it costs them."""

import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.benchmarks.harness import Bench, queue_at_once

_SECONDS_ALONE = 5
# A steady rate, as from visitors. Left to itself, pgbench would take a core.
_LOAD = ("--client=4", "--rate=200", "--time=3600", "--no-vacuum", "--log")
_SETTINGS = {
    "default settings": {},
    "CONCURRENCY=1, SOURCE_CONNECTIONS=1": {"concurrency": 1, "source_connections": 1},
}


def _beside_pgbench(label: str, url: str, work: Callable[[], object]) -> None:
    with tempfile.TemporaryDirectory(prefix="provibr-bench-") as folder:
        with subprocess.Popen(["pgbench", *_LOAD, url], cwd=folder, stdout=subprocess.PIPE) as load:
            began = time.perf_counter()
            try:
                work()
            finally:
                # Its own timer's signal. After any other, it would not finish its log.
                load.send_signal(signal.SIGALRM)
            took = time.perf_counter() - began
            load.communicate()
        assert load.returncode == 0
        lines = [line for log in Path(folder).iterdir() for line in log.read_text().splitlines()]
    percentiles = statistics.quantiles((int(line.split()[2]) / 1000 for line in lines), n=100)
    figures = f"median {percentiles[49]:.2f} ms, 99th percentile {percentiles[98]:.2f} ms"
    print(f"{label:<62}{figures}, for {took:.1f} s", flush=True)


def beside_pgbench(bench: Bench) -> None:
    source, host = bench.workload(bench.rows), bench.source("pgbench", "-c", "")
    subprocess.run(["pgbench", "--initialize", "--scale=4", host], check=True, capture_output=True)
    _beside_pgbench("pgbench alone", host, partial(time.sleep, _SECONDS_ALONE))
    for name, settings in _SETTINGS.items():
        with bench.site(source, **settings) as site:
            exports = partial(queue_at_once, site, [1] * 4)
            _beside_pgbench(f"Beside four exports, {name}", host, exports)
