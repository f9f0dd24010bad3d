"""An S3 server of its own: `python -m tests.soak.bucket PORT FILE`. It refuses every request
while FILE exists."""

import logging
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import make_server


def serve(port: int, outage: Path) -> None:
    backend, turn = create_backend_app("s3"), threading.Lock()

    def answer(request: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if outage.exists():
            start_response("503 Slow Down", [("Content-Type", "application/xml")])
            return [b"<Error><Code>SlowDown</Code></Error>"]
        # moto is not made for several threads.
        with turn:
            return backend(request, start_response)

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", port, answer, threaded=True)
    print("Serving", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    serve(int(sys.argv[1]), Path(sys.argv[2]))
