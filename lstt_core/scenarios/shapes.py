"""Distributions on a line or a plane, each written as a smooth map of standard normal points.

Because the randomness is drawn before the map is applied, changing a shape's parameters moves
the same points and does not redraw them.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray


class Shape(Protocol):
    @property
    def weights(self) -> tuple[float, ...]:
        """The share of each part of a mixture."""

    def place(self, normals: FloatArray, part: int) -> FloatArray:
        """Map standard normal points, (rows, k), to points of one part."""

    def log_density(self, points: FloatArray) -> FloatArray:
        """(rows, k) -> (rows,)."""


def log_normal(points: FloatArray) -> FloatArray:
    """The log density of the standard normal distribution: (rows, k) -> (rows,)."""
    return -0.5 * (points**2 + np.log(2 * np.pi)).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Gaussians:
    """A mixture whose part i is means[i] + normals @ roots[i]."""

    means: FloatArray  # (parts, k)
    roots: FloatArray  # (parts, k, k)
    weights: tuple[float, ...] = (1.0,)

    def place(self, normals: FloatArray, part: int) -> FloatArray:
        return self.means[part] + normals @ self.roots[part]

    def log_density(self, points: FloatArray) -> FloatArray:
        parts = [
            log_normal((points - mean) @ np.linalg.inv(root)) + np.log(weight / np.linalg.det(root))
            for mean, root, weight in zip(self.means, self.roots, self.weights, strict=True)
        ]
        return np.logaddexp.reduce(parts, axis=0)


@dataclass(frozen=True)
class Student:
    """Independent Student t columns, scaled to variance 1. `freedom` must exceed 2."""

    freedom: float
    weights: tuple[float, ...] = (1.0,)

    @property
    def scale(self) -> float:
        return float(np.sqrt(1 - 2 / self.freedom))

    def place(self, normals: FloatArray, part: int) -> FloatArray:
        # The lower tail keeps its precision where the upper one would round to 1.
        lower = special.stdtrit(self.freedom, special.ndtr(-np.abs(normals)))
        return -np.sign(normals) * lower * self.scale

    def log_density(self, points: FloatArray) -> FloatArray:
        nu = self.freedom
        constant = -special.betaln(nu / 2, 0.5) - np.log(np.sqrt(nu) * self.scale)
        return (constant - (nu + 1) / 2 * np.log1p((points / self.scale) ** 2 / nu)).sum(axis=1)


@dataclass(frozen=True)
class Crescent:
    """Normal noise of sd `width` around the parabola x₂ = bend·(x₁² − 1) + lift."""

    bend: float
    width: float
    lift: float
    weights: tuple[float, ...] = (1.0,)

    def place(self, normals: FloatArray, part: int) -> FloatArray:
        along, across = normals.T
        return np.column_stack([along, self._spine(along) + self.width * across])

    def log_density(self, points: FloatArray) -> FloatArray:
        along, height = points.T
        across = (height - self._spine(along)) / self.width
        return log_normal(np.column_stack([along, across])) - np.log(self.width)

    def _spine(self, along: FloatArray) -> FloatArray:
        return self.bend * (along**2 - 1) + self.lift
