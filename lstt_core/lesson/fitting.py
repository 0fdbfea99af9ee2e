"""Fits to the running example, with few enough bumps to see, judged against the true ratio."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.example import AXIS, HILL, draw, quadrature
from lstt_core.ratio.density_ratio import FittedRatio, fit_samples
from lstt_core.samples.samples import Samples

ROWS = 100
BUMPS = 25
SIGMAS = (0.05, 0.1, 0.2, 0.5, 1.0, 3.0)
LAMS = (0.001, 0.01, 0.1, 1.0, 10.0)


@dataclass(frozen=True, eq=False)
class Fit:
    """`loss` is J on the rows that were fitted."""

    samples: Samples
    ratio: FittedRatio
    loss: float
    error: float  # the root mean square distance from the true ratio, over Q

    @property
    def bumps(self) -> FloatArray:
        """The terms of r̂ along `AXIS`, the constant first: (BUMPS + 1, points)."""
        return (self.ratio.basis(AXIS) * self.ratio.coef).T


@lru_cache(maxsize=256)
def fit(
    seed: int, sigma: float | tuple[float, ...] = SIGMAS, lam: float | tuple[float, ...] = LAMS
) -> Fit:
    """At one σ and λ, or where cross-validation points. The centres depend on the seed alone."""
    samples = draw(ROWS, seed)
    ratio = fit_samples(samples, seed, sigma=sigma, lam=lam, n_centers=BUMPS, standardize=False)
    points, weights = quadrature()
    error = float(np.sqrt(weights @ (ratio(points) - HILL.true_ratio(points)) ** 2))
    return Fit(samples, ratio, _loss(ratio(samples.x), ratio(samples.y)), error)


def _loss(at_x: FloatArray, at_y: FloatArray) -> float:
    """J of any curve, from its values. The fit's own J is written in terms of coefficients."""
    return float(np.mean(at_y**2) / 2 - np.mean(at_x))
