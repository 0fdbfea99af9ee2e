"""Two ways to estimate a ratio: divide two density estimates, or fit it directly."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.stats import gaussian_kde

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.example import HILL, draw
from lstt_core.ratio.density_ratio import fit_samples

ROWS = 100
NEW_ROWS = 400
MAX_COLUMNS = 6


@dataclass(frozen=True, eq=False)
class Estimate:
    values: FloatArray  # (NEW_ROWS,)
    error: float  # the root mean square distance from the true ratio


@dataclass(frozen=True, eq=False)
class Contest:
    """Both estimates at new rows of Q, whose first column is `positions`."""

    positions: FloatArray
    divided: Estimate
    direct: Estimate


@lru_cache(maxsize=128)
def contest(columns: int, seed: int) -> Contest:
    """Only the first column tells P from Q, so the true ratio is the same for any `columns`."""
    samples = draw(ROWS, seed, columns=columns)
    # The same seed extends the samples, so the rows beyond them are new.
    new = draw(ROWS + NEW_ROWS, seed, columns=columns).y[ROWS:]
    true = HILL.true_ratio(new)
    p, q = (gaussian_kde(rows.T).logpdf(new.T) for rows in (samples.x, samples.y))
    divided, direct = (
        Estimate(values, float(np.sqrt(np.mean((values - true) ** 2))))
        for values in (np.exp(p - q), fit_samples(samples, seed)(new))
    )
    return Contest(new[:, 0], divided, direct)
