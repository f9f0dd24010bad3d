"""Lets faults strike in their order, without waiting for those before them to pass."""

import random
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from tests.soak.breaches import Breaches
from tests.soak.faults import Faults
from tests.soak.processes import Clock

_AT_ONCE = 8


class Storm:
    def __init__(self, faults: Faults, clock: Clock, seed: int, breaches: Breaches) -> None:
        self._breaches = breaches
        self._faults = faults
        self._clock = clock
        self._random = random.Random(seed)
        self._pool = ThreadPoolExecutor(_AT_ONCE)
        self._launched: list[Future[None]] = []
        self._busy: list[object] = []
        self._lock = threading.Lock()
        self.struck: Counter[str] = Counter()
        self.overlaps: Counter[str] = Counter()

    def launch(self, name: str) -> None:
        """Waits while too many have not passed, so that faults keep pace with the exports."""
        self._clock.wait(lambda: self._under_way() < _AT_ONCE, "faults to pass")
        self._launched.append(self._pool.submit(self._strike, name))

    def wait(self) -> None:
        self._clock.wait(lambda: not self._under_way(), "the last faults to pass")

    def close(self) -> None:
        self._pool.shutdown()

    def _under_way(self) -> int:
        for fault in [fault for fault in self._launched if fault.done()]:
            self._launched.remove(fault)
            fault.result()
        return len(self._launched)

    def _strike(self, name: str) -> None:
        kind, taken = self._faults.kinds[name], list[object]()
        with self._breaches.surviving(f'The fault "{name}"'):
            for targets in (kind.targets, *([other] for other in kind.also)):
                taken.append(self._take(targets))
            with self._lock:
                self.overlaps["during another" if len(self._busy) > len(taken) else "alone"] += 1
                self.struck[name] += 1
            kind.strike(taken[0])
        with self._lock:
            self._busy = [target for target in self._busy if target not in taken]

    def _take(self, targets: Sequence[object]) -> object:
        while True:
            with self._lock:
                if free := [target for target in targets if target not in self._busy]:
                    self._busy.append(target := self._random.choice(free))
                    return target
            self._clock.sleep(0.1, "a fault's target")
