"""`provibr demo` from its start to its end."""

import signal
import socket
from contextlib import ExitStack, suppress

import psutil
import pytest

from provibr.demo.run import DEFAULT_PORT
from provibr.demo.seed import CATALOG
from tests.support.demo import RunningDemo
from tests.support.site import free_port
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

SAMPLE = ["--catalog", CATALOG, "--attachments", "."]


def child(demo, command):
    (found,) = [p for p in psutil.Process(demo.process.pid).children() if command in p.cmdline()]
    return found


def assert_nothing_is_left(demo):
    assert demo.processes() == []
    assert demo.files() == []
    demo.process.assert_no_stack_logged()


def test_it_runs_real_processes_on_loopback_until_ctrl_c(tmp_path):
    port = free_port()
    users_own = {
        "PROVIBR_DATABASE_URL": "not an address",
        "PROVIBR_ROW_CAP": "1",
        "PROVIBR_EXPORT_DIR": str(tmp_path / "real-exports"),
        "PROVIBR_SIGNING_KEY": str(tmp_path / "real-key"),
    }
    with RunningDemo(tmp_path, "--port", port, **users_own) as demo:
        assert demo.ready().url == f"http://127.0.0.1:{port}"
        assert demo.sign_in("member").ready("person", "2")["open_checks"] == []

        assert "PROVIBR_SECRET" not in child(demo, "worker").environ()
        assert not {"PROVIBR_SIGNING_KEY", "PROVIBR_CATALOG"} & child(demo, "web").environ().keys()
        listening = []
        for process in demo.processes():
            with suppress(psutil.NoSuchProcess):
                listening += [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"] * 3

        assert demo.press_ctrl_c() == 0
        assert_nothing_is_left(demo)
        assert "WARNING" not in demo.process.log
    assert not list(tmp_path.glob("real-*"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_other_signals_leave_nothing_even_during_an_export(tmp_path, number):
    with RunningDemo(tmp_path, "--port", 0) as demo:
        demo.ready().sign_in().ask("organisation", "1")
        assert demo.process.stop(number) == 0
        assert_nothing_is_left(demo)


def test_ctrl_c_while_it_starts_leaves_nothing(tmp_path):
    with RunningDemo(tmp_path, "--port", 0) as demo:
        wait_for(lambda: list(demo.temporary.glob("provibr-pg-*/data")))
        assert demo.press_ctrl_c() == 0
        assert_nothing_is_left(demo)


def test_it_takes_a_free_port_and_stops_if_the_worker_dies(tmp_path):
    with ExitStack() as stack:
        # If something else holds the default port, that serves as well.
        with suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", DEFAULT_PORT)))
        demo = stack.enter_context(RunningDemo(tmp_path)).ready()
        assert not demo.url.endswith(f":{DEFAULT_PORT}")
        assert "Owner of Aurora Games" in demo.at_host().get("/").text

        child(demo, "worker").kill()
        assert demo.process.wait(60) == 1
        assert "`provibr worker` ended" in demo.process.log
        assert_nothing_is_left(demo)


def assert_refused(tmp_path, message, *arguments, **environment):
    with RunningDemo(tmp_path, *arguments, **environment) as demo:
        assert demo.process.wait(60) == 1
        assert message in demo.process.log
        assert_nothing_is_left(demo)


def test_a_chosen_port_that_is_busy_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert_refused(tmp_path, f"Port {port} is in use", "--port", port)


def test_a_directory_without_postgres_is_refused(tmp_path):
    assert_refused(tmp_path, "lacks the programs", "--port", 0, PROVIBR_POSTGRES_BIN=str(tmp_path))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--source", "dbname=shop"], "--source needs --catalog"),
        (["--catalog", CATALOG], "--catalog needs --source"),
        (["--source", "", "--catalog", CATALOG], "--source is empty"),
        (["--attachments", "."], "--attachments needs --source"),
        (["--source", "shop", *SAMPLE], "--source: write it as postgresql://"),
        (["--source", "dbname=shop", "--catalog", CATALOG], "Add --attachments DIR"),
        (["--source", "dbname=shop", *SAMPLE, "--attachments", "none"], "none is not a folder"),
        (["--source", "dbname=shop", "--catalog", "none.toml"], "none.toml does not exist"),
        (["--source", "dbname=shop", "--catalog", __file__], "is not valid TOML"),
    ],
)
def test_bad_flags_get_one_clear_message(tmp_path, arguments, message):
    assert_refused(tmp_path, message, *arguments)


def test_an_unreachable_source_is_refused(tmp_path):
    arguments = ["--source", f"host={tmp_path}", *SAMPLE]
    assert_refused(tmp_path, "Cannot connect to the database of --source", *arguments)
