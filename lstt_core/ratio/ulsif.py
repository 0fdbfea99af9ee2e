"""uLSIF with cross-validation, for a batch of splits at once.

The observed split and every shuffle pass through `Ulsif.fit`.
"""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.design.free import Design
from lstt_core.design.splits import Dealt, Splits
from lstt_core.ratio.features import choose_features
from lstt_core.ratio.lanczos import solve_ridge
from lstt_core.ratio.moments import FoldSums, Moments, fold_sums
from lstt_core.ratio.settings import MAX_CENTERS, FitSettings

# The most numbers in a batch's moment matrices, to stay in the processor's cache, and in one
# split's, to stay in memory.
BATCH_NUMBERS = 2**20
MAX_MOMENT_NUMBERS = 5 * (MAX_CENTERS + 1) ** 2
# Held-out losses this close count as equal, so that rounding does not pick the cell.
_LOSS_TOLERANCE = 1e-11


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
