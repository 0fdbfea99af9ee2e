"""Each view's say in the tabular test. Stored results and links depend on these numbers."""

import numpy as np

from lstt_core.base.arrays import FloatArray

# Against 1 for the whole aggregated statistic.
WEIGHTS: dict[str, dict[str, float]] = {
    "surprise": {"error": 0.2, "large error": 0.2, "signed error": 0.1},
    "odd rows": {"error": 0.05, "large error": 0.05},
    "values": {"repeats": 0.3, "ends": 0.3},
    "rules": {"two": 0.15, "three": 0.25},
}
# This multiplies them under a study design, whose few units show no fine detail.
DESIGN_FACTOR = 0.5
# And this in a column's own evidence, of which the aggregated test's part is smaller.
COLUMN_SAY = 0.4


def shares(promise: FloatArray) -> FloatArray:
    """Divide a view's weight by how much the pooled rows promise in each place, from 0 to 1.

    A view with little to look at gives up its weight, and so costs the others no power.
    """
    return np.asarray(promise / max(promise.sum(), 1.0))
