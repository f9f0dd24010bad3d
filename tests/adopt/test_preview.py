import json

import pytest

from tests.support import shop


@pytest.fixture(scope="module")
def site(make_module_site, new_database):
    site = make_module_site(shop.SCHEMA + "CREATE TABLE later ()", source_url=new_database())
    site.settings["database_url"] = None
    return site


def test_counts_each_section_with_no_state_database(site):
    result = json.loads(site.run("preview", "user", "01", "--json", row_cap=4).stdout)
    assert result == {
        "kind": "user",
        "id": "1",
        "label": "Owner",
        "sections": [
            {"name": "profile", "table": "users", "rows": 1, "truncated": False, "source": "main"},
            {"name": "notes", "table": "notes", "rows": 1, "truncated": False, "source": "main"},
            {"name": "orders", "table": "orders", "rows": 5, "truncated": True, "source": "main"},
        ],
        "undecided": 1,
        "unreached": {},
        "undecided_keys": [],
        "unavailable": [],
    }


def test_for_people(site):
    lines = site.run("preview", "user", "1", row_cap=5).stdout.splitlines()
    assert ["orders", "orders", "5"] in [line.split() for line in lines]
    assert "user 1: 7 rows in 3 sections." in lines


@pytest.mark.parametrize(
    ("kind", "id", "message"),
    [
        ("person", "1", "Use one of: user, org"),
        ("user", "-9", "No user has this key"),
        ("user", "one", "not a valid integer"),
    ],
)
def test_bad_input(site, kind, id, message):
    result = site.run("preview", kind, id)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
