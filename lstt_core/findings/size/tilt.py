"""Moves importance weights as little as it takes to match the other table's means.

This is entropy balancing (Hainmueller, 2012), with a cap on the weights, and a ridge penalty that
gives up on a mean which only a few rows could reach.
"""

import numpy as np
import scipy  # which loads `optimize` when it is first used
from scipy import sparse

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import checkpoint
from lstt_core.findings.size.model import MAX_RATIO

# One line more for each row adds 1 to this: few rows cannot match many means.
PENALTY = 0.02
# In standard deviations, and far below a gap that anyone would mind.
TOLERANCE = 1e-3
MOST_STEPS = 60
LOG_CAP = float(np.log(MAX_RATIO))


def tilted(
    log_weights: FloatArray,
    base: FloatArray,
    rows: sparse.csr_array,
    target: FloatArray,
    spread: FloatArray,
) -> FloatArray:
    """Weights up to MAX_RATIO. Times `base`, which sums to 1, they bring `rows` near `target`."""
    start = np.clip(log_weights, -2 * LOG_CAP, LOG_CAP)
    start -= np.log(base @ np.exp(start))
    penalty, columns = PENALTY + len(target) / len(base), rows.T

    def exponents(tilt: FloatArray) -> FloatArray:
        slopes = tilt[1:] / spread
        return start + rows @ slopes + (tilt[0] - target @ slopes)

    def dual(tilt: FloatArray) -> tuple[float, FloatArray]:
        checkpoint()
        exponent = exponents(tilt)
        capped = np.minimum(exponent, LOG_CAP)
        weights = base * np.exp(capped)
        # Beyond the cap, the exponential goes on as a straight line.
        value = weights @ (1 + exponent - capped) - tilt[0] + penalty / 2 * tilt[1:] @ tilt[1:]
        gaps = (columns @ weights - weights.sum() * target) / spread
        return value, np.append(weights.sum() - 1, gaps + penalty * tilt[1:])

    options = {"gtol": TOLERANCE, "maxiter": MOST_STEPS}
    found = scipy.optimize.minimize(
        dual, np.zeros(1 + len(target)), jac=True, method="L-BFGS-B", options=options
    )
    exponent = exponents(found.x)
    return np.where(exponent < LOG_CAP, np.exp(np.minimum(exponent, LOG_CAP)), MAX_RATIO)
