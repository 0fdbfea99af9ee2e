"""The fitted density ratio, and the model that fits one to any split of the pooled rows."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.numerics.kernels import kernel
from lstt_core.numerics.scaling import (
    MEDIAN_NOTE,
    MEDIAN_ROWS,
    Scaling,
    median_distance,
)
from lstt_core.numerics.seeds import RandomSource, random_rows, resolve_seed
from lstt_core.ratio.features import BLOCK_NUMBERS, KernelFeatures
from lstt_core.ratio.settings import FitSettings, Tuned
from lstt_core.ratio.ulsif import Ulsif, fold_sums
from lstt_core.samples.intake import as_rows
from lstt_core.samples.samples import Samples

# Of each sample, for the picture.
SHOWN_ROWS = 750


@dataclass(frozen=True, eq=False, repr=False)
class FittedRatio:
    """r̂(z) = coef₀ + Σ coefⱼ·K(z, centreⱼ). Call it on points in the original units.

    The estimate is not clipped, so it can be negative where the true ratio is near 0.
    `cv_scores[i, j]` is the held-out loss J at `sigma_grid[i]` and `lam_grid[j]`; it is None
    for a grid of one cell, which needs no cross-validation. `cell` is the (i, j) in use.
    """

    sigma: float
    lam: float
    sigma_grid: FloatArray
    lam_grid: FloatArray
    cv_scores: FloatArray | None
    cell: tuple[int, int]
    divergence: float
    median_distance: float
    relative: float
    centers: FloatArray  # (b, d), in the original units
    coef: FloatArray  # (b + 1,), the intercept first
    columns: tuple[str, ...]
    seed: int
    notes: tuple[str, ...]
    _scaling: Scaling = field(repr=False)
    _shown: Samples = field(repr=False)
    _reverse: bool = field(repr=False)  # whether it is q/p

    def __call__(self, points: ArrayLike) -> FloatArray:
        rows = self._rows(points)
        step = max(BLOCK_NUMBERS // len(self.coef), 1)
        values = np.empty(len(rows))
        for start in range(0, len(rows), step):
            values[start : start + step] = self._basis(rows[start : start + step]) @ self.coef
        return values

    def weights(self, points: ArrayLike) -> FloatArray:
        """The ratio as scikit-learn's `sample_weight`: never negative, and 1 on average.

        For p/q, they make rows of y resemble x.
        """
        values = np.maximum(self(points), 0.0)
        if not values.any():
            raise InputError("The ratio is 0 at all of these points, so no weights can be given.")
        return values / values.mean()

    def basis(self, points: ArrayLike) -> FloatArray:
        """k(z) at each point: (points, b + 1), the intercept first."""
        return self._basis(self._rows(points))

    def _basis(self, rows: FloatArray) -> FloatArray:
        bumps = kernel(self._scaling(rows), self._scaling(self.centers), self.sigma)
        return np.column_stack([np.ones(len(rows)), bumps])

    def _rows(self, points: ArrayLike) -> FloatArray:
        d = len(self.columns)
        # A DataFrame is matched by name, unless the samples had no names of their own.
        unnamed = self.columns == tuple(f"x{j + 1}" for j in range(d))
        rows = as_rows(
            "points",
            np.atleast_1d(points) if np.isscalar(points) else points,
            None if unnamed else self.columns,
        )
        if d > 1 and np.shape(points) == (d,):
            rows = rows.T
        if rows.shape[1] != d:
            raise InputError(
                f"The ratio was fitted on {d} columns, but the points have {rows.shape[1]}."
            )
        if not np.isfinite(rows).all():
            raise InputError("The points hold NaN or infinite values. Drop or fill them.")
        return rows

    def to_dict(self) -> dict[str, Any]:
        """The tuning, as plain values. The centres are rows of the data, and are left out."""
        return {
            "sigma": float(self.sigma),
            "lam": float(self.lam),
            "sigma_grid": self.sigma_grid.tolist(),
            "lam_grid": self.lam_grid.tolist(),
            "cv_scores": None if self.cv_scores is None else self.cv_scores.tolist(),
            "divergence": self.divergence,
            "median_distance": self.median_distance,
            "n_centers": len(self.centers),
        }

    def __repr__(self) -> str:
        return (
            f"FittedRatio(sigma={self.sigma:.4g}, lam={self.lam:.4g}, "
            f"divergence={self.divergence:.4g}, n_centers={len(self.centers)})"
        )


class RatioModel:
    """The label-free part of a fit: the scaling, the σ grid and the kernel's tables."""

    def __init__(self, samples: Samples, seed: int, settings: FitSettings) -> None:
        self.samples, self.seed, self.settings = samples, seed, settings
        self.scaling = samples.scaling(settings.standardize)
        self.points = self.scaling(samples.pooled)
        self.median_distance = median_distance(self.points, seed)
        self.sigmas = (
            np.array(settings.sigma)
            if settings.sigma_scale is None
            else np.array(settings.sigma_scale) * self.median_distance
        )
        if not (self.sigmas.min() > 1e-150 and self.sigmas.max() < 1e150):
            raise InputError("The columns' units are too extreme for the kernel. Standardise them.")

    def solver(self, always_validate: bool = False, reverse: bool = False) -> Ulsif:
        design = self.samples.design
        return Ulsif(self.points, design, self.sigmas, self.settings, always_validate, reverse)

    def ratio(self, solver: Ulsif, index: int, cell: tuple[int, int] | None = None) -> FittedRatio:
        """The fit to one split. Cross-validation picks the cell, unless one is given."""
        split = self.samples.design.splits(self.seed, [index])
        fits, dealt = None, solver.deal(split, 1)
        if cell is None:
            fits = solver.fit(split)
            cell = tuple(fits.cells[0].tolist())
        row, column = cell
        sigma, lam = float(self.sigmas[row]), float(solver.lams[column])
        features = KernelFeatures(self.points, sigma, solver.n_centers)
        moments = fold_sums(features, dealt, solver.relative).whole()
        coef = moments.coef(lam)
        divergence = float((fits.divergence if fits else moments.divergence(coef))[0])
        return FittedRatio(
            sigma=Tuned(sigma) if len(self.sigmas) > 1 else sigma,
            lam=Tuned(lam) if len(solver.lams) > 1 else lam,
            sigma_grid=self.sigmas.copy(),
            lam_grid=solver.lams.copy(),
            cv_scores=None if fits is None or fits.cv_scores is None else fits.cv_scores[0],
            cell=(row, column),
            divergence=divergence,
            median_distance=self.median_distance,
            relative=solver.relative,
            centers=self.samples.pooled[dealt.centers[0]],
            coef=coef[0],
            columns=self.samples.columns,
            seed=self.seed,
            notes=tuple(self._notes(solver, row)),
            _scaling=self.scaling,
            _shown=self._shown,
            _reverse=solver.reverse,
        )

    @cached_property
    def _shown(self) -> Samples:
        """Only some rows, so that a ratio stays small."""
        samples = self.samples
        x, y = (random_rows(self.seed, rows, SHOWN_ROWS) for rows in (samples.m, samples.n))
        return samples.at(np.concatenate([x, samples.m + y]), len(x))

    def _notes(self, solver: Ulsif, row: int) -> list[str]:
        notes = []
        if 1 < solver.n_folds < self.settings.n_folds:
            notes.append(
                f"The smaller sample can fill only {solver.n_folds} folds, so cross-validation "
                f"used {solver.n_folds} folds in place of {self.settings.n_folds}."
            )
        if row == 0 and len(self.sigmas) > 1 and self.points.any():
            notes.append(
                "The smallest σ of the grid was chosen, so the ratio may have finer detail than "
                "the grid can follow. With similar samples this also happens by chance."
            )
        if self.settings.sigma is None and len(self.points) > MEDIAN_ROWS:
            notes.append(MEDIAN_NOTE)
        return notes


def fit_samples(samples: Samples, rng: RandomSource = None, **options: Any) -> FittedRatio:
    """`fit_ratio` for samples that are already pooled."""
    model = RatioModel(samples, resolve_seed(rng), FitSettings(**options))
    return model.ratio(model.solver(), 0)
