"""README.html says where each section came from, and which could not be reached."""

import re
from types import SimpleNamespace

import pytest
from markupsafe import Markup

from tests.support.closing import database_closed
from tests.support.sources import make_shop, payments_handler


def text_of(html):
    return " ".join(Markup(html).striptags().split())


@pytest.mark.long
def test_each_section_names_its_source_and_one_that_was_down_is_left_out(
    make_site, database, cluster
):
    with payments_handler() as handler:
        site = make_shop(make_site, database, handler, max_attempts=1)
        whole = site.export()
        with database_closed(SimpleNamespace(database_url=database), cluster):
            partial = site.export()

    readme = whole.read("README.html").decode()
    as_of = {section["name"]: section["as_of"][:19] for section in whole.envelope["sections"]}
    for name, source in [
        ("tickets", "Our help desk"),
        ("payments", "Our payment provider"),
    ]:
        (entry,) = [each for each in readme.split("<section>")[1:] if f"pages/{name}." in each]
        assert re.search(f'From {source}, as of <time datetime="{as_of[name]}', entry)
        assert as_of[name] in whole.read(f"data/pages/{name}.html").decode()
    assert readme.count(", as of <time") == sum(
        s["source"] != "main" for s in whole.envelope["sections"]
    )
    assert "Some of it is from other systems." in readme

    opening, left_out = partial.read("README.html").decode().split('id="left-out"')
    for part in (opening, left_out):
        for title in ("Your tickets", "Replies", "Calls"):
            assert f"{title}: the system that holds this did not answer" in text_of(part)
    assert "no data about you" not in opening and "data/pages/tickets.html" not in partial.names
