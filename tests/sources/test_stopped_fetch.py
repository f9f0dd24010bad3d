import gc
import tempfile
from types import SimpleNamespace

import pytest

from provibr.config.settings import Settings
from provibr.source.collected import Order
from provibr.source.fetch import Fetch
from tests.support.receivers import WEBHOOK_SECRET
from tests.support.site import free_port


class Stopped(Exception):
    pass


def test_a_fetch_that_fails_as_its_export_is_stopped_logs_no_stack(caplog):
    def check():
        raise Stopped

    settings, work = Settings(fetch_secret=WEBHOOK_SECRET), SimpleNamespace(check=check)
    order = Order("", settings, work, None, tempfile.TemporaryFile, None)
    section = SimpleNamespace(
        fetch=f"http://127.0.0.1:{free_port()}/",
        columns=["id"],
        provider="Payments",
        key_column=lambda kind: "id",
        omit={},
        withheld=(),
    )
    subject = SimpleNamespace(key=SimpleNamespace(value="1"))
    who = SimpleNamespace(kind="user", subject=subject, value=lambda column: "1")
    with pytest.raises(Stopped), Fetch(order, "payments", section, who).read():
        pass
    gc.collect()
    assert caplog.text == ""
