"""Everyone who has asked for an export, each in a thread until they are done."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

from tests.soak.audit import complaints
from tests.soak.breaches import Breaches
from tests.soak.browser import Experience
from tests.soak.host_request import HostRequest
from tests.soak.requester import Mishap, Requester, World

AT_ONCE = 40


class Crowd:
    def __init__(self, world: World, breaches: Breaches) -> None:
        self._world, self._breaches = world, breaches
        self._pool = ThreadPoolExecutor(2 * AT_ONCE)
        self._witnesses = count(1)
        self.people: list[Experience] = []
        self.unfinished: set[str] = set()

    def add(self, requester: Requester | HostRequest) -> None:
        self.people.append(requester.seen)
        self.unfinished.add(requester.seen.name)
        self._pool.submit(self._follow, requester)

    def witness(self, mishap: Mishap | None = None) -> Experience:
        """One more, whom a fault sends to be in its way."""
        number = next(self._witnesses)
        name = f"witness-{number}"
        seen = Experience(name, "account", "2", f"{name}@example.com")
        self.add(Requester(self._world, number, seen, mishap))
        return seen

    def is_done(self, person: Experience) -> bool:
        return person.name not in self.unfinished

    def close(self) -> None:
        self._pool.shutdown()

    def _follow(self, requester: Requester | HostRequest) -> None:
        with self._breaches.surviving(requester.seen.name):
            requester.run()
        self._breaches.report(complaints(requester.seen))
        self.unfinished.remove(requester.seen.name)

    def with_link_in_hand(self, *, outlasts_it: bool = False) -> tuple[Experience, Event]:
        """A witness who has a live link, and uses it only once the event is set."""
        has_link, goes_on = Event(), Event()

        def linger(export_id: str) -> None:
            has_link.set()
            self._world.clock.wait(goes_on.is_set, "a fault to come")

        while not has_link.is_set():
            # Another fault may fail the export.
            seen = self.witness(Mishap("lingers", linger, outlasts_link=outlasts_it))
            self._world.clock.wait(
                lambda: has_link.is_set() or self.is_done(seen),  # noqa: B023
                "a witness's link",
            )
        return seen, goes_on
