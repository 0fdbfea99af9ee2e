"""A column's words, options, levels or items: each by itself, and all of them together."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.samples.variables import Extras
from lstt_core.stats.aggregated.cells import Cells, LinearCells, Rows, SpectralCells
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.weights import plain_weights, shift_weight, weights

# The linear kernel, as for the means of the array's columns.
LAMS = (10.0, 0.02)
# Rarer marks add little to that kernel, and much to its cost.
MARKS_TOGETHER = 128


def extra_cells(pool: Pool) -> Iterator[Cells]:
    table = pool.samples.table
    whole = (sum(weights("extras")) + sum(plain_weights(pool)) + shift_weight(pool)) / len(table)
    each, together = whole * np.array(weights("extras")) / sum(weights("extras"))
    for source, column in enumerate(table):
        if (extras := column.extras) is None:
            continue
        size, sources = len(extras.labels), np.array([source])
        alone = LinearCells(pool, partial(_features, pool, extras, size)).finding("location")
        yield alone.weighted(each / size).of_columns(sources)
        some = partial(_features, pool, extras, MARKS_TOGETHER if extras.mark else size)
        means = SpectralCells(pool, some, LAMS).finding("location")
        yield means.weighted(together / len(LAMS)).of_columns(sources)


def _features(pool: Pool, extras: Extras, most: int, rows: Rows) -> FloatArray:
    return extras.dense(pool.order[rows], pool.dtype if extras.mark else float)[:, :most].T[None]
