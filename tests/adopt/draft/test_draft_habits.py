"""Naming habits of other frameworks. User 1 is the subject."""

import pytest

from tests.support.drafting import counts

pytestmark = pytest.mark.long


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("devices", "pushkey"),
        ("devices", "authdata"),
        ("clusters", "kubeconfig"),
        ("clusters", "rands"),
        ("answers", "maiden_name"),
        ("connected_apps", "session_state"),
        ("oauthflows", "state"),
        ("incomingwebhooks", "id"),
        ("passwordresets", "guid"),
        ("client_data", "content"),
        ("payment_bankcard", "number"),
        ("data_exports", "url"),
        ("post_reports", "original_body"),
    ],
)
def test_secrets_stay_out(host, table, column):
    schema = f"""
        CREATE TABLE {table} (userid int, {column} text);
        INSERT INTO {table} VALUES (1, 'SECRET')"""
    assert counts(host, schema) == {table: 1}


def test_harmless_words_that_are_run_together_stay_in(host):
    columns = ["zipcode", "postcode", "barcode", "publickey", "hockey", "state"]
    listed = ", ".join(f"{column} text" for column in columns)
    counts(host, f"CREATE TABLE places (userid int, {listed}); INSERT INTO places VALUES (1)")
    assert list(host.rows(host.draft("user=users"))["places"][0]) == ["userid", *columns]


@pytest.mark.parametrize(
    ("table", "other"),
    [
        ("notes", "mod_id int REFERENCES users"),
        ("page_visits", "visitor_ip inet"),
        ("blocks", "blocked_by_name text"),
        ("ipblocks", "by_actor int"),
        ("profile_views", "at date"),
        ("shop_userreport", "reporter text"),
        ("address_book", "email text"),
    ],
)
def test_rows_of_people_with_no_known_link_stay_out(host, table, other):
    schema = f"""
        CREATE TABLE {table} (user_id int REFERENCES users, body text, {other});
        INSERT INTO {table} VALUES (1, 'STRANGER')"""
    assert counts(host, schema) == {}


@pytest.mark.parametrize(
    "columns",
    [
        "log_id int PRIMARY KEY, log_type text",
        "slot_id int UNIQUE, slot_type text",
        "room_id int, room_type text",
        "entry_id int, entry_type text",
    ],
)
def test_an_id_beside_a_type_is_not_always_polymorphic(host, columns):
    schema = f"""
        CREATE TABLE rooms (id int PRIMARY KEY); CREATE TABLE entries ({columns}, body text);
        INSERT INTO entries VALUES (1, 'user', 'STRANGER')"""
    assert counts(host, schema) == {}


def test_a_tables_last_word_counts_when_it_is_run_together(host):
    schema = """
        CREATE TABLE blog_post (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE blog_postcomment (post_id int REFERENCES blog_post, body text);
        CREATE TABLE shop_useraddress (user_id int REFERENCES users, first_name text);
        INSERT INTO blog_post VALUES (1, 1); INSERT INTO blog_postcomment VALUES (1, 'STRANGER');
        INSERT INTO shop_useraddress VALUES (1, 'mine')"""
    assert counts(host, schema) == {"blog_post": 1, "shop_useraddress": 1}


def test_details_of_a_guest_or_a_quoted_author_stay_out(host):
    schema = """
        CREATE TABLE slots (id int PRIMARY KEY, user_id int, phone text, original_author text,
          "smsReminderNumber" text);
        CREATE TABLE attendees (slot_id int REFERENCES slots, name text);
        INSERT INTO slots VALUES (1, 1, 'STRANGER', 'STRANGER', 'STRANGER')"""
    assert counts(host, schema) == {"slots": 1}


@pytest.mark.parametrize(
    ("table", "mine", "theirs"),
    [
        ("team_members", "user_id", "inviter_id"),
        ("notifications", "recipient_id", "sender_id"),
    ],
)
def test_rows_that_are_plainly_the_subjects_are_in(host, table, mine, theirs):
    schema = f"""
        CREATE TABLE {table} ({mine} int REFERENCES users, {theirs} int REFERENCES users, b text);
        INSERT INTO {table} VALUES (1, 2, 'mine'), (2, 1, 'STRANGER')"""
    assert counts(host, schema) == {table: 1}


@pytest.mark.parametrize("other", ["updated_by", "author_id"])
def test_a_creator_is_no_author_beside_a_stamp_or_an_author(host, other):
    schema = f"""
        CREATE TABLE posts (created_by int REFERENCES users, {other} int REFERENCES users, b text);
        INSERT INTO posts VALUES (1, 2, 'STRANGER')"""
    assert not any(counts(host, schema).values())


def test_a_link_with_no_id_in_its_name(host):
    schema = """
        CREATE TABLE watchlist (wl_user int, wl_title text);
        CREATE TABLE stars ("user" int, title text);
        CREATE TABLE totals (tt_users int, tt_title text);
        INSERT INTO watchlist VALUES (1, 'mine'), (2, 'STRANGER');
        INSERT INTO stars VALUES (1, 'mine'); INSERT INTO totals VALUES (1, 'STRANGER')"""
    assert counts(host, schema) == {"watchlist": 1, "stars": 1}
