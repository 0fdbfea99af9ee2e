"""Two statistics of a first course, which the stage runs beside ours on the same shuffles."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.design.splits import Splits
from lstt_core.permutation.statistic import Statistic
from lstt_core.samples.samples import Samples

LABEL_NUMBERS = 2**20


class FamiliarStatistic(Statistic):
    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        self.batch_size = max(min(LABEL_NUMBERS // len(samples.pooled), 250), 1)

    def contrasts(self, splits: Splits) -> FloatArray:
        """(splits, rows): the weights of a mean over X less one over Y, inside each stratum."""
        labels = splits.labels()
        return labels.centred() / labels.squares


class MeanDifference(FamiliarStatistic):
    """On one column and free rows, its p is that of the permutation t-test."""

    method = "means"
    title = "Difference of means"
    statistic_name = "Distance"
    meaning = (
        "The second test measures the distance between the mean of P and the mean of Q, in "
        "standard deviations. It sees a shift, and nothing else."
    )

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        self.points = samples.scaling()(samples.pooled)

    def __call__(self, splits: Splits) -> FloatArray:
        return np.linalg.norm(self.contrasts(splits) @ self.points, axis=1)


class KolmogorovSmirnov(FamiliarStatistic):
    method = "ks"
    title = "Kolmogorov–Smirnov"
    statistic_name = "Largest gap"
    meaning = (
        "The second test measures the largest gap between the two cumulative distributions, in any "
        "one column. It does not see how the columns vary together."
    )

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        self.orders = np.argsort(samples.pooled, axis=0).T

    def __call__(self, splits: Splits) -> FloatArray:
        contrasts, largest = self.contrasts(splits), np.zeros(len(splits))
        for column, order in zip(self.samples.pooled.T, self.orders, strict=True):
            # A distribution function takes all of a tied value in one step.
            steps = np.flatnonzero(np.diff(column[order]))
            gaps = np.abs(contrasts[:, order].cumsum(axis=1)[:, steps])
            largest = np.maximum(largest, gaps.max(axis=1, initial=0.0))
        return largest
