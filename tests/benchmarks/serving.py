"""The web process: pages over a long trail, a download, and many open drawers."""

import asyncio
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import aiohttp

from provibr.db import Row
from tests.benchmarks.building import MEMORY_TARGET
from tests.benchmarks.harness import HERE, Bench, peak_megabytes, seconds, timed_export
from tests.support.site import Client, Site, assertion, free_port
from tests.support.waiting import wait_for

EVENTS_PER_EXPORT = 8
DRAWERS = 1000


def _with_trail(site: Site, events: int) -> dict[str, tuple[Client, str]]:
    """Stores copies of a real export's trail, and returns the pages to time."""
    _, export = timed_export(site, 2)
    site.worker.stop()
    fill = ["psql", "-qX", "-v", "ON_ERROR_STOP=1", "-f", str(HERE / "trail.sql")]
    subprocess.run(
        [*fill, "-v", f"exports={events // EVENTS_PER_EXPORT}", site.database_url], check=True
    )
    site.start_web()
    support = site.support()
    return {
        "drawer": (site.sign_in("person-1", ["organisation:1"]), "/"),
        "trail": (support, "/trail"),
        "trail search by e-mail": (support, "/trail?q=person-1@example.com"),
        "trail search by name": (support, "/trail?q=Person+1"),
        "trail search by checksum": (support, f"/trail?q={export['sha256']}"),
        "trail search by outcome": (support, "/trail?outcome=delivered"),
        "trail attention": (support, "/trail/attention"),
        "trail timeline": (support, f"/trail/{export['id']}"),
    }


def _page_seconds(client: Client, path: str) -> float:
    return statistics.median(
        seconds(lambda: client.get(path).raise_for_status()) for _ in range(20)
    )


def long_trail(bench: Bench) -> None:
    with bench.site(bench.workload()) as small, bench.site(bench.workload()) as large:
        few, many = _with_trail(small, 1000), _with_trail(large, 1_000_000)
        for name in few:
            quick, slow = bench.in_turns(
                partial(_page_seconds, *few[name]), partial(_page_seconds, *many[name])
            )
            detail = f"{slow * 1000:.1f} ms against {quick * 1000:.1f} ms"
            bench.report(f"Million / thousand events: {name}", slow / quick, 2, detail)


@contextmanager
def _nginx(folder: Path, root: Path) -> Iterator[str]:
    port, configuration = free_port(), folder / "nginx.conf"
    paths = "".join(
        f"{name}_temp_path {folder};"
        for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    configuration.write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ {paths} access_log off; sendfile on;"
        f" server {{ listen 127.0.0.1:{port}; root {root}; }} }}"
    )
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin") or "nginx"
    with subprocess.Popen([program, "-e", "stderr", "-c", configuration]) as server:
        try:
            wait_for((folder / "nginx.pid").exists)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _curl(export: Row, *arguments: str) -> float:
    figures = "%{size_download} %{time_total}"
    command = ["curl", "-sSf", "--noproxy", "*", "-o", os.devnull, "-w", figures, *arguments]
    size, took = subprocess.check_output(command, text=True).split()
    assert int(size) == export["size"]
    return float(took)


def timed_download(site: Site, export: Row) -> float:
    client = site.sign_in(export["requester"], ["organisation:1"])
    cookie = f"provibr_session={client.cookies['provibr_session']}"
    site.sql("SELECT provibr.add_link(%s, 'support')", export["id"])
    form = ("-L", "-d", "transfer=1")
    return _curl(export, *form, "-b", cookie, client.status(export)["download_url"])


def download(bench: Bench) -> None:
    with bench.site(bench.workload()) as site, _nginx(site.folder, site.exports) as nginx:
        _, export = timed_export(site)
        site.start_web()
        theirs, ours = bench.in_turns(
            partial(_curl, export, f"{nginx}/{export['file_name']}"),
            partial(timed_download, site, export),
            runs=3 * bench.runs,
        )
        rate = export["size"] / 1e6
        detail = f"{rate / ours:.0f} MB/s against {rate / theirs:.0f} MB/s, {rate:.0f} MB file"
        bench.report("Download throughput / nginx's", theirs / ours, 0.5, detail, least=True)
        bench.report("Peak memory of web, MB", peak_megabytes(site.web), MEMORY_TARGET)


async def _slowest_update(site: Site, runs: int) -> list[float]:
    connector = aiohttp.TCPConnector(limit=0)
    options = {"connector": connector, "cookie_jar": aiohttp.DummyCookieJar()}
    async with aiohttp.ClientSession(site.url, **options) as http:
        streams = {}
        for number in range(DRAWERS):
            form = {"assertion": assertion(f"person-{number}", [f"organisation:{number}"])}
            async with http.post("/session", data=form, allow_redirects=False) as signed_in:
                cookie = f"provibr_session={signed_in.cookies['provibr_session'].value}"
            stream = await http.get("/events", headers={"Cookie": cookie})
            streams[f"person-{number}"] = stream.content

        async def receive(stream: aiohttp.StreamReader, wanted: str) -> None:
            while wanted.encode() not in await stream.readuntil(b"\r\n\r\n"):
                pass

        await asyncio.gather(*(receive(stream, "subjects") for stream in streams.values()))
        site.sql(
            "SELECT provibr.request_export('organisation', n::text, 'person-' || n)"
            " FROM generate_series(0, %s - 1) n",
            DRAWERS,
        )
        exports = site.sql("SELECT id, requester FROM provibr.exports")
        await asyncio.gather(*(receive(streams[e["requester"]], str(e["id"])) for e in exports))
        site.sql("ANALYZE")
        site.sql("SELECT provibr.claim_export(id, 1) FROM provibr.exports")
        await asyncio.gather(*(receive(stream, "collecting") for stream in streams.values()))

        times = []
        for run in range(1, runs + 1):
            with site.connect() as state:
                state.execute(
                    "SELECT provibr.report_progress(id, 1, 'collecting', %s,"
                    " mod(subject_id::int, 900) + 70) FROM provibr.exports",
                    [run],
                )
                began = time.perf_counter()
            await asyncio.gather(
                *(
                    receive(stream, f"Section {run} of {number % 900 + 70}")
                    for number, stream in enumerate(streams.values())
                )
            )
            times.append(time.perf_counter() - began)
    return times


def open_drawers(bench: Bench) -> None:
    with bench.site(bench.workload()) as site:
        site.worker.stop()
        # With no worker, every card would say only that it is delayed.
        site.sql("INSERT INTO provibr.workers (id, seen_at) VALUES (gen_random_uuid(), 'infinity')")
        site.start_web()
        times = asyncio.run(_slowest_update(site, bench.runs))
        detail = f"worst run {max(times):.2f} s"
        bench.report("Last of 1,000 open drawers updated, s", statistics.median(times), 1, detail)
