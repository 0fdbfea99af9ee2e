"""Two-sample problems for the power benchmark. Each draws (x, y) with the given rows a side."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from lstt_core.base.arrays import FloatArray

Sampler = Callable[[Generator, int], FloatArray]


@dataclass(frozen=True)
class Problem:
    name: str
    p: Sampler
    q: Sampler
    sizes: tuple[int, int] = (150, 150)

    def draw(self, rng: Generator) -> tuple[FloatArray, FloatArray]:
        return self.p(rng, self.sizes[0]), self.q(rng, self.sizes[1])


def normal(d: int, shift: float = 0.0, scale: float = 1.0, changed: int | None = None) -> Sampler:
    """A standard normal whose first `changed` columns (or all) are scaled and shifted."""

    def draw(rng: Generator, rows: int) -> FloatArray:
        z = rng.standard_normal((rows, d))
        z[:, :changed] = z[:, :changed] * scale + shift
        return z

    return draw


def correlated(d: int, rho: float, changed: int = 2) -> Sampler:
    """A standard normal whose first `changed` columns all have correlation `rho`."""
    matrix = np.eye(d)
    matrix[:changed, :changed] = rho + (1 - rho) * np.eye(changed)
    return lambda rng, rows: rng.standard_normal((rows, d)) @ np.linalg.cholesky(matrix).T


def mapped(sampler: Sampler, function: Callable[[FloatArray], FloatArray]) -> Sampler:
    return lambda rng, rows: function(sampler(rng, rows))


def mixed(usual: Sampler, rare: Sampler, share: float) -> Sampler:
    def draw(rng: Generator, rows: int) -> FloatArray:
        return np.where(rng.random((rows, 1)) < share, rare(rng, rows), usual(rng, rows))

    return draw


def around(centres: FloatArray, noise: Sampler, first: Sampler | None = None) -> Sampler:
    """Noise around random centres; the first centre can have noise of its own."""

    def draw(rng: Generator, rows: int) -> FloatArray:
        which = rng.integers(len(centres), size=rows)
        offsets = noise(rng, rows)
        if first is not None:
            offsets = np.where(which[:, None] == 0, first(rng, rows), offsets)
        return np.asarray(centres[which] + offsets)

    return draw


def grid(values: tuple[float, ...], d: int = 2) -> FloatArray:
    return np.array(list(itertools.product(values, repeat=d)), dtype=np.float64)


def uniform(d: int) -> Sampler:
    return lambda rng, rows: rng.random((rows, d))


def tilted(base: Sampler, density: Callable[[FloatArray], FloatArray]) -> Sampler:
    """Rows of `base`, reweighted by a `density` that lies between 0 and 2."""

    def draw(rng: Generator, rows: int) -> FloatArray:
        candidates = base(rng, 4 * rows + 200)
        return candidates[2 * rng.random(len(candidates)) < density(candidates)][:rows]

    return draw


def perturbed_uniform(d: int, amplitude: float) -> Sampler:
    """The perturbed uniform of Schrab et al. (2023), with new random signs in every draw."""

    def bump(t: FloatArray) -> FloatArray:
        return np.exp(-1 / np.maximum(1 - t**2, 1e-3))

    def draw(rng: Generator, rows: int) -> FloatArray:
        signs = rng.choice([-1.0, 1.0], size=(2,) * d)

        def density(z: FloatArray) -> FloatArray:
            cell = (2 * z).astype(int)
            t = 2 * z - (cell + 1)
            wave = (bump(4 * t + 3) - bump(4 * t + 1)).prod(axis=1)
            return np.asarray(1 + amplitude * np.e**d * signs[tuple(cell.T)] * wave)

        return tilted(uniform(d), density)(rng, rows)

    return draw


def student(d: int, freedom: float, scale: float = 1.0) -> Sampler:
    return lambda rng, rows: scale * rng.standard_t(freedom, (rows, d))


def _mixture(sd: float) -> tuple[Sampler, Sampler]:
    corners = grid((-20, 20))
    return around(corners, normal(2)), around(corners, normal(2), normal(2, scale=sd))


def _skew(z: FloatArray) -> FloatArray:
    return np.exp(1.5 * z)


MAIN = (
    Problem("shift", normal(2), normal(2, 0.33, changed=1)),
    Problem("scale", normal(2), normal(2, scale=1.22)),
    Problem("sparse shift", normal(20), normal(20, 0.45, changed=1)),
    Problem("dense shift", normal(20), normal(20, 0.1)),
    Problem("one variance", normal(10), normal(10, scale=1.5, changed=1)),
    Problem("all variances", normal(10), normal(10, scale=1.1)),
    Problem("mixture", *_mixture(1.9)),
    Problem(
        "blobs", around(grid((0, 8, 16)), normal(2)), around(grid((0, 8, 16)), correlated(2, 0.75))
    ),
    Problem(
        "ripple", uniform(1), tilted(uniform(1), lambda z: 1 + 0.55 * np.sin(6 * np.pi * z[:, 0]))
    ),
    Problem("small cluster", normal(2), mixed(normal(2), normal(2, 1.3, 0.15), 0.09)),
    Problem("correlation", normal(5), correlated(5, 0.65)),
    Problem("tails", normal(2), student(2, 4, 0.5**0.5)),
    Problem("skewed", mapped(normal(5), _skew), mapped(normal(5, 0.28, changed=2), _skew)),
)

PUBLISHED = (
    Problem("mixture, sd 1.6", *_mixture(1.6), (500, 500)),
    Problem("perturbed uniform, d = 1", uniform(1), perturbed_uniform(1, 0.3), (500, 500)),
    Problem("perturbed uniform, d = 2", uniform(2), perturbed_uniform(2, 0.6), (500, 500)),
)

SMALL = (
    Problem("1 column, 20 rows a side, shift 0.8", normal(1), normal(1, 0.8), (20, 20)),
    Problem("1 column, 100 a side, shift 0.35", normal(1), normal(1, 0.35), (100, 100)),
    Problem("5 columns, 20 a side, one shifted by 1", normal(5), normal(5, 1, changed=1), (20, 20)),
    Problem("1 column, 20 a side, × 2.2", normal(1), normal(1, scale=2.2), (20, 20)),
    Problem("1 column, 100 a side, × 1.4", normal(1), normal(1, scale=1.4), (100, 100)),
)


def _spiral(turn: float) -> Sampler:
    def draw(rng: Generator, rows: int) -> FloatArray:
        along = rng.uniform(2, 10, (rows, 1))
        arm = along * np.hstack([np.cos(along + turn), np.sin(along + turn)])
        return np.asarray(arm + 0.5 * rng.standard_normal((rows, 2)))

    return draw


def _fan(strength: float) -> Sampler:
    """The second column's spread follows the first; every margin keeps variance 1."""

    def draw(rng: Generator, rows: int) -> FloatArray:
        z = rng.standard_normal((rows, 4))
        z[:, 1] *= np.exp(strength * z[:, 0] - strength**2)
        return z

    return draw


