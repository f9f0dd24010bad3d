"""The groups that a draft suggests for the archive's README."""

import re

from provibr.catalog.load import parse_catalog
from tests.support.drafting import USERS, accept_all


def tables(parent, *names):
    return "".join(
        f"CREATE TABLE {name} (id int PRIMARY KEY, {parent}_id int REFERENCES {parent}s, n int);"
        for name in names
    )


SHOP = (
    USERS
    + tables("user", "albums", "orders")
    + tables("order", "discounts", "order_lines")
    + tables("album", "album_covers", "album_photos", "album_tracks")
)


def test_a_long_draft_suggests_groups_with_purchases_first(host):
    host.execute(SHOP + tables("user", "alarms", "badges", "goals"))
    text = host.draft("user=users")
    assert parse_catalog(text).groups == {}
    groups = parse_catalog(accept_all(text)).groups.values()
    assert [(group.title, group.sections) for group in groups] == [
        ("Orders", ["orders", "order_lines", "discounts"]),
        ("Albums", ["albums", "album_covers", "album_photos", "album_tracks"]),
    ]
    assert host.draft(existing=text) == text


def test_a_short_one_suggests_none(host):
    host.execute(SHOP)
    assert not re.search(r"\[group\.", host.draft("user=users"))
