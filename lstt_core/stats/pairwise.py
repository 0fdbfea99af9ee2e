"""Two baselines that sum a function of two rows over all pairs: the unbiased squared maximum mean
discrepancy (Gretton et al., 2012), and the energy distance (Székely and Rizzo, 2004).
"""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
from scipy.spatial.distance import cdist

from lstt_core.base.arrays import FloatArray
from lstt_core.base.errors import InputError
from lstt_core.base.work import Pace
from lstt_core.design.splits import Splits
from lstt_core.numerics.kernels import kernel
from lstt_core.numerics.scaling import MEDIAN_NOTE, MEDIAN_ROWS, median_distance
from lstt_core.permutation.picture import PICTURE_ROWS, Picture, rows_remark, signed_weights
from lstt_core.permutation.statistic import Statistic
from lstt_core.samples.samples import Samples

# Time grows with the square of the rows: at this many, 999 shuffles take some minutes.
MAX_ROWS = 100_000
BLOCK_ROWS = 256
# Up to this many pairs, the blocks are kept from one batch to the next.
KEPT_PAIRS = 2**22
LABEL_NUMBERS = 2**24


class PairwiseStatistic(Statistic):
    """Visits the upper triangle of the N×N matrix in strips, and never holds it for large N."""

    cost_power = 2
    # 1 if `between` is large for rows that are alike, and −1 if it is small for them.
    likeness: ClassVar[int]
    witness: ClassVar[str]  # what its witness function is, in words

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        rows = len(samples.pooled)
        if rows > MAX_ROWS:
            raise InputError(
                f"The {self.title} test compares every pair of rows, and takes at most "
                f"{MAX_ROWS:,} rows in all; these samples have {rows:,}. Use the aggregated "
                "test, whose time grows in step with the rows."
            )
        self.scaling = samples.scaling()
        self.points = self.scaling(samples.pooled)
        self._keeps_strips = rows**2 // 2 <= KEPT_PAIRS
        self.batch_size = min(LABEL_NUMBERS // rows, 250 if self._keeps_strips else 500)
        self._kept: dict[int, FloatArray] = {}

    @abstractmethod
    def between(self, a: FloatArray, b: FloatArray) -> FloatArray:
        """The function at every pair of a row of `a` and a row of `b`."""

    def form(self, splits: Splits) -> FloatArray:
        """Σ cᵢcⱼ·between(i, j), where c is a mean over X less one over Y, inside each stratum."""
        labels = splits.labels()
        contrast = labels.centred() / labels.squares
        total = (contrast**2).sum(axis=1) * self.between(self.points[:1], self.points[:1])[0]
        for start in range(0, len(self.points), BLOCK_ROWS):
            own = contrast[:, start : start + BLOCK_ROWS]
            total += 2 * np.einsum("sr,sr->s", contrast[:, start:] @ self.strip(start).T, own)
        return total

    def picture(self, index: int) -> Picture:
        rows = self.samples.design.rows(self.seed, index).at_most(PICTURE_ROWS)
        points, contrast = self.points[rows.both], self.likeness * signed_weights(rows)

        def witness(at: FloatArray) -> FloatArray:
            blocks = np.split(self.scaling(at), range(BLOCK_ROWS, len(at), BLOCK_ROWS))
            return np.concatenate([self.between(block, points) @ contrast for block in blocks])

        explanation = f"The colours show the witness function, which is {self.witness}."
        explanation += rows_remark(self.samples)
        return Picture(witness, "Witness function", explanation, is_witness=True)

    def seconds_per_batch(self) -> float | None:
        if self._keeps_strips:
            return None
        with Pace().timing(BLOCK_ROWS) as pace:
            np.ones((self.batch_size, len(self.points))) @ self.strip(0).T
        # The first strip is twice as long as the average one.
        return pace.seconds_for(len(self.points) / 2)

    def strip(self, start: int) -> FloatArray:
        if start in self._kept:
            return self._kept[start]
        strip = self.between(self.points[start : start + BLOCK_ROWS], self.points[start:])
        strip[:, :BLOCK_ROWS] = np.triu(strip[:, :BLOCK_ROWS], 1)
        if self._keeps_strips:
            self._kept[start] = strip
        return strip


class MmdStatistic(PairwiseStatistic):
    """A Gaussian kernel on the standardised rows, with σ at their median distance."""

    method = "mmd"
    title = "MMD"
    statistic_name = "MMD²"
    function = "mmd_test"
    meaning = "MMD is the maximum mean discrepancy: a distance between the smoothed samples."
    likeness = 1
    witness = "the smoothed density of P minus that of Q"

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


class EnergyStatistic(PairwiseStatistic):
    """2·mean‖x − y‖ − mean‖x − x′‖ − mean‖y − y′‖ over the standardised rows."""

    method = "energy"
    title = "Energy"
    statistic_name = "Energy distance"
    function = "energy_test"
    meaning = "The energy distance compares distances between the samples with those inside them."
    likeness = -1
    witness = "the mean distance to the rows of Q minus that to the rows of P"

    def between(self, a: FloatArray, b: FloatArray) -> FloatArray:
        # The square root would magnify the rounding of the faster ‖a‖² + ‖b‖² − 2a·b.
        return np.asarray(cdist(a, b))

    def __call__(self, splits: Splits) -> FloatArray:
        return -self.form(splits)
