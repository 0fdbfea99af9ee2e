"""uLSIF with cross-validation, for a batch of splits at once.

The observed split and every shuffle pass through `Ulsif.fit`.
"""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.design.free import Design
from lstt_core.design.splits import Dealt, Splits
from lstt_core.ratio.features import Features, choose_features
from lstt_core.ratio.lanczos import solve_ridge
from lstt_core.ratio.settings import MAX_CENTERS, FitSettings

# The most numbers in a batch's moment matrices, to stay in the processor's cache, and in one
# split's, to stay in memory.
BATCH_NUMBERS = 2**20
MAX_MOMENT_NUMBERS = 5 * (MAX_CENTERS + 1) ** 2
# Held-out losses this close count as equal, so that rounding does not pick the cell.
_LOSS_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class Moments:
    """The formulas of uLSIF, in terms of the features' means. Leading axes are splits and folds."""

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


@dataclass(frozen=True, eq=False)
class Fits:
    cells: IntArray  # (splits, 2): the chosen positions in the σ and λ grids
    divergence: FloatArray  # (splits,): PÊ at that cell, refitted on all rows
    cv_scores: FloatArray | None  # (splits, σ, λ): the held-out J, if folds were used


class Ulsif:
    """What is prepared once from the pooled points, for the splits of one design.

    With `reverse`, Y is the numerator's sample.
    """

    def __init__(
        self,
        points: FloatArray,
        design: Design,
        sigmas: FloatArray,
        settings: FitSettings,
        always_validate: bool = False,
        reverse: bool = False,
    ) -> None:
        self.reverse, m = reverse, design.fewest_rows[reverse]
        self.lams, self.relative = np.array(settings.lam), settings.relative
        self.n_centers = min(settings.n_centers or m, m)
        if self.n_centers > MAX_CENTERS:
            raise InputError(
                f"The model would have {self.n_centers:,} centres, and the limit is "
                f"{MAX_CENTERS:,}. Set n_centers to a smaller number, such as 100."
            )
        validate = always_validate or len(sigmas) * len(self.lams) > 1
        self.n_folds = min(settings.n_folds, design.most_folds) if validate else 1
        self.features = [
            choose_features(points, m, sigma, self.n_centers, self.lams[0], len(sigmas))
            for sigma in sigmas
        ]
        numbers = self.n_folds * max(features.size for features in self.features) ** 2
        if numbers > MAX_MOMENT_NUMBERS:
            raise InputError(
                f"{self.n_folds:,} folds with {self.n_centers:,} centres need too much memory. "
                "Use fewer folds or fewer centres."
            )
        self.batch_size = int(np.clip(BATCH_NUMBERS // (numbers + len(points)), 1, 64))

    def deal(self, splits: Splits, n_folds: int) -> Dealt:
        return splits.deal(n_folds, self.n_centers, self.reverse)

    def fit(self, splits: Splits) -> Fits:
        """Choose a cell for each split, and refit there on all its rows."""
        dealt = self.deal(splits, self.n_folds)
        count, shape = len(splits), (len(self.features), len(self.lams))
        scores = np.zeros((count, *shape))
        best, cells = np.full(count, np.inf), np.zeros((count, 2), dtype=np.intp)
        winners: list[tuple[IntArray, Moments]] = []
        for row, features in enumerate(self.features):
            sums = fold_sums(features, dealt, self.relative)
            if self.n_folds > 1:
                scores[:, row] = self._cross_validate(sums)
            least = scores[:, row].min(axis=1)
            ahead = np.flatnonzero(least < best - _LOSS_TOLERANCE)
            best[ahead] = least[ahead]
            cells[ahead, 0], cells[ahead, 1] = row, scores[ahead, row].argmin(axis=1)
            winners.append((ahead, sums.whole(ahead)))
        divergence = np.full(count, np.nan)
        for row, (ahead, moments) in enumerate(winners):
            won = cells[ahead, 0] == row
            final = moments[won]
            divergence[ahead[won]] = final.divergence(final.coef(self.lams[cells[ahead[won], 1]]))
        return Fits(cells, divergence, scores if self.n_folds > 1 else None)

    def _cross_validate(self, sums: FoldSums) -> FloatArray:
        """The held-out J of each λ, averaged over the folds: (splits, λ)."""
        training = sums.training()
        splits, folds, size = training.first.shape
        coef = solve_ridge(
            training.second.reshape(-1, size, size), training.first.reshape(-1, size), self.lams
        )
        return np.asarray(sums.held_out_loss(coef.reshape(splits, folds, -1, size)).mean(axis=1))
