"""What the recipient waits for: verifying a full-size archive, and reading it on a slow phone."""

import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.benchmarks.harness import Bench, seconds, timed_export
from tests.support.site import PROVIBR
from tests.support.visitor import PHONE

# Chromium's own figure for a cheap phone.
_SLOWER = 6
_PATIENCE_MS = 300_000


def verify(bench: Bench) -> None:
    with bench.site(bench.workload(bench.rows)) as site:
        archive = site.file(timed_export(site)[1])
        by_hand = ["bash", "-eo", "pipefail", "-c", 'unzip -p "$0" | sha256sum', archive]
        ours = [*PROVIBR, "verify", "--no-signer", archive]
        took, unzipped = bench.in_turns(
            *(partial(seconds, partial(subprocess.check_output, each)) for each in (ours, by_hand))
        )
    detail = f"{took:.1f} s against {unzipped:.1f} s"
    bench.report("Verify / unzip and sha256sum", took / unzipped, 1, detail)


def slow_phone(bench: Bench) -> None:
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with bench.site(bench.workload(bench.rows)) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for name, subject, all_target in (("small", 2, 5), ("full-size", 1, 30)):
            archive = site.file(timed_export(site, subject)[1])
            subprocess.run(["unzip", "-q", archive, "*.html", "-d", site.folder / name], check=True)
            (folder,) = (site.folder / name).iterdir()
            for what, visit, target in (
                ("README", _readme, 1),
                ("a section", _section, 2),
                ("a search in it", _search_in_section, 1),
                ("a search of all", _search_of_all, all_target),
            ):
                (took,) = bench.in_turns(partial(_on_a_phone, browser, visit, folder), runs=1)
                bench.report(f"Slow phone, {name} export: {what}, s", took, target)


def _on_a_phone(browser: Browser, visit, folder: Path) -> float:
    with browser.new_context(locale="en-GB", viewport=PHONE) as context:
        context.set_default_timeout(_PATIENCE_MS)
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": _SLOWER})
        return visit(page, folder)


def _readme(page: Page, folder: Path) -> float:
    return seconds(lambda: page.goto((folder / "README.html").as_uri()))


def _section(page: Page, folder: Path) -> float:
    def open_it() -> None:
        page.goto((folder / "data/pages/section_35.html").as_uri())
        page.wait_for_selector("#list tbody tr", state="attached")

    return seconds(open_it)


def _search_in_section(page: Page, folder: Path) -> float:
    _section(page, folder)
    return seconds(lambda: _search(page))


def _search_of_all(page: Page, folder: Path) -> float:
    def open_and_search() -> None:
        page.goto((folder / "data/search.html").as_uri(), wait_until="domcontentloaded")
        _search(page)

    return seconds(open_and_search)


def _search(page: Page) -> None:
    page.fill("#search", "zurich")
    expect(page.locator("#found")).to_have_text(re.compile("zurich"), timeout=_PATIENCE_MS)
