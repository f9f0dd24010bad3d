"""Someone who strikes the colleague's name from each export in review, and releases it."""

from contextlib import closing, suppress
from urllib.parse import urlencode

from tests.soak import source
from tests.soak.browser import BROKEN, Browser, Experience
from tests.soak.deployment import Deployment
from tests.soak.processes import Clock, OutOfTime

_WAITING = "SELECT id::text FROM provibr.exports WHERE state = 'in_review' ORDER BY held_at"


class Reviewer:
    """Two of them work on the same exports, so either may find the other's release done."""

    def __init__(self, deployment: Deployment, clock: Clock, number: int) -> None:
        self._deployment, self._clock = deployment, clock
        self.seen = Experience(f"reviewer-{number}", "account", "0", None)
        self._browser = Browser(deployment, clock, self.seen, number, role="reviewer")

    def run(self) -> None:
        with suppress(OutOfTime):
            self._browser.sign_in()
            while not self._clock.is_over:
                for export in self._deployment.sql(_WAITING):
                    if self._post(export["id"], "redact", text=source.COLLEAGUE):
                        self._post(export["id"], "release")
                self._clock.sleep(0.4, "a review")

    def _post(self, export_id: str, action: str, **form: str) -> bool:
        path = f"/trail/{export_id}/{action}"
        body = urlencode(form | {"reason": f"It names {source.COLLEAGUE}."})
        with suppress(*BROKEN), closing(self._browser.send("POST", path, body)) as response:
            if response.status not in (303, 409, 503):
                self.seen.complaints.append(f"{action} was answered with {response.status}.")
            return response.status == 303
        return False
