"""What the other tests take for granted about their helpers."""

import signal

import psutil
import pytest

from tests.support import shared
from tests.support.site import ForkedProcess, Process


@pytest.mark.parametrize(
    ("ci", "outcome"), [("true", pytest.fail.Exception), ("", pytest.skip.Exception)]
)
def test_missing_samples_fail_under_ci_and_skip_elsewhere(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setattr(shared, "CHECKOUT", tmp_path / "checkout")
    monkeypatch.setenv("CI", ci)
    # A skip that escaped would skip this test instead of failing it.
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception), match="shared") as raised:
        shared.shared_databases()
    assert raised.type is outcome


def test_a_forked_command_is_a_process_of_its_own(site):
    stopped, killed = site.start_worker(), site.start_worker()
    assert isinstance(stopped, ForkedProcess)
    assert psutil.Process(stopped.pid).cwd() == str(site.folder)
    assert killed.stop(signal.SIGKILL) == -signal.SIGKILL
    assert stopped.poll() is None
    assert stopped.stop() == 0
    assert ["Worker stopped" in worker.log for worker in (stopped, killed)] == [True, False]


def test_another_environment_gets_a_new_interpreter(site, monkeypatch):
    monkeypatch.setenv("TZ", "Pacific/Chatham")
    process = site.spawn("--version")
    assert isinstance(process, Process)
    assert process.wait(60) == 0
