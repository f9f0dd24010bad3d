"""An export that the host asks for in SQL. Nobody downloads it, so it is read from its store."""

from contextlib import closing

from provibr.db import Row
from provibr.store import StoreAway
from provibr.store.reading import Archive, Damaged, Unreadable
from tests.soak.browser import Experience
from tests.soak.processes import Clock
from tests.soak.requester import PATIENCE_SECONDS, World

_ASK = "SELECT provibr.request_export(%s, %s, %s)::text AS id"
_EXPORT = """
SELECT e.ended_at, e.reason, e.receipt, e.receipt_signature, d.*,
       e.file_expires_at <= now() AS is_due
FROM provibr.exports e LEFT JOIN provibr.downloads d ON d.export_id = e.id WHERE e.id = %s
"""


class HostRequest:
    def __init__(self, world: World, number: int, subject: int) -> None:
        self._world, self._sql = world, world.deployment.request_sql
        self._clock, self._moment = Clock(PATIENCE_SECONDS, world.clock), world.excuses.moment
        self.seen = Experience(f"host-{number}", "account", str(subject), None)

    def run(self) -> None:
        seen = self.seen
        while not (seen.failure or seen.received or seen.complaints):
            seen.asked.append(self._sql(_ASK, seen.kind, seen.subject, seen.name)[0]["id"])
            self._follow(seen.asked[-1])

    def _follow(self, export_id: str) -> None:
        """Returns with nothing if the export is lost, or its file is past its term."""
        damaged = None
        self._world.endings.wait(export_id)
        while found := self._sql(_EXPORT, export_id):
            export, self.seen.failure = found[0], found[0]["reason"]
            self._clock.sleep(0, f"export {export_id}")
            if export["reason"]:
                return
            if not export["ended_at"]:
                self._world.endings.wait(export_id)
            elif export["is_due"]:
                self.seen.abandoned.add(export_id)
                return
            # Twice over, since a failover may have come between the row and the file.
            elif export["file_name"] == damaged:
                self.seen.complaints.append(f"The file of {export_id} is damaged.")
                return
            else:
                try:
                    self._read(export_id, export)
                    return
                except (StoreAway, Unreadable):
                    self._clock.sleep(0.3, "a store")
                except Damaged:
                    damaged = export["file_name"]

    def _read(self, export_id: str, export: Row) -> None:
        with closing(Archive(self._world.deployment.reader, export)) as archive:
            content = b"".join(map(bytes, archive.chunks()))
        proof = export["receipt"], export["receipt_signature"].encode()
        self._world.deliver(self.seen, export_id, content, *proof, since=self._moment)
        self.seen.received[export_id] = "from the store"
        self._sql("SELECT provibr.ask_deletion(%s)", export_id)
