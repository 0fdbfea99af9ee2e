"""The Gaussian kernel, and a low-rank factor of its matrix over the pooled rows."""

import numpy as np
from scipy.linalg import lapack
from scipy.spatial.distance import cdist

from lstt_core.base.arrays import FloatArray

# Smaller kernel values count for nothing, and their products would be denormal, which is slow.
MIN_EXPONENT = -100.0
# ‖a‖² + ‖b‖² − 2a·b loses about this factor of precision before we prefer plain differences.
_MAX_CANCELLATION = 1e4
_FEW_COLUMNS = 3
_FEW_ROWS = 600


def squared_distances(a: FloatArray, b: FloatArray, finest: float) -> FloatArray:
    """(rows of a, rows of b), accurate enough for kernels at least `finest` wide."""
    if a.shape[1] > _FEW_COLUMNS:
        a_norms, b_norms = np.einsum("ij,ij->i", a, a), np.einsum("ij,ij->i", b, b)
        # Only a pair of rows that are both far out can be close and yet cancel.
        if min(a_norms.max(initial=0), b_norms.max(initial=0)) < _MAX_CANCELLATION * finest**2:
            squared = a @ (-2 * b.T)
            squared += a_norms[:, None]
            squared += b_norms
            return np.maximum(squared, 0, out=squared)
    return np.asarray(cdist(a, b, "sqeuclidean"))


def gaussian(squared: FloatArray, sigma: float) -> FloatArray:
    """K = exp(−‖z − c‖² / 2σ²), from squared distances."""
    with np.errstate(over="ignore"):
        exponent = squared * (-0.5 / sigma**2)
    np.maximum(exponent, MIN_EXPONENT, out=exponent)
    return np.exp(exponent, out=exponent)


def kernel(a: FloatArray, b: FloatArray, sigma: float) -> FloatArray:
    return gaussian(squared_distances(a, b, sigma), sigma)


def low_rank_factor(
    points: FloatArray, sigma: float, tolerance: float, max_rank: int
) -> FloatArray | None:
    """U, (rows, rank), with |K − UUᵀ| ≤ tolerance everywhere; None if that needs a higher rank.

    This is Cholesky with pivoting. LAPACK's version needs all of K first, so for a larger pool we
    evaluate only the columns that it picks.
    """
    if len(points) <= _FEW_ROWS:
        root, pivots, rank, _ = lapack.dpstrf(kernel(points, points, sigma), tolerance, lower=True)
        return np.tril(root[:, :rank])[np.argsort(pivots)] if rank <= max_rank else None
    factor = np.empty((min(max_rank, len(points)), len(points)))
    residual = np.ones(len(points))
    for rank in range(len(factor) + 1):
        pivot = int(residual.argmax())
        if residual[pivot] <= tolerance:
            return np.ascontiguousarray(factor[:rank].T)
        if rank < len(factor):
            column = kernel(points[pivot : pivot + 1], points, sigma)[0]
            column -= factor[:rank, pivot] @ factor[:rank]
            factor[rank] = column / np.sqrt(residual[pivot])
            residual -= factor[rank] ** 2
            residual[pivot] = 0.0
    return None
