"""An unpacked archive, as its owner reads it with no network."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import bookshop
from tests.support.bookshop import HEBREW, HOSTILE
from tests.support.visitor import PHONE, barriers, button, overflow

long = pytest.mark.long
IDS = ["9007199254740992", "9007199254740993", "9007199254740994"]


@pytest.fixture(scope="module")
def folder(make_module_site, tmp_path_factory):
    return bookshop.unpacked_export(make_module_site, tmp_path_factory.mktemp("downloads"))[1]


@pytest.fixture
def read(browser, folder):
    """Opens a section's page or the README. Anything but a load from the folder fails the test."""
    contexts, requests, complaints = [], [], []

    def open_page(section=None, **options):
        context = browser.new_context(locale="en-GB", timezone_id="Europe/Rome", **options)
        contexts.append(context)
        context.on("request", lambda request: requests.append(request.url))
        context.on("console", lambda message: complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(error.error))
        page = context.new_page()
        page.goto((folder / (f"data/pages/{section}.html" if section else "README.html")).as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
    assert requests and [url for url in requests if not url.startswith(folder.as_uri())] == []


def column(page, number):
    return page.locator(f"tbody tr:visible td:nth-child({number})")


def test_the_readme_has_the_account_then_groups_and_folds_empty_sections(read):
    page = read()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Data of {HEBREW}")
    expect(page.locator("#summary")).to_have_text(
        "Left out on purpose: 8 tables, 9 columns. Held elsewhere: Card details are with our bank."
    )
    expect(page.get_by_text("Unpack the ZIP file first.")).to_be_hidden()
    assert page.locator("h3:visible, h4:visible").all_inner_texts()[:8] == [
        *("Your account", "What you bought", "Orders", "Uploads"),
        *("Other data", "Invited", "Visits", "Letters"),
    ]
    expect(page.locator("#account > *")).to_have_text(
        [
            *("ID", "1", "Name", HEBREW, "Joined at", "28 Feb 2026, 23:45 UTC"),
            *("Born", "1 May 1990", "Is member", "Yes", "Phone", "123 Not as it is stored"),
        ]
    )
    page.get_by_text("2 sections have no data about you").click()
    expect(page.locator("#empty").get_by_role("heading")).to_have_text(["Refunds", "Returns"])
    assert "our main database" not in page.inner_text("body")

    page.get_by_role("link", name="Orders", exact=True).click()
    expect(page.get_by_role("row")).to_have_count(4)
    page.get_by_role("link", name="All of your data").click()
    expect(page.locator("#account")).to_be_visible()


def test_what_was_left_out_is_the_whole_truth(read):
    page = read()
    text = page.inner_text("main").split("What was left out, and why")[-1]
    for words in (
        "Visits: 2,100 of 2,200 rows are included.",
        "Uploads: files that could not be found\ngone.pdf",
        "Uploads: files outside the folder that may be exported\n../out.pdf",
        "Tables that we have not reviewed yet\nbooks",
        "Columns that we have not reviewed yet\nletters.tone",
        "Card details are with our bank.",
        "8 tables\nNo customer is in these.",
        "pin Hidden. It opens your account.",
        "phone Partly hidden. It gets your codes.",
    ):
        assert text.count(words) == 1, words
    assert "retired_7" not in text
    page.emulate_media(media="print")
    assert "retired_7" in page.inner_text("main")


def test_a_page_has_readable_headings_and_exact_values_that_stay_text(read):
    page = read("orders")
    expect(page.get_by_role("columnheader")).to_have_text(
        ["ID", "Book", "You paid", "Placed at", "Due", "Is gift", "Note", "Extra"]
    )
    assert [row.locator("td").all_inner_texts() for row in page.locator("tbody tr").all()] == [
        [
            *(IDS[0], "Zorba", "100.10", "1 Mar 2026, 00:45:00", "1 Mar 2026", "Yes", HOSTILE),
            '{"n": 9007199254740993, "s": "],"}',
        ],
        [IDS[1], "Émile", "9.50", "1 Dec 2025, 09:00:00", "infinity", "No", HEBREW, "2026-02-31"],
        [IDS[2], "77", "-3", "", "", "", "", "2 Jan 2026, 11:00:00"],
    ]
    for words in ("Time zone: Europe/Rome", "this page: Coupon", "In euros.", "It is you."):
        assert words in page.inner_text("main")
    expect(page.locator("img, #rows:visible")).to_have_count(0)
    expect(page.locator("td").get_by_text(HEBREW)).to_have_css("direction", "rtl")
    expect(page.locator("td").get_by_text("Zorba")).to_have_css("direction", "ltr")


@long
def test_rows_can_be_sorted_and_searched(read):
    page = read("orders")
    for heading, order in [
        ("You paid", (2, 1, 0)),
        ("You paid", (0, 1, 2)),
        ("Placed at", (1, 0, 2)),
        ("Placed at", (0, 1, 2)),
        ("Book", (2, 1, 0)),
        ("ID", (0, 1, 2)),
        ("ID", (2, 1, 0)),
    ]:
        page.get_by_role("button", name=heading, exact=True).press("Enter")
        expect(column(page, 1)).to_have_text([IDS[number] for number in order])
    expect(page.locator("[aria-sort=descending]")).to_have_text("ID")

    for query, found in [("emile", [1]), ("2026-02-28", [0]), ("dec 9.50", [1]), ("none", [])]:
        page.get_by_label("Search").fill(query)
        expect(page.get_by_role("status")).to_have_text(f"Rows with “{query}”: {len(found)} of 3")
        expect(column(page, 1)).to_have_text([IDS[number] for number in found])
    page.get_by_label("Search").clear()
    expect(column(page, 1)).to_have_count(3)


@long
def test_a_page_stops_at_2000_rows_and_says_where_the_rest_are(read):
    page = read("visits")
    button(page, "Show the remaining rows").click()
    expect(page.locator("tbody tr")).to_have_count(2000)
    expect(page.locator("tbody tr").nth(200)).to_be_focused()
    for words in ("only the first 2,000 rows", "data/csv/visits.csv", "2,100 of 2,200 rows"):
        expect(page.get_by_text(words)).to_be_visible()


@long
def test_rows_that_are_not_drawn_yet_are_sorted_searched_and_printed(read):
    page = read("visits")
    expect(page.locator("tbody tr")).to_have_count(200)
    # In a box of its own, a table would seem to end where the box does.
    assert page.evaluate(
        "document.body.scrollHeight > document.querySelector('table').offsetHeight"
    )
    page.get_by_role("button", name="ID", exact=True).dblclick()
    expect(page.locator("td").first).to_have_text("2000")
    page.get_by_label("Search").fill("777")
    expect(column(page, 1)).to_have_text(["1777", "777"])
    expect(page.get_by_text("Show the remaining rows")).to_be_hidden()
    page.get_by_label("Search").clear()
    page.pdf(page_ranges="1")
    expect(page.locator("tbody tr")).to_have_count(2000)


@long
def test_a_page_does_not_pass_off_what_was_left_out_as_empty(read):
    page = read("account")
    expect(page.locator("#empty")).to_have_text("Empty in every row on this page: Invited by")
    expect(page.get_by_text("Hidden. It opens your account.")).to_be_visible()
    assert "missing" not in page.inner_text("main")
    expect(read("letters").locator("div.note")).to_contain_text("letters.tone")


@long
def test_a_large_first_row_is_shown_shortened_and_says_so(read, folder):
    page = read("letters")
    expect(column(page, 3)).to_contain_text(["Dear shop, Dear shop", "Short"])
    expect(column(page, 3).first).to_contain_text("…Shortened")
    expect(page.get_by_text("Some values are too long")).to_contain_text("data/json/letters.jsonl")
    assert (folder / "data/pages/letters.html").stat().st_size < 30_000


@long
def test_attachments_are_links_and_only_pictures_are_shown(read, folder):
    page = read("uploads")
    links = page.locator("td a")
    expect(links).to_have_text([*sorted(bookshop.FILES), "large object 4242"])
    picture = page.get_by_role("link", name="cover #1 ü.png").locator("img")
    expect(picture).to_have_js_property("naturalWidth", 1)
    expect(page.locator("img, svg, iframe, object, embed")).to_have_count(1)
    expect(page.get_by_text("This file is not in the archive.")).to_have_count(2)
    expect(page.get_by_text("This file can run code.")).to_have_count(2)
    for name in ("page.html", "drawing.svg"):
        expect(page.locator(f"a:text('{name}') + small")).to_contain_text("can run code")
        with page.context.expect_page() as opened:
            page.get_by_role("link", name=name).click()
        opened.value.wait_for_load_state()
        assert opened.value.url == (folder / "data/files/uploads" / name).as_uri()
        assert opened.value.evaluate("window.opener") is None
    assert page.evaluate("window.ran") is None


@long
@pytest.mark.parametrize("section", [None, "orders", "uploads", "letters"])
def test_it_is_accessible_fits_a_phone_and_has_no_dead_link(read, section):
    page = read(section)
    assert barriers(page) == []
    assert overflow(page) == 0
    assert barriers(page) == []
    for link in page.locator("a").all():
        address = link.evaluate("(a) => [a.protocol, decodeURIComponent(a.pathname)]")
        assert address[0] != "file:" or Path(address[1]).is_file(), address


@long
def test_on_a_phone_and_on_paper_no_value_is_off_the_side(read):
    page = read("orders", viewport=PHONE)
    beyond = "(cells) => cells.filter((c) => c.getBoundingClientRect().right > innerWidth).length"
    assert page.locator("td div").evaluate_all(beyond) == 0
    button(page, "You paid").click()
    expect(column(page, 1)).to_have_text(IDS[::-1])
    page.set_viewport_size({"width": 680, "height": 960})
    assert page.locator("td div").evaluate_all(beyond) > 0
    page.emulate_media(media="print")
    assert page.locator("td div").evaluate_all(beyond) == 0
    expect(page.get_by_label("Search")).to_be_hidden()


@long
def test_without_scripts_the_rows_are_there_as_they_are_stored(read, folder):
    page = read("orders", java_script_enabled=False)
    stored = (folder / "data/json/orders.jsonl").read_text("utf-8")
    assert page.text_content("#rows") == stored.rstrip()
    assert '"total":100.10,' in page.inner_text("#rows").splitlines()
    expect(page.get_by_text("open this page in a browser that runs JavaScript")).to_be_visible()
    expect(page.get_by_label("Search")).to_be_hidden()


@long
@pytest.mark.parametrize("name", ["README.html", "data/pages/orders.html"])
def test_the_policy_forbids_the_network_and_other_scripts(page, folder, name):
    page.route("http://127.0.0.1/**", lambda route: route.abort())
    page.goto((folder / name).as_uri())
    refused = page.evaluate("""() => new Promise((resolve) => {
      const seen = new Set(), url = "http://127.0.0.1/x";
      addEventListener("securitypolicyviolation", (event) => {
        if (seen.add(event.effectiveDirective).size === 4) resolve([...seen].sort());
      });
      const add = (tag, values) =>
        document.body.append(Object.assign(document.createElement(tag), values));
      fetch(url).catch(() => {});
      add("img", { src: url });
      add("link", { rel: "stylesheet", href: url });
      add("script", { textContent: "window.ran = 1" });
    })""")
    assert refused == ["connect-src", "img-src", "script-src-elem", "style-src-elem"]


@long
def test_opened_alone_the_readme_says_to_unpack_and_a_page_still_works(page, folder, tmp_path):
    page.goto(shutil.copy(folder / "README.html", tmp_path / "README.html").as_uri())
    expect(page.get_by_text("Unpack the ZIP file first.")).to_be_in_viewport()
    page.goto(shutil.copy(folder / "data/pages/orders.html", tmp_path / "orders.html").as_uri())
    expect(column(page, 1)).to_have_text(IDS)
