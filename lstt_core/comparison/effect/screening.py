"""A quick guess at the telling columns, so that the ratio model is not drowned by the others.

It is made anew from each fold's training rows, and gives no p-values.
"""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.scaling import standardized

SET_SIZES = (1, 2, 4, 8, 16, 32)
MAX_COLUMNS = 500
WAVES = 6
# A column is telling if chance would produce its like in about this share of tables.
CHANCE = 0.3


@dataclass(frozen=True, eq=False)
class Screening:
    column_sets: list[IntArray]  # nested, the smallest first
    strongest: float  # the largest share of the labels' variance that one simple feature explains


def screen(points: FloatArray, m: int) -> Screening:
    """`points` are warped, and the first m are A's."""
    rows, d = points.shape
    contrast = np.repeat([1 / m, -1 / (rows - m)], [m, rows - m])
    noise = contrast @ contrast
    standard = standardized(points)
    # Each feature's χ², less what the best of so many features reaches by chance.
    simple = np.maximum((contrast @ standard) ** 2, (contrast @ standardized(standard**2)) ** 2)
    excess = simple / noise - _allowance(2 * d)
    for wave in range(2, WAVES + 1):
        for shape in (np.sin, np.cos):
            feature = standardized(shape(np.float32(wave) * standard.astype(np.float32)))
            excess = np.maximum(excess, (contrast @ feature) ** 2 / noise - _allowance(20 * d))
    leading = np.argsort(-excess, kind="stable")[:MAX_COLUMNS]
    if d > 1:
        products = _product_gaps(standard[:, leading], contrast) / noise
        joint = products.max(axis=1) - _allowance(len(leading) ** 2)
        excess[leading] = np.maximum(excess[leading], joint)
    ranked = np.argsort(-excess, kind="stable")
    telling = int((excess > 0).sum())
    sizes = {min(size, telling) for size in SET_SIZES} | {min(d, MAX_COLUMNS)}
    return Screening([ranked[:size] for size in sorted(sizes - {0})], float(simple.max() / 4))


def _allowance(features: int) -> float:
    return 2 * float(np.log(features / CHANCE)) - 2


def _product_gaps(standard: FloatArray, contrast: FloatArray) -> FloatArray:
    """(d, d): the squared gap between the tables' means of each standardised product."""
    squares = standard**2
    variance = (squares.T @ squares - (standard.T @ standard) ** 2 / len(standard)) / len(standard)
    gaps = ((standard.T * contrast) @ standard) ** 2 / np.maximum(variance, 0.1)
    np.fill_diagonal(gaps, 0.0)
    return gaps
