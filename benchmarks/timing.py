"""Timing several jobs side by side."""

import time
from collections.abc import Callable, Sequence

import numpy as np

from lstt_core.base.arrays import FloatArray


def seconds_in_turns(jobs: Sequence[Callable[[], object]], rounds: int) -> FloatArray:
    """(rounds, jobs). The jobs take turns, so that a slow spell falls on all alike."""
    seconds = np.empty((rounds, len(jobs)))
    for turn, index in np.ndindex(seconds.shape):
        started = time.perf_counter()
        jobs[index]()
        seconds[turn, index] = time.perf_counter() - started
    return seconds
