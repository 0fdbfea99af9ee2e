"""The formulas of uLSIF, in terms of the sample moments of the features."""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.design.splits import Dealt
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
    x_rows: IntArray  # (splits, folds)
    y_rows: IntArray
    relative: float

    def whole(self, splits: IntArray | slice = slice(None)) -> Moments:
        """The means over all rows, for some or all of the splits."""
        means = self._means(np.ones((1, self.x_rows.shape[1])), splits)
        return Moments(means.second[:, 0], means.first[:, 0])

    def training(self) -> Moments:
        """For each fold, the means over all other folds."""
        return self._means(1 - np.eye(self.x_rows.shape[1]), slice(None))

    def held_out_loss(self, coef: FloatArray) -> FloatArray:
        """J = ½ mean_Y r̂² − mean_X r̂ on each fold, for coef (splits, folds, λ, size)."""
        squares = np.einsum("stflq,sflq->stfl", coef[:, None] @ self.second, coef)
        shares = self._shares(np.eye(self.x_rows.shape[1]), slice(None))
        means = np.einsum("sflq,sfq->sfl", coef, self.first / self.x_rows[:, :, None])
        return np.einsum("stfl,sft->sfl", squares, shares) / 2 - means

    def _means(self, member: FloatArray, splits: IntArray | slice) -> Moments:
        """The means over each set of folds that a row of `member` marks."""
        second = self.second[splits]
        count, sides, folds, size, _ = second.shape
        weights = self._shares(member, splits)[..., None] * member[:, None, :]
        weights = weights.reshape(count, len(member), sides * folds)
        means = weights @ second.reshape(count, sides * folds, size * size)
        return Moments(
            means.reshape(count, len(member), size, size),
            member / (self.x_rows[splits] @ member.T)[:, :, None] @ self.first[splits],
        )

    def _shares(self, member: FloatArray, splits: IntArray | slice) -> FloatArray:
        """(splits, sets, 1 or 2): the weight of a row of Y, and of X, in (1 − β)Y + βX."""
        shares = [
            (1 - self.relative) / (self.y_rows[splits] @ member.T),
            self.relative / (self.x_rows[splits] @ member.T),
        ]
        return np.stack(shares[: self.second.shape[1]], axis=2)


def fold_sums(features: Features, dealt: Dealt, relative: float) -> FoldSums:
    splits, n_folds, _ = dealt.x.shape
    prepared = features.prepare(dealt.centers)
    second = np.empty((splits, 2 if relative else 1, n_folds, features.size, features.size))
    features.products(dealt.y, prepared, out=second[:, 0])
    if relative:
        features.products(dealt.x, prepared, out=second[:, 1])
    first = second[:, 1, :, 0] if relative else features.sums(dealt.x, prepared)
    return FoldSums(first, second, *dealt.sizes(), relative)
