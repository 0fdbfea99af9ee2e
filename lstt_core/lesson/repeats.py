"""Repeating a whole experiment, a few trials at a time."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import Work

# All simulations take turns, so that they never hold more than one core between them.
_core = threading.Lock()


class Simulation(Work):
    """`trial(i)` gives one p for each arm from the seed i, so visitors can share the results.

    `arms` says by title whether P and Q differ. Where they do not, a rejection is a false alarm.
    """

    def __init__(
        self, arms: dict[str, bool], trial: Callable[[int], Sequence[float]], trials: int
    ) -> None:
        super().__init__()
        self.arms, self.trial, self.trials = arms, trial, trials
        self._pvalues: list[Sequence[float]] = []

    @property
    def done(self) -> int:
        return len(self._pvalues)

    def step(self, total: int, units: int) -> None:
        with self.pace.timing():
            self._pvalues.append(self.trial(self.done))

    def pvalues(self, count: int, seconds: float = 0.0) -> FloatArray:
        """(trials, arms): up to `count` trials, after about `seconds` of work on those missing."""
        count = min(count, self.trials)
        if seconds and self.done < count and _core.acquire(timeout=seconds):
            try:
                self.extend_for(seconds, count)
            finally:
                _core.release()
        return np.array(self._pvalues[:count]).reshape(-1, len(self.arms))
