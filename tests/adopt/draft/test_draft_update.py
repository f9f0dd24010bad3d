import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import ProvibrError
from tests.support import shop
from tests.support.drafting import accept_all

MIGRATION = """
ALTER TABLE orders ADD colour text, ADD gift_token text, ADD extras jsonb;
CREATE TABLE order_lines (order_id int REFERENCES orders, quantity int);
CREATE TABLE queue (id int);
"""


@pytest.fixture
def host(host):
    host.execute(shop.SCHEMA)
    return host


def is_subsequence(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


def test_nothing_new_changes_nothing(host):
    drafted = host.draft("user=users", "org=orgs")
    for text in (drafted, accept_all(drafted), shop.CATALOG):
        assert host.draft(existing=text) == text
        assert host.draft("user=users", existing=text) == text


@pytest.mark.parametrize(
    "columns",
    [
        '["id", "user_id", "item", "price", "at"]  # all of them ]',
        '[\n  "id", "user_id", "item", # what\n  "price", "at" # no comma, ]\n]',
    ],
)
def test_adds_what_is_new_and_keeps_every_character(host, columns):
    old = "# Ours.\n" + shop.CATALOG.replace('["id", "user_id", "item", "price", "at"]', columns)
    host.execute(MIGRATION)
    new = host.draft(existing=old)
    assert is_subsequence(old, new)
    sections = parse_catalog(new).sections
    assert sections["orders"].columns == ["id", "user_id", "item", "price", "at", "colour"]
    assert sections["order_lines"].columns == ["order_id", "quantity"]
    undecided = {(error.table, error.column) for error in host.check(new).errors}
    assert undecided == {("orders", "gift_token"), ("orders", "extras"), ("queue", None)}
    assert host.draft(existing=new) == new
    assert host.check(accept_all(new.removeprefix("# Ours.\n"))).errors == []


def test_what_was_commented_out_is_not_new(host):
    text = host.draft("user=users").replace('  "item",', '  # "item",')
    before, notes, after = text.partition("[section.notes]")
    notes, _, after = (notes + after).partition("\n\n")
    text = before + "".join(f"# {line}\n" for line in notes.splitlines()) + "\n" + after
    assert "notes" not in parse_catalog(text).sections
    assert host.draft(existing=text) == text


def test_rows_chosen_by_hand_get_only_suggestions(host):
    host.execute("ALTER TABLE notes ADD title text; CREATE TABLE note_pages (note_id int)")
    new = host.draft(existing=shop.CATALOG)
    assert parse_catalog(new).sections == parse_catalog(shop.CATALOG).sections
    assert '# "title",' in new
    assert "# [section.note_pages]" in new


def test_a_section_written_inline_is_refused_with_the_remedy(host):
    text = """
        subject.user = { table = "users", key = "id" }
        section.me = { table = "users", columns = ["id"], rows.user = "id = :subject" }"""
    with pytest.raises(ProvibrError, match=r"header of its own, \[section.me\]"):
        host.draft(existing=text)


def test_a_new_kind(host):
    host.execute("CREATE TABLE servers (id int PRIMARY KEY, org_id int REFERENCES orgs)")
    new = host.draft("org=orgs", existing=host.draft("user=users"))
    assert host.counts(new, "org") == {"orgs": 1, "servers": 0}
    assert '# rows.org = "org_id = :subject"' in new
    assert host.draft(existing=new) == new


def test_the_command_prints_and_leaves_the_file_alone(make_site):
    site = make_site(shop.SCHEMA + MIGRATION)
    result = site.run("draft", "--update")
    assert "[section.order_lines]" in result.stdout
    assert site.catalog.read_text() == shop.CATALOG

    assert "kind user is table users" in site.run("draft", "user=orgs", "--update").stderr
    assert "KIND=TABLE" in site.run("draft").stderr
    site.catalog.write_text("")
    assert "A shell empties a file" in site.run("draft", "--update").stderr


def test_via_and_grouped_exclusions_grow_with_the_schema(host):
    host.execute(MIGRATION + "CREATE TABLE colours (name text)")
    drafted = host.draft("user=users")
    host.execute("""
        ALTER TABLE order_lines ADD id int PRIMARY KEY, ADD size text;
        CREATE TABLE order_line_parts (order_line_id int REFERENCES order_lines);
        CREATE TABLE sizes (name text); CREATE TABLE shapes (name text)""")
    new = host.draft(existing=drafted.replace("section.orders]", "section.orders]  # Ours."))
    assert "size" in parse_catalog(new).sections["order_lines"].columns
    assert '\nrows.user = { via = "order_line_id", to = "order_lines.id" }' in new
    assert '# [exclude.unrelated_2]\n# tables = ["shapes", "sizes"]' in new
    assert new.count('"colours"') == 1
    assert host.draft(existing=new) == new

    head, heading, rest = drafted.partition("[section.orders]")
    narrowed = head + heading + rest.replace("= :subject", "= :subject AND price > 0", 1)
    sections = parse_catalog(host.draft(existing=narrowed)).sections
    assert "size" not in sections["order_lines"].columns
    assert "order_line_parts" not in sections


def test_a_subquery_that_an_earlier_draft_wrote_still_counts_as_drafted(host):
    host.execute(MIGRATION)
    subquery = "order_id IN (SELECT orders.id FROM public.orders WHERE orders.user_id = :subject)"
    old = host.draft("user=users").replace('{ via = "order_id", to = "orders.id" }', repr(subquery))
    assert subquery in old
    host.execute("ALTER TABLE order_lines ADD size text")
    assert "size" in parse_catalog(host.draft(existing=old)).sections["order_lines"].columns
