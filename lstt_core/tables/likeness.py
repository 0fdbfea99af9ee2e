"""How alike rows are: those with one value, those that are matched, and neighbours.

Every column is ranked inside its own table, so a difference between the tables is no likeness.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.numerics.scaling import group_means, midranks, standardized
from lstt_core.numerics.sorting import NOTHING, ROWS_FOR_A_FIT, unexplained, unsorted
from lstt_core.samples.variables import Variable

MAX_SCORES = 60
# A category takes part through this many of its commonest levels.
MOST_LEVELS = 3
# Likeness matters if it raises the variance of a mean by this factor.
LEAST_INFLATION = 1.15
# Codes that another column follows with this correlation are a measurement.
MEASURED = 0.5


class Likeness:
    """Of these pooled rows. `scores` is (rows, columns), and `names` says whose they are."""

    def __init__(self, variables: Sequence[Variable], rows: IntArray, m: int) -> None:
        self.rows, self.sides = rows, np.split(np.arange(len(rows)), [int((rows < m).sum())])
        found = [(one.name, own) for one in variables[:MAX_SCORES] for own in _numbers(one, rows)]
        self.names = np.array([name for name, _ in found[:MAX_SCORES]], dtype=object)
        values = np.reshape([own for _, own in found[:MAX_SCORES]], (-1, len(rows))).T
        self.scores = np.vstack([standardized(midranks(values[s])) for s in self.sides if len(s)])

    def within(self, codes: IntArray, name: str, is_ordered: bool = False) -> float:
        """The chance of seeing rows with one code so alike; 1 if that would not matter.

        Rows with one value of a measurement are alike too, but so are those with the next. If the
        codes are ordered, only what a smooth curve through them leaves is counted.
        """
        codes, scores = codes[self.rows], self.scores[:, self.names != name]
        _, group, sizes = np.unique(codes, return_inverse=True, return_counts=True)
        fitted = 1
        if 1 < scores.shape[1] < len(scores) / ROWS_FOR_A_FIT:
            # Growth with age, say, would hide that one animal is heavier at every age.
            ridged = scores.T @ scores / len(scores) + 0.01 * np.eye(scores.shape[1])
            scores = np.hstack([scores, standardized(scores @ np.linalg.inv(ridged))])
        if is_ordered:
            along = np.concatenate([standardized(group[side].astype(float)) for side in self.sides])
            if np.abs(along @ scores).max(initial=0) > MEASURED * len(scores):
                return 1.0
            degree, place = 1 + (len(sizes) >= 16) + (len(sizes) >= 40), group / len(sizes)
            scores = np.vstack(
                [unexplained(scores[s], np.vander(place[s], degree + 1)) for s in self.sides]
            )
            fitted = 2 * (degree + 1)
        freedom = len(sizes) - fitted, len(group) - len(sizes)
        scores = scores[:, (scores**2).mean(axis=0) > NOTHING]
        if min(freedom) < 1 or not scores.size:
            return 1.0
        means = group_means(scores, group)
        # The share of each column's variance that lies between the groups, and its F test.
        between = np.clip(sizes @ means**2 / (scores**2).sum(axis=0), 0, 1)
        chance = special.betainc(freedom[1] / 2, freedom[0] / 2, 1 - between)
        correlation = 1 - (1 - between) * sum(freedom) / freedom[1]
        matters = 1 + (sizes @ sizes / len(group) - 1) * correlation > LEAST_INFLATION
        return float(np.where(matters, chance * len(chance), 1).min())

    def matched(self) -> tuple[float, float]:
        """The largest correlation of A's i-th row with B's that sorting leaves, and its chance."""
        a, b = (unsorted(self.scores[side]) for side in self.sides)
        return _largest((a * b).mean(axis=0), len(a))


def serial(series: Sequence[FloatArray]) -> tuple[float, float]:
    """The largest correlation of neighbours in these (rows, columns) together, and its chance."""
    products = np.vstack([one[1:] * one[:-1] for one in map(standardized, series)])
    if len(products) < 4:
        return 0.0, 1.0
    # Two rare values that happen to be neighbours make one large product, and prove nothing.
    rows = len(products) / np.maximum((products**2).mean(axis=0) / 2, 1)
    return _largest(products.mean(axis=0), rows)


def _largest(correlations: FloatArray, rows: FloatArray | int) -> tuple[float, float]:
    if not len(correlations):
        return 0.0, 1.0
    z = np.arctanh(np.clip(correlations, -0.999, 0.999)) * np.sqrt(np.maximum(rows - 3, 0))
    return float(correlations[z.argmax()]), float(special.ndtr(-z.max()) * len(z))


def _numbers(variable: Variable, rows: IntArray) -> list[FloatArray]:
    values = variable.values[rows]
    if variable.levels is None:
        blank = np.isnan(values)
        return [] if blank.all() else [np.where(blank, np.nanmedian(values), values)]
    counts = variable.counts().sum(axis=0)
    commonest = np.argsort(-counts, kind="stable")[: min(MOST_LEVELS, max(len(counts) - 1, 1))]
    return [(values == code).astype(float) for code in commonest]
