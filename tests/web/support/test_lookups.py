"""Finding a customer who has never been handed off."""

import html
import re

import pytest

from provibr.catalog.load import load_catalog
from provibr.config.settings import Settings
from provibr.source.connecting import connect_source
from provibr.source.lookup import look_up
from provibr.web.support.lookups import likely_sub
from tests.support.desk import Desk, alert, forms, text
from tests.support.roles import grant_roles, url_of
from tests.support.waiting import wait_for

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, name text, email varchar(200), reset_email text);
INSERT INTO users VALUES (1, 'Anna Rossi', 'Anna@Aurora.example', 'hidden@aurora.example'),
                         (2, 'Gone Soon', 'gone@aurora.example', NULL);
INSERT INTO users SELECT n, 'John Smith', n || '@aurora.example' FROM generate_series(3, 30) n;
"""
CATALOG = """
[subject.user]
table = "users"
key = "id"
label = "name"

[section.profile]
table = "users"
columns = ["id", "name", "email"]
rows.user = "id = :subject"
omit.reset_email = "Internal."
"""


@pytest.fixture(scope="module")
def desk(make_module_site):
    """Each process has only the rights that `provibr grants` gives it."""
    site = make_module_site(SCHEMA, CATALOG)
    urls = {name: url_of(site, role) for name, role in grant_roles(site).items()}
    site.start_web(database_url=urls["web"])
    site.start_worker(database_url=urls["worker"], source_url=urls["source"])
    return Desk(site)


def answered(desk, typed):
    address = desk.post("/trail/lookups", data={"q": typed}).url
    wait_for(lambda: 'data-state="answered"' in desk.get(address).text)
    return desk.get(address)


def found(page):
    return re.findall(r"<small>user:(\d+)</small></h2>", page.text)


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("anna@aurora.example", ["1"]),
        ("Mrs Rossi <ANNA@aurora.example>", ["1"]),
        ("anna rossi", ["1"]),
        ("Anna", []),
        ("%", []),
        ("hidden@aurora.example", []),
    ],
)
def test_only_an_exact_address_or_label_finds_someone(desk, typed, ids):
    assert found(answered(desk, typed)) == ids


def test_a_common_name_lists_ten_and_says_that_there_are_more(desk):
    page = answered(desk, "John Smith")
    assert (len(found(page)), "There are more" in page.text) == (10, True)


def test_the_requester_is_whoever_has_the_subject_or_else_follows_the_pattern(desk):
    for key in ("3", "4"):
        desk.site.sign_in(f"u-{key}", [f"user:{key}"])
    known = answered(desk, "3@aurora.example").text
    assert "kind=user&id=3&requester=u-3" in html.unescape(known)
    assert forms(answered(desk, "5@aurora.example"))["/trail/request"]["requester"] == "u-5"


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ({"1": "user:1", "22": "user:22", "provibr:address:a@b.c": "user:a@b.c"}, "7"),
        ({"1": "user:1", "auth|x": "user:2"}, None),
        ({"a1": "user:1"}, None),
        ({"1": "org:1", "2": "org:2"}, None),
    ],
)
def test_a_sub_is_suggested_only_if_all_agree(seen, expected):
    recent = [{"sub": sub, "subjects": [subject]} for sub, subject in seen.items()]
    assert likely_sub("user", "7", recent) == expected


def test_an_answer_is_the_askers_alone_and_goes_with_forget_or_with_time(desk):
    site = desk.site
    gone, kept = answered(desk, "gone@aurora.example"), answered(desk, "6@aurora.example")
    assert Desk(site, "other").get(kept.url).status_code == 404
    site.sql("SELECT provibr.forget('user', '002')")
    assert "no longer kept" in alert(desk.get(gone.url))
    assert "gone" not in str(site.sql("SELECT * FROM provibr.lookups")).lower() + site.logs()
    assert found(desk.get(kept.url)) == ["6"]
    site.sql("UPDATE provibr.lookups SET expires_at = now()")
    assert desk.get(kept.url).status_code == 404
    site.sql("SELECT provibr.expire_rows()")
    wait_for(lambda: site.sql("SELECT count(*) FROM provibr.lookups") == [{"count": 0}])


@pytest.mark.long
def test_without_a_worker_it_says_so_and_what_is_stored_is_bounded(make_site):
    site = make_site(SCHEMA, CATALOG)
    site.start_web()
    desk = Desk(site)
    first, second = (desk.post("/trail/lookups", data={"q": "Anna Rossi"}) for _ in range(2))
    assert first.url == second.url and "got no answer" in text(first)
    site.sql("SELECT provibr.ask_lookup(n::text, 'agent') FROM generate_series(1, 40) n")
    assert "too many look-ups" in alert(desk.post("/trail/lookups", data={"q": "One more"}))
    assert site.sql("SELECT count(*) FROM provibr.lookups") == [{"count": 30}]


@pytest.mark.parametrize(
    ("index", "how", "ids"),
    [
        (None, "no_index", []),
        ("email", "exact_case", ["9000"]),
        ("lower(email)", "searched", ["9000"]),
        ("upper(email)", "searched", ["9000"]),
    ],
)
@pytest.mark.long
def test_a_large_table_is_read_by_an_index_or_not_at_all(make_site, index, how, ids):
    site = make_site(SCHEMA, CATALOG)
    # Dear pages make a small table stand for a large one.
    site.sql("INSERT INTO users SELECT n, n, n || '@b.example' FROM generate_series(31, 9999) n")
    if index:
        site.sql(f"CREATE INDEX ON users ({index})")
    site.sql("ANALYZE users")
    with connect_source(Settings(database_url=site.database_url)) as source:
        source.execute("SET LOCAL seq_page_cost = 100; SET LOCAL random_page_cost = 100")
        scans = "SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relid = 'users'::regclass"
        answer = look_up(source, load_catalog(site.catalog), "9000@B.example")
        assert source.execute(scans).fetchone() == {"seq_scan": 0}
    assert answer.columns == {"users.name": "no_index", "users.email": how}
    assert [hit["id"] for hit in answer.found] == ids
