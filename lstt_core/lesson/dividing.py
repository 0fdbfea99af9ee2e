"""Two ways to estimate a ratio: divide two density estimates, or fit it directly."""

from functools import lru_cache

import numpy as np
from scipy.stats import gaussian_kde

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.example import HILL, draw
from lstt_core.ratio.density_ratio import fit_samples

ROWS = 100
NEW_ROWS = 400
MAX_COLUMNS = 6


@lru_cache(maxsize=128)
def contest(columns: int, seed: int) -> tuple[FloatArray, FloatArray, FloatArray]:
    """New rows' first column, the divided and the direct estimate there, and each one's RMS error.

    Only the first column tells P from Q, so the true ratio is the same for any `columns`.
    """
    samples = draw(ROWS, seed, columns=columns)
    # The same seed extends the samples, so the rows beyond them are new.
    new = draw(ROWS + NEW_ROWS, seed, columns=columns).y[ROWS:]
    p, q = (gaussian_kde(rows.T).logpdf(new.T) for rows in (samples.x, samples.y))
    estimates = np.array([np.exp(p - q), fit_samples(samples, seed)(new)])
    return new[:, 0], estimates, np.sqrt(np.mean((estimates - HILL.true_ratio(new)) ** 2, axis=1))
