"""The formulas of uLSIF, in terms of the sample moments of the features.

A split is an order of the pooled rows: its first m rows are the numerator's sample X, and the
first b of those are the centres. A row's fold is its position in its sample, modulo the number
of folds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lstt_core.arrays import BoolArray, FloatArray, IntArray
from lstt_core.ratio.features import Features


@dataclass(frozen=True, eq=False)
class Moments:
    """The sample means that the fit and its loss need. Leading axes are splits and folds."""

    second: FloatArray  # Ĥ: the mean of kkᵀ over Y, or over βX + (1 − β)Y
    first: FloatArray  # ĥ: the mean of k over X

    def __getitem__(self, splits: IntArray | BoolArray) -> "Moments":
        return Moments(self.second[splits], self.first[splits])

    def coef(self, lam: float | FloatArray) -> FloatArray:
        """α̂ = (Ĥ + λI)⁻¹ĥ."""
        penalty = np.asarray(lam)[..., None, None] * np.eye(self.first.shape[-1])
        return np.linalg.solve(self.second + penalty, self.first[..., None])[..., 0]

    def loss(self, coef: FloatArray) -> FloatArray:
        """J = ½ mean_Y r̂² − mean_X r̂, for coefficients of shape (…, candidates, size)."""
        return np.einsum("...q,...q->...", coef @ self.second / 2 - self.first[..., None, :], coef)

    def divergence(self, coef: FloatArray) -> FloatArray:
        """PÊ = ½ mean_X r̂ − mean_Y r̂ + ½. The intercept makes Ĥ's first row the mean of k."""
        return np.einsum("...q,...q->...", self.first / 2 - self.second[..., 0, :], coef) + 0.5


@dataclass(frozen=True, eq=False)
class _Sum:
    """A sum over each fold of one sample, and the means that follow from it."""

    by_fold: FloatArray  # (splits, folds, …)
    rows: IntArray  # (folds,)

    @cached_property
    def total(self) -> FloatArray:
        return np.asarray(self.by_fold.sum(axis=1))

    def whole(self) -> FloatArray:
        return self.total / int(self.rows.sum())

    def held_out(self) -> FloatArray:
        return self.by_fold * self._reciprocal(self.rows)

    def training(self) -> FloatArray:
        others = self.total[:, None] - self.by_fold
        others *= self._reciprocal(self.rows.sum() - self.rows)
        return others

    def _reciprocal(self, rows: IntArray) -> FloatArray:
        return (1 / rows).reshape(-1, *[1] * (self.by_fold.ndim - 2))


@dataclass(frozen=True, eq=False)
class FoldSums:
    """Σ k over X and Σ kkᵀ over Y, and over X too for a relative ratio."""

    x_first: _Sum
    x_second: _Sum | None
    y_second: _Sum
    relative: float

    def whole(self) -> Moments:
        """All rows: one set of moments for each split."""
        return self._moments(_Sum.whole)

    def held_out(self) -> Moments:
        """Each fold's own rows."""
        return self._moments(_Sum.held_out)

    def training(self) -> Moments:
        """All rows but each fold's own."""
        return self._moments(_Sum.training)

    def _moments(self, mean: Callable[[_Sum], FloatArray]) -> Moments:
        second = mean(self.y_second)
        if self.x_second is not None:
            second += self.relative * (mean(self.x_second) - second)
        return Moments(second, mean(self.x_first))


def fold_sums(
    features: Features, orders: IntArray, m: int, n_centers: int, n_folds: int, relative: float
) -> FoldSums:
    padding = orders.shape[1]
    x, x_rows = _deal(orders[:, :m], n_folds, padding)
    y, y_rows = _deal(orders[:, m:], n_folds, padding)
    prepared = features.prepare(orders[:, :n_centers])
    y_second = _Sum(features.products(y, prepared), y_rows)
    if not relative:
        return FoldSums(_Sum(features.sums(x, prepared), x_rows), None, y_second, 0.0)
    products = features.products(x, prepared)
    return FoldSums(_Sum(products[:, :, 0], x_rows), _Sum(products, x_rows), y_second, relative)


def _deal(rows: IntArray, n_folds: int, padding: int) -> tuple[IntArray, IntArray]:
    """Deal rows to folds like cards: (splits, folds, rows in a fold), and each fold's size."""
    splits, count = rows.shape
    dealt = np.full((splits, count + -count % n_folds), padding)
    dealt[:, :count] = rows
    sizes = (count + n_folds - 1 - np.arange(n_folds)) // n_folds
    return np.ascontiguousarray(dealt.reshape(splits, -1, n_folds).mT), sizes
