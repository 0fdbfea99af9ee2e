"""Cells: small tests whose value, for any labels, follows from sums of label-free features.

With s the labels, centred and scaled to variance 1, a linear cell is fᵀs for one feature f. A
spectral cell is Σ wⱼ·(uⱼᵀs)², which is the Pearson divergence of a uLSIF fit at one σ and λ. Each
value becomes evidence, log(1/p), with an approximate p. The approximation only weighs the cells
against each other: the test's own p comes from permuting the whole.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.stats.aggregated.pool import Pool

Rows = slice | IntArray
# Pooled rows -> (groups, features, rows). A group is one column, one pair, one cluster, and so on.
FeatureMap = Callable[[Rows], FloatArray]

# Eigenfeatures are dropped while they hold less than this share of each cell's variance.
DROPPED_VARIANCE = 0.003
_SKEW_ROWS = 200
# With more features than this and than rows, the rows' smaller Gram matrix is decomposed.
WIDE = 300
# Under a design, a cell that varies by less than this share of its free spread is constant.
CONSTANT = 1e-7
# A smaller skewness among a few hundred pilot shuffles may be their noise.
CLEAR_SKEW = 0.5
# Nearer to 1, the logarithm of what is left would magnify rounding, and so break ties.
MOST_EXPLAINED = 0.999


@dataclass(frozen=True)
class Clue:
    """What a group of cells looks at in a column, and its part of the column's observed evidence.

    `kind` is "distribution" for the aggregated test's cells. The tabular test adds "repeated" (the
    rows that hold `value`), "high" and "low" (those from `value` up, or down), and "misfit" (how
    far a value is from what the rest of its row predicts).
    """

    kind: str
    value: float | None = None
    evidence: float = 0.0


class Cells(ABC):
    """The same few cells for each of several groups."""

    # Whether each cell, (groups, cells), can vary with the labels at all.
    alive: FloatArray
    size: int
    # Each cell's say in the average of 1/p: (groups, cells).
    weights: FloatArray
    # The kind of difference that each cell finds, or one for all.
    kinds: tuple[str, ...] = ("shape",)
    # If the groups look at single columns, each one's typed column, and what it looks at there
    # unless that is the distribution.
    sources: IntArray | None = None
    clues: tuple[Clue, ...] = ()

    def of_columns(self, sources: IntArray, clues: Sequence[Clue] = ()) -> Self:
        self.sources, self.clues = sources, tuple(clues)
        return self

    def finding(self, *kinds: str) -> Self:
        self.kinds = kinds
        return self

    def weighted(self, per_cell: ArrayLike, per_group: FloatArray | None = None) -> Self:
        """Divide each cell's weight evenly among its groups, unless their shares are given."""
        if per_group is None:
            shares = self.alive / np.maximum(self.alive.sum(axis=0), 1)
        else:
            shares = self.alive * per_group[:, None]
        self.weights = shares * np.asarray(per_cell)
        return self

    @abstractmethod
    def features(self, rows: Rows) -> FloatArray:
        """(size, rows)."""

    @abstractmethod
    def bundled(self) -> FloatArray:
        """(size, units): what stands for the features where rows are shuffled in bundles."""

    @abstractmethod
    def evidence(self, sums: FloatArray, totals: FloatArray) -> FloatArray:
        """From Σ f·s, (splits, size), and Σ f, (size,), to log(1/p): (splits, groups, cells)."""

    @abstractmethod
    def calibrate(self, sums: FloatArray) -> None:
        """Take each cell's moments from these pilot shuffles, in place of those of free ones."""


class LinearCells(Cells):
    """One two-sided cell for each feature."""

    def __init__(self, pool: Pool, feature_map: FeatureMap) -> None:
        self._map = feature_map
        origin = feature_map(pool.sample[:1])
        powers = np.zeros((3, *origin.shape[:2]))
        self._sums = pool.no_sums(origin)
        for rows in pool.chunks(origin.size):
            values = feature_map(rows) - origin
            pool.add(self._sums, values, rows)
            squares = values * values
            powers += [values.sum(2), squares.sum(2), np.einsum("gfr,gfr->gf", squares, values)]
        mean, second, third = powers / pool.rows
        variance = second - mean**2
        self.alive = (variance > 1e-14).astype(np.float64)
        self.size = mean.size
        spread = np.sqrt(np.where(self.alive, variance, 1.0))
        self._origin = origin
        self._scale = self.alive / spread * np.sqrt(pool.rows - 1) / pool.rows
        skew = (third - 3 * mean * second + 2 * mean**3) / spread**3
        self._skew = pool.design.label_skew * skew / np.sqrt(pool.rows)

    def features(self, rows: Rows) -> FloatArray:
        return (self._map(rows) - self._origin).reshape(self.size, -1)

    def bundled(self) -> FloatArray:
        return self._sums.reshape(self.size, -1)

    def evidence(self, sums: FloatArray, totals: FloatArray) -> FloatArray:
        return -np.log(2) - special.log_ndtr(-self._magnitude(sums))

    def _magnitude(self, sums: FloatArray) -> FloatArray:
        z = sums.reshape(len(sums), *self._scale.shape) * self._scale
        magnitude = np.abs(z)
        if self._skew.any():
            # Unequal samples make one tail long. The short one is left as it is.
            long_tail = np.maximum(np.sign(z) * self._skew, 0.0)
            magnitude = np.minimum(magnitude, _normal_score(magnitude, long_tail))
        return magnitude

    def calibrate(self, sums: FloatArray) -> None:
        z = sums.reshape(len(sums), *self._scale.shape) * self._scale
        spread = np.sqrt((z * z).mean(axis=0))
        self.alive = self.alive * (spread > CONSTANT)
        spread = np.where(self.alive, spread, np.inf)
        skew = ((z / spread) ** 3).mean(axis=0)
        self._scale, self._skew = self._scale / spread, skew * (np.abs(skew) > CLEAR_SKEW)


