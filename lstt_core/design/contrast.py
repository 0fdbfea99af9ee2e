"""B's mean less A's under any design, with a standard error that goes by whole units."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.numerics.scaling import group_means

# What is left of a column below this share of it is rounding.
ROUNDING = 1e-9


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
        score = self.difference / max(self.error, 1e-150)
        return 0.0 if math.isnan(score) else score

    def interval(self, tail: float) -> tuple[float, float]:
        """Each end is passed with the chance `tail`. Both are NaN if the error is not known."""
        reach = -float(special.stdtrit(self.freedom, tail)) * self.error
        return self.difference - reach, self.difference + reach


def welch(values: FloatArray, m: int, cases: IntArray | None = None) -> Contrast:
    """What `contrast` gives for free rows, of which the first m are A's. Each may count often."""
    known = ~np.isnan(values) * (1.0 if cases is None else cases)
    # Values far from 0, such as dates, would lose their last digits in the sums.
    origin = values[np.argmax(known > 0)]
    sides = np.split(np.where(known, values - origin, 0), [m]), np.split(known, [m])
    sizes = np.array([own.sum() for own in sides[1]])
    if not sizes.all():
        return Contrast((np.nan, np.nan), np.nan, 0.0)
    means = np.array([own @ side for side, own in zip(*sides, strict=True)]) / sizes
    a, b = (origin + means).tolist()
    if sizes.min() < 2:
        return Contrast((a, b), np.nan, 0.0)
    squares = [own @ (side - mean) ** 2 for side, own, mean in zip(*sides, means, strict=True)]
    variances = squares / sizes / (sizes - 1)
    total = variances.sum()
    freedom = 1 / ((variances / total) ** 2 / (sizes - 1)).sum() if total else sizes.max() - 1
    return Contrast((a, b), float(np.sqrt(total)), float(freedom))


def centred(values: FloatArray, stratum: IntArray) -> FloatArray:
    """(rows, …) less the mean of each row's stratum. A missing value stays so."""
    return values - group_means(values, stratum)[stratum] if values.size else values


def axes_of(basis: FloatArray, stratum: IntArray) -> FloatArray:
    """Orthonormal columns for all that a basis of order 1 adds to the strata's means."""
    basis = centred(basis, stratum)
    squares, directions = np.linalg.eigh(basis.T @ basis)
    kept = squares > ROUNDING * max(squares.max(initial=0.0), 1.0)
    return basis @ (directions[:, kept] / np.sqrt(squares[kept]))


def contrast(
    values: FloatArray,
    in_b: BoolArray,
    stratum: IntArray,
    group: IntArray,
    in_swap: BoolArray,
    axes: FloatArray | None = None,
) -> Contrast:
    """Each array has an entry for each row. Rows of one `group` depend on each other.

    The difference is the slope of the values on the labels, both less their stratum's mean and
    their part along the `axes` (Robinson, 1988). Its variance is the sandwich with each group's
    leverage (Bell and McCaffrey, 2002).
    """
    axes = np.empty((len(values), 0)) if axes is None else axes
    if not (known := ~np.isnan(values)).all():
        values, in_b, in_swap = values[known], in_b[known], in_swap[known]
        stratum, group = stratum[known], group[known]
        axes = axes_of(axes[known], stratum)

    rows = np.bincount(stratum)[stratum]

    def rest(column: FloatArray) -> FloatArray:
        column = column - np.bincount(stratum, column)[stratum] / rows
        return column - axes @ (column @ axes)

    labels = rest(in_b.astype(float))
    squares = float(labels @ labels)
    if squares < ROUNDING:
        return Contrast((np.nan, np.nan), np.nan, 0.0)
    # Values far from 0, such as dates, would lose their last digits in the sums.
    a, b = (
        values[0] + np.bincount(in_b, labels * (values - values[0])) / (-squares, squares)
    ).tolist()
    errors = rest(values)
    if not np.ptp(values) or np.ptp(errors) <= ROUNDING * np.ptp(values):
        b, errors = a, 0 * errors
    errors -= (b - a) * labels
    # A swap holds its whole stratum, whose mean then costs the other groups nothing.
    leverage = labels**2 / squares + ~in_swap / rows + np.einsum("ra,ra->r", axes, axes)
    # A's groups, B's groups and the swaps each have a variance of their own (Satterthwaite).
    sort = np.zeros(group.max() + 1, dtype=np.intp)
    sort[group] = np.where(in_swap, 2, in_b)
    say = np.bincount(group, labels**2)
    used = say > ROUNDING**2
    sort, say, left = sort[used], say[used], 1 - np.bincount(group, leverage)[used]
    if left.min() < ROUNDING:
        return Contrast((a, b), np.nan, 0.0)
    variances = np.bincount(sort, (np.bincount(group, labels * errors)[used] / squares) ** 2 / left)
    # Groups with unequal say are worth fewer equal ones (Kish).
    worth = np.bincount(sort, say) ** 2 / np.maximum(np.bincount(sort, say**2), 1e-300)
    own = np.maximum(worth * np.bincount(sort, left) / np.maximum(np.bincount(sort), 1), 1)
    total = variances.sum()
    freedom = 1 / ((variances / total) ** 2 / own).sum() if total else own.max()
    return Contrast((a, b), float(np.sqrt(total)), float(freedom))
