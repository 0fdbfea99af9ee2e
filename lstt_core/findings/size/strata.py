"""Under `within`, the models must know a row's stratum, or the strata's own gaps would hide all."""

import numpy as np
from scipy import sparse

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.design.free import Design
from lstt_core.findings.size.training import FLAG_SCORE, Labelled
from lstt_core.samples.variables import Variable

# The mean of fewer training rows would add more noise than it takes away.
FEWEST_ROWS = 8
# The largest strata get a column each, so that a change may differ among them.
MOST_FLAGS = 12


class Strata:
    """Codes from 0, the largest stratum first. Other designs have no strata to know of."""

    def __init__(self, design: Design) -> None:
        self.codes, self.count = np.zeros(design.m + design.n, dtype=np.intp), 0
        if groups := design.subgroups:
            rank = np.argsort(groups.largest())
            self.codes, self.count = rank[groups.codes], len(rank)
            # A swap is held out whole, so that nothing learnt of it could be used.
            self._is_swap = groups.is_swap[groups.codes]
        self._m = design.m

    @property
    def variables(self) -> list[Variable]:
        levels = tuple(map(str, range(self.count)))
        codes = self.codes.astype(np.float64)
        return [Variable("stratum", codes, self._m, levels)] if self.count else []

    @property
    def log_mix(self) -> FloatArray:
        """For each row, the log of its stratum's share in A over that in B."""
        a, b = (
            np.maximum(np.bincount(side, minlength=self.count), 0.5) / len(side)
            for side in np.split(self.codes, [self._m])
        )
        return np.asarray(np.log(a / b)[self.codes])

    @property
    def n_flags(self) -> int:
        return min(self.count, MOST_FLAGS)

    def flags(self, rows: IntArray) -> FloatArray:
        inside = self.codes[rows, None] == np.arange(self.n_flags)
        return np.where(inside, FLAG_SCORE, -FLAG_SCORE).astype(np.float32)

    def offsets(self, points: FloatArray, training: Labelled) -> FloatArray:
        """(strata, columns): how far each stratum's training rows lie from all of them."""
        rows, weights = training.rows.both, training.weights
        weights = np.where(self._is_swap[rows], 0, weights)
        codes = self.codes[rows]
        enough = np.bincount(codes, weights > 0) >= FEWEST_ROWS
        used = np.flatnonzero(enough[codes] & (weights > 0))
        shares = weights[used] / np.bincount(codes, weights)[codes[used]]
        means = sparse.csr_array((shares, (codes[used], used)), (self.count, len(rows)))
        return (means @ (points - training.weights @ points)).astype(np.float32)
