"""A baseline: the unbiased squared maximum mean discrepancy (Gretton et al., 2012)."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.design.splits import Splits
from lstt_core.numerics.kernels import kernel
from lstt_core.numerics.scaling import MEDIAN_NOTE, MEDIAN_ROWS, median_distance
from lstt_core.samples.samples import Samples
from lstt_core.stats.pairwise import BLOCK_ROWS, PairwiseStatistic


class MmdStatistic(PairwiseStatistic):
    """A Gaussian kernel on the standardised rows, with σ at their median distance."""

    method = "mmd"
    title = "MMD"
    statistic_name = "MMD²"
    function = "mmd_test"
    meaning = "MMD² is about the witness's mean over P less its mean over Q."
    likeness = 1
    witness = "P's smoothed density less Q's"

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        self.sigma = median_distance(self.points, seed)
        if len(self.points) > MEDIAN_ROWS:
            self.notes.append(MEDIAN_NOTE)

    def between(self, a: FloatArray, b: FloatArray) -> FloatArray:
        return kernel(a, b, self.sigma)

    def __call__(self, splits: Splits) -> FloatArray:
        if not self.samples.design.is_free:
            return self.form(splits)
        m, n = splits.m, splits.n
        within_x, within_y, across = self._sums(splits)
        return 2 * (within_x / (m * (m - 1)) + within_y / (n * (n - 1)) - across / (m * n))

    def _sums(self, splits: Splits) -> tuple[FloatArray, FloatArray, FloatArray]:
        """For each split, the sums over unordered pairs within X, within Y, and across."""
        rows = len(self.points)
        # Summing over the smaller sample avoids getting a small sum as a difference of large ones.
        swap = splits.m > splits.n
        small = splits.labels().of()
        if swap:
            small = 1 - small
        within_small, row_sums = np.zeros(len(splits)), np.zeros(rows)
        for start in range(0, rows, BLOCK_ROWS):
            own, strip = slice(start, start + BLOCK_ROWS), self.strip(start)
            within_small += np.einsum("sr,sr->s", small[:, start:] @ strip.T, small[:, own])
            row_sums[own] += strip.sum(axis=1)
            row_sums[start:] += strip.sum(axis=0)
        across = small @ row_sums - 2 * within_small
        within_large = row_sums.sum() / 2 - within_small - across
        return (
            (within_large, within_small, across) if swap else (within_small, within_large, across)
        )
