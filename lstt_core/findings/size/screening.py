"""A quick guess at the telling columns, so that the ratio model is not drowned by the others.

It is made anew from each fold's training rows, and gives no p-values.
"""

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.findings.size.training import Labelled

SET_SIZES = (1, 2, 4, 8, 16, 32)
MAX_COLUMNS = 500
WAVES = 6
# A column is telling if chance would produce its like in about this share of tables.
CHANCE = 0.3


def screen(points: FloatArray, is_flag: BoolArray, training: Labelled) -> list[IntArray]:
    """Nested sets of columns, the smallest first. `points` are warped."""
    d = points.shape[1]
    contrast = training.weights * training.labels
    contrast = (contrast / np.linalg.norm(contrast)).astype(np.float32)
    standard = _standard(points)
    # Each feature's χ², less what the best of so many features reaches by chance.
    excess = (contrast @ standard) ** 2 - _allowance(2 * d)
    # Any function of a column with two values is a straight line.
    numbers = standard[:, ~is_flag]
    curved = (contrast @ _standard(numbers**2)) ** 2 - _allowance(2 * d)
    for wave in range(2, WAVES + 1):
        for shape in (np.sin, np.cos):
            feature = _standard(shape(wave * numbers))
            curved = np.maximum(curved, (contrast @ feature) ** 2 - _allowance(20 * d))
    excess[~is_flag] = np.maximum(excess[~is_flag], curved)
    leading = np.argsort(-excess, kind="stable")[:MAX_COLUMNS]
    if d > 1:
        products = _product_gaps(standard[:, leading], contrast)
        joint = products.max(axis=1) - _allowance(len(leading) ** 2)
        excess[leading] = np.maximum(excess[leading], joint)
    ranked = np.argsort(-excess, kind="stable")
    telling = int((excess > 0).sum())
    sizes = {min(size, telling) for size in SET_SIZES} | {min(d, MAX_COLUMNS)}
    return [ranked[:size] for size in sorted(sizes - {0})]


def _standard(values: FloatArray) -> FloatArray:
    """In single precision, which is enough for a guess. The values are of order 1."""
    centred = values - values.mean(axis=0, dtype=np.float64).astype(np.float32)
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(values))
    centred /= np.where(spread > 1e-4, spread, np.inf)
    return centred


def _allowance(features: int) -> float:
    return 2 * float(np.log(features / CHANCE)) - 2


def _product_gaps(standard: FloatArray, contrast: FloatArray) -> FloatArray:
    """(d, d): the squared gap between the tables' means of each standardised product."""
    squares = standard**2
    variance = (squares.T @ squares - (standard.T @ standard) ** 2 / len(standard)) / len(standard)
    gaps = ((standard.T * contrast) @ standard) ** 2 / np.maximum(variance, 0.1)
    np.fill_diagonal(gaps, 0.0)
    return gaps
