"""All columns at once, through Gaussian kernels from wide to narrow.

A local difference leaves two traces. The labels of neighbours agree, which the spectral cells see.
And the pooled rows are denser there than around it, which needs no labels to find: a linear cell
then asks whether one sample holds the excess.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from lstt_core.base.arrays import FloatArray
from lstt_core.numerics.kernels import squared_distances
from lstt_core.numerics.scaling import median_distance, standardized
from lstt_core.stats.aggregated.cells import (
    Cells,
    CombinedCells,
    LinearCells,
    Rows,
    SpectralCells,
    bumps,
)
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.weights import WEIGHTS, factor, weights

# σ as a multiple of the median distance. The first is only a background, and has no cells.
WIDTHS = {"background": 0.9, "broad": 0.5, "medium": 0.28, "narrow": 0.16, "finest": 0.09}
# Beyond this many columns, a narrow kernel finds no neighbours.
NARROW_COLUMNS = 3
LAMS = (10.0, 0.1)
NARROW_CENTRES, WIDE_CENTRES = 256, 160
# A centre is left out when those before it give all but this share of its kernel.
REDUNDANT = 1e-3
MEDIAN_ROWS = 300


def joint_cells(pool: Pool) -> Iterator[Cells]:
    if pool.two_valued.all() and pool.d < 3:
        # The columns and their product already tell everything.
        return
    narrow = pool.d <= NARROW_COLUMNS
    median = median_distance(pool.points, pool.seed, MEDIAN_ROWS)
    centres = pool.points[pool.sample[: NARROW_CENTRES if narrow else WIDE_CENTRES]].astype(float)
    backgrounds: list[FloatArray] = []
    ladder = WEIGHTS["kernel, few columns" if narrow else "kernel, many columns"]
    for width in ("background", *ladder):
        basis = _Nystrom(pool, centres, WIDTHS[width] * median)
        # The square root gives a count the same noise at every density.
        root = np.sqrt(basis.neighbours() + 0.5)
        if width in ladder:
            spectral = SpectralCells(pool, basis, LAMS, basis.whiten[None], basis.sums)
            cells = CombinedCells(spectral, _density_cells(pool, root, backgrounds))
            yield cells.finding("shape" if width == "broad" else "local").weighted(
                factor(pool, "kernel") * ladder[width] * np.array(weights("kernel cell"))
            )
        backgrounds = [root, *backgrounds[:1]]


def _density_cells(pool: Pool, root: FloatArray, backgrounds: list[FloatArray]) -> LinearCells:
    """A row's density, its excess over the wider surroundings, and whether it is on a peak."""
    near, far = (_unexplained(root, wider) for wider in (backgrounds[0], backgrounds[-1]))
    features = np.stack([np.log(root), near, np.maximum(far - 1, 0) ** 2])
    return LinearCells(pool, lambda rows: features[None, :, rows])


def _unexplained(values: FloatArray, by: FloatArray) -> FloatArray:
    regressor = standardized(by)
    return standardized(values - regressor * (regressor @ values) / len(values))


class _Nystrom:
    """The kernel at a few pooled rows, from which `whiten` recovers nearly all of it."""

    def __init__(self, pool: Pool, centres: FloatArray, sigma: float) -> None:
        self._pool, self._sigma, self._centres = pool, sigma, centres
        # Centres are taken in their random order, so that rounding cannot change the choice.
        kernel = np.exp(self._exponent(centres))
        root, _ = lapack.dpotrf(kernel + 1e-6 * np.eye(len(centres)), lower=True)
        needed = np.flatnonzero(np.diag(root) ** 2 > REDUNDANT)
        self._centres = centres[needed]
        root, _ = lapack.dpotrf(kernel[np.ix_(needed, needed)], lower=True)
        self.whiten: FloatArray = lapack.dtrtri(root, lower=True)[0]
        self.sums: FloatArray | None = None  # over each bundle, from the pass for `neighbours`

    def __call__(self, rows: Rows) -> FloatArray:
        points = self._pool.points[rows]
        if not self._pool.bundles:
            return bumps(self._exponent(points))[None]
        # In the pool's own precision, which is enough for a basis.
        centres, points = (self._centres / self._sigma).astype(points.dtype), points / self._sigma
        exponent = centres @ points.T
        exponent -= np.einsum("ij,ij->i", centres, centres)[:, None] / 2
        exponent -= np.einsum("ij,ij->i", points, points) / 2
        return bumps(np.minimum(exponent, 0, out=exponent))[None]

    def neighbours(self) -> FloatArray:
        """For each row, the sum of its kernel with the rows of the fitting sample."""
        coef = self.whiten.T @ (self.whiten @ self(self._pool.sample)[0].sum(axis=1))
        coef, counts = coef.astype(self._pool.dtype), np.empty(self._pool.rows)

        def counted(rows: slice) -> FloatArray:
            kernel = self(rows)
            counts[rows] = coef @ kernel[0]
            return kernel

        self.sums = self._pool.summed(counted, len(coef))
        return np.maximum(counts, 0.0)

    def _exponent(self, points: FloatArray) -> FloatArray:
        squared = squared_distances(self._centres, points, self._sigma)
        squared *= -0.5 / self._sigma**2
        return squared
