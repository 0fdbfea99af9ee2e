"""A baseline: the unbiased squared maximum mean discrepancy (Gretton et al., 2012)."""

from lstt_core.base.arrays import FloatArray
from lstt_core.base.kernels import kernel
from lstt_core.base.samples import Samples
from lstt_core.base.scaling import MEDIAN_NOTE, MEDIAN_ROWS, median_distance
from lstt_core.base.splits import Splits
from lstt_core.stats.pairwise import PairwiseStatistic


class MmdStatistic(PairwiseStatistic):
    """A Gaussian kernel on the standardised rows, with σ at their median distance."""

    method = "mmd"
    title = "MMD"
    statistic_name = "MMD²"
    function = "mmd_test"

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        self.sigma = median_distance(self.points, seed)
        if len(self.points) > MEDIAN_ROWS:
            self.notes.append(MEDIAN_NOTE)

    def between(self, a: FloatArray, b: FloatArray) -> FloatArray:
        return kernel(a, b, self.sigma)

    def __call__(self, splits: Splits) -> FloatArray:
        m, n = splits.m, splits.n
        within_x, within_y, across = self.sums(splits)
        return 2 * (within_x / (m * (m - 1)) + within_y / (n * (n - 1)) - across / (m * n))
