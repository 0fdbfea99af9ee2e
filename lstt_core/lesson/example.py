"""The lesson's running example, two bell curves whose ratio is a smooth hill."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.stats import gaussian_kde

from lstt_core.base.arrays import FloatArray
from lstt_core.plots.live.problem import live_problem
from lstt_core.ratio.density_ratio import fit_samples
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.scenarios import Effect, Scenario
from lstt_core.scenarios.shapes import Gaussians, Shape
from lstt_core.stats.classic import ClassicStatistic

# Where curves are drawn.
AXIS = np.linspace(-3.5, 3.5, 351)
# Both sides of the hill lie where Q has rows. Otherwise a mere slope would fit the rows as well.
_SHIFT = 0.5
_NARROWING = 0.4
HILL_SETTING = {"shift": _SHIFT, "narrowing": _NARROWING, "reach": AXIS[[0, -1]].tolist()}


def _shapes(effect: float, k: int) -> tuple[Shape, Shape]:
    # P is the narrower one, so that the ratio is bounded and fits in a picture.
    first = np.eye(1, k)
    root = np.eye(k) - _NARROWING * effect * first.T @ first
    return Gaussians(_SHIFT * effect * first, root[None]), Gaussians(0 * first, np.eye(k)[None])


HILL = Scenario(
    "hill",
    "Hill",
    "In the first column, P lies to the right of Q and is narrower.",
    Effect("How far P is from Q", maximum=1.5, default=1.0, step=0.1),
    _shapes,
)

ROWS = 100
NEW_ROWS = 400
MAX_COLUMNS = 6
# Few enough to see each one.
BUMPS = 25
SIGMAS = (0.05, 0.1, 0.2, 0.5, 1.0, 3.0)
LAMS = (0.001, 0.01, 0.1, 1.0, 10.0)
# With fewer rows, cross-validation often chooses a fit that looks poor.
FITTED_ROWS = 300
EFFECTS = tuple(tenths / 10 for tenths in range(round(10 * HILL.effect.maximum) + 1))


def draw(rows: int, seed: int, effect: float | None = None, columns: int = 1) -> Samples:
    return as_samples(*HILL.draw(rows, rows, columns, effect, seed))


@lru_cache(maxsize=128)
def contest(columns: int, seed: int) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Two ways to estimate a ratio: divide two density estimates, or fit it directly.

    Returns new rows' first column, both estimates there, and each one's RMS error.
    Only the first column tells P from Q, so the true ratio is the same for any `columns`.
    """
    samples = draw(ROWS, seed, columns=columns)
    # The same seed extends the samples, so the rows beyond them are new.
    new = draw(ROWS + NEW_ROWS, seed, columns=columns).y[ROWS:]
    p, q = (gaussian_kde(rows.T).logpdf(new.T) for rows in (samples.x, samples.y))
    estimates = np.array([np.exp(p - q), fit_samples(samples, seed)(new)])
    return new[:, 0], estimates, np.sqrt(np.mean((estimates - HILL.true_ratio(new)) ** 2, axis=1))


@lru_cache(maxsize=64)
def hill_problem(seed: int, own_grid: bool = True) -> dict[str, Any] | None:
    """For the browser's fit. The rows are those of the effect 0, and the browser moves P's.

    The lesson's `own_grid` reaches far into overfitting and underfitting, in the rows' own units.
    """
    grid = {"sigma": SIGMAS, "lam": LAMS, "standardize": False} if own_grid else {}
    return live_problem(ClassicStatistic(draw(FITTED_ROWS, seed, 0), seed, n_centers=BUMPS, **grid))


def finer(grid: tuple[float, ...], steps: int = 6) -> list[float]:
    """The grid with `steps` steps from each value to the next, for a slider that moves smoothly."""
    values = np.exp(np.interp(np.arange(0, len(grid), 1 / steps), range(len(grid)), np.log(grid)))
    return sorted({float(f"{value:.2g}") for value in values})
