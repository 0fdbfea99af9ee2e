"""B's mean less A's under any design, with a standard error that goes by whole units."""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.numerics.scaling import group_means


@dataclass(frozen=True)
class Contrast:
    """For free rows this is Welch's comparison, and for pairs the paired one."""

    means: tuple[float, float]
    error: float
    freedom: float

    @property
    def difference(self) -> float:
        return self.means[1] - self.means[0]

    @property
    def score(self) -> float:
        """The difference in standard errors; 0 if either is unknown."""
        return float(np.nan_to_num(self.difference / max(self.error, 1e-150)))


def contrast(
    values: FloatArray, in_b: BoolArray, stratum: IntArray, group: IntArray, in_swap: BoolArray
) -> Contrast:
    """Each array has an entry for each row. Rows of one `group` depend on each other.

    The difference is the slope of the values on the labels, both less their stratum's mean. Its
    variance is the sandwich with each group's leverage (Bell and McCaffrey, 2002).
    """
    known = ~np.isnan(values)
    values, in_b, in_swap = values[known], in_b[known], in_swap[known]
    stratum, group = stratum[known], group[known]
    labels = in_b - group_means(in_b.astype(float), stratum)[stratum]
    squares = float(labels @ labels)
    if not squares:
        return Contrast((np.nan, np.nan), np.nan, 0.0)
    a, b = group_means(values, in_b.astype(np.intp), weights=np.abs(labels))
    errors = values - group_means(values, stratum)[stratum] - (b - a) * labels
    # A swap holds its whole stratum, whose mean then costs the other groups nothing.
    leverage = np.bincount(group, labels**2 / squares + ~in_swap / np.bincount(stratum)[stratum])
    terms = np.bincount(group, labels * errors / squares) ** 2 / np.maximum(1 - leverage, 1e-9)
    # A's groups, B's groups and the swaps each have a variance of their own (Satterthwaite).
    used = labels != 0
    groups, first = np.unique(group[used], return_index=True)
    sort = np.where(in_swap, 2, in_b)[used][first]
    variances, counts = np.bincount(sort, terms[groups]), np.bincount(sort)
    if (counts == 1).all() or leverage.max() > 1 - 1e-9:
        return Contrast((float(a), float(b)), np.nan, 0.0)
    total = variances.sum() or 1.0
    freedom = 1 / (((variances / total) ** 2 / np.maximum(counts - 1, 1)).sum() or 1.0)
    return Contrast((float(a), float(b)), float(np.sqrt(variances.sum())), float(freedom))
