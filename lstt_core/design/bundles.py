"""Many free rows, shuffled in bundles, so that a shuffle costs the same however many there are.

Each sample's rows are joined at random into bundles of one size. If P = Q, every way of dealing
those bundles to the samples is equally likely, so p stays exact. The few rows that are left over
are shuffled among themselves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.design.free import MANY_ROWS, Design
from lstt_core.design.splits import Labels, Splits
from lstt_core.numerics.seeds import split_keys

# Many rows are joined into about so many bundles.
BUNDLES = 2048
# The smaller sample keeps at least so many. If that makes too many in all, none are made.
FEWEST_BUNDLES, MOST_BUNDLES = 128, 8192
# Chance gives a squared sum this many times its squares once in e^(2·CERTAIN) (Hoeffding).
CERTAIN = 16.0


def bundled(design: Design, seed: int) -> "Bundles | None":
    """The same design in bundles, if it is free and has enough rows."""
    size = size_under(design)
    return Bundles(design.m, design.n, size, seed) if size else None


def size_under(design: Design, factor: float = 1) -> int:
    """The rows of a bundle if the design had `factor` times its rows, or 0 for no bundles."""
    free = type(design) in (Design, Bundles)
    return bundle_size(round(design.m * factor), round(design.n * factor)) if free else 0


def bundle_size(m: int, n: int) -> int:
    """0 where the rows are shuffled one by one."""
    size = min((m + n) // BUNDLES, min(m, n) // FEWEST_BUNDLES)
    return size if MANY_ROWS < m + n <= size * MOST_BUNDLES else 0


class Bundles(Design):
    """`order` lists the rows unit by unit: the `whole` bundles, and then the single rows."""

    def __init__(self, m: int, n: int, size: int, seed: int) -> None:
        super().__init__(m, n)
        observed = Design(m, n).rows(seed)
        a, b = (np.split(side, [len(side) // size * size]) for side in (observed.a, observed.b))
        self.order = np.concatenate([a[0], b[0], a[1], b[1]])
        self.size, self.whole = size, m // size + n // size
        self.rows_of = np.repeat([size, 1], [self.whole, m % size + n % size])
        self._in_order = np.arange(len(self.rows_of)).repeat(self.rows_of)
        self.unit = np.empty(m + n, np.intp)  # of each pooled row
        self.unit[self.order] = self._in_order
        self.observed = self.order[np.cumsum(self.rows_of) - 1] < m

    def splits(self, seed: int, indices: Sequence[int]) -> Splits:
        return _BundledSplits(seed, self.m, self.n, indices, self)

    def layers(self, count: int) -> IntArray:
        """(layers, whole): about `count` rows, with as many from each bundle."""
        rows = self.order[: self.whole * self.size].reshape(self.whole, self.size)
        return rows[:, : max(round(count / self.whole), 1)].T

    def add(self, sums: FloatArray, values: FloatArray, rows: slice) -> None:
        """Add (…, rows), for this stretch of `order`, to the sums (…, units)."""
        unit = self._in_order[rows]
        starts = np.flatnonzero(np.diff(unit, prepend=-1))
        sums[..., unit[0] : unit[-1] + 1] += np.add.reduceat(values, starts, -1, np.float64)

    def centred(self, sums: FloatArray) -> FloatArray:
        """The sums (…, units) of features whose mean over the rows has been taken off."""
        return sums - sums.sum(axis=-1, keepdims=True) * (self.rows_of / len(self.order))

    def in_x(self, seed: int, index: int) -> BoolArray:
        """For each unit, in this split."""
        if index == 0:
            return self.observed
        keys = split_keys(seed, index, len(self.rows_of))
        strata = slice(self.whole), slice(self.whole, None)
        return np.concatenate([self.observed[own][np.argsort(keys[own])] for own in strata])


class BundleSums:
    """From each unit's sums of features, (features, units), to those of X's rows in any split.

    A large difference between the samples would make their bundles unalike, and so widen the
    shuffles' spread far beyond that of single rows. Where a difference is beyond chance, it is
    taken out of the shuffles. If P = Q that happens too seldom to matter.
    """

    def __init__(self, bundles: Bundles, sums: FloatArray) -> None:
        self.totals, self._sums = sums.sum(axis=1), bundles.centred(sums)
        self._observed = bundles.observed
        gaps = self._sums @ bundles.observed
        self._certain = gaps * (gaps**2 > CERTAIN * np.einsum("fu,fu->f", self._sums, self._sums))
        contrast = bundles.observed - bundles.m / len(bundles.order)
        self._contrast = bundles.rows_of * contrast / (bundles.rows_of @ contrast**2)

    def __call__(self, labels: Labels) -> FloatArray:
        """(splits, features), less what X's share of the rows would have."""
        in_x = np.unpackbits(labels.bits, axis=1, count=len(self._observed)).astype(np.float64)
        likeness = in_x @ self._contrast * (in_x != self._observed).any(axis=1)
        return np.asarray(in_x @ self._sums.T - likeness[:, None] * self._certain)


@dataclass(frozen=True)
class _BundledSplits(Splits):
    bundles: Bundles

    def labels(self) -> Labels:
        bits = np.packbits([self.bundles.in_x(self.seed, index) for index in self.indices], axis=1)
        rows = self.m + self.n
        return Labels(bits, np.array([[self.m / rows]]), np.array([rows]), unit=self.bundles.unit)

    def _keys(self) -> Iterator[NDArray[np.uint64]]:
        for index in self.indices:
            yield self._sided(index, self.bundles.in_x(self.seed, index)[self.bundles.unit])
