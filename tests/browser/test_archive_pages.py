"""An unpacked archive, as its owner reads it with no network."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import bookshop
from tests.support.bookshop import HEBREW, HOSTILE
from tests.support.visitor import PHONE, barriers, button, overflow

pytestmark = pytest.mark.long


IDS = ["9007199254740992", "9007199254740993", "9007199254740994"]
BOOKS = ["Zorba", "Émile", "#77"]
FIRST_ORDER = f"#id={IDS[0]}"


@pytest.fixture(scope="module")
def folder(make_module_site, tmp_path_factory):
    return bookshop.unpacked_export(make_module_site, tmp_path_factory.mktemp("downloads"))[1]


@pytest.fixture
def read(browser, folder):
    """Opens a section's page or the README. Anything but a load from the folder fails the test."""
    contexts, requests, complaints = [], [], []

    def open_page(section=None, address="", locale="en-GB", **options):
        context = browser.new_context(locale=locale, timezone_id="Europe/Rome", **options)
        contexts.append(context)
        context.on("request", lambda request: requests.append(request.url))
        context.on("console", lambda message: complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(error.error))
        page = context.new_page()
        path = {None: "README", "search": "data/search"}.get(section, f"data/pages/{section}")
        page.goto((folder / f"{path}.html").as_uri() + address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
    assert requests and [url for url in requests if not url.startswith(folder.as_uri())] == []


def column(page, number):
    return page.locator(f"tbody tr:visible td:nth-child({number})")


def rows(scope):
    return [row.locator("td").all_inner_texts() for row in scope.locator("tbody tr:visible").all()]


def record(page, title):
    """Waits until it has all its children."""
    expect(page.locator("#record[aria-busy=false] h1")).to_have_text(title)
    return page.locator("#record")


def facts(scope):
    return scope.locator(".card > dl > *").all_inner_texts()


def test_the_readme_has_a_menu_of_groups_and_then_the_account(read):
    page = read()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Data of {HEBREW}")
    expect(page.locator("#summary")).to_have_text(
        "Left out on purpose: 8 tables, 9 columns. Held elsewhere: Card details are with our bank."
    )
    expect(page.get_by_text("Unpack the ZIP file first.")).to_be_hidden()
    expect(page.locator(".menu > details > summary > *")).to_have_text(
        [
            *("What you bought", "5 rows", "Orders, Uploads"),
            *("Other data", "2,110 rows", "Invited, Visits, Parcels, Letters, Scans"),
        ]
    )
    expect(page.locator(".menu section:visible")).to_have_count(0)
    expect(page.locator("#account > *")).to_have_text(
        [
            *("Name", HEBREW, "Joined at", "28 Feb 2026, 23:45 UTC"),
            *("Born", "1 May 1990", "Is member", "Yes", "Phone", "123 Not as it is stored"),
            *("ID", "1"),
        ]
    )
    page.get_by_text("2 sections have no data about you").click()
    expect(page.locator("#empty").get_by_role("heading")).to_have_text(["Refunds", "Returns"])
    assert "our main database" not in page.inner_text("body")

    page.get_by_text("What you bought").click()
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


def test_a_list_has_few_columns_and_a_record_has_every_value_as_text(read):
    page = read("orders")
    expect(page.get_by_role("columnheader")).to_have_text(
        ["Book", "Placed at", "Extra", "You paid"]
    )
    assert rows(page) == [
        ["Zorba", "1 Mar 2026, 00:45", "n: 9007199254740993, s: ],", "100.10"],
        ["Émile", "1 Dec 2025, 09:00", "2026-02-31", "9.50"],
        ["#77", "", "2 Jan 2026, 11:00", "-3"],
    ]
    for words in ("Time zone: Europe/Rome", "this page: Coupon", "In euros.", "It is you."):
        assert words in page.inner_text("main")
    page.get_by_role("cell", name="100.10").click()
    order = record(page, "Zorba")
    assert facts(order) == [
        *("You paid", "100.10\nIn euros.", "Placed at", "1 Mar 2026, 00:45:00"),
        *("Due", "1 Mar 2026", "Is gift", "Yes", "Note", HOSTILE),
        *("Extra", "n\n9007199254740993\ns\n],"),
    ]
    assert order.inner_text().split()[-4:] == ["Internal", "IDs", "ID", IDS[0]]
    expect(page.locator("img")).to_have_count(0)
    page.goto(page.url.replace(IDS[0], IDS[1]))
    assert facts(record(page, "Émile"))[5::2] == ["infinity", "No", HEBREW, "2026-02-31"]
    expect(order.get_by_text(HEBREW)).to_have_css("direction", "rtl")


def test_a_record_has_its_own_children_oldest_first_and_they_lead_back(read):
    page = read("orders", FIRST_ORDER)
    parcels = record(page, "Zorba").locator("section", has_text="Parcels")
    assert rows(parcels) == [
        ["2026-100002", "6 Jan 2026", "1581.83"],
        ["2026-100005", "1 Jun 2026", "581.83"],
    ]
    page.get_by_role("link", name="2026-100005").click()
    assert [row[-1] for row in rows(record(page, "2026-100005"))] == ["Depot", "Door"]
    page.get_by_role("link", name="Zorba").click()
    record(page, "Zorba")
    page.go_back()
    record(page, "2026-100005")
    assert [row[1] for row in rows(read("scans"))] == [*["2026-100005"] * 2, "2026-100002", HOSTILE]


def test_a_record_says_when_the_pages_do_not_hold_all_its_children(read):
    page = read("orders", f"#id={IDS[1]}")
    visits = record(page, "Émile").locator("section", has_text="Visits")
    assert rows(visits) == [["1 Oct 2025"]]
    expect(visits).to_contain_text("There may be more of these than are shown here.")
    expect(visits).to_contain_text("from 11 Apr 2020 to 1 Oct 2025")
    expect(page.locator("#record section", has_text="Parcels")).not_to_contain_text("may be more")
    expect(read("visits", "#id=1").get_by_text("does not hold the row")).to_be_visible()


def test_back_returns_to_the_list_as_it_was_left(read):
    page = read("visits")
    page.get_by_label("Search").fill("2024")
    page.get_by_role("link", name="1 Aug 2024", exact=True).click()
    record(page, "1 Aug 2024")
    page.reload()
    record(page, "1 Aug 2024")
    page.go_back()
    expect(page.get_by_role("link", name="1 Aug 2024", exact=True)).to_be_in_viewport()
    expect(page.get_by_label("Search")).to_have_value("2024")


def test_search_takes_what_people_type(read):
    page = read("parcels")
    june, january, last_year = "2026-100005", "2026-100002", HOSTILE
    for queries, found in [
        (["June 2026", "jun 2026", "1 June 2026", "June 1st, 2026", "6/2026", "2026-06"], [june]),
        (["€581.83", "581,83 €", "EUR 581,830", "#2026-100005", "zorba 1 jun"], [june]),
        (["1.581,83", "1 581,83", "$1,581.83", "2026-01-06", "№ 2026-100002"], [january]),
        (["01/06/2026", "6.1.26", "581.83", "zorba"], [june, january]),
        (["30/06/2025", "6/30/2025", "1,200", "1.200,00", "€1200", "emile"], [last_year]),
        (["June"], [june, last_year]),
        (["July 2026", "€81.83", "#2026-10000", "31/02/2026", "-581,83", "(.*"], []),
    ]:
        for query in queries:
            page.get_by_label("Search").fill(query)
            assert column(page, 1).locator("a").all_inner_texts() == found, query
    page.get_by_label("Search").fill("581,83")
    assert column(page, 1).all_inner_texts() == [june]
    page.get_by_label("Search").fill("01/06/2026")
    expect(page.get_by_role("status")).to_contain_text("can mean 1 June 2026 or 6 January 2026")

    # A scan's own id is 100005 too, and in Rome the last scan was in July.
    page = read("scans")
    for query, found in [("100005", ["Door", "Depot"]), ("July 2026", ["Door"])]:
        page.get_by_label("Search").fill(query)
        assert [row[-1] for row in rows(page)] == found


@pytest.mark.parametrize(
    ("locale", "queries"),
    [
        ("de-DE", ["Januar 2026", "6. Januar 2026", "6. Jan. 2026"]),
        ("es-ES", ["enero de 2026", "6 de enero de 2026", "6º de enero del 2026", "6 ene 2026"]),
    ],
)
def test_search_takes_a_date_in_the_readers_language(read, locale, queries):
    page = read("parcels", locale=locale)
    for query in queries:
        page.get_by_label("Search").fill(query)
        assert column(page, 1).locator("a").all_inner_texts() == ["2026-100002"], query


def test_one_search_finds_a_value_in_any_section_and_says_what_it_left_out(read):
    page = read()
    page.get_by_label("Search all of your data").fill("#2026-100005")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Rows with “#2026-100005”: 3")
    expect(page.locator("#results h2")).to_have_text(["Scans2", "Parcels1"])
    expect(page.locator("#not-searched li")).to_contain_text(
        ["2,000 of 2,100", "Letters: Some values are too long", "attached files", "left out"]
    )
    page.get_by_role("searchbox").fill(IDS[2])
    page.get_by_role("link", name="#77").click()
    record(page, "#77")
    page.go_back()
    expect(page.get_by_role("link", name="#77")).to_be_visible()


MISSED_WORDS = """() => {
  const section = new Section(contents(), "", true), missed = [];
  section.rows = section.rows.slice(0, 20);
  search(section, { terms: [() => false], plain: [] });
  const shown = section.rows.flatMap((row) => Object.values(row.cells)
    .flatMap((cell) => cell.folded.slice(0, 200).split(/\\s+/)).map((word) => [row, word]));
  for (const [row, word] of shown)
    if (!candidates(section, [word]).includes(row)) missed.push(word);
  return [missed, shown.length > 0, candidates(section, ["nowhere"]).length < section.rows.length];
}"""


@pytest.mark.parametrize("section", ["account", "orders", "parcels", "scans", "uploads"])
def test_a_search_skips_no_row_that_shows_the_word(read, section):
    assert read(section).evaluate(MISSED_WORDS) == [[], True, True]


def test_rows_can_be_sorted(read):
    page = read("orders")
    for heading, order in [
        ("You paid", (2, 1, 0)),
        ("You paid", (0, 1, 2)),
        ("Placed at", (1, 0, 2)),
        ("Placed at", (0, 1, 2)),
        ("Book", (2, 1, 0)),
        ("Book", (0, 1, 2)),
    ]:
        page.get_by_role("button", name=heading, exact=True).press("Enter")
        expect(column(page, 1)).to_have_text([BOOKS[number] for number in order])
    expect(page.locator("[aria-sort=descending] button:focus")).to_have_text("Book")


def test_a_long_page_holds_the_newest_2000_rows_and_says_where_the_rest_are(read):
    page = read("visits")
    button(page, "Show the remaining rows").click()
    expect(column(page, 1)).to_have_count(2000)
    expect(column(page, 1).nth(200).locator("a")).to_be_focused()
    expect(column(page, 1).first).to_have_text("1 Oct 2025")
    covers = "newest rows by “Day”, from 11 Apr 2020 to 1 Oct 2025: 2,000 of 2,100"
    for words in (covers, "data/csv/visits.csv", "2,100 of 2,200 rows"):
        expect(page.get_by_text(words)).to_be_visible()


def test_rows_that_are_not_drawn_yet_are_sorted_searched_and_printed(read):
    page = read("visits")
    expect(column(page, 1)).to_have_count(200)
    # In a box of its own, a table would seem to end where the box does.
    assert page.evaluate(
        "document.body.scrollHeight > document.querySelector('table').offsetHeight"
    )
    page.get_by_role("button", name="Day", exact=True).click()
    expect(page.locator("td").first).to_have_text("11 Apr 2020")
    page.get_by_label("Search").fill("29 Feb")
    expect(column(page, 1)).to_have_text(["29 Feb 2024"])
    expect(page.get_by_text("Show the remaining rows")).to_be_hidden()
    page.get_by_label("Search").clear()
    page.pdf(page_ranges="1")
    expect(column(page, 1)).to_have_count(2000)


def test_a_page_does_not_pass_off_what_was_left_out_as_empty(read):
    page = read("account")
    expect(page.locator("#empty")).to_have_text("Empty in every row on this page: Invited by")
    expect(page.get_by_text("Hidden. It opens your account.")).to_be_visible()
    assert "missing" not in page.inner_text("main")
    expect(read("letters").locator("div.note")).to_contain_text("letters.tone")


def test_a_large_first_row_is_shown_shortened_and_says_so(read, folder):
    page = read("letters")
    expect(column(page, 1)).to_contain_text(["Dear shop, Dear shop", "Short"])
    expect(column(page, 1).first).to_contain_text("…Shortened")
    expect(page.locator("p", has_text="values are too long")).to_contain_text(
        "data/json/letters.jsonl"
    )
    sizes = [(folder / f"data/pages/{name}.html").stat().st_size for name in ("letters", "invited")]
    assert sizes[0] - sizes[1] < 10_000


def test_attachments_are_links_and_only_pictures_are_shown(read, folder):
    page = read("uploads")
    links = page.locator("td a.file")
    expect(links).to_have_text(["large object 4242", *sorted(bookshop.FILES)])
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


@pytest.mark.parametrize(
    ("section", "address", "last"),
    [
        (None, "", "#verify"),
        ("orders", "", ".list"),
        ("orders", FIRST_ORDER, "#record[aria-busy=false]"),
        ("uploads", "", ".list"),
        ("search", "?q=zorba", "#not-searched[aria-busy=false]"),
    ],
)
def test_it_is_accessible_fits_a_phone_and_has_no_dead_link(read, section, address, last):
    page = read(section, address)
    page.wait_for_selector(last)
    assert barriers(page) == []
    assert overflow(page) == 0
    assert barriers(page) == []
    for link in page.locator("a").all():
        address = link.evaluate("(a) => [a.protocol, decodeURIComponent(a.pathname)]")
        assert address[0] != "file:" or Path(address[1]).is_file(), address


def test_on_a_phone_no_value_is_off_the_side_and_a_record_prints_on_one_page(read):
    page = read("orders", viewport=PHONE)
    beyond = "(cells) => cells.filter((c) => c.getBoundingClientRect().right > innerWidth).length"
    assert page.locator(".value").evaluate_all(beyond) == 0
    button(page, "You paid").click()
    expect(column(page, 1)).to_have_text(BOOKS[::-1])
    page.get_by_role("link", name="Zorba").click()
    record(page, "Zorba")
    assert page.locator(".value:visible").evaluate_all(beyond) == 0
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


def test_without_scripts_the_first_rows_are_a_table(read):
    page = read("parcels", java_script_enabled=False, viewport=PHONE)
    expect(page.get_by_role("columnheader")).to_have_text(
        ["Number", "Order", "Sent on", "Fee", "ID"]
    )
    assert rows(page)[::2] == [
        ["2026-100005", "Zorba", "2026-06-01", "581.83", "1"],
        [HOSTILE, "Émile", "2025-06-30", "1200", "3"],
    ]
    expect(page.get_by_label("Search")).to_be_hidden()
    assert overflow(page) == 0
    page = read("visits", java_script_enabled=False)
    expect(column(page, 1)).to_have_count(20)
    expect(column(page, 1).first).to_have_text("2025-10-01")
    expect(page.get_by_text("Only 20 of the rows are shown.")).to_be_visible()


def test_a_page_hands_its_rows_only_to_one_that_knows_the_pass(page, folder, tmp_path):
    orders = folder / "data/pages/orders.html"
    (known,) = re.findall(r'"pass":"(\w+)"', orders.read_text("utf-8"))
    (tmp_path / "attachment.html").write_text("<body>")
    page.goto((tmp_path / "attachment.html").as_uri())
    first_to_answer = page.evaluate(
        """([url, passes]) => new Promise(async (resolve) => {
          onmessage = ({ source }) => resolve(passes[Array.from(frames).indexOf(source)]);
          for (const pass of passes) await new Promise((onload) => document.body.append(
            Object.assign(document.createElement("iframe"), { src: `${url}#${pass}`, onload })));
        })""",
        [orders.as_uri(), ["", "undefined", folder.name, known]],
    )
    assert first_to_answer == known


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


def test_opened_alone_the_readme_says_to_unpack_and_a_page_still_works(page, folder, tmp_path):
    page.goto(shutil.copy(folder / "README.html", tmp_path / "README.html").as_uri())
    expect(page.get_by_text("Unpack the ZIP file first.")).to_be_in_viewport()
    page.goto(shutil.copy(folder / "data/pages/orders.html", tmp_path / "orders.html").as_uri())
    expect(column(page, 1)).to_have_text(BOOKS)
    page.get_by_role("link", name="Zorba").click()
    parcels = record(page, "Zorba").locator("section", has_text="Parcels")
    expect(parcels).to_contain_text("This could not be opened.")
