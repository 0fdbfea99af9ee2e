"""A model of the relative density ratio at β = ½, which says where and how much tables differ.

With f = r_½ − 1 = (p − q)/(p + q), the least-squares loss of the ratio is, up to a constant, that
of regressing +1 (table A) and −1 (table B) on the row, with both tables weighted equally. We fit
ridge regressions g on several sets of features and take f = tanh(gain·g), which keeps the ratio
in its range and makes log(p/q) = 2·gain·g. Leave-one-out scores choose features, λ and gain.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.kernels import kernel, squared_distances
from lstt_core.base.scaling import midranks

KNOTS = 200
MAX_DEVIATIONS = 4.0
FEWEST_CENTERS, MOST_CENTERS = 64, 160
# σ in median distances. Narrow kernels can be filled with rows in few columns only.
WIDTHS = (1.5, 0.6)
NARROW_WIDTHS = {1: (0.2,), 2: (0.25, 0.1), 3: (0.25,), 4: (0.3,)}
MAX_SQUARED_COLUMNS = 100
# λ as a multiple of the largest eigenvalue.
LAMS = np.geomspace(1, 1e-5, 6)
GAINS = np.array([0.7, 1.0, 1.4, 2.0, 3.0, 6.0])
# A later, richer candidate must score this many rows' worth better, or noise would choose it.
MARGIN = 2.0
BLOCK_ROWS = 4096
# Beyond this, a ratio rests on a handful of rows, and as a weight it would swamp the others.
MAX_RATIO = 50.0


class Warp:
    """A rising map of each column that tames long tails and keeps gaps. It sees no labels.

    It is the mean of the normal score and the clipped standard score.
    """

    def __init__(self, rows: FloatArray) -> None:
        self._knots = [_knots(column) for column in rows.T]

    def __call__(self, rows: FloatArray) -> FloatArray:
        return np.column_stack(
            [np.interp(column, *knots) for column, knots in zip(rows.T, self._knots, strict=True)]
        )


def _knots(column: FloatArray) -> tuple[FloatArray, FloatArray]:
    values, first = np.unique(column, return_index=True)
    if len(values) <= 2:
        # Standardising a rare level would let it outweigh every number.
        return values, np.array([-0.7, 0.7])[: len(values)]
    normal = special.ndtri(midranks(column[:, None])[first, 0])
    reach = np.ptp(values)
    standard = (values - column.mean()) / reach / (column / reach).std()
    scores = (normal + np.clip(standard, -MAX_DEVIATIONS, MAX_DEVIATIONS)) / 2
    kept = np.searchsorted(scores, np.linspace(scores[0], scores[-1], KNOTS))
    # Both ends of a gap are kept.
    kept = np.unique(np.clip([kept - 1, kept], 0, len(values) - 1))
    return values[kept], scores[kept]


@dataclass(frozen=True, eq=False)
class Basis:
    """Gaussian bumps at `centers`, or without them the powers of the columns up to `degree`."""

    columns: IntArray
    degree: int = 1
    centers: FloatArray | None = None
    sigma: float = 1.0

    def __call__(self, points: FloatArray) -> FloatArray:
        chosen = points[:, self.columns]
        if self.centers is not None:
            return kernel(chosen, self.centers, self.sigma)
        return np.hstack([chosen**power / power for power in range(1, self.degree + 1)])


@dataclass(frozen=True, eq=False)
class RatioFit:
    basis: Basis
    coef: FloatArray
    intercept: float
    score: float  # leave-one-out

    def log_ratio(self, points: FloatArray) -> FloatArray:
        """log(p/q) at warped points."""
        blocks = np.array_split(points, len(points) // BLOCK_ROWS + 1)
        return np.concatenate([self.basis(block) @ self.coef for block in blocks]) + self.intercept


def clipped_ratio(log_ratio: FloatArray) -> FloatArray:
    """From 0 to MAX_RATIO."""
    return np.minimum(np.exp(np.minimum(log_ratio, 100.0)), MAX_RATIO)


def divergence(log_ratio: FloatArray, m: int) -> FloatArray:
    """2·PE at β = ½ as a model scores it on rows (the first axis), of which the first m are A's."""
    a, b = row_scores(log_ratio, m)
    return a.mean(axis=0) + b.mean(axis=0)


def row_scores(log_ratio: FloatArray, m: int) -> tuple[FloatArray, FloatArray]:
    """Each row's term in 2·PE = mean_A(f − f²/2) + mean_B(−f − f²/2)."""
    f = np.tanh(log_ratio / 2)
    return f[:m] - f[:m] ** 2 / 2, -f[m:] - f[m:] ** 2 / 2


def fit_best(points: FloatArray, m: int, column_sets: Sequence[IntArray]) -> RatioFit:
    """The best candidate, or the flat ratio 1. Each table's rows must be in random order."""
    margin = MARGIN * (1 / m + 1 / (len(points) - m)) / 4
    best = RatioFit(Basis(np.arange(0)), np.empty(0), 0.0, 0.0)
    for columns in column_sets:
        for basis in _candidates(points, m, columns):
            fit = _fit(basis, points, m)
            if fit is not None and fit.score > best.score + margin * (1 - best.score):
                best = fit
    return best


def _candidates(points: FloatArray, m: int, columns: IntArray) -> Iterator[Basis]:
    yield Basis(columns)
    if len(columns) <= MAX_SQUARED_COLUMNS:
        yield Basis(columns, degree=2)
    each = int(np.clip(len(points) // 10, FEWEST_CENTERS, MOST_CENTERS)) // 2
    centers = np.concatenate([points[:m][:each], points[m:][:each]])[:, columns]
    centers = np.unique(centers, axis=0)
    if len(centers) > 2:
        squared = squared_distances(centers, centers, 1.0)[np.triu_indices(len(centers), 1)]
        median = max(float(np.sqrt(np.median(squared))), 1e-3)
        for width in (*WIDTHS, *NARROW_WIDTHS.get(len(columns), ())):
            yield Basis(columns, centers=centers, sigma=width * median)


def _fit(basis: Basis, points: FloatArray, m: int) -> RatioFit | None:
    n = len(points) - m
    labels, weights = np.repeat([1.0, -1.0], [m, n]), np.repeat([0.5 / m, 0.5 / n], [m, n])
    features = basis(points)
    mean = weights @ features
    features -= mean
    weighted = features * np.sqrt(weights)[:, None]
    eigenvalues, vectors = np.linalg.eigh(weighted.T @ weighted)
    if eigenvalues[-1] < 1e-12:
        return None
    useful = eigenvalues > eigenvalues[-1] * LAMS[-1] / 100
    eigenvalues, vectors = eigenvalues[useful], vectors[:, useful]
    rotated = features @ vectors
    shrink = 1 / (eigenvalues[:, None] + LAMS * eigenvalues[-1])  # (features, λ)
    coef = ((weights * labels) @ rotated)[:, None] * shrink
    leverage = np.minimum(weights[:, None] * (1 + rotated**2 @ shrink), 1 - 1e-6)
    left_out = (rotated @ coef - leverage * labels[:, None]) / (1 - leverage)
    # Dropping a row tips the balance toward the other table, which says nothing about the fit.
    left_out += (labels * weights / (1 - weights))[:, None]
    scores = divergence(2 * left_out[:, :, None] * GAINS, m)
    lam, gain = np.unravel_index(scores.argmax(), scores.shape)
    final = 2 * GAINS[gain] * (vectors @ coef[:, lam])
    return RatioFit(basis, final, -float(mean @ final), float(scores[lam, gain]))
