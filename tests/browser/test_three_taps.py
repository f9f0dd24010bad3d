"""On a phone, three taps lead from the README to one order's lines, and to no others."""

import psycopg
import pytest
from playwright.sync_api import expect

from provibr.config.resources import CHECKOUT, TEMPLATES
from provibr.demo.seed import CATALOG, seed
from tests.support.shared import load_shared, shared_databases
from tests.support.visitor import PHONE, overflow, readme_of

pytestmark = pytest.mark.long
EXAMPLES = CHECKOUT / "docs/examples"


@pytest.fixture
def tap(browser, tmp_path):
    """Opens the README, and taps what has each text in turn. Returns the page."""
    with browser.new_context(viewport=PHONE, has_touch=True, locale="en-GB") as context:

        def follow(archive, *texts):
            assert len(texts) <= 3
            page = context.new_page()
            page.goto(readme_of(archive, tmp_path))
            # The menu begins on the first screen.
            expect(page.locator(".menu > *").first).to_be_in_viewport()
            for text in texts:
                page.locator(f"a:text-is('{text}'), summary :text-is('{text}')").tap()
            expect(page.locator("#record[aria-busy=false] h1")).to_be_visible()
            assert overflow(page) == 0
            return page

        yield follow


def children(page, title):
    return page.locator("#record section").filter(
        has=page.get_by_role("link", name=title, exact=True)
    )


def ids(page, title):
    links = children(page, title).locator("tbody td:first-child a")
    expect(links.first).to_be_visible()
    return sorted(
        int(id_) for id_ in links.evaluate_all("(all) => all.map((a) => a.hash.slice(4))")
    )


def stored(url, rows):
    with psycopg.connect(url) as connection:
        found = [id_ for (id_,) in connection.execute(f"SELECT id {rows} ORDER BY id")]
    assert found
    return found


def test_the_demo(make_site, tap, tmp_path):
    files, logo = tmp_path / "files", TEMPLATES / "demo/static/logo.svg"
    files.mkdir()
    site = make_site(None, CATALOG.read_text("utf-8"), attachment_dir=files, logo=logo)
    seed(url := site.database_url, files)
    page = tap(site.export("organisation", "1"), "Billing and support", "Invoices", "2026-100005")
    assert ids(page, "Invoice lines") == stored(url, "FROM invoice_line WHERE invoice_id = 100005")
    assert ids(page, "Payments") == stored(url, "FROM payment WHERE invoice_id = 100005")
    page.get_by_role("link", name="All of your data").tap()
    assert page.locator(".logo").evaluate("(img) => img.decode().then(() => img.naturalWidth)")


def test_the_shop(make_site, tap):
    site = make_site(*((EXAMPLES / name).read_text("utf-8") for name in ("shop.sql", "shop.toml")))
    page = tap(site.export("customer", "1"), "Orders", "#1")
    lines = children(page, "Order lines").locator("tbody tr")
    expect(lines).to_have_count(2)
    assert [line.split() for line in lines.all_inner_texts()] == [
        ["Teapot", "1", "24.00"],
        ["Green", "tea", "2", "6.50"],
    ]


def test_pretix(make_site, cluster, database, tap, tmp_path):
    load_shared(cluster, "pretix", database)
    catalog = (shared_databases() / "pretix.toml").read_text("utf-8")
    order = "[section.pretixbase_order]\n"
    catalog = catalog.replace(order, f'{order}label = "code"\n')
    site = make_site(None, catalog, source_url=database, attachment_dir=tmp_path)
    archive = site.export("customer", "1")
    order, *others = archive.rows("pretixbase_order")
    page = tap(archive, "Orders", order["code"])
    own = stored(database, f"FROM pretixbase_orderposition WHERE order_id = {order['id']}")
    assert others and len(own) < len(archive.rows("pretixbase_orderposition"))
    assert ids(page, "Tickets") == own
