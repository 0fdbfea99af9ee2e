"""Work that is done a slice at a time, so that it can be watched, paused and continued."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from lstt_core.base.pace import Pace

Progress = Callable[[int, int], object]


class Work(ABC):
    """A subclass counts its units, such as shuffles, and does a few more when asked."""

    def __init__(self) -> None:
        self.pace = Pace()
        # Visitors can share work, and a page's next run can begin before its last has ended.
        self._turn = threading.Lock()

    @property
    @abstractmethod
    def done(self) -> int: ...

    @abstractmethod
    def step(self, total: int, units: int) -> None:
        """Do at least one unit and about `units` at most, never pass `total`, and tell `pace`."""

    def unfinished(self, total: int) -> bool:
        return self.done < total

    def extend_for(self, seconds: float, total: int, progress: Progress | None = None) -> None:
        """Work toward `total` units for about `seconds`, and take at least one step."""
        with self._turn:
            deadline, left = time.perf_counter() + seconds, seconds
            while self.unfinished(total) and left >= seconds / 4:
                # Aiming at a part of the time left absorbs a poor estimate.
                each = self.pace.seconds_for(1)
                self.step(total, max(int(0.7 * left / each), 1) if each else 1)
                if progress is not None:
                    progress(self.done, total)
                left = deadline - time.perf_counter()

    def seconds_left(self, total: int) -> float:
        """At the pace so far."""
        return self.pace.seconds_for(max(total - self.done, 0))
