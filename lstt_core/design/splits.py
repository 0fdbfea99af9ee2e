"""Splits of the pooled rows into m and n. Split 0 is the observed one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.numerics.seeds import split_keys

_TOP_BIT = np.uint64(1 << 63)
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Splits:
    """A batch of splits, built on demand as row orders or as labels."""

    seed: int
    m: int
    n: int
    indices: Sequence[int]

    def __len__(self) -> int:
        return len(self.indices)

    def orders(self) -> IntArray:
        """(splits, m + n) pooled row numbers: X's then Y's, each in random order."""
        return np.stack([np.argsort(keys) for keys in self._keys()])

    def labels(self) -> "Labels":
        """Which rows go to X, in one bit for each row and split."""
        last = self.m - 1
        bits = [np.packbits(keys <= np.partition(keys, last)[last]) for keys in self._keys()]
        rows = self.m + self.n
        return Labels(np.stack(bits), np.array([[self.m / rows]]), np.array([rows]))

    def deal(self, n_folds: int, n_centers: int, reverse: bool = False) -> "Dealt":
        """The first rows of X are the centres, and each sample is dealt to the folds like cards."""
        x, y = np.split(self.orders(), [self.m], axis=1)[:: -1 if reverse else 1]
        padding = self.m + self.n
        return Dealt(
            _cards(x, n_folds, padding), _cards(y, n_folds, padding), x[:, :n_centers], padding
        )

    def _keys(self) -> Iterator[NDArray[np.uint64]]:
        for index in self.indices:
            if index:
                yield split_keys(self.seed, index, self.m + self.n)
            else:
                # Each row keeps its sample, but a sorted file loses its order.
                yield self._sided(0, np.arange(self.m + self.n) < self.m)

    def _sided(self, index: int, in_x: BoolArray) -> NDArray[np.uint64]:
        """That split's keys, changed so that these rows come first."""
        keys = split_keys(self.seed, index, self.m + self.n)
        return np.where(in_x, keys & ~_TOP_BIT, keys | _TOP_BIT)


def _cards(rows: IntArray, n_folds: int, padding: int) -> IntArray:
    splits, count = rows.shape
    dealt = np.full((splits, count + -count % n_folds), padding)
    dealt[:, :count] = rows
    return np.ascontiguousarray(dealt.reshape(splits, -1, n_folds).mT)


@dataclass(frozen=True, eq=False)
class Dealt:
    """Each split's folds and centres, as pooled row numbers. `padding` fills the shorter folds."""

    x: IntArray  # (splits, folds, rows in the longest fold)
    y: IntArray
    centers: IntArray  # (splits, centres)
    padding: int

    def sizes(self) -> tuple[IntArray, IntArray]:
        """X's and Y's rows in each fold: (splits, folds)."""
        return (self.x < self.padding).sum(axis=2), (self.y < self.padding).sum(axis=2)


@dataclass(frozen=True, eq=False)
class Labels:
    bits: NDArray[np.uint8]  # (splits, ceil(rows / 8))
    shares: FloatArray  # X's share of each stratum's rows: (splits, strata), or (1, strata)
    stratum_rows: IntArray  # (strata,)
    stratum: IntArray | None = None  # (rows,), unless there is only one
    # Orthonormal columns that are held fixed, (rows, terms), and each split's part along them.
    axes: FloatArray | None = None
    along: FloatArray | None = None
    unit: IntArray | None = None  # (rows,): the bit of each row, if rows share their bits

    def without(self, axes: FloatArray) -> "Labels":
        """`axes` must have the mean 0 in each stratum."""
        blocks = (slice(start, start + _BLOCK_ROWS) for start in range(0, len(axes), _BLOCK_ROWS))
        along = np.sum([self.of(rows) @ axes[rows] for rows in blocks], axis=0)
        return replace(self, axes=axes, along=along)

    @property
    def m(self) -> FloatArray:
        """X's rows in each split: (splits, 1), or (1, 1) if all have as many."""
        return (self.shares @ self.stratum_rows)[:, None]

    @property
    def squares(self) -> FloatArray:
        """The sum of the squares of `centred`: (splits or 1, 1). It is m·n/N in a free design."""
        squares = (self.shares * (1 - self.shares) @ self.stratum_rows)[:, None]
        if self.along is None:
            return squares
        return np.maximum(squares - (self.along**2).sum(axis=1, keepdims=True), 1e-9)

    def centred(self, rows: slice = slice(None)) -> FloatArray:
        """The labels less their mean in each stratum, and less their part along the axes."""
        labels = self.of(rows)
        labels -= self.shares if self.stratum is None else self.shares[:, self.stratum[rows]]
        if self.along is not None and self.axes is not None:
            labels -= self.along @ self.axes[rows].T
        return labels

    def at(self, rows: IntArray | slice) -> NDArray[np.uint8]:
        """As `of`, for any rows."""
        places = np.asarray(rows if self.unit is None else self.unit[rows])
        return (self.bits[:, places >> 3] >> (7 - places % 8).astype(np.uint8)) & 1

    def of(self, rows: slice = slice(None)) -> FloatArray:
        """(splits, rows): 1 where the row goes to X, and 0 where it goes to Y."""
        if self.unit is not None:
            return self.at(rows).astype(np.float64)
        start, stop, _ = rows.indices(
            int(self.stratum_rows[0]) if self.stratum is None else len(self.stratum)
        )
        unpacked = np.unpackbits(self.bits[:, start // 8 : (stop + 7) // 8], axis=1)
        return unpacked[:, start % 8 : start % 8 + stop - start].astype(np.float64)
