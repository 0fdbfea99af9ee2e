"""How the columns vary together: joint shifts, overall spread, correlation and curvature."""

from collections.abc import Iterator, Sequence

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.stats.aggregated.cells import Cells, LinearCells, Rows, SpectralCells, principal_axes
from lstt_core.stats.aggregated.pool import CHUNK_NUMBERS, Pool, normal_scores
from lstt_core.stats.aggregated.weights import WEIGHTS, factor, weights

# The linear kernel. A large λ compares the means as they are; a small one, like Hotelling's test,
# finds shifts across the grain of correlated columns.
LINEAR_LAMS = (10.0, 0.002)
# Products of powers of two columns, as (powers, the most pairs).
PRODUCTS = {"correlation": ((1, 1), 100), "curvature": ((2, 1), 20), "joint spread": ((2, 2), 10)}


def dependence_cells(pool: Pool) -> Iterator[Cells]:
    if pool.d < 2:
        return
    yield mean_cells(pool, LINEAR_LAMS).weighted(weights("means"))
    numbers = np.flatnonzero(~pool.two_valued)
    if len(numbers) > 1:
        # Rounding first keeps rows with equal radii tied.
        squares = sum(pool.scores[j] ** 2 for j in numbers)
        radius = normal_scores(np.round(squares, 9))
        features = np.stack([radius, np.maximum(radius - 1.2, 0)])
        radial = LinearCells(pool, lambda rows: features[None, :, rows])
        yield radial.finding("spread", "shape").weighted(weights("radius"))
        yield (
            _axis_spread(pool, numbers)
            .finding("dependence")
            .weighted(weights("dependence", "axes"))
        )
    for name, (powers, most) in PRODUCTS.items():
        first, second = _strongest_pairs(pool, powers, most)
        if len(first):
            yield _products(pool, powers, first, second).weighted(
                factor(pool, name) * WEIGHTS["dependence"][name]
            )


def mean_cells(pool: Pool, lams: Sequence[float]) -> Cells:
    return SpectralCells(pool, lambda rows: pool.points[rows].T[None], lams).finding("location")


def _axis_spread(pool: Pool, columns: IntArray) -> LinearCells:
    """The spread along the pooled rows' longest and shortest axes."""
    scores = pool.scores[:, pool.sample][columns].astype(float)
    (variances,), (axes,) = principal_axes(scores[None] / np.sqrt(len(pool.sample)))
    # A column that repeats others gives an axis with nothing on it.
    chosen = axes[[np.count_nonzero(variances > 1e-6) - 1, 0]]
    return LinearCells(pool, lambda rows: (chosen @ pool.scores[:, rows][columns])[:, None] ** 2)


def _power(scores: FloatArray, power: int) -> FloatArray:
    return scores if power == 1 else scores * scores - 1


def _products(pool: Pool, powers: tuple[int, int], first: IntArray, second: IntArray) -> Cells:
    def products(rows: Rows) -> FloatArray:
        scores = pool.scores[:, rows]
        return (_power(scores[first], powers[0]) * _power(scores[second], powers[1]))[:, None]

    return LinearCells(pool, products).finding("dependence")


def _strongest_pairs(pool: Pool, powers: tuple[int, int], most: int) -> tuple[IntArray, IntArray]:
    """A dependence in either sample shows in the pooled rows too, so those pick the pairs."""
    scores, columns = pool.scores[:, pool.sample], np.arange(pool.d)
    left, right = (_power(scores, power) for power in powers)
    # The square of a two-valued column is the column again.
    may_lead, may_follow = (~pool.two_valued | (power == 1) for power in powers)
    pairs, strengths = np.empty((0, 2), np.intp), np.empty(0)
    # Piece by piece, since thousands of columns have too many pairs to hold.
    for some in np.array_split(columns[may_lead], 1 + pool.d**2 // CHUNK_NUMBERS):
        strength = np.abs(left[some] @ right.T).round(6)
        new = (pool.sources[some, None] != pool.sources) & may_follow
        if powers[0] == powers[1]:
            new &= some[:, None] < columns
        if len(pairs) == most:
            new &= strength >= strengths.min()
        first, second = np.nonzero(new)
        pairs = np.vstack([pairs, np.column_stack([some[first], second])])
        strengths = np.r_[strengths, strength[new]]
        if len(pairs) > most:
            leading = np.flatnonzero(strengths >= np.partition(strengths, -most)[-most])
            kept = leading[np.argsort(-strengths[leading], kind="stable")[:most]]
            pairs, strengths = pairs[kept], strengths[kept]
    return pairs[:, 0], pairs[:, 1]
