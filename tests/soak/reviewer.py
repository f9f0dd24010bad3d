"""Someone who strikes the colleague's name from each export in review, and releases it."""

from contextlib import closing, suppress
from urllib.parse import urlencode

from tests.soak import source
from tests.soak.browser import BROKEN, Browser, Experience
from tests.soak.processes import OutOfTime
from tests.soak.requester import World

_WAITING = "SELECT id::text FROM provibr.exports WHERE state = 'in_review' ORDER BY held_at"
_HELD_FILE_GONE = 410


class Reviewer:
    """Two of them work on the same exports, so either may find the other's release done."""

    def __init__(self, world: World, number: int) -> None:
        self._deployment, self._clock = world.deployment, world.clock
        self.seen = Experience(f"reviewer-{number}", "account", "0", None)
        self._browser = Browser(
            world.deployment, world.clock, world.excuses, self.seen, number, "reviewer", "support"
        )

    def run(self) -> None:
        with suppress(OutOfTime):
            self._browser.sign_in()
            while not self._clock.is_over:
                for export in self._deployment.sql(_WAITING):
                    status = self._post(export["id"], "redact", text=source.COLLEAGUE)
                    if status == 303:
                        self._post(export["id"], "release")
                    elif status == _HELD_FILE_GONE:
                        # As its page says.
                        self._post(export["id"], "cancel")
                self._clock.sleep(0.4, "a review")

    def _post(self, export_id: str, action: str, **form: str) -> int | None:
        path = f"/trail/{export_id}/{action}"
        reason = "Its file is gone." if action == "cancel" else f"It names {source.COLLEAGUE}."
        body = urlencode(form | {"reason": reason})
        with suppress(*BROKEN), closing(self._browser.send("POST", path, body)) as response:
            self._browser.expect(path, response, 303, 409, _HELD_FILE_GONE, 503)
            return response.status
        return None
