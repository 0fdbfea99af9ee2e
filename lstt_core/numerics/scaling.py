"""The units that the kernel sees. Everything here uses the pooled rows and no labels."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.work import checkpoint
from lstt_core.numerics.seeds import random_rows

MEDIAN_ROWS = COUNTED_ROWS = 1000
MEDIAN_NOTE = f"The median distance is that of {MEDIAN_ROWS:,} random rows, drawn from the seed."


@dataclass(frozen=True, eq=False)
class Scaling:
    shift: FloatArray  # (d,)
    scale: FloatArray  # (d,)

    def __call__(self, rows: FloatArray) -> FloatArray:
        return (rows - self.shift) / self.scale


def scaling_of(
    rows: FloatArray, shift: FloatArray | None = None, scale: FloatArray | None = None
) -> Scaling:
    """By each column's mean and standard deviation, unless given. A constant is only shifted."""
    shift = rows.mean(axis=0, dtype=np.float64) if shift is None else shift
    if scale is None:
        centred = rows - shift
        # Dividing by the largest value first keeps the squares of tiny values from vanishing.
        reach = np.abs(centred).max(axis=0)
        scale = reach * (centred / np.where(reach > 0, reach, 1.0)).std(axis=0)
    return Scaling(shift, np.where(scale > 0, scale, 1.0))


def standardized(values: FloatArray) -> FloatArray:
    """Mean 0 and variance 1; or all zeros, for values of order 1 that differ only by rounding."""
    scaling = scaling_of(values)
    return scaling(values) * (scaling.scale > 1e-9)


def median_distance(points: FloatArray, seed: int, rows: int = MEDIAN_ROWS) -> float:
    """The median non-zero distance among at most `rows` random rows; 1 if all rows are equal."""
    chosen = points[random_rows(seed, len(points), rows)]
    distances = pdist(chosen)
    if not distances.any():
        # The few rows that differ from the rest were not drawn.
        distances = np.linalg.norm(points - chosen[0], axis=1)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0


def midranks(rows: FloatArray) -> FloatArray:
    """(midrank − ½)/N in each column, which lies in (0, 1). Tied values share one rank."""
    shares = np.empty(rows.shape)
    for j, column in enumerate(rows.T):
        checkpoint()
        position, counts = _tallied(column)
        shares[:, j] = ((np.cumsum(counts) - counts / 2) / len(rows))[position]
    return shares


def _tallied(values: FloatArray) -> tuple[IntArray, IntArray]:
    """Each value's position in a rising list of values, and how often those occur."""
    if len(values) > COUNTED_ROWS and np.ptp(values) < len(values):
        whole = np.floor(values)
        if (whole == values).all():  # which can be counted without sorting them
            position = (whole - whole.min()).astype(np.intp)
            return position, np.bincount(position)
    return np.unique(values, return_inverse=True, return_counts=True)[1:]


def group_means(
    values: FloatArray, group: IntArray, groups: int = 0, weights: FloatArray | float = 1.0
) -> FloatArray:
    """Of the known values in each group; NaN where there are none. `values` is (rows, …)."""
    if values.ndim > 1:
        return np.apply_along_axis(group_means, 0, values, group, groups, weights)
    known = ~np.isnan(values) * weights
    sums = np.bincount(group, np.nan_to_num(values) * known, groups)
    with np.errstate(invalid="ignore"):
        return sums / np.bincount(group, known, groups)


def renumbered(*codes: IntArray) -> IntArray:
    """Numbers from 0 for the distinct combinations, in the order of their first appearance."""
    joined = np.zeros(len(codes[0]), dtype=np.intp)
    for part in codes:
        _, first, joined = np.unique(
            joined * (part.max() + 2) + part + 1, return_index=True, return_inverse=True
        )
        joined = np.argsort(np.argsort(first))[joined]
    return joined
