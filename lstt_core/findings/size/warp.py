"""The units in which the ridge models see the columns."""

import numpy as np
from scipy import special

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.numerics.scaling import midranks

KNOTS = 200
MAX_DEVIATIONS = 4.0
# Standardising a rare level would let it outweigh every number.
FLAG_SCORE = 0.7


class Warp:
    """A rising map of each column that tames long tails and keeps gaps. It sees no labels.

    It is the mean of the normal score and the clipped standard score.
    """

    def __init__(self, rows: FloatArray) -> None:
        low, high = rows.min(axis=0), rows.max(axis=0)
        self.is_flag: BoolArray = ((rows == low) | (rows == high)).all(axis=0)
        self._middle = np.where(high > low, (low + high) / 2, np.inf)
        self._knots = {j: _knots(rows[:, j]) for j in np.flatnonzero(~self.is_flag)}

    def __call__(self, values: FloatArray, columns: IntArray | None = None) -> FloatArray:
        """`values` holds these `columns` only, or all."""
        columns = np.arange(len(self.is_flag)) if columns is None else columns
        points = (values > self._middle[columns]) * np.float32(2 * FLAG_SCORE)
        points -= FLAG_SCORE
        for place in np.flatnonzero(~self.is_flag[columns]):
            points[:, place] = np.interp(values[:, place], *self._knots[columns[place]])
        return np.asarray(points)


def _knots(column: FloatArray) -> tuple[FloatArray, FloatArray]:
    values, first = np.unique(column, return_index=True)
    normal = special.ndtri(midranks(column[:, None])[first, 0])
    reach = np.ptp(values)
    standard = (values - column.mean()) / reach / (column / reach).std()
    scores = (normal + np.clip(standard, -MAX_DEVIATIONS, MAX_DEVIATIONS)) / 2
    kept = np.searchsorted(scores, np.linspace(scores[0], scores[-1], KNOTS))
    # Both ends of a gap are kept.
    kept = np.unique(np.clip([kept - 1, kept], 0, len(values) - 1))
    return values[kept], scores[kept]
