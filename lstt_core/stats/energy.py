"""A baseline: the energy distance (Székely and Rizzo, 2004)."""

import numpy as np
from scipy.spatial.distance import cdist

from lstt_core.base.arrays import FloatArray
from lstt_core.design.splits import Splits
from lstt_core.stats.pairwise import PairwiseStatistic


class EnergyStatistic(PairwiseStatistic):
    """2·mean‖x − y‖ − mean‖x − x′‖ − mean‖y − y′‖ over the standardised rows."""

    method = "energy"
    title = "Energy"
    statistic_name = "Energy distance"
    function = "energy_test"
    meaning = "The energy distance is the witness's mean over P less its mean over Q."
    likeness = -1
    witness = "a place's mean distance to Q less that to P"

    def between(self, a: FloatArray, b: FloatArray) -> FloatArray:
        # The square root would magnify the rounding of the faster ‖a‖² + ‖b‖² − 2a·b.
        return np.asarray(cdist(a, b))

    def __call__(self, splits: Splits) -> FloatArray:
        return -self.form(splits)
