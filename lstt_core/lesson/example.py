"""The lesson's running example: two bell curves, whose ratio is one smooth hill."""

import numpy as np

from lstt_core.base.arrays import FloatArray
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


def truth(effect: float | None = None) -> tuple[FloatArray, FloatArray, FloatArray]:
    """What only a simulation knows: p, q and p/q along `AXIS`."""
    p, q = np.exp(HILL.log_densities(AXIS, effect))
    return p, q, p / q


def draw(rows: int, seed: int, effect: float | None = None, columns: int = 1) -> Samples:
    return as_samples(*HILL.draw(rows, rows, columns, effect, seed))


def quadrature() -> tuple[FloatArray, FloatArray]:
    """Points and weights whose weighted sum is the mean over Q."""
    return _WIDE, np.exp(HILL.log_densities(_WIDE)[1]) * _STEP
