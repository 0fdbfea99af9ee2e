"""A model of the relative density ratio at β = ½, which says where and how much tables differ.

With f = r_½ − 1 = (p − q)/(p + q), the least-squares loss of the ratio is, up to a constant, that
of regressing +1 (table A) and −1 (table B) on the row, with both tables weighted equally. We fit
ridge regressions g on several sets of features and take f = tanh(gain·g), which keeps the ratio
in its range and makes log(p/q) = 2·gain·g. The scores of left-out rows choose features, λ and
gain. Rows that depend on each other are left out together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.work import checkpoint
from lstt_core.findings.size.training import Labelled
from lstt_core.numerics.kernels import kernel, squared_distances

FEWEST_CENTERS, MOST_CENTERS = 64, 160
# σ in median distances. Narrow kernels can be filled with rows in few columns only.
WIDTHS = (1.5, 0.6)
NARROW_WIDTHS = {1: (0.2,), 2: (0.25, 0.1), 3: (0.25,), 4: (0.3,)}
MAX_SQUARED_COLUMNS = 100
# Kernels are dear, so they compete on this many rows, and only the winner sees the rest.
HEAT_ROWS = 1600
# λ as a multiple of the largest eigenvalue.
LAMS = np.geomspace(1, 1e-5, 6)
GAINS = np.array([0.7, 1.0, 1.4, 2.0, 3.0, 6.0])
BLOCK_ROWS = 4096
# Beyond this, a ratio rests on a handful of rows, and as a weight it would swamp the others.
MAX_RATIO = 50.0


@dataclass(frozen=True, eq=False)
class Basis:
    """Gaussian bumps at `centers`, or without them the powers of the columns up to `degree`."""

    columns: IntArray
    degree: int = 1
    centers: FloatArray | None = None
    sigma: float = 1.0

    def __call__(self, chosen: FloatArray) -> FloatArray:
        """`chosen` holds this basis's `columns` of the warped points."""
        chosen = chosen.astype(np.float64)
        if self.centers is not None:
            return kernel(chosen, self.centers, self.sigma)
        return chosen if self.degree == 1 else np.hstack([chosen, chosen * chosen / 2])


@dataclass(frozen=True, eq=False)
class RatioFit:
    basis: Basis
    coef: FloatArray
    intercept: float
    left_out: FloatArray  # each training row's log(p/q), had it been left out
    score: float  # of those

    def log_ratio(self, chosen: FloatArray) -> FloatArray:
        """log(p/q) at warped points, of which `chosen` holds the basis's columns."""
        blocks = np.array_split(chosen, len(chosen) // BLOCK_ROWS + 1)
        return np.concatenate([self.basis(block) @ self.coef for block in blocks]) + self.intercept


def clipped_ratio(log_ratio: FloatArray) -> FloatArray:
    """From 0 to MAX_RATIO."""
    return np.minimum(np.exp(np.minimum(log_ratio, 100.0)), MAX_RATIO)


def fit_best(points: FloatArray, training: Labelled, column_sets: Sequence[IntArray]) -> RatioFit:
    """The best candidate, or the flat ratio 1."""
    bases = [basis for columns in column_sets for basis in _candidates(points, training, columns)]
    if len(points) > HEAT_ROWS:
        heat = Labelled(training.rows.at_most(HEAT_ROWS))
        kernels = [basis for basis in bases if basis.centers is not None]
        winner = _best(kernels, points[training.positions(heat.rows)], heat).basis
        bases = [basis for basis in bases if basis.centers is None or basis is winner]
    return _best(bases, points, training)


def _best(bases: Sequence[Basis], points: FloatArray, training: Labelled) -> RatioFit:
    best = RatioFit(Basis(np.arange(0)), np.empty(0), 0.0, np.zeros(len(points)), 0.0)
    for basis in bases:
        checkpoint()
        fit = _fit(basis, points, training)
        if fit is not None and training.beats(fit.score, best.score):
            best = fit
    return best


def _candidates(points: FloatArray, training: Labelled, columns: IntArray) -> Iterator[Basis]:
    yield Basis(columns)
    if len(columns) <= MAX_SQUARED_COLUMNS:
        yield Basis(columns, degree=2)
    m = len(training.rows.a)
    each = int(np.clip(len(points) // 10, FEWEST_CENTERS, MOST_CENTERS)) // 2
    # Even steps through each table's rows reach all of its units.
    spread = np.linspace([0, m], [m - 1, len(points) - 1], each).astype(np.intp).ravel()
    distinct = {row.tobytes(): row for row in points[np.ix_(spread, columns)]}
    centers = np.array(list(distinct.values()), dtype=np.float64)
    if len(centers) > 2:
        squared = squared_distances(centers, centers, 1.0)[np.triu_indices(len(centers), 1)]
        median = max(float(np.sqrt(np.median(squared))), 1e-3)
        for width in (*WIDTHS, *NARROW_WIDTHS.get(len(columns), ())):
            yield Basis(columns, centers=centers, sigma=width * median)


def _fit(basis: Basis, points: FloatArray, training: Labelled) -> RatioFit | None:
    weights = training.weights
    features = basis(points[:, basis.columns])
    mean = weights @ features
    features -= mean
    weighted = features * np.sqrt(weights)[:, None]
    eigenvalues, vectors = np.linalg.eigh(weighted.T @ weighted)
    if eigenvalues[-1] < 1e-12:
        return None
    useful = eigenvalues > eigenvalues[-1] * LAMS[-1] / 100
    eigenvalues, vectors = eigenvalues[useful], vectors[:, useful]
    rotated = features @ vectors
    ridged = eigenvalues + LAMS[:, None] * eigenvalues[-1]  # (λ, features)
    coef = (weights * training.labels) @ rotated / ridged
    leave_out = _without_folds if training.is_grouped else _without_rows
    left_out = 2 * leave_out(rotated, ridged, coef, training)  # (λ, rows)
    scores = training.scores((GAINS[:, None, None] * left_out).astype(np.float32))
    gain, lam = np.unravel_index(scores.argmax(), scores.shape)
    final = 2 * GAINS[gain] * (vectors @ coef[lam])
    return RatioFit(
        basis, final, -float(mean @ final), GAINS[gain] * left_out[lam], float(scores[gain, lam])
    )


def _without_rows(
    rotated: FloatArray, ridged: FloatArray, coef: FloatArray, training: Labelled
) -> FloatArray:
    labels, weights = training.labels, training.weights
    leverage = np.minimum(weights * (1 + (1 / ridged) @ (rotated**2).T), 1 - 1e-6)
    left_out = (coef @ rotated.T - leverage * labels) / (1 - leverage)
    # Dropping a row tips the balance toward the other table, which says nothing about the fit.
    return left_out + labels * weights / (1 - weights)


def _without_folds(
    rotated: FloatArray, ridged: FloatArray, coef: FloatArray, training: Labelled
) -> FloatArray:
    """The fold's part is taken out of both sides of the normal equations."""
    left_out = np.empty((len(LAMS), len(rotated)))
    grams = ridged[:, :, None] * np.eye(rotated.shape[1])
    for fold in training.inner_folds:
        own = rotated[fold]
        weighted = own.T * training.weights[fold]
        targets = coef * ridged - weighted @ training.labels[fold]
        solved = np.linalg.solve(grams - weighted @ own, targets[:, :, None])
        left_out[:, fold] = solved[:, :, 0] @ own.T
    return left_out
