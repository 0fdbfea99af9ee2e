"""The pooled rows as the views know them: the two sizes, but not which row is whose."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import checkpoint
from lstt_core.numerics.scaling import midranks, standardized
from lstt_core.samples.samples import Samples

# Bases are fitted on at most this many random rows, and then applied to all rows.
FIT_ROWS = 10_000
CHUNK_NUMBERS = 2**21
# A column counts as heavy-tailed above this kurtosis, if it also departs from its normal scores.
HEAVY_KURTOSIS = 6.0
HEAVY_CORRELATION = 0.9


class Pool:
    """Constant columns are dropped. `kept` holds the positions of the others in the samples."""

    def __init__(self, samples: Samples, seed: int) -> None:
        self.samples, self.design, self.seed = samples, samples.design, seed
        self.rows = len(samples.pooled)
        self.sample = samples.design.unlabelled(seed, FIT_ROWS)
        low, high = samples.pooled.min(axis=0), samples.pooled.max(axis=0)
        self.kept = np.flatnonzero(high > low)
        self.d = len(self.kept)
        self.sources = samples.sources[self.kept]
        self.two_valued = ((samples.pooled == low) | (samples.pooled == high)).all(0)[self.kept]
        # (rows, d): the geometry that the joint kernels see.
        self.points = samples.scaling()(samples.pooled).take(self.kept, axis=1)
        # (d, rows): normal scores, which no outlier or skew can distort.
        self.scores = np.empty((self.d, self.rows))
        # Two values need no sorting.
        upper = (samples.pooled == high).T[self.kept[self.two_valued]]
        for j, flag, share in zip(
            np.flatnonzero(self.two_valued), upper, upper.mean(1), strict=True
        ):
            self.scores[j] = (flag - share) / np.sqrt(share * (1 - share))
        for j in np.flatnonzero(~self.two_valued):
            self.scores[j] = normal_scores(np.ascontiguousarray(samples.pooled[:, self.kept[j]]))
            if _heavy(self.points[:, j], self.scores[j]):
                self.points[:, j] = self.scores[j]

    def chunks(self, features: int) -> Iterator[slice]:
        """All rows, in pieces small enough to hold this many features of each."""
        step = int(np.clip(CHUNK_NUMBERS // max(features, 1), 128, 2048))
        for start in range(0, self.rows, step):
            checkpoint()
            yield slice(start, start + step)


def normal_scores(values: FloatArray) -> FloatArray:
    """Φ⁻¹ of the midranks, with mean 0 and variance 1."""
    return standardized(special.ndtri(midranks(values[:, None])[:, 0]))


def _heavy(values: FloatArray, scores: FloatArray) -> bool:
    z = standardized(values)
    squares = z * z
    return bool(
        squares @ squares > HEAVY_KURTOSIS * len(z) and z @ scores < HEAVY_CORRELATION * len(z)
    )
