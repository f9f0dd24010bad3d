import pytest

from provibr.db import connect, one
from provibr.errors import ExportFailure
from provibr.source.connections import join_snapshot


def test_a_snapshot_that_is_lost_before_it_is_joined_is_worth_another_attempt(database):
    with connect(database, "") as first, connect(database, "") as second:
        for reader in (first, second):
            reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        snapshot = one(first.execute("SELECT pg_export_snapshot() AS id"))["id"]
        first.execute("ROLLBACK")
        with pytest.raises(ExportFailure) as raised:
            join_snapshot(second, snapshot)
    assert (raised.value.reason["code"], raised.value.transient) == ("source_unavailable", True)
