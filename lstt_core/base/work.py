"""Slow work, which is done a slice at a time so that it can be timed, watched and continued."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lstt_core.base.lazy import cached_property

Progress = Callable[[int, int], object]

UNITS = (("year", 365.25 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


_on_checkpoint = ContextVar[Callable[[], object]]("on_checkpoint", default=lambda: None)


def checkpoint() -> None:
    """Call this in a slow loop, where an exception would leave nothing half changed."""
    _on_checkpoint.get()()


@contextmanager
def interruptible(check: Callable[[], object]) -> Iterator[None]:
    """Each checkpoint of this thread calls `check`, which stops the work by raising."""
    token = _on_checkpoint.set(check)
    try:
        yield
    finally:
        _on_checkpoint.reset(token)


class Pace:
    """The mean time for a unit of work, which is steadier than the latest on a busy machine."""

    def __init__(self) -> None:
        self.units = self.seconds = self.cpu_seconds = 0.0

    @contextmanager
    def timing(self, units: float = 1) -> Iterator["Pace"]:
        """Time a block that does so many units. One that is interrupted does not count."""
        checkpoint()
        clock, cpu = time.perf_counter(), time.thread_time()
        yield self
        self.seconds += time.perf_counter() - clock
        self.cpu_seconds += time.thread_time() - cpu
        self.units += units

    def seconds_for(self, units: float) -> float:
        """0 until something has been timed."""
        return self.seconds * units / self.units if self.units else 0.0

    @property
    def slowdown(self) -> float:
        """How many times longer the work took than it would have with a core to itself."""
        return self.seconds / self.cpu_seconds if self.cpu_seconds else 1.0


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

    def extend_to(self, total: int, workers: int = 1, progress: Progress | None = None) -> None:
        """An interruption keeps every finished step. A subclass may share steps among workers."""
        while self.unfinished(total):
            self.step(total, total)
            if progress is not None:
                progress(self.done, total)

    def forecast(self, total: int) -> float:
        """About how long it takes to reach `total`. New work is timed on a step, which is kept."""
        if not self.pace.units and self.unfinished(total):
            self.step(total, 1)
        return self.seconds_left(total)

    def growth(self, factor: float) -> float:
        """How many times longer it would take on so many times the rows."""
        return factor


class Stages(Work):
    """Several pieces of work, each to a total of its own. Each counts as `SHARE` units."""

    SHARE = 1000

    @abstractmethod
    def _pieces(self) -> list[tuple[Work, int]]: ...

    @cached_property
    def pieces(self) -> list[tuple[Work, int]]:
        """They are set up on first use, which can be slow too."""
        return self._pieces()

    @property
    def total(self) -> int:
        return self.SHARE * len(self.pieces)

    @property
    def done(self) -> int:
        return sum(self.SHARE * min(work.done, end) // end for work, end in self.pieces)

    def step(self, total: int, units: int) -> None:
        work, end = next(piece for piece in self.pieces if piece[0].unfinished(piece[1]))
        with self.pace.timing(0):
            work.step(end, max(units * end // self.SHARE, 1))
        self.pace.units = self.done

    def finish(self, workers: int = 1, progress: Progress | None = None) -> None:
        def report(*_: int) -> None:
            if progress is not None:
                progress(self.done, self.total)

        report()
        for work, end in self.pieces:
            work.extend_to(end, workers, report)

    def forecast(self, total: int = 0) -> float:
        return sum(work.forecast(end) for work, end in self.pieces)


def duration(seconds: float, exact: bool = False) -> str:
    """A time in whole units, as befits a forecast, or with `exact` to two digits.

    >>> duration(0.2), duration(170), duration(12_345, exact=True)
    ('1 second', '3 minutes', '3.4 hours')
    """
    # Rounding 1.4 minutes to 1 would lose too much, so that stays 84 seconds.
    name, size = next((unit for unit in UNITS if seconds >= 1.5 * unit[1]), UNITS[-1])
    amount = float(f"{seconds / size:.2g}") if exact else max(round(seconds / size), 1)
    return f"{amount:,g} {name}{'' if amount == 1 else 's'}"