def _chain(rho: float) -> Sampler:
    steps = np.arange(12)
    root = np.linalg.cholesky(rho ** np.abs(steps[:, None] - steps))
    return lambda rng, rows: rng.standard_normal((rows, 12)) @ root.T


def _heaped(rng: Generator, rows: int) -> FloatArray:
    z = rng.standard_normal((rows, 2))
    z[:, 0] = np.where(rng.random(rows) < 0.3, np.round(z[:, 0]), z[:, 0])
    return z


def _turned(z: FloatArray) -> FloatArray:
    return np.asarray((z - 0.5) @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2) + 0.5)


# Written after the aggregated test's views and weights were fixed, and never used to choose them.
FRESH = (
    Problem("spiral, turned", _spiral(0), _spiral(0.35)),
    Problem("square, turned by 45°", uniform(2), mapped(uniform(2), _turned)),
    Problem("spread follows another column", _fan(0), _fan(0.35)),
    Problem("chain correlation 0.5 against 0.4", _chain(0.5), _chain(0.4)),
    Problem("30% rounded to whole numbers", normal(2), _heaped),
    Problem("uniform against normal, d = 3", uniform(3), normal(3, 0.5, 12**-0.5)),
    Problem(
        "counts, more dispersed",
        lambda rng, rows: rng.poisson(3, (rows, 4)).astype(np.float64),
        lambda rng, rows: rng.negative_binomial(9, 0.75, (rows, 4)).astype(np.float64),
    ),
    Problem("cluster in 2 of 6 columns", normal(6), mixed(normal(6), normal(6, -1, 0.2, 2), 0.2)),
    Problem(
        "checkerboard, opposite colours",
        tilted(uniform(2), lambda z: 1 + 0.3 * np.sign(np.sin(3 * np.pi * z).prod(axis=1))),
        tilted(uniform(2), lambda z: 1 - 0.3 * np.sign(np.sin(3 * np.pi * z).prod(axis=1))),
    ),
    Problem("shift in 30 columns, 30 against 300", normal(30), normal(30, 0.16), (30, 300)),
    Problem("shift in 100 columns, 40 a side", normal(100), normal(100, 0.14), (40, 40)),
    Problem("Student t₂, shifted", student(3, 2), mapped(student(3, 2), lambda z: z + 0.28)),
)
