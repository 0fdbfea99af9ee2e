"""How long work takes: the one meter behind every forecast, and times in words."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

UNITS = (("year", 365.25 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


class Pace:
    """The mean time for a unit of work, which is steadier than the latest on a busy machine."""

    def __init__(self) -> None:
        self.units = self.seconds = self.cpu_seconds = 0.0

    @contextmanager
    def timing(self, units: float = 1) -> Iterator["Pace"]:
        """Time a block that does so many units. One that is interrupted does not count."""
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


def duration(seconds: float, exact: bool = False) -> str:
    """A time in whole units, as befits a forecast, or with `exact` to two digits.

    >>> duration(0.2), duration(170), duration(12_345, exact=True)
    ('1 second', '3 minutes', '3.4 hours')
    """
    # Rounding 1.4 minutes to 1 would lose too much, so that stays 84 seconds.
    name, size = next((unit for unit in UNITS if seconds >= 1.5 * unit[1]), UNITS[-1])
    amount = float(f"{seconds / size:.2g}") if exact else max(round(seconds / size), 1)
    return f"{amount:,g} {name}{'' if amount == 1 else 's'}"
