"""The workbook reads as the pages do: their groups, headings, order, notes and labels."""

from datetime import datetime

import pytest

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, name text); INSERT INTO users VALUES (1, 'Ines');
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, status int, total int,
  currency text, made bigint, card text, number text);
INSERT INTO orders VALUES (7, 1, 2, 4999, 'EUR', 1772626500, '4242', '2026-1'),
  (8, 1, 5, 500, 'JPY', 0, NULL, '2026-2'), (9, 1, 2, 300, 'points', NULL, NULL, NULL);
CREATE TABLE lines (id int PRIMARY KEY, order_id int REFERENCES orders, item text);
INSERT INTO lines VALUES (1, 7, 'Tea'), (2, 9, 'Cup');
"""
CATALOG = """
subject.user = { table = "users", key = "id", label = "name" }
notice.controller = "The Tea Shop"
group.buying = { title = "Buying", sections = ["orders"] }
[section.lines]
table = "lines"
columns = ["id", "order_id", "item"]
rows.user = { via = "order_id", to = "orders.id" }
[section.orders]
table = "orders"
description = "What you bought."
label = "number"
columns = ["id", "user_id", "status", "total", "currency", "made", "card", "number"]
rows.user = "user_id = :subject"
show.status = { labels = { 2 = "Sent" } }
show.total = { cents = "currency" }
show.made = { unix = "seconds" }
describe.total = "With tax."
mask.card = { as = "right(card, 2)", reason = "Its end." }
[section.account]
table = "users"
columns = ["id", "name"]
rows.user = "id = :subject"
"""


@pytest.fixture(scope="module")
def archive(make_module_site):
    return make_module_site(SCHEMA, CATALOG).export()


@pytest.fixture(scope="module")
def book(archive):
    return archive.workbook()


def test_the_first_sheet_says_whose_from_whom_and_when_and_links_by_group(archive, book):
    lines = [[value for value in row if value is not None] for row in book.active.values]
    assert lines[:2] == [["Data of Ines"], ["From: The Tea Shop"]]
    assert (
        lines[2][0].startswith("Data as of") and archive.envelope["snapshot_at"][:4] in lines[2][0]
    )
    assert [line for line in lines[lines.index(["Section", "Rows"]) + 1 :] if line] == [
        ["Account", 1],
        *(["Buying"], ["Orders", 3, "What you bought."]),
        *(["Other data"], ["Lines", 2]),
    ]
    links = [cell.hyperlink.location for cell in book.active["A"] if cell.hyperlink]
    assert links == [f"{name}!A1" for name in book.sheetnames[1:]]


def test_a_sheet_has_the_shown_values_under_the_pages_headings(book):
    made = datetime.fromisoformat("2026-03-04 12:15")
    assert [*book["Orders"].values] == [
        ("Number", "Status", "Total", "Currency", "Made", "Card", "ID", "User ID"),
        ("2026-1", "Sent", 49.99, "EUR", made, "42", 7, 1),
        ("2026-2", "5", 500, "JPY", 0, None, 8, 1),
        (None, "Sent", "300", "points", None, None, 9, 1),
    ]
    assert [cell.number_format for cell in book["Orders"]["C"][1:3]] == ['0.00 "EUR"', '0 "JPY"']
    notes = {cell.value: cell.comment.text for cell in book["Orders"][1] if cell.comment}
    assert notes == {"Total": "With tax.", "Card": "Not as it is stored"}


def test_a_child_has_its_parents_label_or_else_its_id(book):
    assert [*book["Lines"].values] == [("Order", "Item", "ID"), ("2026-1", "Tea", 1), (9, "Cup", 2)]
