"""Westfall and Young's step-down max-T adjustment for multiplicity."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.permutation.pvalue import is_extreme


class StepDown:
    """Counts, batch by batch, the shuffles that reach each hypothesis's observed evidence.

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
