"""Lets faults strike in their order, without waiting for those before them to pass."""

import random
import threading
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor

from tests.soak.faults import Faults
from tests.soak.processes import Clock

_AT_ONCE = 8


class Storm:
    def __init__(self, faults: Faults, clock: Clock, seed: int) -> None:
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
        kind = self._faults.kinds[name]
        while True:
            with self._lock:
                if free := [target for target in kind.targets if target not in self._busy]:
                    self.overlaps["during another" if self._busy else "alone"] += 1
                    self.struck[name] += 1
                    self._busy.append(target := self._random.choice(free))
                    break
            self._clock.sleep(0.1, "a fault's target")
        kind.strike(target)
        with self._lock:
            self._busy.remove(target)
