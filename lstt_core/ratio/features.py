"""The model's features k(z) = (1, K(z, c₁), …, K(z, c_b)), summed over the rows of each fold.

Row numbers come in arrays of shape (splits, folds, rows in a fold). Folds that are one row short
are padded with the number of pooled rows, which stands for a row of zeros.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas, lapack

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.numerics.kernels import kernel, low_rank_factor

# The most numbers held at once for a block of features, and for a table over all pooled rows.
BLOCK_NUMBERS = 2**18
TABLE_NUMBERS = 2**22
# How closely the kernel is factored, which of its eigenvalues stay, and which features are
# dropped. They are scaled down with λ, to keep J and PE within 1e-6 of the plain formulas.
FACTOR_TOLERANCE = 1e-8
FACTOR_CUT = 5e-8
DROPPED_SHARE = 3e-6
# Below this λ the fit leans on detail that a factor in double precision does not hold.
MIN_LOW_RANK_LAM = 1e-4
_SYMMETRIC_ROWS = 100


class Features(ABC):
    """Features at one σ, for any choice of centres among the pooled rows."""

    size: int

    @abstractmethod
    def prepare(self, centers: IntArray) -> FloatArray | IntArray:
        """What `at` needs to know about the centres, (splits, b), of each split."""

    @abstractmethod
    def at(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        """(folds, rows) of one split -> (folds, rows, size)."""

    def sums(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        """Σ k over each fold: (splits, folds, size)."""
        sums = np.zeros((*rows.shape[:2], self.size))
        for split, folds in enumerate(rows):
            for block in self._blocks(folds, prepared[split]):
                sums[split] += np.ones(block.shape[1]) @ block
        return sums

    def products(self, rows: IntArray, prepared: FloatArray | IntArray, out: FloatArray) -> None:
        """Σ kkᵀ over each fold: (splits, folds, size, size). Its first row is Σ k."""
        for split, folds in enumerate(rows):
            blocks = self._blocks(folds, prepared[split])
            block = next(blocks)
            # With a copy numpy uses the general product, which is the faster one for few rows.
            other = block.copy() if block.shape[1] < _SYMMETRIC_ROWS else block
            np.matmul(block.mT, other, out=out[split])
            for block in blocks:
                out[split] += block.mT @ block

    def _blocks(self, folds: IntArray, prepared: FloatArray | IntArray) -> Iterator[FloatArray]:
        step = max(BLOCK_NUMBERS // (self.size * len(folds)), self.size)
        for start in range(0, folds.shape[1], step):
            yield self.at(folds[:, start : start + step], prepared)


class KernelFeatures(Features):
    """The features as the formulas give them, evaluated block by block."""

    def __init__(self, points: FloatArray, sigma: float, n_centers: int) -> None:
        self.points, self.sigma, self.size = points, sigma, n_centers + 1

    def prepare(self, centers: IntArray) -> FloatArray:
        return self.points[centers]

    def at(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        points = self.points.take(rows.ravel(), axis=0, mode="clip")
        block = np.ones((rows.size, self.size))
        block[:, 1:] = kernel(points, np.asarray(prepared, dtype=np.float64), self.sigma)
        block[rows.ravel() == len(self.points)] = 0.0
        return block.reshape(*rows.shape, self.size)


class TableFeatures(Features):
    """The same features, looked up in the kernel matrix of a small pool."""

    def __init__(self, points: FloatArray, sigma: float, n_centers: int) -> None:
        self.size = n_centers + 1
        self.table = _with_intercept_and_padding(kernel(points, points, sigma)).T.copy()

    def prepare(self, centers: IntArray) -> IntArray:
        return np.pad(centers + 1, ((0, 0), (1, 0)))

    def at(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        block = self.table.take(prepared.astype(np.intp), axis=0).T[rows.ravel()]
        return block.reshape(*rows.shape, self.size)

    def sums(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        member = _membership(rows, self.table.shape[1])
        return np.stack(
            [own @ self.table[kept].T for own, kept in zip(member, prepared, strict=True)]
        )


class LowRankFeatures(Features):
    """Fewer features that give the same fit, from a factor K ≈ UUᵀ of the pooled kernel.

    With C the rows of U at the centres, the kernel features are C·u(z). The penalty does not
    change under a rotation of the coefficients, so Lᵀu(z) with LLᵀ = CᵀC serves as well. U's
    columns fall steeply in size, and so do these features. The last ones are dropped, which
    changes the fit only by their square.
    """

    def __init__(self, factor: FloatArray, kept: int) -> None:
        self.table = _with_intercept_and_padding(factor)
        self.size = kept + 1

    def prepare(self, centers: IntArray) -> FloatArray:
        """The leading columns of L for each split: (splits, 1 + rank, size)."""
        size = self.size
        roots = np.empty((len(centers), size, self.table.shape[1]))
        for root, rows in zip(roots, centers, strict=True):
            at_centers = self.table.take(rows, axis=0)
            at_centers[:, 0] = 0.0
            np.matmul(at_centers[:, :size].T, at_centers, out=root)
            # Tied or few centres make CᵀC singular; a nudge in the last digits lets Cholesky pass.
            diagonal = root.reshape(-1)[:: root.shape[1] + 1]
            diagonal += diagonal * 1e-12 + 1e-40
            diagonal[0] = 1.0
            corner, failed = lapack.dpotrf(root[:, :size], lower=True)
            if failed:
                raise np.linalg.LinAlgError("The centres' Gram matrix is not positive definite.")
            blas.dtrsm(1.0, corner, root.T, side=1, lower=True, trans_a=True, overwrite_b=True)
        return roots.mT

    def at(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        return (self.table.take(rows.ravel(), axis=0) @ prepared).reshape(*rows.shape, self.size)

    def sums(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        member = _membership(rows, len(self.table))
        sums = member.reshape(-1, len(self.table)) @ self.table
        return sums.reshape(*rows.shape[:2], -1) @ prepared


def choose_features(
    points: FloatArray, m: int, sigma: float, n_centers: int, least_lam: float, n_sigmas: int
) -> Features:
    """The cheapest of the three forms whose tables fit in memory."""
    rows = len(points)
    room = 5 * TABLE_NUMBERS // max(n_sigmas, 5)
    max_rank = min(room // rows, 3 * n_centers, 400)
    if least_lam >= MIN_LOW_RANK_LAM and max_rank > 0:
        # A weak penalty magnifies errors, and a small sample does not average them out.
        strength = min(least_lam, 0.01) * min(m, rows - m, 200) / 200
        factor = low_rank_factor(points, sigma, FACTOR_TOLERANCE * np.sqrt(strength), max_rank)
        if factor is not None:
            # Along its principal axes, the factor's columns fall off as fast as they can.
            rising, axes = np.linalg.eigh(factor.T @ factor / rows)
            eigenvalues = rising[::-1]
            rank = int((eigenvalues > FACTOR_CUT * np.sqrt(strength)).sum())
            # A feature with the kernel eigenvalue μ has a mean square of about b·μ².
            kept = int((n_centers * eigenvalues[:rank] ** 2 > DROPPED_SHARE * strength).sum())
            if kept < n_centers:
                return LowRankFeatures(factor @ axes[:, ::-1][:, :rank], kept)
    form = TableFeatures if rows**2 <= room else KernelFeatures
    return form(points, sigma, n_centers)


def _with_intercept_and_padding(values: FloatArray) -> FloatArray:
    table = np.pad(values, ((0, 1), (1, 0)))
    table[:-1, 0] = 1.0
    return table


def _membership(rows: IntArray, width: int) -> FloatArray:
    """(splits, folds, width), with 1 at each fold's rows."""
    member = np.zeros((*rows.shape[:2], width))
    np.put_along_axis(member, rows, 1.0, axis=2)
    return member
