"""How many rows a test needs for a given power: the search, and the answer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from lstt_core.base.arrays import FloatArray
from lstt_core.experiments.study import Count
from lstt_core.permutation.pvalue import pvalue_interval

# Steps of about √2.
SEARCH_SIZES = (5, 7, 10, 14, 20, 28, 40, 56, 80, 110, 160, 220, 320, 450, 640, 900, 1300, 2000)
# A size that clearly falls short after this many trials gets no more.
SCOUT_TRIALS = 20


def search_trials(counts: Iterable[Count], trials: int, target: float) -> list[int]:
    """The trials due at each size, from the smallest up to the one that the search has reached.

    It depends on the counts alone, so a search takes the same path however it is interrupted.
    """
    scout = min(SCOUT_TRIALS, trials)
    due: list[int] = []
    for count in counts:
        if count.trials < scout:
            return [*due, scout]
        low, high = pvalue_interval(count.rejections[0], count.trials)
        if count.trials == scout and high < target:
            due.append(scout)
            continue
        due.append(trials)
        if count.trials < trials or low >= target or count.rejections[0] == trials:
            break
    return due


@dataclass(frozen=True)
class RowsNeeded:
    """Rows of P. `low` to `high` is where the 95% band crosses the target.

    A value is None if it lies beyond the sizes tried, and `smallest` if at or below them.
    """

    target: float
    rows: int | None
    low: int | None
    high: int | None
    smallest: int
    largest: int

    @property
    def answer(self) -> str:
        if self.rows is None:
            return f"more than {self.largest:,}"
        return f"{self.rows:,} or fewer" if self.rows == self.smallest else f"about {self.rows:,}"

    @property
    def uncertainty(self) -> str:
        if self.low is None:
            return "no size tried came close"
        if self.high == self.smallest:
            return "the smallest size tried was enough"
        start = f"{self.low:,} or fewer" if self.low == self.smallest else f"{self.low:,}"
        end = f"more than {self.largest:,}" if self.high is None else f"{self.high:,}"
        return f"95% range: {start} to {end}"


def rows_needed(curve: pd.DataFrame, target: float) -> RowsNeeded:
    """Read the answer off one test's rows of a study's table."""
    tried = curve[curve["trials"] > 0].sort_values("m")
    sizes = tried["m"].to_numpy()
    # Power rises with the rows, so a dip is noise.
    power = isotonic_regression(tried["rejection_rate"], weights=tried["trials"]).x
    rows, low, high = (
        _crossing(sizes, np.asarray(rates), target)
        for rates in (power, tried["rate_high"], tried["rate_low"])
    )
    if rows is not None:
        low = min(low or rows, rows)
        high = high and max(high, rows)
    return RowsNeeded(target, rows, low, high, int(sizes[0]), int(sizes[-1]))


def _crossing(sizes: FloatArray, rates: FloatArray, target: float) -> int | None:
    """Where the rates last rise through the target, interpolated in the log of the size."""
    below = np.flatnonzero(rates < target)
    if len(below) == 0:
        return int(sizes[0])
    if below[-1] == len(sizes) - 1:
        return None
    step = slice(below[-1], below[-1] + 2)
    size = np.exp(np.interp(target, rates[step], np.log(sizes[step])))
    return min(math.ceil(size), int(sizes[step][1]))
