"""Tables with more than one way to a subject. User 1 is the subject."""

import pytest

from tests.support.deciding import deciding
from tests.support.drafting import USERS, bodies

ORDERS = f"""{USERS} INSERT INTO users VALUES (3), (4);
    CREATE TABLE orders (id int PRIMARY KEY, user_id int NOT NULL REFERENCES users);
    INSERT INTO orders SELECT n + 10, n FROM generate_series(1, 4) n;
"""


def labels(unique="", more=""):
    """Saved in an account, or typed for one order."""
    return f"""{ORDERS}
        CREATE TABLE labels (
          user_id int REFERENCES users, order_id int {unique} REFERENCES orders, body text);
        INSERT INTO labels VALUES (1, NULL, 'saved'), (NULL, 11, 'typed'), (2, NULL, 'STRANGER'),
          (NULL, 12, 'STRANGER'), (NULL, 13, 'STRANGER') {more};"""


def exported(host, text):
    host.counts(text)
    return {table: sorted(each) for table, each in bodies(host.rows(text)).items()}


def test_a_one_to_one_key_gives_a_second_way_for_rows_that_name_nobody(host):
    host.execute(
        labels("UNIQUE") + "INSERT INTO orders VALUES (21, 1);"
        "INSERT INTO labels VALUES (2, 21, 'STRANGER'); ALTER TABLE labels ADD beneficiary text;"
        "UPDATE labels SET beneficiary = 'STRANGER'"
    )
    assert exported(host, host.draft("user=users")) == {"labels": ["saved", "typed"]}


def test_any_other_second_way_is_a_question_until_rows_answer_it(host):
    host.execute(labels())
    text = host.draft("user=users")
    assert exported(host, text) == {"labels": ["saved"]}
    assert bodies(host.rows(host.include_all(text))) == {"labels": ["saved", "typed"]}
    assert exported(host, host.draft("user=users", sample=True)) == {"labels": ["saved", "typed"]}


def test_rows_in_which_the_two_ways_disagree_keep_it_a_question(host):
    host.execute(labels("UNIQUE", ", (2, 14, 'STRANGER')"))
    text = host.draft("user=users", sample=True)
    assert exported(host, text) == {"labels": ["saved"]}
    assert "lead to different subjects" in str(host.about(text, "labels", "order_id", sample=True))


@pytest.mark.parametrize(("required", "sample"), [("NOT NULL", False), ("", True)])
def test_a_suggestion_does_not_follow_a_column_that_is_empty(host, required, sample):
    host.execute(f"""{ORDERS}
        CREATE TABLE cards (id int PRIMARY KEY, user_id int NOT NULL REFERENCES users);
        CREATE TABLE positions (card_id int REFERENCES cards,
          order_id int {required} REFERENCES orders, attendee_email text, body text);
        INSERT INTO positions VALUES (NULL, 11, NULL, 'mine'), (NULL, 12, NULL, 'STRANGER')""")
    text = host.include_all(host.draft("user=users", sample=sample), sample=sample)
    assert bodies(host.rows(text)) == {"positions": ["mine"]}


def test_a_history_is_offered_by_the_row_that_it_repeats_and_not_by_its_editor(host):
    host.execute(f"""{USERS}
        CREATE TABLE shop_historicaluser (history_id int PRIMARY KEY,
          history_user_id int REFERENCES users, id int, name text, email text);
        INSERT INTO shop_historicaluser VALUES
          (1, NULL, 1, 'Once', 'old@example.com'), (2, 1, 2, 'STRANGER', NULL)""")
    text = host.draft("user=users")
    with deciding(host.url, text, sample=False) as session:
        (row,) = host.rows(session.answer("table:shop_historicaluser", "include"))[
            "shop_historicaluser"
        ]
    assert row == {"history_id": 1, "id": 1, "name": "Once", "email": "old@example.com"}


@pytest.mark.parametrize("key", ["REFERENCES users", ""])
def test_one_answer_about_merged_accounts_holds_for_every_section(host, key):
    host.execute(f"""{ORDERS} ALTER TABLE users ADD merged_into_id int {key};
        UPDATE users SET merged_into_id = 1 WHERE id = 3;
        CREATE TABLE order_lines (order_id int NOT NULL REFERENCES orders, body text);
        INSERT INTO order_lines VALUES (11, 'new'), (12, 'STRANGER'), (13, 'old')""")
    text = host.draft("user=users")
    assert exported(host, text) == {"order_lines": ["new"]}
    answered = host.include_all(text)
    assert exported(host, answered) == {"order_lines": ["new", "old"]}
