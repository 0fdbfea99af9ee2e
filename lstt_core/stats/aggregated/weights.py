"""Each cell's say in the aggregated and the tabular test."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.stats.aggregated.pool import Pool

WEIGHTS: dict[str, dict[str, float]] = {
    "column": {"location": 3.0, "spread": 1.5, "upper tail": 0.5, "lower tail": 0.5},
    "column shape": {"wide": 2.0, "narrow": 0.7},
    # Of a column with hundreds of words, levels or items, beside those that the array holds.
    "extras": {"each": 12.0, "together": 8.0},
    "means": {"as they are": 3.5, "across the grain": 3.0},
    "radius": {"overall spread": 1.5, "outliers": 0.8},
    "dependence": {"axes": 1.5, "correlation": 1.0, "curvature": 1.0, "joint spread": 0.5},
    "kernel, few columns": {"broad": 0.7, "medium": 1.2, "narrow": 3.0, "finest": 1.0},
    "kernel, many columns": {"broad": 1.2, "medium": 1.0},
    # These multiply the weight of each kernel.
    "kernel cell": {
        "smooth": 0.4,
        "detailed": 0.5,
        "density": 0.4,
        "excess": 0.1,
        "peaks": 0.2,
        "smooth and density": 0.0,
        "smooth and excess": 1.6,
        "smooth and peaks": 0.8,
    },
    "clump": {"share": 3.0, "spread": 4.0, "shift": 3.0, "shape": 2.0},
    # Few rows, or one column, show little but a shift. All of the above weigh about 30.
    "shift": {"few rows": 50.0, "one column": 60.0},
    # These multiply the sum of those two.
    "shift cell": {"normal score": 0.5, "plain value": 0.5, "all means": 0.25},
    # What the tabular test adds, against 1 for all of the above but the shift.
    "surprise": {"error": 0.2, "large error": 0.2, "signed error": 0.1},
    "odd rows": {"error": 0.05, "large error": 0.05},
    "values": {"repeats": 0.3, "ends": 0.3},
    "rules": {"two": 0.15, "three": 0.25},
    # Under pairs, clusters, strata or blocks only: about half goes to the columns as they are.
    "study design": {"plain value": 32.0, "plain square": 5.0},
    # Under `within` only: shared among the largest strata, and added to the weight above.
    "strata": {"one stratum": 5.0, "plain value": 20.0},
    # These multiply the weights above under a study design, whose few units show no fine detail.
    "study design, factors": {"correlation": 5.0, "kernel": 0.4, "clump": 0.4, "added": 0.5},
}
# The weight for few rows is whole up to so many pooled rows, and gone from so many.
FEW_ROWS = (100, 300)


def weights(view: str, *cells: str) -> list[float]:
    """Those of the named cells, or of all the view's cells in their order above."""
    return [WEIGHTS[view][cell] for cell in cells or WEIGHTS[view]]


def factor(pool: Pool, name: str) -> float:
    return 1.0 if pool.design.is_free else WEIGHTS["study design, factors"].get(name, 1.0)


def plain_weights(pool: Pool) -> list[float]:
    """Of a column's plain value and its square, which only a study design looks at."""
    return [] if pool.design.is_free else weights("study design")


def shift_weight(pool: Pool) -> float:
    """A study design needs none: its plain values have such a weight at every size."""
    if not pool.design.is_free:
        return 0.0
    few_rows = np.interp(np.log(pool.rows), np.log(FEW_ROWS), [1.0, 0.0])
    return float(np.dot(weights("shift"), [few_rows, len(set(pool.sources)) == 1]))


def shares(promise: FloatArray) -> FloatArray:
    """Divide a view's weight by how much the pooled rows promise in each place, from 0 to 1.

    A view with little to look at gives up its weight, and so costs the others no power.
    """
    return np.asarray(promise / max(promise.sum(), 1.0))
