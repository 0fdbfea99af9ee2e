"""What MMD and the energy statistic share: sums of a function of two rows, within and across."""

from abc import abstractmethod

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.errors import InputError
from lstt_core.base.pace import Pace
from lstt_core.base.samples import Samples
from lstt_core.base.scaling import pooled_scaling
from lstt_core.base.splits import Splits
from lstt_core.permutation.statistic import Statistic

# Time grows with the square of the rows: at this many, 999 shuffles take some minutes.
MAX_ROWS = 100_000
BLOCK_ROWS = 256
# Up to this many pairs, the blocks are kept from one batch to the next.
KEPT_PAIRS = 2**22
LABEL_NUMBERS = 2**24


class PairwiseStatistic(Statistic):
    """Visits the upper triangle of the N×N matrix in strips, and never holds it for large N."""

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        rows = len(samples.pooled)
        if rows > MAX_ROWS:
            raise InputError(
                f"The {self.title} test compares every pair of rows, and takes at most "
                f"{MAX_ROWS:,} rows in all; these samples have {rows:,}. Use the aggregated "
                "test, whose time grows in step with the rows."
            )
        self.points = pooled_scaling(samples)(samples.pooled)
        self._keeps_strips = rows**2 // 2 <= KEPT_PAIRS
        self.batch_size = min(LABEL_NUMBERS // rows, 250 if self._keeps_strips else 500)
        self._kept: dict[int, FloatArray] = {}

    @abstractmethod
    def between(self, a: FloatArray, b: FloatArray) -> FloatArray:
        """The function at every pair of a row of `a` and a row of `b`."""

    def sums(self, splits: Splits) -> tuple[FloatArray, FloatArray, FloatArray]:
        """For each split, the sums over unordered pairs within X, within Y, and across."""
        rows = len(self.points)
        # Summing over the smaller sample avoids getting a small sum as a difference of large ones.
        swap = splits.m > splits.n
        small = splits.labels().of()
        if swap:
            small = 1 - small
        within_small, row_sums = np.zeros(len(splits)), np.zeros(rows)
        for start in range(0, rows, BLOCK_ROWS):
            own, strip = slice(start, start + BLOCK_ROWS), self._strip(start)
            within_small += np.einsum("sr,sr->s", small[:, start:] @ strip.T, small[:, own])
            row_sums[own] += strip.sum(axis=1)
            row_sums[start:] += strip.sum(axis=0)
        across = small @ row_sums - 2 * within_small
        within_large = row_sums.sum() / 2 - within_small - across
        return (
            (within_large, within_small, across) if swap else (within_small, within_large, across)
        )

    def seconds_per_batch(self) -> float | None:
        if self._keeps_strips:
            return None
        with Pace().timing(BLOCK_ROWS) as pace:
            np.ones((self.batch_size, len(self.points))) @ self._strip(0).T
        # The first strip is twice as long as the average one.
        return pace.seconds_for(len(self.points) / 2)

    def _strip(self, start: int) -> FloatArray:
        if start in self._kept:
            return self._kept[start]
        strip = self.between(self.points[start : start + BLOCK_ROWS], self.points[start:])
        strip[:, :BLOCK_ROWS] = np.triu(strip[:, :BLOCK_ROWS], 1)
        if self._keeps_strips:
            self._kept[start] = strip
        return strip
