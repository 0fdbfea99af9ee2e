"""Counts too large to be written out. A few thousand rows stand for them, each for many cases.

A shuffle of all the cases only changes how many of each kind a sample has. Those numbers are a
multivariate hypergeometric draw, so the shuffles never touch a single case.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.design.contrast import Contrast, welch
from lstt_core.design.free import Design
from lstt_core.design.splits import Labels, Splits
from lstt_core.numerics.seeds import split_keys

# Up to so many cases, each gets a row of its own.
MOST_WRITTEN = 100_000
# A table gets at least so many rows, and so many for each count. Rounding then moves at most a
# hundredth of them to another kind of case.
FEWEST_ROWS, ROWS_A_COUNT = 4000, 100
# They are cheap, so there are more of them than for other designs.
PILOTS = range(2**40, 2**40 + 1000)


def standing_in(counts: IntArray, m: int) -> tuple[IntArray, IntArray | None]:
    """The counts' positions, repeated in proportion, and the cases that each repeat stands for.

    The first m counts are X's. The cases are None where each has a row of its own.
    """
    copies = counts.copy()
    for side in np.split(copies, [m]):
        rows = max(FEWEST_ROWS, ROWS_A_COUNT * int(np.count_nonzero(side)))
        side[:] = np.maximum(np.rint(side * rows / max(side.sum(), rows)), side > 0)
    if counts.sum() <= max(MOST_WRITTEN, 4 * copies.sum()):
        return np.arange(len(counts)).repeat(counts), None
    place = np.arange(len(counts)).repeat(copies)
    turn = np.arange(len(place)) - (np.cumsum(copies) - copies)[place]
    return place, (counts[place] + turn) // copies[place]


class Counted(Design):
    """Shuffles, weights and contrasts are those of the cases. Folds and orders are of the rows."""

    cases: IntArray

    def __init__(self, m: int, cases: IntArray, values: FloatArray) -> None:
        super().__init__(m, len(cases) - m)
        self.cases = cases
        self.kind = np.unique(values, axis=0, return_inverse=True)[1]
        self.totals = np.bincount(self.kind, cases).astype(np.int64)
        self.observed = np.bincount(self.kind[:m], cases[:m], len(self.totals)).astype(float)
        self.sizes = int(cases[:m].sum()), int(cases[m:].sum())

    def splits(self, seed: int, indices: Sequence[int]) -> Splits:
        return _CountedSplits(seed, self.m, self.n, indices, self)

    def pilots(self, seed: int) -> Splits:
        """A rare kind of case has more than its share of the rows, so no formula would fit."""
        return self.splits(seed, PILOTS)

    @property
    def label_skew(self) -> float:
        return 0.0

    @property
    def weights(self) -> FloatArray:
        return self.cases / np.repeat(self.sizes, [self.m, self.n]) / 2

    def contrast(self, values: FloatArray) -> Contrast:
        return welch(values, self.m, self.cases)

    def in_x(self, seed: int, index: int) -> FloatArray:
        """X's cases of each kind in this split."""
        if index == 0:
            return self.observed
        generator = np.random.default_rng(split_keys(seed, index, 2))
        return generator.multivariate_hypergeometric(self.totals, self.sizes[0]).astype(float)


@dataclass(frozen=True, eq=False, kw_only=True)
class CountedLabels(Labels):
    """They have no bits. The rows of a kind share what X has of it beyond its expected cases."""

    kind: IntArray  # (rows,)
    excess: FloatArray  # (splits, kinds), for one row

    def centred(self, rows: slice = slice(None)) -> FloatArray:
        return self.excess[:, self.kind[rows]]


@dataclass(frozen=True)
class _CountedSplits(Splits):
    design: Counted

    def labels(self) -> Labels:
        design, total = self.design, sum(self.design.sizes)
        share = design.sizes[0] / total
        in_x = np.array([design.in_x(self.seed, index) for index in self.indices])
        return CountedLabels(
            np.empty((len(self), 0), np.uint8),
            np.array([[share]]),
            np.array([total]),
            kind=design.kind,
            excess=(in_x - share * design.totals) / np.bincount(design.kind),
        )
