"""How the columns vary together: joint shifts, overall spread, correlation and curvature."""

from collections.abc import Iterator, Sequence

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.stats.aggregated.cells import Cells, LinearCells, Rows, SpectralCells
from lstt_core.stats.aggregated.pool import Pool, normal_scores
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
    scores = pool.scores[:, pool.sample][columns]
    variances, axes = np.linalg.eigh(scores @ scores.T / len(pool.sample))
    # A column that repeats others gives an axis with nothing on it.
    shortest = int(np.argmax(variances > 1e-6))
    chosen = axes[:, [shortest, -1]].T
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
    allowed: BoolArray = pool.sources[:, None] != pool.sources
    if powers[0] == powers[1]:
        allowed = np.triu(allowed)
    # The square of a two-valued column is the column again.
    allowed &= ~((powers[0] == 2) & pool.two_valued[:, None])
    allowed &= ~((powers[1] == 2) & pool.two_valued)
    first, second = np.nonzero(allowed)
    if len(first) <= most:
        return first, second
    scores = pool.scores[:, pool.sample]
    strength = np.abs(_power(scores, powers[0]) @ _power(scores, powers[1]).T)[first, second]
    strength = np.round(strength, 6)
    leading = np.flatnonzero(strength >= np.partition(strength, -most)[-most])
    strongest = leading[np.argsort(-strength[leading], kind="stable")[:most]]
    return first[strongest], second[strongest]
