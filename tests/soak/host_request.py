"""An export that the host asks for in SQL. Nobody downloads it, so it is read from its store."""

from contextlib import closing

from provibr.store import StoreAway
from provibr.store.reading import Archive, Damaged, Unreadable
from tests.soak import source
from tests.soak.browser import Experience
from tests.soak.requester import World

_ENDED = """
SELECT e.reason, e.receipt, e.receipt_signature, d.* FROM provibr.exports e
LEFT JOIN provibr.downloads d ON d.export_id = e.id WHERE e.id = %s AND e.ended_at IS NOT NULL
"""


class HostRequest:
    def __init__(self, world: World, number: int) -> None:
        self._world = world
        self.seen = Experience(f"host-{number}", "account", str(1 + number % source.SUBJECTS), None)

    def run(self) -> None:
        world, seen, sql = self._world, self.seen, self._world.deployment.sql
        asking = "SELECT provibr.request_export(%s, %s, %s)::text AS id"
        seen.accepted = export_id = sql(asking, seen.kind, seen.subject, seen.name)[0]["id"]
        world.endings.wait(export_id)
        while not (ended := sql(_ENDED, export_id)):
            world.clock.sleep(0, f"the export of {seen.name}")
            world.endings.wait(export_id)
        (export,) = ended
        seen.failure = export["reason"]
        while not (seen.failure or seen.received):
            try:
                with closing(Archive(world.deployment.reader, export)) as archive:
                    content = b"".join(map(bytes, archive.chunks()))
            except (StoreAway, Unreadable):
                world.clock.sleep(0.3, "a store")
            except Damaged:
                seen.complaints.append(f"The file of {export_id} is damaged by no fault of ours.")
                return
            else:
                signature = export["receipt_signature"].encode()
                world.deliver(seen, export_id, content, export["receipt"], signature)
                seen.received[export_id] = "from the store"
                sql("SELECT provibr.ask_deletion(%s)", export_id)
