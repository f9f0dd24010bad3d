import os
import time
from contextlib import suppress

import pytest

from provibr.errors import CatalogError
from provibr.worker.catalog_file import CatalogChanging, settled_catalog

START = """[subject.user]
table = "users"
key = "id"

[section.users]
table = "users"
columns = ["id", "remark"]
rows.user = "id = :subject"
review = ["remark"]

"""
# No table is undecided without it, so no export could say that it is missing.
FETCHED = """[section.payments]
fetch = "https://example.com/payments"
kinds = ["user"]
columns = ["amount"]
"""
WHOLE = START + FETCHED


@pytest.fixture
def saved(tmp_path):
    def saved(text, seconds_ago):
        (path := tmp_path / "catalog.toml").write_text(text)
        os.utime(path, (time.time() - seconds_ago,) * 2)
        return settled_catalog(path).text

    return saved


@pytest.mark.parametrize("edit", ["", "# An edit before the cut.\n"])
def test_a_save_that_stalls_at_any_byte_is_not_used(saved, edit):
    # As for a worker that starts just after a deploy.
    with suppress(CatalogChanging):
        saved(WHOLE, 0)
    for cut in range(len(WHOLE.rstrip())):
        with pytest.raises(CatalogError):
            saved(edit + WHOLE[:cut], 60)
    assert saved(edit + WHOLE, 60) == edit + WHOLE


@pytest.mark.parametrize(
    ("text", "seconds_ago"),
    [
        (WHOLE.rstrip(), 6),
        (WHOLE.replace('review = ["remark"]\n', ""), 6),
        (WHOLE.replace('["amount"]', '["sum"]'), 6),
        (WHOLE + FETCHED.replace("payments", "refunds"), 6),
        (START, 301),
    ],
)
def test_an_edit_is_used_once_it_has_settled(saved, text, seconds_ago):
    saved(WHOLE, 60)
    assert saved(text, seconds_ago) == text
    assert saved(text, 6) == text
