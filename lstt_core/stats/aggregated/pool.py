"""The pooled rows as the views know them: the two sizes, but not which row is whose."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import special

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.base.work import checkpoint
from lstt_core.design.bundles import Bundles
from lstt_core.numerics.scaling import midranks, scaling_of, standardized
from lstt_core.samples.samples import Samples

# Bases are fitted on at most this many random rows, and then applied to all rows.
FIT_ROWS = 10_000
CHUNK_NUMBERS = 2**21
# A column counts as heavy-tailed above this kurtosis, if it also departs from its normal scores.
HEAVY_KURTOSIS = 6.0
HEAVY_CORRELATION = 0.9


class Pool:
    """Constant columns are dropped. `kept` holds the positions of the others in the samples.

    Rows that are shuffled in `bundles` stand bundle by bundle. They are held in single precision,
    which halves the time and the memory, and which p does not rest on.
    """

    def __init__(self, samples: Samples, seed: int) -> None:
        self.samples, self.design, self.seed = samples, samples.design, seed
        self.rows = len(samples.pooled)
        self.bundles = self.design if isinstance(self.design, Bundles) else None
        self.order = self.bundles.order if self.bundles else np.arange(self.rows)
        self.dtype: type[np.floating] = np.float32 if self.bundles else np.float64
        self.sample = samples.design.unlabelled(seed, FIT_ROWS)
        low, high = samples.pooled.min(axis=0), samples.pooled.max(axis=0)
        self.kept = np.flatnonzero(high > low)
        self.d = len(self.kept)
        self.sources = samples.sources[self.kept]
        self.two_valued = ((samples.pooled == low) | (samples.pooled == high)).all(0)[self.kept]
        # (rows, d): the geometry that the joint kernels see.
        self.points: FloatArray = np.empty((self.rows, self.d), self.dtype)
        centre = np.median(samples.pooled[self.sample if self.bundles else slice(None)], axis=0)
        scaling = scaling_of(samples.pooled, centre, samples.scale)
        # (d, rows): normal scores, which no outlier or skew can distort.
        self.scores: FloatArray = np.empty((self.d, self.rows), self.dtype)
        for rows in self.chunks(samples.d):
            block = samples.pooled[self.order[rows]]
            self.points[rows] = scaling(block).take(self.kept, axis=1)
            self.scores[:, rows] = (block == high).T[self.kept]
        # Two values need no sorting.
        for j in np.flatnonzero(self.two_valued).tolist():
            share = np.count_nonzero(self.scores[j]) / self.rows
            self.scores[j] = (self.scores[j] - share) / float(np.sqrt(share * (1 - share)))
        for j in np.flatnonzero(~self.two_valued).tolist():
            self.scores[j] = scores = normal_scores(self.known(j)[0])
            if _heavy(self.points[:, j].astype(np.float64), scores):
                self.points[:, j] = scores

    def known(self, column: int) -> tuple[FloatArray, BoolArray]:
        """As that of `Samples`, for a column and the rows of the pool."""
        return self.samples.known(self.kept[column], self.order)

    def summed(self, features: Callable[[slice], FloatArray], most: int) -> FloatArray:
        """One pass for `most` features. It gives each bundle's centred sums, if there are any."""
        sums = self.no_sums(features(slice(1)))
        for rows in self.chunks(most):
            self.add(sums, features(rows), rows)
        return self.bundles.centred(sums) if self.bundles else sums

    def no_sums(self, like: FloatArray) -> FloatArray:
        return np.zeros((*like.shape[:-1], len(self.bundles.rows_of) if self.bundles else 0))

    def add(self, sums: FloatArray, values: FloatArray, rows: slice) -> None:
        if self.bundles:
            self.bundles.add(sums, values, rows)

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
