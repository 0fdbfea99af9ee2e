"""The model's features k(z) = (1, K(z, c₁), …, K(z, c_b)), summed over the rows of each fold.

Row numbers come in arrays of shape (splits, folds, rows in a fold). Folds that are one row short
are padded with the number of pooled rows, which stands for a row of zeros.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from lstt_core.arrays import FloatArray, IntArray
from lstt_core.ratio.kernels import kernel, low_rank_factor

# The most numbers held at once for a block of features, and for a table over all pooled rows.
BLOCK_NUMBERS = 2**18
TABLE_NUMBERS = 2**22
# These two keep J and PE within about 1e-8 of the plain formulas; see `LowRankFeatures`.
FACTOR_TOLERANCE = 1e-6
DROPPED_SHARE = 1e-8
# Below this λ the fit leans on detail that a factor in double precision does not hold.
MIN_LOW_RANK_LAM = 1e-4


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
        for split, block in self._blocks(rows, prepared):
            sums[split] += np.ones(block.shape[1]) @ block
        return sums

    def products(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        """Σ kkᵀ over each fold: (splits, folds, size, size). Its first row is Σ k."""
        products = np.zeros((*rows.shape[:2], self.size, self.size))
        for split, block in self._blocks(rows, prepared):
            products[split] += block.mT @ block
        return products

    def _blocks(
        self, rows: IntArray, prepared: FloatArray | IntArray
    ) -> Iterator[tuple[int, FloatArray]]:
        step = max(BLOCK_NUMBERS // (self.size * rows.shape[1]), self.size)
        for split, folds in enumerate(rows):
            for start in range(0, folds.shape[1], step):
                yield split, self.at(folds[:, start : start + step], prepared[split])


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
        self.table = _with_intercept_and_padding(kernel(points, points, sigma))

    def prepare(self, centers: IntArray) -> IntArray:
        return np.pad(centers + 1, ((0, 0), (1, 0)))

    def at(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        return self.table.take(rows, axis=0).take(prepared.astype(np.intp), axis=2)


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
        at_centers = self.table[centers]
        gram = at_centers.mT @ at_centers
        gram[:, 0, :] = gram[:, :, 0] = 0.0
        gram[:, 0, 0] = 1.0
        # Tied or few centres make CᵀC singular; a nudge in the last digits lets Cholesky pass.
        diagonal = np.einsum("sii->si", gram)
        diagonal[:, 1:] *= 1 + 1e-13
        diagonal[:, 1:] += 1e-40
        return np.ascontiguousarray(np.linalg.cholesky(gram)[:, :, : self.size])

    def at(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        return (self.table.take(rows.ravel(), axis=0) @ prepared).reshape(*rows.shape, self.size)

    def sums(self, rows: IntArray, prepared: FloatArray | IntArray) -> FloatArray:
        splits, folds, _ = rows.shape
        member = np.zeros((splits * folds, len(self.table)))
        np.put_along_axis(member, rows.reshape(len(member), -1), 1.0, axis=1)
        return (member @ self.table).reshape(splits, folds, -1) @ prepared


def choose_features(
    points: FloatArray, sigma: float, n_centers: int, least_lam: float, n_sigmas: int
) -> Features:
    """The cheapest of the three forms whose tables fit in memory."""
    rows = len(points)
    room = 5 * TABLE_NUMBERS // max(n_sigmas, 5)
    max_rank = min(room // rows, 2 * n_centers, 400)
    if least_lam >= MIN_LOW_RANK_LAM and max_rank > 0:
        tolerance = FACTOR_TOLERANCE * np.sqrt(min(least_lam, 1.0))
        factor = low_rank_factor(points, sigma, tolerance, max_rank)
        if factor is not None:
            # Feature j has a mean square of about b·μ², where μ is that of U's columns from j on.
            tail = np.cumsum((factor**2).mean(axis=0)[::-1])[::-1]
            kept = int((n_centers * tail**2 > DROPPED_SHARE * min(least_lam, 1.0)).sum())
            if kept < n_centers:
                return LowRankFeatures(factor, kept)
    form = TableFeatures if rows**2 <= room else KernelFeatures
    return form(points, sigma, n_centers)


def _with_intercept_and_padding(values: FloatArray) -> FloatArray:
    table = np.pad(values, ((0, 1), (1, 0)))
    table[:-1, 0] = 1.0
    return table