class StudentCells(LinearCells):
    """With the tail of Student's t, for free shuffles of a measurement.

    A linear cell's score is √(N − 1) times the feature's correlation r with the labels. So few rows
    keep it small however far apart the samples lie, and among thousands of columns it is lost.
    """

    def __init__(self, pool: Pool, feature_map: FeatureMap) -> None:
        super().__init__(pool, feature_map)
        self._rows = pool.rows

    def _magnitude(self, sums: FloatArray) -> FloatArray:
        explained = np.minimum(super()._magnitude(sums) ** 2 / (self._rows - 1), MOST_EXPLAINED)
        # With r² explained, this is close to the normal score of t.
        return np.sqrt(-(self._rows - 2.5) * np.log1p(-explained))


class SpectralCells(Cells):
    """One cell for each λ, given as a multiple of the largest eigenvalue.

    The map's inner products are the kernel, or become it through `whiten`, (groups, r, features).
    `sums` are its bundles' sums, if they are at hand.
    """

    def __init__(
        self,
        pool: Pool,
        feature_map: FeatureMap,
        lams: Sequence[float],
        whiten: FloatArray | None = None,
        sums: FloatArray | None = None,
    ) -> None:
        self._map, self._pool, self._sums = feature_map, pool, sums
        self._expected: FloatArray | None = None
        raw = feature_map(pool.sample).astype(np.float64, copy=False)
        self._mean = raw.mean(axis=2, keepdims=True)
        centred = raw - self._mean if whiten is None else whiten @ (raw - self._mean)
        eigenvalues, vectors = principal_axes(centred)
        largest = eigenvalues[:, :1]
        usable = eigenvalues > np.maximum(1e-6 * largest, 1e-12)
        eigenvalues = np.where(usable, eigenvalues, 1.0)
        shares = (eigenvalues / np.where(usable, largest, 1.0))[:, None, :]
        weights = usable[:, None, :] * shares / (shares + np.array(lams)[:, None])
        remaining = np.cumsum(weights[:, :, ::-1] ** 2, axis=2)[:, :, ::-1]
        kept = max((remaining > DROPPED_VARIANCE * remaining[:, :, :1]).sum(axis=2).max(), 1)
        self._filter = weights[:, :, :kept]  # (groups, cells, kept)
        # Scaled so that each eigenfeature has norm 1 over all pooled rows.
        share = len(pool.sample) / pool.rows
        rotation = (vectors * (usable * np.sqrt(share / eigenvalues))[:, :, None])[:, :kept]
        self._rotation = rotation if whiten is None else rotation @ whiten
        self._match_moments(rotation @ centred, share)
        self.size = len(raw) * (kept + len(lams))

    def _match_moments(self, u: FloatArray, share: float) -> None:
        """The variance and skewness of each form without its diagonal D."""
        w, squares = self._filter, u * u
        diagonal = w @ squares
        t2 = (w**2).sum(2) - (diagonal**2).sum(2) / share
        t3 = (w**3).sum(2) + (diagonal * (2 * diagonal**2 - 3 * w**2 @ squares)).sum(2) / share
        if self._pool.design.label_skew:
            few = u[:, None, :, :_SKEW_ROWS]
            form = (few * w[..., None]).mT @ few
            cubes = np.einsum("gcij,gcij->gc", form * form, form)
            cubes -= (diagonal[:, :, :_SKEW_ROWS] ** 3).sum(2)
            t3 += (
                self._pool.design.label_skew**2 / 2 * cubes * (self._pool.rows / few.shape[-1]) ** 2
            )
        self.alive = (t2 > 1e-9 * np.maximum((w**2).sum(2), 1e-9)).astype(np.float64)
        t2 = np.where(self.alive, t2, 1.0)
        self._scale = self.alive / np.sqrt(2 * t2)
        self._skew = np.clip(np.sqrt(8) * t3 / t2**1.5, 0.03, 10.0)

    def features(self, rows: Rows) -> FloatArray:
        return self._of_centred(self._map(rows) - self._mean)

    def bundled(self) -> FloatArray:
        """The bundles take the place of the rows, in the form's diagonal too."""
        if self._sums is None:
            return self._of_centred(self._pool.summed(self._map, self._mean.size))
        return self._of_centred(self._sums)

    def _of_centred(self, centred: FloatArray) -> FloatArray:
        u = self._rotation @ centred
        return np.concatenate([u, self._filter @ (u * u)], axis=1).reshape(self.size, -1)

    def evidence(self, sums: FloatArray, totals: FloatArray) -> FloatArray:
        expected = self._expected
        if expected is None:
            (groups, _, kept), rows = self._filter.shape, self._pool.rows
            expected = totals.reshape(groups, -1)[:, kept:] * rows / (rows - 1)
            expected = (
                expected
                + self._pool.design.label_skew * sums.reshape(len(sums), groups, -1)[:, :, kept:]
            )
        z = (self._form(sums) - expected) * self._scale
        return -special.log_ndtr(-_normal_score(z, self._skew))

    def calibrate(self, sums: FloatArray) -> None:
        form = self._form(sums)
        self._expected, spread = form.mean(axis=0), form.std(axis=0)
        self.alive = self.alive * (
            spread * self._scale > CONSTANT**2 + CONSTANT * self._expected * self._scale
        )
        self._scale = self.alive / np.where(self.alive, spread, 1.0)
        skew = (((form - self._expected) * self._scale) ** 3).mean(axis=0)
        # Few shuffles understate a long tail, and no sum of squares is less skewed than this.
        least = 2 * spread / np.maximum(self._expected, 1e-300)
        self._skew = np.clip(np.maximum(skew, least), 0.03, 10.0)

    def _form(self, sums: FloatArray) -> FloatArray:
        groups, _, kept = self._filter.shape
        squares = sums.reshape(len(sums), groups, -1)[:, :, :kept] ** 2
        return np.asarray(self._filter @ squares.transpose(1, 2, 0)).transpose(2, 0, 1)


