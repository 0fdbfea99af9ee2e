"""The paper's full model with one direct solve for each σ, λ and fold: the cost to beat."""

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist

from lstt_core.base.arrays import FloatArray

FOLDS = 5


def direct_statistic(x: FloatArray, y: FloatArray, sigmas: FloatArray, lams: FloatArray) -> float:
    """The kernel is computed once for each σ, and the moments once for each fold."""
    x_fold, y_fold = np.arange(len(x)) % FOLDS, np.arange(len(y)) % FOLDS
    best = (np.inf, x, y, 0.0)
    for sigma in sigmas:
        kx, ky = (_features(rows, x, sigma) for rows in (x, y))
        loss = np.zeros(len(lams))
        for fold in range(FOLDS):
            coef = _solve(kx[x_fold != fold], ky[y_fold != fold], lams)
            rx, ry = kx[x_fold == fold] @ coef, ky[y_fold == fold] @ coef
            loss += (ry**2).mean(axis=0) / 2 - rx.mean(axis=0)
        if loss.min() < best[0]:
            best = (loss.min(), kx, ky, lams[loss.argmin()])
    _, kx, ky, lam = best
    coef = _solve(kx, ky, np.array([lam]))
    return float((kx @ coef).mean() / 2 - (ky @ coef).mean() + 0.5)


def _features(rows: FloatArray, centers: FloatArray, sigma: float) -> FloatArray:
    bumps = np.exp(-cdist(rows, centers, "sqeuclidean") / (2 * sigma**2))
    return np.column_stack([np.ones(len(rows)), bumps])


def _solve(kx: FloatArray, ky: FloatArray, lams: FloatArray) -> FloatArray:
    second, first, identity = ky.T @ ky / len(ky), kx.mean(axis=0), np.eye(kx.shape[1])
    factors = (linalg.cho_factor(second + lam * identity, check_finite=False) for lam in lams)
    return np.column_stack([linalg.cho_solve(factor, first) for factor in factors])
