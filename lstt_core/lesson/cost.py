"""How long the classic test takes when its formulas are followed as written."""

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.ratio.settings import FitSettings

_DEFAULTS = FitSettings()
SHUFFLES = 999
CENTERS = _DEFAULTS.n_centers
FOLDS = _DEFAULTS.n_folds
WIDTHS = len(_DEFAULTS.sigma_scale or ())
CELLS = WIDTHS * len(_DEFAULTS.lam)
# Each split solves once for every cell and fold, and once more at the chosen cell.
SOLVES_A_SPLIT = CELLS * FOLDS + 1
SOLVES = (SHUFFLES + 1) * SOLVES_A_SPLIT
# A round figure for one core of a laptop. It turns counts into times that can be felt.
PER_SECOND = 1e10


def seconds(rows: ArrayLike, centers: int | None = None) -> FloatArray:
    """From the leading terms for `rows` a side. Without `centers`, every row of X is one."""
    m = np.asarray(rows, dtype=np.float64)
    b = m if centers is None else np.minimum(m, centers)
    # The symmetric Ĥ is summed once for each width, and each solve is a Cholesky factorisation.
    return ((SHUFFLES + 1) * WIDTHS * m * b**2 / 2 + SOLVES * b**3 / 6) / PER_SECOND