class CombinedCells(Cells):
    """Spectral and linear cells, and then each linear one joined with the first spectral one.

    Under P = Q the two are nearly independent, so Fisher's rule adds up their evidence.
    """

    def __init__(self, spectral: SpectralCells, linear: LinearCells) -> None:
        self._spectral, self._linear = spectral, linear
        self.size = spectral.size + linear.size
        self._join()

    def _join(self) -> None:
        spectral, linear = self._spectral.alive, self._linear.alive
        self.alive = np.hstack([spectral, linear, spectral[:, :1] * linear])

    def calibrate(self, sums: FloatArray) -> None:
        self._spectral.calibrate(sums[:, : self._spectral.size])
        self._linear.calibrate(sums[:, self._spectral.size :])
        self._join()

    def features(self, rows: Rows) -> FloatArray:
        return np.concatenate([self._spectral.features(rows), self._linear.features(rows)])

    def bundled(self) -> FloatArray:
        return np.concatenate([self._spectral.bundled(), self._linear.bundled()])

    def evidence(self, sums: FloatArray, totals: FloatArray) -> FloatArray:
        cut = self._spectral.size
        spectral = self._spectral.evidence(sums[:, :cut], totals[:cut])
        linear = self._linear.evidence(sums[:, cut:], totals[cut:])
        both = spectral[:, :, :1] + linear
        return np.concatenate([spectral, linear, both - np.log1p(both)], axis=2)


def bumps(exponent: FloatArray) -> FloatArray:
    """exp(), in single precision: it is several times faster, and a basis need not be exact."""
    values = exponent.astype(np.float32, copy=False)
    np.maximum(values, -40.0, out=values)
    return np.exp(values, out=values).astype(exponent.dtype, copy=False)


def principal_axes(centred: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Of (groups, features, rows): the eigenvalues, largest first, and their axes as rows."""
    _, features, rows = centred.shape
    wide = features > max(rows, WIDE)
    eigenvalues, vectors = np.linalg.eigh(centred.mT @ centred if wide else centred @ centred.mT)
    eigenvalues, vectors = eigenvalues[:, ::-1], vectors[:, :, ::-1].mT
    if wide:
        vectors = vectors @ centred.mT / np.sqrt(np.maximum(eigenvalues, 1e-12))[:, :, None]
    return eigenvalues, vectors


def _normal_score(z: FloatArray, skew: FloatArray) -> FloatArray:
    """The normal value with the tail of a standardised χ² of this skewness (Wilson–Hilferty)."""
    # The cube root is infinitely steep at the χ²'s lower end, and would magnify rounding there.
    z = np.maximum(z, -1.9 / np.maximum(skew, 1e-9))
    root = np.cbrt(1 + skew * z / 2)
    return 3 * z / (root * root + root + 1) + skew / 6
