"""The formulas of uLSIF, in terms of the sample moments of the features.

A split is an order of the pooled rows: its first m rows are the numerator's sample X, and the
first b of those are the centres. A row's fold is its position in its sample, modulo the number
of folds.
"""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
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

    def divergence(self, coef: FloatArray) -> FloatArray:
        """PÊ = ½ mean_X r̂ − mean_Y r̂ + ½. The intercept makes Ĥ's first row the mean of k."""
        return np.einsum("...q,...q->...", self.first / 2 - self.second[..., 0, :], coef) + 0.5


@dataclass(frozen=True, eq=False)
class FoldSums:
    """The sums over each fold, from which every mean is one weighted sum."""

    first: FloatArray  # Σ k over X: (splits, folds, size)
    second: FloatArray  # Σ kkᵀ over Y, then over X if β > 0: (splits, 1 or 2, folds, size, size)
    x_rows: IntArray  # (folds,)
    y_rows: IntArray
    relative: float

    def whole(self, splits: IntArray | slice = slice(None)) -> Moments:
        """The means over all rows, for some or all of the splits."""
        means = self._means(np.ones((1, len(self.x_rows))), splits)
        return Moments(means.second[:, 0], means.first[:, 0])

    def training(self) -> Moments:
        """For each fold, the means over all other folds."""
        return self._means(1 - np.eye(len(self.x_rows)), slice(None))

    def held_out_loss(self, coef: FloatArray) -> FloatArray:
        """J = ½ mean_Y r̂² − mean_X r̂ on each fold, for coef (splits, folds, λ, size)."""
        squares = np.einsum("stflq,sflq->stfl", coef[:, None] @ self.second, coef)
        mean_square = np.einsum("stfl,tf->sfl", squares, self._shares(np.eye(len(self.x_rows))))
        return mean_square / 2 - np.einsum("sflq,sfq->sfl", coef, self.first / self.x_rows[:, None])

    def _means(self, member: FloatArray, splits: IntArray | slice) -> Moments:
        """The means over each set of folds that a row of `member` marks."""
        second = self.second[splits]
        count, sides, folds, size, _ = second.shape
        weights = (self._shares(member).T[:, :, None] * member[:, None, :]).reshape(len(member), -1)
        means = weights @ second.reshape(count, sides * folds, size * size)
        return Moments(
            means.reshape(count, len(member), size, size),
            member / (member @ self.x_rows)[:, None] @ self.first[splits],
        )

    def _shares(self, member: FloatArray) -> FloatArray:
        """The weight of one row of Y, and of X, in a mean over (1 − β)Y + βX."""
        shares = [
            (1 - self.relative) / (member @ self.y_rows),
            self.relative / (member @ self.x_rows),
        ]
        return np.array(shares[: self.second.shape[1]])


def fold_sums(
    features: Features, orders: IntArray, m: int, n_centers: int, n_folds: int, relative: float
) -> FoldSums:
    padding = orders.shape[1]
    x, x_rows = _deal(orders[:, :m], n_folds, padding)
    y, y_rows = _deal(orders[:, m:], n_folds, padding)
    prepared = features.prepare(orders[:, :n_centers])
    second = np.empty((len(orders), 2 if relative else 1, n_folds, features.size, features.size))
    features.products(y, prepared, out=second[:, 0])
    if relative:
        features.products(x, prepared, out=second[:, 1])
    first = second[:, 1, :, 0] if relative else features.sums(x, prepared)
    return FoldSums(first, second, x_rows, y_rows, relative)


def _deal(rows: IntArray, n_folds: int, padding: int) -> tuple[IntArray, IntArray]:
    """Deal rows to folds like cards: (splits, folds, rows in a fold), and each fold's size."""
    splits, count = rows.shape
    dealt = np.full((splits, count + -count % n_folds), padding)
    dealt[:, :count] = rows
    sizes = (count + n_folds - 1 - np.arange(n_folds)) // n_folds
    return np.ascontiguousarray(dealt.reshape(splits, -1, n_folds).mT), sizes
