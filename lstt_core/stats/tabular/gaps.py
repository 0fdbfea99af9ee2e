"""Telling a number's known values from the stand-ins for its missing cells."""

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.base.samples import Samples
from lstt_core.stats.aggregated.cells import Rows


def known_values(
    samples: Samples, column: int, rows: Rows = slice(None)
) -> tuple[FloatArray, BoolArray]:
    """An array column, and where it is not a stand-in for a missing cell.

    Only a number with gaps is encoded as exactly two columns: its values, and then their flag.
    """
    values, sources = np.ascontiguousarray(samples.pooled[rows, column]), samples.sources
    if sources and sources.count(sources[column]) == 2 and sources.index(sources[column]) == column:
        return values, samples.pooled[rows, column + 1] == 0
    return values, np.ones(len(values), dtype=bool)
