"""Many ridge systems (H + λI)·coef = h, each for a whole grid of λ at the price of one.

A shift by λ does not change the Krylov space of H and h. So one Lanczos pass turns H into a
small tridiagonal matrix that serves every λ. Kernel spectra fall fast, and a few dozen products
with H reach the precision of a direct solve.
"""

import numpy as np

from lstt_core.base.arrays import FloatArray

# The error allowed in the coefficients, relative to ‖h‖. It is at most the residual over λ.
TOLERANCE = 3e-7


def solve_ridge(matrices: FloatArray, targets: FloatArray, lams: FloatArray) -> FloatArray:
    """(systems, q, q), (systems, q) and (lams,) -> (systems, lams, q).

    Each system stops by its own residual, so its solution does not depend on the others.
    """
    systems, size = targets.shape
    basis = np.empty((systems, min(size, 32), size))
    diagonal, below = np.zeros((size, systems)), np.zeros((size + 1, systems))
    length = np.linalg.norm(targets, axis=1)
    vector, previous = targets / length[:, None], np.zeros_like(targets)
    # The hardest system, that of the least λ, is eliminated as we go, to follow its residual.
    least = lams.min()
    pivot, residual = np.ones(systems), np.ones(systems)
    for step in range(size):
        if step == basis.shape[1]:
            basis = np.concatenate([basis, np.empty_like(basis)], axis=1)
        basis[:, step] = vector
        product = (matrices @ vector[:, :, None])[:, :, 0]
        diagonal[step] = np.einsum("sq,sq->s", product, vector)
        product -= diagonal[step][:, None] * vector
        product -= below[step][:, None] * previous
        # Rounding brings back the large eigenvectors; removing them halves the steps.
        known = basis[:, : step + 1]
        product -= (product[:, None, :] @ known.mT @ known)[:, 0]
        norm = np.sqrt(np.einsum("sq,sq->s", product, product))
        pivot = diagonal[step] + least - below[step] ** 2 / pivot
        residual *= norm / np.abs(pivot)
        going = residual > TOLERANCE * min(least, 1.0)
        if not going.any():
            break
        below[step + 1] = norm * going
        previous, vector = vector, product * (going / np.where(going, norm, 1.0))[:, None]
    weights = _solve_tridiagonal(diagonal[: step + 1], below, lams) * length[:, None]
    return np.ascontiguousarray(weights.transpose(1, 2, 0)) @ basis[:, : step + 1]


def _solve_tridiagonal(diagonal: FloatArray, below: FloatArray, lams: FloatArray) -> FloatArray:
    """(T + λI)⁻¹e₁ for each system and λ, as (steps, systems, lams)."""
    steps = len(diagonal)
    # Eliminating from the last row upward leaves a plain product from the first row down.
    pivots = diagonal[:, :, None] + lams
    for step in range(steps - 1, 0, -1):
        pivots[step - 1] -= below[step, :, None] ** 2 / pivots[step]
    ratios = -below[:steps, :, None] / pivots
    ratios[0] = 1 / pivots[0]
    return np.cumprod(ratios, axis=0, dtype=np.float64)
