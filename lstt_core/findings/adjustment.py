"""p-values that allow for many hypotheses: columns on one set of shuffles, or pairs of groups."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import Progress
from lstt_core.permutation.pvalue import is_extreme, pvalue
from lstt_core.permutation.run import MAX_RESAMPLES, PermutationRun

FEWEST_RESAMPLES = 999
# Enough shuffles for this many to exceed a statistic that lies just at the strictest bound.
RESOLUTION = 10
# A run ends once this many shuffles have reached its statistic. p is then known to about a fifth.
EXCEEDANCES = 20


@dataclass(frozen=True)
class Tested:
    pvalue: float = math.nan  # not adjusted
    n_resamples: int = 0
    least: float = 1.0  # the smallest p that the design and the shuffles allow


def default_resamples(comparisons: int, level: float) -> int:
    """
    >>> default_resamples(3, 0.05), default_resamples(45, 0.05)
    (999, 9000)
    """
    return min(max(FEWEST_RESAMPLES, round(RESOLUTION * comparisons / level)), MAX_RESAMPLES)


def sequential_test(run: PermutationRun, most: int, progress: Progress | None = None) -> Tested:
    """Besag and Clifford's p (1991), which stops early only where p is large, and is exact."""
    least = max(run.statistic.samples.design.least_pvalue, 1 / (most + 1))
    total = max(
        3 * EXCEEDANCES,
        0 if run.statistic.seconds_per_batch() is None else run.statistic.batch_size - 1,
    )
    while True:
        total = min(total, most)
        run.extend_to(total, 1, progress and (lambda done, _: progress(done, most)))
        extreme = np.flatnonzero(is_extreme(run.null[:total], run.observed))
        if len(extreme) >= EXCEEDANCES:
            shuffles = int(extreme[EXCEEDANCES - 1]) + 1
            return Tested(EXCEEDANCES / shuffles, shuffles, least)
        if total == most:
            return Tested(pvalue(run.null[:most], run.observed), most, least)
        total *= 4 if 4 * len(extreme) < EXCEEDANCES else 2


def holm(pvalues: ArrayLike) -> FloatArray:
    """Holm's adjusted p-values. A NaN counts among the comparisons, and stays NaN.

    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    raw = np.asarray(pvalues, dtype=float)
    order, adjusted = np.argsort(raw), np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1.0)


class StepDown:
    """Westfall and Young's step-down max-T, counted batch by batch.

    A hypothesis is compared with the largest null evidence among itself and all weaker ones.
    """

    def __init__(self, observed: FloatArray) -> None:
        self.observed = observed
        self.done = 0
        self._weakest_first = np.argsort(observed, kind="stable")
        self._counts = np.zeros(len(observed), dtype=np.int64)

    def add(self, null: FloatArray, unlisted: FloatArray | None = None) -> None:
        """`null` is (shuffles, hypotheses). `unlisted` is the most among any that need no p."""
        order = self._weakest_first
        largest = np.maximum.accumulate(null[:, order], axis=1)
        if unlisted is not None:
            largest = np.maximum(largest, unlisted[:, None])
        self._counts += is_extreme(largest, self.observed[order]).sum(axis=0)
        self.done += len(null)

    def pvalues(self) -> FloatArray:
        # Weaker evidence never gets a smaller p.
        counts = np.maximum.accumulate(self._counts[::-1])[::-1]
        adjusted = np.empty(len(counts))
        adjusted[self._weakest_first] = (1 + counts) / (self.done + 1)
        return adjusted
