"""The host's name, logo, colour and templates, and the first screen of README.html."""

import pytest
from playwright.sync_api import expect

from tests.support import shop as sample
from tests.support.visitor import MOMENT, PHONE, barriers, button, readme_of, visiting

pytestmark = pytest.mark.long

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="48" height="16"/>'
LAYOUT = """{% extends "provibr/layout.html" %}
{% block footer %}<footer>Registered office of {{ host_name }}</footer>{% endblock %}"""
YELLOW = "rgb(255, 221, 0)"


@pytest.fixture(scope="module")
def shop(make_module_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("brand")
    (folder / "logo.svg").write_text(LOGO)
    (folder / "layout.html").write_text(LAYOUT)
    return make_module_site(
        catalog=sample.CATALOG + '[notice]\ncontact = "privacy@example.com"\n',
        row_cap=4,
        name="Example Shop",
        logo=folder / "logo.svg",
        colour="#ffdd00",
        templates=folder,
    ).start()


@pytest.fixture
def visitor(page, shop):
    with visiting(page, shop) as visitor:
        yield visitor


def test_pages_carry_the_hosts_name_logo_colour_and_override(page, visitor):
    visitor.sign_in().open()
    expect(page).to_have_title("Your data · Example Shop")
    logo = page.get_by_role("link", name="Example Shop").locator("img")
    expect(logo).to_have_js_property("naturalWidth", 48)
    expect(button(page, "Request a copy")).to_have_css("background-color", YELLOW)
    expect(page.locator("footer")).to_have_text("Registered office of Example Shop")
    # White text on this colour would be illegible.
    assert barriers(page) == []


def test_the_readmes_first_screen_says_what_matters_even_on_a_phone(page, shop, visitor, tmp_path):
    archive = shop.export()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size(PHONE)
    visitor.open(address := readme_of(archive, tmp_path))
    for text in (
        "Data of Owner",
        "Example Shop",
        MOMENT,
        "This export is not complete",
        "Your orders: 4 of 5 rows are included.",
        "To get every row, choose “Get the full copy”",
        "Contact: privacy@example.com",
    ):
        expect(page.get_by_text(text).first).to_be_in_viewport(ratio=1)
    expect(page.locator("body")).to_have_css("border-top-color", YELLOW)

    expect(page.locator("[src]")).to_have_js_property("naturalWidth", 48)
    loaded = ("README.html", "data/pages/unpacked.css", "data/logo.svg")
    assert sorted(requests) == sorted(address.replace("README.html", name) for name in loaded)
    expect(page.locator("script, iframe, object, [href^=javascript]")).to_have_count(0)
    attributes = "[...document.querySelectorAll('*')].flatMap((e) => e.getAttributeNames())"
    assert [name for name in page.evaluate(attributes) if name.startswith("on")] == []


def test_the_readme_goes_on_with_sections_exclusions_and_verifying(page, shop, visitor, tmp_path):
    archive = shop.export("user", "2")
    visitor.open(readme_of(archive, tmp_path))
    expect(page.get_by_role("heading", level=2)).to_have_text(
        [
            *("This export is complete", "What is in it", "Your profile"),
            *("For spreadsheets and programs", "About this export", "What was left out, and why"),
            *("How your data is used", "How to verify it"),
        ]
    )
    orders = page.locator("section").filter(has_text="Your orders")
    for text in ("What you bought.", "3 rows", "Portable"):
        expect(orders).to_contain_text(text)
    links = [link.get_attribute("href") for link in orders.get_by_role("link").all()]
    assert links == ["data/pages/orders.html"]
    assert set(links) <= set(archive.names)
    assert barriers(page) == []
