"""Each column by itself, through its normal scores g."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.stats.aggregated.cells import (
    Cells,
    LinearCells,
    Rows,
    SpectralCells,
    StudentCells,
    bumps,
)
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.views.dependence import LINEAR_LAMS, mean_cells
from lstt_core.stats.aggregated.weights import WEIGHTS, plain_weights, shift_weight, weights

# Kernel cells for the shape, as (σ, centres, λ). The centres span ±REACH.
SHAPES = {"wide": (0.7, 9, 0.1), "narrow": (0.2, 24, 1.0)}
REACH = 2.6
# Among more columns than this, the narrow kernel's evidence would be too diluted to pay for.
MAX_FINE_COLUMNS = 50
BLOCK_COLUMNS = 32
# A change in one stratum alone is looked for in this many, if they have this many rows.
MOST_STRATA, FEWEST_STRATUM_ROWS = 8, 20


def column_cells(pool: Pool) -> Iterator[Cells]:
    shapes = list(SHAPES) if (~pool.two_valued).sum() <= MAX_FINE_COLUMNS else ["wide"]
    moments = weights("column")
    plain = plain_weights(pool)
    strata = _largest_strata(pool)
    if len(strata) > 1:
        plain[0] += WEIGHTS["strata"]["plain value"]

    def blocks(view: _Columns, two_valued: bool) -> Iterator[tuple[Cells, ArrayLike]]:
        if len(strata) > 1:
            each = WEIGHTS["strata"]["one stratum"] / len(strata)
            yield LinearCells(pool, partial(view.inside, strata)).finding("location"), each
        if two_valued:
            whole = sum(plain) + sum(moments) + sum(weights("column shape", *shapes))
            yield LinearCells(pool, view.scores).finding("location"), whole
            return
        kinds = "location", "spread", "shape", "shape"
        yield LinearCells(pool, view.moments).finding(*kinds), moments
        if plain:
            yield LinearCells(pool, view.plain).finding("location", "spread"), plain
        for shape in shapes:
            sigma, centres, lam = SHAPES[shape]
            basis = _Bumps(view, sigma, np.linspace(-REACH, REACH, centres))
            yield SpectralCells(pool, basis, [lam]), WEIGHTS["column shape"][shape]

    return _each_column(pool, blocks)


def shift_cells(pool: Pool) -> Iterator[Cells]:
    """More weight on the means, where there is little else to see."""
    weight = shift_weight(pool)
    if not weight:
        return
    score, plain, means = (weight * part for part in weights("shift cell"))

    def blocks(view: _Columns, two_valued: bool) -> Iterator[tuple[Cells, ArrayLike]]:
        yield LinearCells(pool, view.scores).finding("location"), score + plain * two_valued
        if not two_valued:
            yield StudentCells(pool, view.values).finding("location"), plain

    yield from _each_column(pool, blocks)
    if pool.d > 1:
        yield mean_cells(pool, LINEAR_LAMS[:1]).weighted(means)


def _each_column(
    pool: Pool, blocks: Callable[["_Columns", bool], Iterator[tuple[Cells, ArrayLike]]]
) -> Iterator[Cells]:
    """`blocks` gives cells and their weights, for columns that are all two-valued or all not."""
    # Every table column has the same say, however many array columns encode it.
    _, source, widths = np.unique(pool.sources, return_inverse=True, return_counts=True)
    shares = 1 / (widths[source] * len(widths))
    for two_valued in (True, False):
        chosen = np.flatnonzero(pool.two_valued == two_valued)
        for start in range(0, len(chosen), BLOCK_COLUMNS):
            columns = chosen[start : start + BLOCK_COLUMNS]
            for cells, weight in blocks(_Columns(pool, columns), two_valued):
                yield cells.weighted(weight, shares[columns]).of_columns(pool.sources[columns])


def _largest_strata(pool: Pool) -> BoolArray:
    """(strata, rows). Changes in opposite directions would cancel in the cells of all rows."""
    groups = pool.design.subgroups
    if groups is None or not groups.of_rows:
        return np.empty((0, pool.rows), dtype=bool)
    inside = groups.codes == groups.largest()[:MOST_STRATA, None]
    return inside[inside.sum(axis=1) >= FEWEST_STRATUM_ROWS]


class _Columns:
    def __init__(self, pool: Pool, columns: IntArray) -> None:
        self._scores, self._points, self._columns = pool.scores, pool.points, columns

    def plain(self, rows: Rows) -> FloatArray:
        """Pooled ranks would blur a small change inside a pair or a stratum."""
        values = self.values(rows)
        return np.hstack([values, values * values])

    def values(self, rows: Rows) -> FloatArray:
        return self._points[rows].T[self._columns, None]

    def scores(self, rows: Rows) -> FloatArray:
        return self._scores[:, rows][self._columns, None]

    def inside(self, strata: BoolArray, rows: Rows) -> FloatArray:
        return self.scores(rows) * strata[:, rows]

    def moments(self, rows: Rows) -> FloatArray:
        g = self.scores(rows)
        return np.hstack([g, g * g, np.maximum(g - 1, 0), np.maximum(-g - 1, 0)])


class _Bumps:
    """Bumps σ/√2 wide, whose inner products form a Gaussian kernel σ wide."""

    def __init__(self, columns: _Columns, sigma: float, centres: FloatArray) -> None:
        self._columns, self._sigma, self._centres = columns, sigma, centres[:, None] / sigma

    def __call__(self, rows: Rows) -> FloatArray:
        scores = self._columns.scores(rows)
        offsets = scores / self._sigma - self._centres.astype(scores.dtype)
        offsets *= offsets
        return bumps(np.negative(offsets, out=offsets))
