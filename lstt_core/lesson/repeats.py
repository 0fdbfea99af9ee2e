"""Repeating a whole experiment, a few trials at a time."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray

# All simulations take turns, so that they never hold more than one core between them.
_turn = threading.Lock()


@dataclass(frozen=True)
class Arm:
    """One way of running the experiment. Unless P and Q `differ`, a rejection is a false alarm."""

    title: str
    differ: bool


class Simulation:
    """`trial(i)` gives one p for each arm from the seed i, so visitors can share the results."""

    def __init__(
        self, arms: Sequence[Arm], trial: Callable[[int], Sequence[float]], trials: int
    ) -> None:
        self.arms, self.trial, self.trials = tuple(arms), trial, trials
        self._pvalues: list[Sequence[float]] = []

    def pvalues(self, count: int, seconds: float = 0.0) -> FloatArray:
        """(trials, arms): up to `count` trials, after about `seconds` of work on those missing."""
        count, deadline = min(count, self.trials), time.perf_counter() + seconds
        if seconds and len(self._pvalues) < count and _turn.acquire(timeout=seconds):
            try:
                while len(self._pvalues) < count:
                    self._pvalues.append(self.trial(len(self._pvalues)))
                    if time.perf_counter() > deadline:
                        break
            finally:
                _turn.release()
        return np.array(self._pvalues[:count]).reshape(-1, len(self.arms))
