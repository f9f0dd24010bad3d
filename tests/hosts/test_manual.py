"""What the manual shows and promises to hosts and operators, as written."""

import re
from pathlib import Path

import pytest

from tests.support import shop
from tests.support.hosts import EXAMPLES

REFERENCE = EXAMPLES.parent / "reference"
REBUILDS = """
CREATE TABLE rebuilds AS
SELECT 1 AS id, 3 AS org_id, 'web-1' AS hostname, 'running' AS state, 2 AS steps_done, 5 AS steps,
       now() AS started_at;
"""


def block(page, starting):
    manual = (REFERENCE / page).read_text()
    return re.search(f"```\\w+\n({re.escape(starting)}.*?)```", manual, re.DOTALL)[1]


@pytest.fixture(scope="module")
def site(make_module_site, tmp_path_factory):
    overrides = tmp_path_factory.mktemp("templates")
    (overrides / "layout.html").write_text(block("customising.md", "{# layout.html"))
    schema = shop.SCHEMA + REBUILDS + block("customising.md", "CREATE VIEW operations")
    return make_module_site(schema, operations_view="operations", templates=overrides).start()


def test_the_operations_view_and_the_override(site):
    drawer = site.sign_in(modules={"org:3": ["servers"]}).get("/").text
    assert "Rebuild web-1" in drawer and "Step 2 of 5" in drawer and "Privacy policy" in drawer
    assert "web-1" not in site.sign_in(modules={"org:4": ["servers"]}).get("/").text


def test_the_log_filter_is_that_of_the_mounting_host():
    tested = (Path(__file__).parent / "mounted" / "host.py").read_text()
    assert block("sessions.md", "def run(app)") in tested


def test_every_metric_is_listed(site):
    served = re.findall(r"# TYPE provibr_(\w+) gauge", site.metrics().text)
    manual = (REFERENCE / "monitoring.md").read_text()
    assert served and [name for name in served if f"`{name}" not in manual] == []


def test_a_new_secret_ends_sessions_and_moves_links(site):
    person, secret = site.sign_in(), "another-secret-of-at-least-32-characters"
    export = person.ready()
    site.web.stop()
    site.start_web(secret=secret)
    assert person.get("/api/exports").status_code == 401
    person = site.sign_in(secret=secret)
    assert person.download(export).status_code == 404
    assert person.download(person.status(export)).status_code == 200
    site.web.stop()
    site.start_web()
