"""The lesson's running example, two bell curves whose ratio is a smooth hill, and its fits."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.stats import gaussian_kde

from lstt_core.base.arrays import FloatArray
from lstt_core.base.lazy import cached_property
from lstt_core.ratio.density_ratio import FittedRatio, fit_samples
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.scenarios import Effect, Scenario
from lstt_core.scenarios.shapes import Gaussians, Shape

# Where curves are drawn, and a wider axis for integrals.
AXIS = np.linspace(-3.5, 3.5, 351)
_WIDE, _STEP = np.linspace(-6, 6, 1201, retstep=True)
_SHIFT = 0.6
_NARROWING = 0.25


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
SWEEP_ROWS = 200
EFFECTS = tuple(tenths / 10 for tenths in range(round(10 * HILL.effect.maximum) + 1))


def truth(effect: float | None = None) -> tuple[FloatArray, FloatArray, FloatArray]:
    """What only a simulation knows: p, q and p/q along `AXIS`."""
    p, q = np.exp(HILL.log_densities(AXIS, effect))
    return p, q, p / q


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


@dataclass(frozen=True, eq=False)
class Fit:
    """A fit to samples that were drawn at `effect`, judged against the truth."""

    samples: Samples
    ratio: FittedRatio
    effect: float = HILL.effect.default

    @property
    def bumps(self) -> FloatArray:
        """The terms of r̂ along `AXIS`, the constant first: (centres + 1, points)."""
        return (self.ratio.basis(AXIS) * self.ratio.coef).T

    @property
    def loss(self) -> float:
        """J on the rows that were fitted."""
        at_x, at_y = self.ratio(self.samples.x), self.ratio(self.samples.y)
        return float(np.mean(at_y**2) / 2 - np.mean(at_x))

    @property
    def error(self) -> float:
        """The root mean square distance from the true ratio, over Q."""
        weights = np.exp(HILL.log_densities(_WIDE, self.effect)[1]) * _STEP
        gaps = self.ratio(_WIDE) - HILL.true_ratio(_WIDE, self.effect)
        return float(np.sqrt(weights @ gaps**2))

    @cached_property
    def true_divergence(self) -> float:
        return HILL.true_divergence(1, self.effect)


@lru_cache(maxsize=256)
def fit(
    seed: int, sigma: float | tuple[float, ...] = SIGMAS, lam: float | tuple[float, ...] = LAMS
) -> Fit:
    """At one σ and λ, or where cross-validation points. The centres depend on the seed alone."""
    samples = draw(ROWS, seed)
    ratio = fit_samples(samples, seed, sigma=sigma, lam=lam, n_centers=BUMPS, standardize=False)
    return Fit(samples, ratio)


@lru_cache(maxsize=32)
def sweep(seed: int) -> dict[float, Fit]:
    """A fit at each of `EFFECTS`. They share their randomness, so the points only slide."""
    drawn = {effect: draw(SWEEP_ROWS, seed, effect) for effect in EFFECTS}
    return {effect: Fit(rows, fit_samples(rows, seed), effect) for effect, rows in drawn.items()}
