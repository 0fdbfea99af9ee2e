"""Each view's say in the tabular test. Stored results and links depend on these numbers."""

import numpy as np

from lstt_core.base.arrays import FloatArray

# Against 1 for the whole aggregated statistic.
WEIGHTS: dict[str, dict[str, float]] = {
    "surprise": {"error": 0.2, "large error": 0.2, "signed error": 0.1},
    "odd rows": {"error": 0.15, "large error": 0.15},
    "values": {"repeated": 0.15, "ends": 0.3},
    "rules": {"one": 0.0, "two": 0.2, "three": 0.2},
}
# This multiplies them under a study design, whose few units show no fine detail.
DESIGN_FACTOR = 0.5


def shares(promise: FloatArray) -> FloatArray:
    """Divide a view's weight by how much the pooled rows promise in each place, from 0 to 1.

    A view with little to look at gives up its weight, and so costs the others no power.
    """
    return np.asarray(promise / max(promise.sum(), 1.0))
