"""The rows that a model learns from, the units in which it sees them, and its score."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.design.free import Rows
from lstt_core.numerics.scaling import midranks

INNER_FOLDS = 5
# A richer candidate must score this many rows' worth better, or noise would choose it.
MARGIN = 2.0
KNOTS = 200
MAX_DEVIATIONS = 4.0
# Standardising a rare level would let it outweigh every number.
FLAG_SCORE = 0.7


def row_scores(log_ratio: FloatArray, labels: FloatArray) -> FloatArray:
    """1 − (label − f)², with f = (p − q)/(p + q). Their weighted mean is R², and 2·PE at β = ½."""
    f = np.tanh(log_ratio / 2)
    return f * (2 * labels - f)


@dataclass(frozen=True, eq=False)
class Labelled:
    """Every array has one entry for each row of `rows.both`, and positions count in that order."""

    rows: Rows

    @cached_property
    def labels(self) -> FloatArray:
        return np.repeat([1.0, -1.0], [len(self.rows.a), len(self.rows.b)])

    @cached_property
    def weights(self) -> FloatArray:
        return self.rows.weights

    @cached_property
    def groups(self) -> IntArray:
        return self.rows.groups

    @property
    def is_grouped(self) -> bool:
        return bool(self.groups.max() + 1 < len(self.rows))

    @property
    def effective_rows(self) -> float:
        """What the rows would be worth if they were independent."""
        return float(1 / (self.weights @ self.weights))

    @cached_property
    def inner_folds(self) -> list[IntArray]:
        """The positions in each fold. No unit or pair is cut."""
        return [self.positions(self.rows.fold(k, INNER_FOLDS)[1]) for k in range(INNER_FOLDS)]

    def positions(self, some: Rows) -> IntArray:
        both = self.rows.both
        order = np.argsort(both)
        return order[np.searchsorted(both, some.both, sorter=order)]

    def scores(self, log_ratios: FloatArray, among: IntArray | slice = slice(None)) -> FloatArray:
        """The R² of each model, from its predictions (…, rows) for the rows `among`."""
        weights = self.weights[among]
        return row_scores(log_ratios, self.labels[among]) @ weights / (weights.sum() or 1.0)

    def beats(self, score: float, best: float, share: float = 1.0) -> bool:
        """Both scores are from this share of the rows."""
        return score > best + MARGIN / (share * self.effective_rows) * (1 - best)


class Warp:
    """A rising map of each column that tames long tails and keeps gaps. It sees no labels.

    It is the mean of the normal score and the clipped standard score.
    """

    def __init__(self, rows: FloatArray) -> None:
        low, high = rows.min(axis=0), rows.max(axis=0)
        self.is_flag: BoolArray = ((rows == low) | (rows == high)).all(axis=0)
        self._middle = np.where(high > low, (low + high) / 2, np.inf)
        self._knots = {j: _knots(rows[:, j]) for j in np.flatnonzero(~self.is_flag)}

    def __call__(self, values: FloatArray, columns: IntArray | None = None) -> FloatArray:
        """`values` holds these `columns` only, or all."""
        columns = np.arange(len(self.is_flag)) if columns is None else columns
        points = (values > self._middle[columns]) * np.float32(2 * FLAG_SCORE)
        points -= FLAG_SCORE
        for place in np.flatnonzero(~self.is_flag[columns]):
            points[:, place] = np.interp(values[:, place], *self._knots[columns[place]])
        return np.asarray(points)


def _knots(column: FloatArray) -> tuple[FloatArray, FloatArray]:
    values, first = np.unique(column, return_index=True)
    normal = special.ndtri(midranks(column[:, None])[first, 0])
    reach = np.ptp(values)
    standard = (values - column.mean()) / reach / (column / reach).std()
    scores = (normal + np.clip(standard, -MAX_DEVIATIONS, MAX_DEVIATIONS)) / 2
    kept = np.searchsorted(scores, np.linspace(scores[0], scores[-1], KNOTS))
    # Both ends of a gap are kept.
    kept = np.unique(np.clip([kept - 1, kept], 0, len(values) - 1))
    return values[kept], scores[kept]
