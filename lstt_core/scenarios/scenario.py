"""A scenario: two known distributions, P and Q, that an effect size moves apart."""

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.base.checks import check_relative, whole_number
from lstt_core.base.errors import InputError
from lstt_core.design.free import MIN_ROWS
from lstt_core.samples.intake import as_rows
from lstt_core.scenarios.shapes import Shape, log_normal

# P and Q differ in these leading columns only. Any others are standard normal noise.
TELLING_COLUMNS = 2
# exp() of more than this overflows.
MAX_LOG_RATIO = 700.0
QUADRATURE_POINTS = 201


@dataclass(frozen=True)
class Effect:
    """The range of a scenario's effect size. At 0, P equals Q.

    `default` is what a call or a link means when it names no effect, so it never changes.
    """

    label: str
    maximum: float
    default: float
    step: float = 0.05
    minimum: float = 0.0
    opening: float | None = None  # where the menu starts, if not at the default

    @property
    def adjustable(self) -> bool:
        return self.maximum > self.minimum


@dataclass(frozen=True)
class Scenario:
    """P and Q in any dimension from `min_dimension` up.

    They differ in the first two columns only, so the ratio there is the whole ratio: it is the
    same in every slice through the other columns, and the same when they are left out.
    `grid_options` are the keywords that suit the classic test, where its default grid does not.
    """

    key: str
    title: str
    description: str
    effect: Effect
    # It takes the effect and the number of telling columns.
    shapes: Callable[[float, int], tuple[Shape, Shape]] = field(repr=False)
    min_dimension: int = 1
    grid_options: dict[str, tuple[float, ...]] = field(default_factory=dict, compare=False)

    def draw(
        self, m: int, n: int, d: int = 2, effect: float | None = None, seed: int = 0
    ) -> tuple[FloatArray, FloatArray]:
        """m rows from P and n rows from Q.

        With the same seed, more rows or columns extend the samples, and another effect moves the
        same points.
        """
        p, q = self._shapes(effect, d)
        m, n = whole_number("m", m, MIN_ROWS), whole_number("n", n, MIN_ROWS)
        seed = whole_number("The seed", seed, 0)
        return _sample(p, m, d, seed, side=0), _sample(q, n, d, seed, side=1)

    def log_densities(
        self, points: ArrayLike, effect: float | None = None
    ) -> tuple[FloatArray, FloatArray]:
        """log p and log q at points of shape (rows,) or (rows, d)."""
        rows = as_rows("points", points)
        p, q = self._shapes(effect, rows.shape[1])
        telling, noise = rows[:, :TELLING_COLUMNS], log_normal(rows[:, TELLING_COLUMNS:])
        return p.log_density(telling) + noise, q.log_density(telling) + noise

    def true_ratio(
        self, points: ArrayLike, effect: float | None = None, relative: float = 0.0
    ) -> FloatArray:
        """p/q at the points, or p/(βp + (1 − β)q) for `relative` = β."""
        log_ratio = _log_ratio(*self.log_densities(points, effect), relative)
        return np.exp(np.minimum(log_ratio, MAX_LOG_RATIO))

    def true_divergence(
        self, d: int = 2, effect: float | None = None, relative: float = 0.0
    ) -> float:
        """The Pearson divergence PE(P, Q), or its relative form. It can be infinite."""
        if self.check(effect, d) == 0:
            return 0.0
        return _integrate(*self._shapes(effect, d), min(d, TELLING_COLUMNS), relative)

    def check(self, effect: float | None, d: int) -> float:
        """The effect size to use, after checking it and the dimension."""
        if not isinstance(d, Integral) or d < self.min_dimension:
            raise InputError(
                f"The scenario '{self.key}' needs a dimension of {self.min_dimension} or more, "
                f"not {d}."
            )
        if effect is None:
            return self.effect.default
        if not self.effect.adjustable and effect != 0:
            raise InputError(f"The scenario '{self.key}' has no effect size. Leave it out.")
        if not self.effect.minimum <= effect <= self.effect.maximum:
            raise InputError(
                f"The effect size of the scenario '{self.key}' must lie between "
                f"{self.effect.minimum:g} and {self.effect.maximum:g}, not {effect:g}."
            )
        return float(effect)

    def _shapes(self, effect: float | None, d: int) -> tuple[Shape, Shape]:
        return self.shapes(self.check(effect, d), min(d, TELLING_COLUMNS))


def _sample(shape: Shape, rows: int, d: int, seed: int, side: int) -> FloatArray:
    # One stream for each column, so that no value depends on the size of the sample.
    chooser, *columns = (
        np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(side, stream)))
        for stream in range(d + 1)
    )
    points = np.column_stack([column.standard_normal(rows) for column in columns])
    parts = np.searchsorted(np.cumsum(shape.weights)[:-1], chooser.random(rows))
    for part in range(len(shape.weights)):
        cells = (parts == part, slice(TELLING_COLUMNS))
        points[cells] = shape.place(points[cells], part)
    return points


def _log_ratio(log_p: FloatArray, log_q: FloatArray, relative: float) -> FloatArray:
    check_relative(relative)
    if relative == 0:
        return log_p - log_q
    return log_p - np.logaddexp(np.log(relative) + log_p, np.log1p(-relative) + log_q)


def _integrate(p: Shape, q: Shape, k: int, relative: float) -> float:
    """PE = ½ E_P[r] − ½, by the trapezoid rule over the normal points that P is a map of."""
    # An unbounded ratio can put weight far out in P's tails.
    reach = 8.0 if relative else 24.0
    axis, step = np.linspace(-reach, reach, QUADRATURE_POINTS, retstep=True)
    normals = np.stack(np.meshgrid(*[axis] * k), axis=-1).reshape(-1, k)
    log_mass = log_normal(normals) + k * np.log(step)
    mean_ratio = 0.0
    for part, weight in enumerate(p.weights):
        points = p.place(normals, part)
        log_terms = log_mass + _log_ratio(p.log_density(points), q.log_density(points), relative)
        if np.abs(normals[log_terms.argmax()]).max() == reach:  # the ratio outgrows P's tails
            return np.inf
        mean_ratio += weight * float(np.exp(log_terms).sum())
    return max(0.0, (mean_ratio - 1) / 2)
