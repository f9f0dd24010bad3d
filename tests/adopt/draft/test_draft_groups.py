"""The groups that a draft writes for the archive's README."""

import re

from provibr.catalog.load import parse_catalog
from tests.support.drafting import USERS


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


def test_a_long_draft_has_groups_with_the_largest_first(host):
    host.execute(SHOP + tables("user", "alarms", "badges", "goals"))
    text = host.draft("user=users")
    groups = parse_catalog(text).groups.values()
    assert [(group.title, group.sections) for group in groups] == [
        ("Albums", ["albums", "album_covers", "album_photos", "album_tracks"]),
        ("Orders", ["orders", "discounts", "order_lines"]),
    ]


def test_a_short_one_has_none(host):
    host.execute(SHOP)
    assert not re.search(r"\[group\.", host.draft("user=users"))
