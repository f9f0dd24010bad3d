"""A real `provibr demo` process, and people who sign in to it as a browser without scripts does."""

import os
import re
import shutil
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.site import PROVIBR, Client, Process

# The conventions of provibr/demo/schema/00_helpers.sql.
SECRET_MARKER = "SECRET-"
IDS_PER_ORGANISATION = 100_000


class RunningDemo:
    def __init__(self, folder, *arguments, command=PROVIBR, **environment):
        # Not under `folder`: Postgres may run as another user, and a socket's path must be short.
        self.temporary = Path(tempfile.mkdtemp())
        self.temporary.chmod(0o755)
        self.working = folder / "working"
        self.working.mkdir()
        self.process = Process(
            [*command, "demo", *map(str, arguments)],
            folder / "demo.log",
            env={**os.environ, "TMPDIR": str(self.temporary), **environment},
            cwd=self.working,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.stop()
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        shutil.rmtree(self.temporary)

    def ready(self):
        self.process.wait_for_log("Ctrl-C")
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.process.log)[0]
        return self

    def press_ctrl_c(self):
        """As a terminal does it: to the whole foreground group."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(60)

    def processes(self):
        """All that the demo started, also once orphaned: they carry its TMPDIR or work in it."""
        own = str(self.temporary)
        return [
            process
            for process in psutil.process_iter(["environ", "cwd"])
            if (process.info["environ"] or {}).get("TMPDIR") == own
            or (process.info["cwd"] or "").startswith(own + os.sep)
        ]

    def files(self):
        return [*self.temporary.iterdir(), *self.working.iterdir()]

    def at_host(self, who="owner", **form):
        host = Client(self.url)
        response = host.post("/sign-in", data={"who": who, **form})
        assert response.status_code == 200, response.text
        return host

    def at_provibr(self, host):
        """Submits the hand-off page's form. The two clients share their cookies."""
        page = host.get("/sign-in", params={"next": "/"}).text
        client = Client(re.search(r'action="([^"]+)/session"', page)[1])
        client.cookies = host.cookies
        fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page))
        response = client.post("/session", data=fields, headers={"Origin": self.url})
        assert response.status_code == 200, response.text
        return client

    def sign_in(self, who="owner", **form):
        return self.at_provibr(self.at_host(who, **form))
