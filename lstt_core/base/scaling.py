"""The units that the kernel sees. Everything here uses the pooled rows and no labels."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist

from lstt_core.base.arrays import FloatArray
from lstt_core.base.samples import Samples
from lstt_core.base.seeds import random_rows

MEDIAN_ROWS = 1000
MEDIAN_NOTE = f"The median distance is that of {MEDIAN_ROWS:,} random rows, drawn from the seed."


@dataclass(frozen=True, eq=False)
class Scaling:
    shift: FloatArray  # (d,)
    scale: FloatArray  # (d,)

    def __call__(self, rows: FloatArray) -> FloatArray:
        return (rows - self.shift) / self.scale


def pooled_scaling(samples: Samples, standardize: bool = True) -> Scaling:
    # A shift changes no distance, but one to the median keeps the most digits.
    shift = np.median(samples.pooled, axis=0)
    if not standardize:
        return Scaling(shift, np.ones(samples.d))
    scale = _spread(samples.pooled - shift) if samples.scale is None else samples.scale
    return Scaling(shift, np.where(scale > 0, scale, 1.0))


def _spread(centred: FloatArray) -> FloatArray:
    """The standard deviation, also of values whose squares would vanish."""
    reach = np.abs(centred).max(axis=0)
    return reach * (centred / np.where(reach > 0, reach, 1.0)).std(axis=0)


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
        _, position, counts = np.unique(column, return_inverse=True, return_counts=True)
        shares[:, j] = ((np.cumsum(counts) - counts / 2) / len(rows))[position]
    return shares
