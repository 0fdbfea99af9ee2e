"""The rows that a model learns from, and the score by which every model is judged."""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.design.free import Rows

INNER_FOLDS = 5
# A richer candidate must score this many rows' worth better, or noise would choose it.
MARGIN = 2.0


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
